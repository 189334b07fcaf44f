/* .npy and .npz files, and our check of a classic NetCDF header. */
#include "io/grid/npy.h"
#include "io/grid/npz.h"
#include "io/netcdf/netcdf_classic.h"
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = save("input", data, size);
    toroid_error error = {""};
    trd_input input;
    const bool open = accepted(trd_input_open(path, &input, &error), &error);
    if (open && (trd_is_npy(&input) || trd_is_npz(&input))) {
        try_each(try_grid, path, (const char *[]){"weight=1,1", "bins=4x4 domain=0:9", NULL});
    } else if (open && trd_is_classic_netcdf(&input) && trd_input_left(&input) >= 0) {
        accepted(trd_classic_netcdf_check(&input, &error), &error);
    }
    trd_input_close(&input, TOROID_OK, NULL);
    return 0;
}
