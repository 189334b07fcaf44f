/* Matrix Market files. The coordinate format stays sparse; the array format is a dense grid. */
#ifndef TRD_IO_MATRIX_MARKET_H
#define TRD_IO_MATRIX_MARKET_H

#include "io/text/tokenizer.h"
#include "model/grid.h"

/* Looks for the banner above the first line of data, and uses up no line. */
toroid_status trd_is_matrix_market(trd_tokenizer *tokenizer, bool *found, toroid_error *error);

/* A complex value is kept as its modulus. The caller frees `*grid` even after a failure. */
toroid_status trd_matrix_market_read(trd_tokenizer *tokenizer, bool keep_values, toroid_grid **grid,
                                     toroid_error *error);

/* Keeps the first of the entries at each place, in their order. They must have no values. */
toroid_status trd_drop_repeated_entries(toroid_grid *grid, toroid_error *error);

#endif
