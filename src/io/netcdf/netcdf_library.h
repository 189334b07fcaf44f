/* libnetcdf, loaded on first use. It is not thread-safe, so every use stands between a lock and an
 * unlock:
 *
 *     trd_netcdf nc;
 *     TRD_TRY(trd_netcdf_lock(&nc, error));
 *     ... nc.nc_create_mem("plan", NC_64BIT_OFFSET, 0, &file) ...
 *     trd_netcdf_unlock();
 *
 * libnetcdf fetches any name that looks like a URL. Give it only a fixed word or a real path. */
#ifndef TRD_IO_NETCDF_LIBRARY_H
#define TRD_IO_NETCDF_LIBRARY_H

#include "base/error.h"

/* For code that finds TRD_HAVE_NETCDF undefined. */
toroid_status trd_netcdf_refuse_missing(toroid_error *error);

#ifdef TRD_HAVE_NETCDF

#include <netcdf.h>
#include <netcdf_mem.h>

#define TRD_NETCDF_CALLS(CALL)                                                                     \
    CALL(nc_strerror)                                                                              \
    CALL(nc_open)                                                                                  \
    CALL(nc_open_mem)                                                                              \
    CALL(nc_close)                                                                                 \
    CALL(nc_abort)                                                                                 \
    CALL(nc_inq_grps)                                                                              \
    CALL(nc_inq_grpname)                                                                           \
    CALL(nc_inq_grp_parent)                                                                        \
    CALL(nc_inq_nvars)                                                                             \
    CALL(nc_inq_var)                                                                               \
    CALL(nc_inq_dim)                                                                               \
    CALL(nc_inq_unlimdims)                                                                         \
    CALL(nc_inq_enum)                                                                              \
    CALL(nc_get_att)                                                                               \
    CALL(nc_inq_att)                                                                               \
    CALL(nc_get_att_text)                                                                          \
    CALL(nc_get_att_string)                                                                        \
    CALL(nc_free_string)                                                                           \
    CALL(nc_get_vara)                                                                              \
    CALL(nc_get_var_double)                                                                        \
    CALL(nc_create_mem)                                                                            \
    CALL(nc_close_memio)                                                                           \
    CALL(nc_def_dim)                                                                               \
    CALL(nc_def_var)                                                                               \
    CALL(nc_put_att_text)                                                                          \
    CALL(nc_put_att_int)                                                                           \
    CALL(nc_put_att_double)                                                                        \
    CALL(nc_enddef)                                                                                \
    CALL(nc_put_var_int)                                                                           \
    CALL(nc_put_var_longlong)                                                                      \
    CALL(nc_put_var_double)

#define TRD_NETCDF_MEMBER(name) __typeof__(name) *(name);
typedef struct trd_netcdf {
    TRD_NETCDF_CALLS(TRD_NETCDF_MEMBER)
    int (*set_hdf5_printer)(int64_t stack, void *printer, void *data); /* NULL without HDF5 */
} trd_netcdf;

/* Fills in the calls and takes the lock. After a failure the lock is not held. */
toroid_status trd_netcdf_lock(trd_netcdf *nc, toroid_error *error);
void trd_netcdf_unlock(void);

/* Turns the result of a call into a status, with libnetcdf's own words for a failure. */
toroid_status trd_netcdf_check(const trd_netcdf *nc, int result, toroid_error *error);

#endif
#endif
