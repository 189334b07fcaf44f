#include "model/geometry.h"

#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"

toroid_status trd_geometry_make(int64_t axes, const int64_t *sides, trd_geometry *geometry,
                                toroid_error *error)
{
    if (axes < 1 || axes > TRD_AXES) {
        return TRD_REFUSE(error, "a grid has 1 to %d axes, not %" PRId64, TRD_AXES, axes);
    }
    *geometry = (trd_geometry){.axes = (int)axes, .cells = 1};
    for (int axis = (int)axes - 1; axis >= 0; axis--) {
        if (sides[axis] < 1 || sides[axis] > TRD_MOST_SIDE) {
            return TRD_REFUSE(error, "axis %d has %" PRId64 " cells; it must have 1 to %d", axis,
                              sides[axis], TRD_MOST_SIDE);
        }
        geometry->side[axis] = (int32_t)sides[axis];
        geometry->stride[axis] = geometry->cells;
        if (!trd_multiply(geometry->cells, sides[axis], &geometry->cells)) {
            return TRD_REFUSE(error, "the grid has more than 2^63 cells");
        }
    }
    geometry->row_length = geometry->side[axes - 1];
    geometry->rows = geometry->cells / geometry->row_length;
    return TOROID_OK;
}

bool trd_same_sides(const trd_geometry *a, const trd_geometry *b)
{
    return a->axes == b->axes && memcmp(a->side, b->side, sizeof a->side) == 0;
}

trd_box trd_whole_box(const trd_geometry *geometry)
{
    trd_box box = {0};
    memcpy(box.high, geometry->side, sizeof box.high);
    return box;
}

int64_t trd_box_cells(const trd_geometry *geometry, const trd_box *box)
{
    int64_t cells = 1;
    for (int axis = 0; axis < geometry->axes; axis++) {
        cells *= box->high[axis] - box->low[axis];
    }
    return cells;
}

static trd_label joined(int count, const int32_t *numbers, const char *separator)
{
    trd_label label = {""};
    for (int at = 0; at < count; at++) {
        const size_t used = strlen(label.text);
        snprintf(label.text + used, sizeof label.text - used, "%s%" PRId32, at > 0 ? separator : "",
                 numbers[at]);
    }
    return label;
}

trd_label trd_cell_label(const trd_geometry *geometry, int64_t cell)
{
    int32_t place[TRD_AXES];
    for (int axis = 0; axis < geometry->axes; axis++) {
        place[axis] = trd_coordinate(geometry, cell, axis);
    }
    trd_label label;
    snprintf(label.text, sizeof label.text, "(%.90s)", joined(geometry->axes, place, ", ").text);
    return label;
}

trd_label trd_sides_label(int axes, const int32_t *side)
{
    return joined(axes, side, "x");
}
