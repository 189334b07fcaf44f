/* Particles, counted into bins. */
#ifndef TRD_IO_POINTS_H
#define TRD_IO_POINTS_H

#include "base/options.h"
#include "model/grid.h"

/* `positions` has a row for each point. The options "bins", "domain" and "periodic" say where the
 * bins lie. The caller frees `*grid` even after a failure. */
toroid_status trd_count_points(const toroid_grid *positions, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error);

#endif
