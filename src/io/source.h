/* What every reader of grids says about what it read. */
#ifndef TRD_IO_SOURCE_H
#define TRD_IO_SOURCE_H

#include "model/grid.h"

/* Adds to the grid's description. Running out of memory is noted in the grid's pool. */
void trd_describe(toroid_grid *grid, const char *format, ...) TRD_PRINTF(2, 3);

/* 'x', 'y' or 'z' for the usual names of such an axis, else 0. */
char trd_direction_of_name(const char *name);

/* As NumPy spells it: "int16", "float64". */
const char *trd_type_name(toroid_type type);

#endif
