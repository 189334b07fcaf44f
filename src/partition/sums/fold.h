/* The edges across a fold. They join the two ends of a box, so no prefix can hold them. */
#ifndef TRD_PARTITION_SUMS_FOLD_H
#define TRD_PARTITION_SUMS_FOLD_H

#include "partition/sums/prefix_sums.h"

/* For the table's `fold`. Running out of memory is noted in the pool. */
double *trd_fold_sums(const trd_problem *problem, trd_pool *pool);

/* The weight of those with exactly one end in a box of the lattice. */
double trd_fold_halo(const trd_prefix_sums *sums, const trd_box *box);

#endif
