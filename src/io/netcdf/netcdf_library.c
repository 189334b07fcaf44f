#include "io/netcdf/netcdf_library.h"

toroid_status trd_netcdf_refuse_missing(toroid_error *error)
{
    return TRD_REFUSE(error, "this build of toroid has no NetCDF; install libnetcdf (libnetcdf-dev "
                             "on Debian and Ubuntu) and build it again");
}

#ifdef TRD_HAVE_NETCDF

#include <pthread.h>

#include "base/arithmetic.h"
#include "base/loader.h"

/* It guards libnetcdf's global state; toroid keeps none of its own. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

#define IMPORT(name) {#name, offsetof(trd_netcdf, name), false},
static const trd_import calls[] = {{"H5Eset_auto2", offsetof(trd_netcdf, set_hdf5_printer), true},
                                   TRD_NETCDF_CALLS(IMPORT)};

toroid_status trd_netcdf_lock(trd_netcdf *nc, toroid_error *error)
{
    pthread_mutex_lock(&turn);
    const toroid_status status =
        trd_load_library(TRD_NETCDF_PATH, calls, TRD_COUNT(calls), nc, error);
    if (status != TOROID_OK) {
        trd_netcdf_unlock();
    } else if (nc->set_hdf5_printer != NULL) {
        /* A thread-safe HDF5 prints its errors unless each thread asks it not to, and libnetcdf
         * asks only on the thread that used it first. */
        nc->set_hdf5_printer(0, NULL, NULL);
    }
    return status;
}

void trd_netcdf_unlock(void)
{
    pthread_mutex_unlock(&turn);
}

toroid_status trd_netcdf_check(const trd_netcdf *nc, int result, toroid_error *error)
{
    if (result == NC_NOERR) {
        return TOROID_OK;
    }
    return TRD_FAIL(error, result == NC_ENOMEM ? TOROID_NO_MEMORY : TOROID_BAD_INPUT, "%s%s",
                    nc->nc_strerror(result),
                    result == NC_EHDFERR ? "; the file may be cut short, damaged, or open for "
                                           "writing in another program"
                                         : "");
}

#endif
