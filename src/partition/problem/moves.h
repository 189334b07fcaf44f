/* What changes its part from one layout to another. */
#ifndef TRD_PARTITION_PROBLEM_MOVES_H
#define TRD_PARTITION_PROBLEM_MOVES_H

#include "partition/problem/loads.h"
#include "partition/problem/tally.h"

typedef struct trd_moves {
    trd_tally pairs; /* from, to, cells (entries, in a matrix) and weight; ascending */
    double weight;
    int64_t cells;
    double earlier_cost; /* NaN if the earlier layout leaves out a cell that now exists */
} trd_moves;

/* A cell that had no part does not count as moving. */
toroid_status trd_moves_between(const trd_problem *problem, const trd_layout *earlier,
                                const trd_layout *later, trd_pool *pool, trd_moves *moves,
                                toroid_error *error);

#endif
