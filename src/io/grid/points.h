/* Particles, counted into bins. */
#ifndef TRD_IO_POINTS_H
#define TRD_IO_POINTS_H

#include "base/options.h"
#include "model/grid.h"

/* A simulation box that a file states. Its edges need not be at right angles. */
typedef struct trd_stated_box {
    double ends[3][2]; /* for the plan's domain */
    double height[3];  /* between opposite faces; infinite along an axis that has no ghosts */
    bool periodic[3];
} trd_stated_box;

typedef struct trd_points {
    const toroid_grid *rows; /* one for each point */
    int weight_column;       /* the one that is no coordinate, or -1 */
    const double *weights;   /* in place of such a column; may be NULL */
    /* If not NULL, the coordinates are fractions of this box's edges. */
    const trd_stated_box *box;
} trd_points;

/* Whether the options say that a file lists particles. */
static inline bool trd_lists_points(const toroid_options *options)
{
    return trd_option_is_set(options, TRD_OPTION_BINS) ||
           trd_option_is_set(options, TRD_OPTION_CUTOFF);
}

/* The option "weight-column" as a number; -1 if it is not set, or is a name. */
int trd_weight_column_number(const toroid_options *options);

/* The options "bins" or "cutoff", and "domain" and "periodic", say where the bins lie. The caller
 * frees `*grid` even after a failure. */
toroid_status trd_count_points(const trd_points *points, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error);

#endif
