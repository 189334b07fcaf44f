/* Traffic: a matrix, Open MPI's monitoring files or a partition plan. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = save("input", data, size);
    if (!is_netcdf(path)) {
        try_pattern(path, NULL);
    }
    static const char other[] = "E\t1\t0\t8 bytes\t1 msgs sent\n";
    save("run.1.prof", other, sizeof other - 1);
    try_pattern(save("run.0.prof", data, size), NULL);
    return 0;
}
