/* NumPy's .npz files: zip archives of .npy files. */
#ifndef TRD_IO_NPZ_H
#define TRD_IO_NPZ_H

#include "io/netcdf/netcdf_grid.h"

/* True for any zip archive; the reader refuses one without arrays. */
bool trd_is_npz(const trd_input *input);

/* Reads the array that is the request's variable, or else the only one. The caller frees `*grid`
 * even after a failure. */
toroid_status trd_npz_read(trd_input *input, const trd_netcdf_request *request, toroid_grid **grid,
                           toroid_error *error);

#endif
