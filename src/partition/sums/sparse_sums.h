/* Counts the entries in a corner of a sparse matrix, without making the matrix dense. */
#ifndef TRD_PARTITION_SUMS_SPARSE_SUMS_H
#define TRD_PARTITION_SUMS_SPARSE_SUMS_H

#include "model/grid.h"

typedef struct trd_sparse_sums trd_sparse_sums;

/* Each entry counts `unit`. Running out of memory is noted in the pool. */
trd_sparse_sums *trd_sparse_sums_new(const toroid_grid *grid, double unit, trd_pool *pool);

/* The entries that lie above `row` and left of `column`. */
int64_t trd_entries_before(const trd_sparse_sums *sums, int32_t row, int32_t column);

/* Counting takes one look-up where both lines start a band, and otherwise a pass over up to about
 * this many entries for each. */
int64_t trd_band_entries(const trd_sparse_sums *sums);

/* The first row (axis 0) or column of the band that holds `line`. A square matrix has the
 * same bands on both axes. */
int32_t trd_band_start(const trd_sparse_sums *sums, int axis, int32_t line);

#endif
