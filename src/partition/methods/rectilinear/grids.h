/* The process grids that a request allows, and the searches that go through all of them. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_GRIDS_H
#define TRD_PARTITION_METHODS_RECTILINEAR_GRIDS_H

#include "partition/methods/rectilinear/tiling.h"

/* Returns false to end the visits. */
typedef bool (*trd_grid_fn)(void *data, const int32_t *slabs);

/* Visits each process grid that fits the lattice and has from `fewest` to `most` tiles; or the one
 * of "grid", whatever its size. False if a visit ended it. */
bool trd_each_grid(const trd_tiling_context *context, int64_t fewest, int64_t most,
                   trd_grid_fn visit, void *data);

/* The edges round a tile of average size, over those of a cube of that size. It ranks grids. */
double trd_oblongness(const trd_tiling_context *context, const int32_t *slabs);

/* Both look for a valid plan that beats `best`, and put it there, with cuts from `pool`. They
 * return true if they have been through their whole class. */

/* Tries the equal tiles of a rule on every grid. It goes past `work` until it has a plan. */
bool trd_try_equal_tiles(const trd_tiling_context *context, trd_tile_rule rule, double work,
                         trd_candidate *best, trd_pool *pool);

/* Tries all cuts on every grid, until it has a plan: the last resort before refusing. */
bool trd_try_all_cuts(const trd_tiling_context *context, double work, trd_candidate *best,
                      trd_pool *pool);

/* Replaces `best`, whatever its process grid, with a copy of `from`. */
void trd_replace(const trd_tiling_context *context, trd_candidate *best, const trd_candidate *from,
                 trd_pool *pool);

#endif
