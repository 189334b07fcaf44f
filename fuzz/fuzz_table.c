/* Grids and particles in text: tables, Matrix Market and the files of LAMMPS, in any encoding or in
 * gzip. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const settings[] = {"cells=finite",
                                           "header=both decimal=comma",
                                           "header=row separator=space",
                                           "bins=3x2 domain=0:9 periodic=1,0",
                                           "cutoff=0.5 bins=4x3x2 boundary=p,fs,m",
                                           "cutoff=1 bins=3x3x3 time=1 weight-column=1",
                                           "cutoff=0.5 domain=0:9 weight-column=0",
                                           NULL};
    const char *path = save("input", data, size);
    if (!is_netcdf(path)) {
        try_each(try_grid, path, settings);
    }
    return 0;
}
