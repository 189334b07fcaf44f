/* Tables of numbers in text: CSV, and the same with semicolons, tabs, bars or spaces. */
#ifndef TRD_IO_TABLE_H
#define TRD_IO_TABLE_H

#include "io/survey.h"
#include "model/grid.h"

/* Reads a grid of two axes, following the options "header" and "decimal". A missing value is NaN.
 * With `coordinates` above 0 the rows are positions: where a header names more columns than that,
 * those called x, y and z are taken. The caller frees `*grid` even after a failure. */
toroid_status trd_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                             int coordinates, toroid_grid **grid, toroid_error *error);

#endif
