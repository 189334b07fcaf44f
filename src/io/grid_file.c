#include "io/grid_file.h"

#include "io/npy.h"

toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error)
{
    if (trd_is_netcdf(input)) {
        return trd_netcdf_read(input, request, grid, error);
    }
    if (trd_is_npy(input)) {
        return trd_npy_read(input, grid, error);
    }
    return TRD_REFUSE(error, "it is in no known format");
}
