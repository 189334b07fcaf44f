/* Big-endian arrays without a header, as Fortran's direct access writes them. */
#ifndef TRD_IO_GRID_RAW_H
#define TRD_IO_GRID_RAW_H

#include "io/grid/grid_read.h"
#include "io/input.h"
#include "model/grid.h"

/* The options "raw-shape" and "raw-type" say what the input holds. The caller frees `*grid` even
 * after a failure. */
toroid_status trd_raw_read(trd_input *input, const toroid_options *options,
                           const trd_file_habits *habits, toroid_grid **grid, toroid_error *error);

#endif
