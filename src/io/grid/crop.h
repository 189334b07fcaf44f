/* Leaves out the ghost cells that some files hold at the ends of their axes. */
#ifndef TRD_IO_GRID_CROP_H
#define TRD_IO_GRID_CROP_H

#include "model/grid.h"

/* Takes so many cells from the start and the end of each axis, of a grid that has been read and of
 * the edge weights and phases that were read with it. */
toroid_status trd_crop_grid(toroid_grid *grid, const int32_t *low, const int32_t *high,
                            toroid_error *error);

/* The same as the option "crop" says, if it is set. */
toroid_status trd_crop_as_asked(toroid_grid *grid, const toroid_options *options,
                                toroid_error *error);

#endif
