/* The options that say how a grid is read. A grid remembers those that were applied to it, so that
 * a job can refuse the others, which its plan would otherwise record without effect. */
#ifndef TRD_MODEL_READING_H
#define TRD_MODEL_READING_H

#include "model/grid.h"

void trd_note_reading(toroid_grid *grid, const toroid_options *options, trd_option_id id);
/* Notes every option that says how a text file is written. */
void trd_note_dialect(toroid_grid *grid, const toroid_options *options);

/* Whether the grid was read with the value that `options` give `id`. */
bool trd_was_read_with(const toroid_grid *grid, const toroid_options *options, trd_option_id id);

/* `whole` is the grid's geometry, or that of the larger grid of which it is a block. */
toroid_status trd_check_reading(const toroid_grid *grid, const trd_geometry *whole,
                                const toroid_options *options, toroid_error *error);

#endif
