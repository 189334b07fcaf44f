/* libnetcdf reads the missing end of a classic file as zeros, so the length is checked here. */
#ifndef TRD_IO_NETCDF_CLASSIC_H
#define TRD_IO_NETCDF_CLASSIC_H

#include "io/input.h"

/* CDF-1, CDF-2 or CDF-5. */
bool trd_is_classic_netcdf(const trd_input *input);

/* Refuses a file that holds less than its header promises. The input's length must be known. It
 * uses up none of the input. */
toroid_status trd_classic_netcdf_check(trd_input *input, toroid_error *error);

#endif
