/* What the codes share that give every tile of a process grid a rank. */
#ifndef TRD_PARTITION_CODES_PROCESS_GRID_H
#define TRD_PARTITION_CODES_PROCESS_GRID_H

#include "partition/codes/code.h"

/* For a row's `mark_counts`: the products of counts of slabs that keep to the least width. */
toroid_status trd_mark_process_grids(const trd_problem *problem, const toroid_options *options,
                                     int32_t most, bool *usable, trd_pool *pool,
                                     toroid_error *error);

/* For a row's `drawback`. */
const char *trd_prime_drawback(const trd_request *request, const struct trd_outcome *outcome);

/* Refuses a grid with more axes than x, y and z. */
toroid_status trd_check_three_axes(const toroid_grid *grid, const char *title, toroid_error *error);

#endif
