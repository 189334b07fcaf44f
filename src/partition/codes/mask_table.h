/* The mask table of FMS, as its parse_mask_table reads it: the number of masked tiles, the layout,
 * and each masked tile's column and row, from 1. No comment may come first. */
#ifndef TRD_PARTITION_CODES_MASK_TABLE_H
#define TRD_PARTITION_CODES_MASK_TABLE_H

#include "partition/codes/tiles.h"

toroid_status trd_write_mask_table(trd_export *job, toroid_error *error);

/* Reads the file that the option "mask-table" names. Refuses a table that cannot run on the grid.
 */
toroid_status trd_read_mask_table(const trd_tile_rules *rules, const trd_problem *problem,
                                  const toroid_options *options, trd_pool *pool, trd_layout *layout,
                                  toroid_error *error);

#endif
