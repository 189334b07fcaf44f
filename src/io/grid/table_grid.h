/* Grids and particles from a table. The caller frees `*grid` even after a failure. */
#ifndef TRD_IO_TABLE_GRID_H
#define TRD_IO_TABLE_GRID_H

#include "io/text/table.h"
#include "model/grid.h"

/* A grid of two axes, following the option "header". A missing value is NaN. */
toroid_status trd_table_grid_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                  toroid_grid **grid, toroid_error *error);

/* A row for each particle: its coordinates, and then its weight if the option "weight-column" is
 * set. Columns called x, y and z come in that order. */
toroid_status trd_table_positions_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                       toroid_grid **grid, toroid_error *error);

#endif
