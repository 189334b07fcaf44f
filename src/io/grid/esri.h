/* ESRI ASCII grids: a header of keywords and numbers, then the rows from north to south. */
#ifndef TRD_IO_ESRI_H
#define TRD_IO_ESRI_H

#include "io/text/lines.h"
#include "model/grid.h"

/* Looks at the first line, and does not use it up. */
toroid_status trd_is_esri(trd_lines *lines, bool *found, toroid_error *error);

/* The caller frees `*grid` even after a failure. */
toroid_status trd_esri_read(trd_lines *lines, toroid_grid **grid, toroid_error *error);

#endif
