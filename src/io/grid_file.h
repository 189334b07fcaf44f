/* Tells a file's format from its content, and hands it to its reader. */
#ifndef TRD_IO_GRID_FILE_H
#define TRD_IO_GRID_FILE_H

#include "io/netcdf_grid.h"

/* The request's variable matters only to NetCDF and .npz. The caller frees `*grid` even after a
 * failure. */
toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error);

#endif
