/* Branch and bound: the ranks are placed in a fixed order, depth first. */
#ifndef TRD_PLACE_EXACT_EXACT_H
#define TRD_PLACE_EXACT_EXACT_H

#include "place/placing.h"

enum { TRD_MOST_EXACT_PROCESSORS = 1024 };

/* What the exact search may miss, as a share of a cost that is not whole. */
#define TRD_EXACT_SLACK 4e-10

typedef struct trd_proof {
    bool complete;
    int64_t nodes;
} trd_proof;

/* Looks for placements that cost less than `ceiling`, and leaves the best, if any, in `where`. If
 * the search is complete, none costs less than that one or the ceiling. `bound` is a proven one.
 * Notes a lack of memory in `pool`. */
trd_proof trd_search_exactly(const trd_placing *placing, trd_budget *budget, double bound,
                             double ceiling, int32_t *where, trd_pool *pool);

/* The order of the ranks, and the rules that leave one of each set of equivalent placements. */
typedef struct trd_symmetry {
    int32_t *order;
    int32_t *after;      /* per rank: an earlier one that must be on a lower processor, or -1 */
    int32_t *followers;  /* per rank: how many must so be on higher processors */
    int32_t *twin;       /* per processor: a lower one that must be in use before it, or -1 */
    bool first_is_fixed; /* on processor 0 */
} trd_symmetry;

trd_symmetry trd_symmetry_of(const trd_placing *placing, trd_pool *pool);

typedef struct trd_branch trd_branch;
struct trd_branch {
    const trd_placing *placing;
    trd_budget *budget;
    const int32_t *order;
    int32_t *where; /* -1 for a rank that is not placed */
    uint8_t *used;

    void *state;
    /* A bound for all that follows once `placed` ranks are placed, from 1 up; the call before for
     * one fewer was on the same path. It may raise `next`, the bounds for putting the next rank on
     * each processor. */
    double (*bound)(trd_branch *branch, int32_t placed, double *next);
};

/* Each notes a lack of memory in `pool`. */
void trd_branch_on_sum(trd_branch *branch, trd_pool *pool);
void trd_branch_on_bottleneck(trd_branch *branch, trd_pool *pool);
void trd_branch_on_congestion(trd_branch *branch, trd_pool *pool);

#endif
