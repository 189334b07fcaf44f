/* The local search on one process grid. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_IMPROVE_H
#define TRD_PARTITION_METHODS_RECTILINEAR_IMPROVE_H

#include "partition/methods/rectilinear/tiling.h"

/* The work of starting a plan and letting it settle once. */
double trd_start_work(const trd_tiling_context *context, int64_t tiles, bool coarse);

typedef struct trd_tiling_attempt {
    const trd_tiling_context *context;
    trd_random random;
    bool coarse;
    /* For a candidate without cuts, which of the starts to take: any number from 0 up. */
    int start;
    double work; /* to spend after the first descent */
} trd_tiling_attempt;

/* Leaves a measured candidate that is no worse than it was, even if the run has been stopped. One
 * whose cuts are all 0 gets a start first. Running out of memory is noted in the pool. */
void trd_improve(const trd_tiling_attempt *attempt, trd_candidate *candidate, trd_pool *pool);

#endif
