/* Grids from NetCDF files, classic and NetCDF-4. */
#ifndef TRD_IO_NETCDF_GRID_H
#define TRD_IO_NETCDF_GRID_H

#include "base/options.h"
#include "io/input.h"
#include "model/grid.h"

typedef struct trd_netcdf_request {
    const char *variable;          /* NULL for the only one that could be the grid */
    const toroid_options *options; /* for "time", and the variables that others name */
    const char *usual; /* without a variable, the first of these, separated by "|", that is there */
    bool companion;    /* a mask or edge weights, which need not have the grid's time steps */
    bool optional;     /* if there is no such variable, succeed without a grid */
    bool entry_values; /* keep the values of a sparse matrix */
} trd_netcdf_request;

bool trd_is_netcdf(const trd_input *input);

/* Uses up none of the input, so several variables can be read from one. */
toroid_status trd_netcdf_read(trd_input *input, const trd_netcdf_request *request,
                              toroid_grid **grid, toroid_error *error);

#endif
