/* A grid from a file or a topology, with its mask and edge weights. */
#ifndef TRD_IO_GRID_READ_H
#define TRD_IO_GRID_READ_H

#include "toroid/grid.h"

/* toroid_grid_read, once the presets of a code are among the options. `*grid` must be NULL, and the
 * caller frees it even after a failure. */
toroid_status trd_grid_read(const char *source, const toroid_options *options, toroid_grid **grid,
                            toroid_error *error);

/* What a code's files leave unsaid. */
typedef struct trd_file_habits {
    const char *variables; /* the usual NetCDF variables, best first, separated by "|"; or NULL */
    int64_t record;        /* a raw array is padded to a multiple of so many numbers; or 0 */
    double missing_from;   /* in a raw array, this value or more is missing; or 0 */
} trd_file_habits;

toroid_status trd_grid_read_with(const char *source, const toroid_options *options,
                                 const trd_file_habits *habits, toroid_grid **grid,
                                 toroid_error *error);

#endif
