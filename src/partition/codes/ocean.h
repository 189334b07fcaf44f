/* What the ocean codes share, apart from their tiles. */
#ifndef TRD_PARTITION_CODES_OCEAN_H
#define TRD_PARTITION_CODES_OCEAN_H

#include "partition/codes/tiles.h"
#include "partition/output/tiling.h"

/* Refuses a grid that is no map (y, x). Unless the user has said which cells are water, it also
 * refuses one that has more values of the wrong sign than of `sign`, which the code gives water. */
toroid_status trd_check_ocean_map(const toroid_grid *grid, const toroid_options *options, int sign,
                                  toroid_error *error);

/* A fold implies that x is periodic. Refuses a grid that may have one, if nothing says so. */
toroid_status trd_require_fold(const toroid_grid *grid, toroid_options *options,
                               toroid_error *error);

/* Sets "periodic" as the code will have it, and refuses another value, giving the `reason`. */
toroid_status trd_impose_periodic(toroid_options *options, bool y, bool x, const char *reason,
                                  toroid_error *error);

/* The width of the code's halo: that of the stencil, or else `usual`. */
static inline int32_t trd_halo_width(const trd_stencil *stencil, int axis, int32_t usual)
{
    return stencil->ghosts ? stencil->width[axis] : usual;
}

/* How the advice for each of these codes begins. */
void trd_advise_ranks(const trd_request *request, trd_text *advice);

/* Whether no slab is narrower than `least`, unless it is the only one. */
bool trd_slabs_reach(const int32_t *at, int32_t slabs, int32_t least);

/* For an export: refuses a plan whose cuts are not those of `rule`, or that drops a tile with water
 * within the code's halo. */
toroid_status trd_make_ocean_tiling(trd_export *job, const char *code, trd_tile_rule rule,
                                    trd_code_tiling *tiling, toroid_error *error);

#endif
