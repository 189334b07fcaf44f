/* Every free plan of a tiny grid whose loads are within a limit. */
#ifndef TRD_PARTITION_METHODS_FREE_ENUMERATE_H
#define TRD_PARTITION_METHODS_FREE_ENUMERATE_H

#include "partition/methods/free/exact.h"

/* Where loads are not whole, a plan must be better by this share to count as better. */
#define TRD_FREE_MARGIN 1e-11

/* One for each part in the making. */
typedef struct trd_workspace {
    uint8_t status[TRD_MOST_ENUMERATED];
    double pull[TRD_MOST_ENUMERATED]; /* the edges to the part */
    int32_t queue[TRD_MOST_ENUMERATED];
} trd_workspace;

typedef struct trd_enumerator {
    trd_cell_graph graph; /* without the holes */
    int32_t original[TRD_MOST_ENUMERATED];
    int32_t owner[TRD_MOST_ENUMERATED];
    int32_t body[TRD_MOST_ENUMERATED];
    bool used[TRD_MOST_ENUMERATED];
    double *least_load; /* of a part by its cells; NULL if that is not known */
    trd_workspace *spaces;
    trd_free_state plan; /* on `graph` */
    trd_free_best *best;
    trd_budget budget;
    int phases;
    double slowest; /* like every speed here, times the phases */
    double limit;   /* on the cost */
    double room;    /* what that leaves for a load */
    int32_t most_cells;
    int64_t nodes;
} trd_enumerator;

/* The highest value that would be an improvement. */
double trd_below_best(const trd_free_best *best);

/* A plan within the limit becomes the best, and lowers all->limit to below itself. True if the
 * search has shown that no plan is within all->limit. */
bool trd_exhaust(trd_enumerator *all, double limit, double work);

#endif
