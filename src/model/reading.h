/* The options that say how a grid is read. A grid remembers those that were applied to it, so that
 * a job can refuse the others, which its plan would otherwise record without effect. */
#ifndef TRD_MODEL_READING_H
#define TRD_MODEL_READING_H

#include "model/grid.h"

/* `names` is a list such as "variable|time". */
void trd_note_reading(toroid_grid *grid, const toroid_options *options, const char *names);

/* Whether the grid was read with the value that `options` give `name`. */
bool trd_was_read_with(const toroid_grid *grid, const toroid_options *options, const char *name);

/* `whole` is the grid's geometry, or that of the larger grid of which it is a block. */
toroid_status trd_check_reading(const toroid_grid *grid, const trd_geometry *whole,
                                const toroid_options *options, toroid_error *error);

#endif
