/* Tells a file's format from its content, and hands it to its reader. */
#ifndef TRD_IO_GRID_FILE_H
#define TRD_IO_GRID_FILE_H

#include "io/netcdf/netcdf_grid.h"
#include "io/text/tokenizer.h"

/* The request's variable matters only to NetCDF and .npz. The caller frees `*grid` even after a
 * failure. */
toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error);

/* The same for every format but a table. For any other text it leaves `*grid` NULL, and
 * `*tokenizer` at the start. */
toroid_status trd_array_file_read(trd_input *input, const trd_netcdf_request *request,
                                  trd_tokenizer *tokenizer, toroid_grid **grid,
                                  toroid_error *error);

/* A mask, or a matrix of little traffic, packs as well as a bomb does. */
void trd_trust_like_a_grid(trd_input *input);

#endif
