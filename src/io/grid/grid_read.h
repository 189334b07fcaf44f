/* A grid from a file or a topology, with its mask and edge weights. */
#ifndef TRD_IO_GRID_READ_H
#define TRD_IO_GRID_READ_H

#include "toroid/grid.h"

/* toroid_grid_read, once the presets of a code are among the options. `*grid` must be NULL, and the
 * caller frees it even after a failure. */
toroid_status trd_grid_read(const char *source, const toroid_options *options, toroid_grid **grid,
                            toroid_error *error);

#endif
