/* Land elimination: which tiles need a rank. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_LAND_H
#define TRD_PARTITION_METHODS_RECTILINEAR_LAND_H

#include "partition/methods/rectilinear/tiling.h"

/* Makes a table on the same lattice, in which a cell weighs 1 if one that exists lies within
 * `reach` of it, and 0 otherwise. It has a request of its own, without halo, speeds or cap. */
toroid_status trd_make_wet_sums(const trd_search *search, int32_t reach,
                                const trd_prefix_sums **wet, toroid_error *error);

static inline bool trd_is_wet(const trd_prefix_sums *wet, const trd_box *box)
{
    return trd_box_content(wet, box).weight > 0;
}

/* Numbers the wet tiles in order. NULL if the context drops none, or without memory. */
int32_t *trd_number_wet_tiles(const trd_tiling_context *context, const trd_cuts *cuts,
                              trd_pool *pool);

#endif
