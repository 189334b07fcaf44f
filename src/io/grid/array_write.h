/* Writes an array of whole numbers in the format that the file's name says. */
#ifndef TRD_IO_ARRAY_WRITE_H
#define TRD_IO_ARRAY_WRITE_H

#include "model/geometry.h"

/* A .csv or .txt file gets a line for each row of two axes, and else one for each value. Any other
 * gets .npy, unless its name is that of another format. `values` are row-major. */
toroid_status trd_write_array(const char *path, const trd_geometry *geometry, const int32_t *values,
                              toroid_error *error);

#endif
