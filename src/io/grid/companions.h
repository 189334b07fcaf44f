/* The arrays that go with a grid: the options "mask", "edge-weights" and "phases". */
#ifndef TRD_IO_COMPANIONS_H
#define TRD_IO_COMPANIONS_H

#include "base/options.h"
#include "io/input.h"
#include "model/grid.h"

/* `netcdf` is the grid's own file if that may hold them as variables, else NULL. */
toroid_status trd_read_companions(toroid_grid *grid, trd_input *netcdf,
                                  const toroid_options *options, toroid_error *error);

#endif
