/* Land elimination: which tiles need a rank. */
#ifndef TRD_PARTITION_RECTILINEAR_LAND_H
#define TRD_PARTITION_RECTILINEAR_LAND_H

#include "partition/rectilinear/tiling.h"

/* Makes a table on the same lattice, in which a cell weighs 1 if one that exists lies within
 * "land-halo" of it, and 0 otherwise. So a tile may be dropped exactly if it weighs nothing. */
toroid_status trd_make_wet_table(const trd_search *search, const trd_table **wet,
                                 toroid_error *error);

/* Numbers the wet tiles in order. NULL if the board drops none, or without memory. */
int32_t *trd_number_wet_tiles(const trd_board *board, const trd_cuts *cuts, trd_pool *pool);

#endif
