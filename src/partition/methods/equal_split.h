/* The plan that people start from, and that the summary measures the gain against. */
#ifndef TRD_PARTITION_METHODS_EQUAL_SPLIT_H
#define TRD_PARTITION_METHODS_EQUAL_SPLIT_H

#include "partition/search.h"

typedef struct trd_equal_split {
    bool fits;
    int32_t slabs[TRD_AXES]; /* on the grid */
    double cost;
} trd_equal_split;

/* Equal slabs on the lattice: on the process grid that was asked for, or else on the one that cuts
 * the lightest edges. False if none fits, or without memory. */
bool trd_equal_split_cuts(const trd_prefix_sums *sums, trd_pool *pool, trd_cuts *cuts);

toroid_status trd_cost_equal_split(const trd_prefix_sums *sums, trd_pool *pool,
                                   trd_equal_split *split, toroid_error *error);

#endif
