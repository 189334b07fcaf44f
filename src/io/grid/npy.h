/* NumPy's .npy files. */
#ifndef TRD_IO_NPY_H
#define TRD_IO_NPY_H

#include "io/input.h"
#include "model/grid.h"

bool trd_is_npy(const trd_input *input);

/* As with every reader of grids, the caller frees `*grid` even after a failure. */
toroid_status trd_npy_read(trd_input *input, toroid_grid **grid, toroid_error *error);

/* Writes row-major `values` in the geometry's shape, whole or not at all. */
toroid_status trd_npy_write_int32(const char *path, const trd_geometry *geometry,
                                  const int32_t *values, toroid_error *error);

/* Reverses the bytes of each of `count` elements. */
void trd_swap_bytes(char *data, int64_t count, int size);

#endif
