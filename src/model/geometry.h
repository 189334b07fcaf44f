/* The shape of a grid, and boxes in it. A row is a line of cells along the last axis. */
#ifndef TRD_MODEL_GEOMETRY_H
#define TRD_MODEL_GEOMETRY_H

#include <stdbool.h>

#include "base/error.h"

enum { TRD_AXES = 6, TRD_MOST_SIDE = 1000000000, TRD_MOST_PARTS = 1 << 24 };

typedef struct trd_geometry {
    int axes;
    int32_t side[TRD_AXES];
    bool periodic[TRD_AXES];
    int64_t stride[TRD_AXES]; /* in cells */
    int64_t cells;
    int64_t rows;
    int32_t row_length;
} trd_geometry;

/* Holds low <= x < high along each axis. A box that wraps has high > side. */
typedef struct trd_box {
    int32_t low[TRD_AXES];
    int32_t high[TRD_AXES];
} trd_box;

/* Checks the limits on axes and sides. No axis is periodic yet. */
toroid_status trd_geometry_make(int64_t axes, const int64_t *sides, trd_geometry *geometry,
                                toroid_error *error);

bool trd_same_sides(const trd_geometry *a, const trd_geometry *b);

static inline int32_t trd_coordinate(const trd_geometry *geometry, int64_t cell, int axis)
{
    return (int32_t)(cell / geometry->stride[axis] % geometry->side[axis]);
}

trd_box trd_whole_box(const trd_geometry *geometry);
int64_t trd_box_cells(const trd_geometry *geometry, const trd_box *box);

typedef struct trd_label {
    char text[96];
} trd_label;

/* For messages: "(3, 17)" and "180x360". */
trd_label trd_cell_label(const trd_geometry *geometry, int64_t cell);
trd_label trd_sides_label(int axes, const int32_t *side);

#endif
