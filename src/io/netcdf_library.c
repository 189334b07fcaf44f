#include "io/netcdf_library.h"

toroid_status trd_netcdf_refuse_missing(toroid_error *error)
{
    return TRD_REFUSE(error, "this build of toroid has no NetCDF; install libnetcdf (libnetcdf-dev "
                             "on Debian and Ubuntu) and build it again");
}

#ifdef TRD_HAVE_NETCDF

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>

#include "base/arithmetic.h"

/* It guards libnetcdf's global state; toroid keeps none of its own. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

#define PLACE(name) {#name, offsetof(trd_netcdf, name)},
static const struct {
    const char *name;
    size_t offset;
} calls[] = {TRD_NETCDF_CALLS(PLACE)};

/* A thread-safe HDF5 prints its errors unless each thread asks it not to, and libnetcdf asks only
 * on the thread that used it first. */
static void silence_hdf5(void *library)
{
    int (*set_printer)(int64_t stack, void *printer, void *data) = NULL;
    void *address = dlsym(library, "H5Eset_auto2");
    if (address != NULL) {
        memcpy(&set_printer, &address, sizeof address);
        set_printer(0, NULL, NULL);
    }
}

static toroid_status load(trd_netcdf *nc, toroid_error *error)
{
    /* By name first, so that a copy which the program already uses is shared. It stays loaded,
     * since HDF5 registers work to do at exit. */
    const int mode = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    void *library = dlopen(strrchr(TRD_NETCDF_PATH, '/') + 1, mode);
    library = library != NULL ? library : dlopen(TRD_NETCDF_PATH, mode);
    if (library == NULL) {
        return TRD_FAIL(error, TOROID_SYSTEM_ERROR, "cannot load libnetcdf: %s", dlerror());
    }
    for (int at = 0; at < TRD_COUNT(calls); at++) {
        void *address = dlsym(library, calls[at].name);
        if (address == NULL) {
            dlclose(library);
            return TRD_FAIL(error, TOROID_SYSTEM_ERROR,
                            "libnetcdf lacks %s; version 4.6.2 or later is needed", calls[at].name);
        }
        memcpy((char *)nc + calls[at].offset, &address, sizeof address);
    }
    silence_hdf5(library);
    dlclose(library);
    return TOROID_OK;
}

toroid_status trd_netcdf_lock(trd_netcdf *nc, toroid_error *error)
{
    pthread_mutex_lock(&turn);
    const toroid_status status = load(nc, error);
    if (status != TOROID_OK) {
        trd_netcdf_unlock();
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
