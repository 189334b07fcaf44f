#include "model/grid.h"

#include <string.h>

#include "base/arithmetic.h"

size_t trd_type_size(toroid_type type)
{
    static const size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return type >= 0 && type < TRD_COUNT(sizes) ? sizes[type] : 0;
}

toroid_status trd_grid_new(int64_t axes, const int64_t *sides, toroid_grid **grid,
                           toroid_error *error)
{
    *grid = NULL;
    trd_geometry geometry;
    TRD_TRY(trd_geometry_make(axes, sides, &geometry, error));
    trd_pool pool = {0};
    toroid_grid *made = TRD_NEW(&pool, 1, toroid_grid);
    TRD_TRY(trd_pool_check(&pool, "a grid", error));
    *made = (toroid_grid){.pool = pool, .geometry = geometry};
    *grid = made;
    return TOROID_OK;
}

void toroid_grid_free(toroid_grid *grid)
{
    if (grid == NULL) {
        return;
    }
    for (int axis = 0; axis < TRD_AXES; axis++) {
        toroid_grid_free(grid->owned_edges[axis]);
    }
    for (int phase = 0; phase < TRD_COUNT(grid->owned_phases); phase++) {
        toroid_grid_free(grid->owned_phases[phase]);
    }
    for (int map = 0; map < TRD_MOST_MAPS; map++) {
        toroid_grid_free(grid->owned_maps[map]);
    }
    trd_pool_free(&grid->pool);
}

void trd_grid_use_values(toroid_grid *grid, const void *data, toroid_type type)
{
    grid->values = (trd_array){.data = data, .type = type};
    for (int axis = 0; axis < grid->geometry.axes; axis++) {
        grid->values.stride[axis] = grid->geometry.stride[axis] * (int64_t)trd_type_size(type);
    }
}

toroid_status toroid_grid_borrow(const void *values, toroid_type type, int32_t axes,
                                 const int64_t *sides, const int64_t *strides, toroid_grid **grid,
                                 toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (values == NULL || sides == NULL || grid == NULL) {
        return TRD_REFUSE(error, "toroid_grid_borrow: `values`, `sides` or `grid` is NULL");
    }
    if (trd_type_size(type) == 0) {
        return TRD_REFUSE(error, "toroid_grid_borrow: %" PRId32 " is no toroid_type", type);
    }
    TRD_TRY(trd_grid_new(axes, sides, grid, error));
    (*grid)->values = (trd_array){.data = values, .type = type};
    if (strides != NULL) {
        memcpy((*grid)->values.stride, strides, (size_t)axes * sizeof *strides);
    } else {
        trd_grid_use_values(*grid, values, type);
    }
    return TOROID_OK;
}

static toroid_status copy_entries(toroid_grid *grid, int64_t count, const int64_t *row,
                                  const int64_t *column, toroid_error *error)
{
    const int32_t *side = grid->geometry.side;
    grid->sparse = true;
    grid->entries = (trd_entries){count, TRD_NEW(&grid->pool, count, int32_t),
                                  TRD_NEW(&grid->pool, count, int32_t), NULL};
    TRD_TRY(trd_pool_check(&grid->pool, "the matrix", error));
    for (int64_t at = 0; at < count; at++) {
        if (row[at] < 0 || row[at] >= side[0] || column[at] < 0 || column[at] >= side[1]) {
            return TRD_REFUSE(
                error, "entry %" PRId64 " at (%" PRId64 ", %" PRId64 ") is outside the %s matrix",
                at, row[at], column[at], trd_sides_label(2, side).text);
        }
        grid->entries.row[at] = (int32_t)row[at];
        grid->entries.column[at] = (int32_t)column[at];
    }
    return TOROID_OK;
}

toroid_status toroid_grid_from_entries(int64_t rows, int64_t columns, int64_t count,
                                       const int64_t *row, const int64_t *column,
                                       toroid_grid **grid, toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (grid == NULL || (count > 0 && (row == NULL || column == NULL))) {
        return TRD_REFUSE(error, "toroid_grid_from_entries: `row`, `column` or `grid` is NULL");
    }
    if (count < 0 || count > UINT32_MAX) {
        return TRD_REFUSE(error, "a matrix has 0 to 2^32 - 1 entries, not %" PRId64, count);
    }
    TRD_TRY(trd_grid_new(2, (const int64_t[]){rows, columns}, grid, error));
    const toroid_status status = copy_entries(*grid, count, row, column, error);
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}

/* The first branch has a constant step, which lets the compiler use vector loads. */
#define CONVERT(type)                                                                              \
    if (step == (int64_t)sizeof(type)) {                                                           \
        for (int64_t at = 0; at < count; at++) {                                                   \
            type value;                                                                            \
            memcpy(&value, data + at * (int64_t)sizeof value, sizeof value);                       \
            values[at] = (double)value;                                                            \
        }                                                                                          \
    } else {                                                                                       \
        for (int64_t at = 0; at < count; at++) {                                                   \
            type value;                                                                            \
            memcpy(&value, data + at * step, sizeof value);                                        \
            values[at] = (double)value;                                                            \
        }                                                                                          \
    }

TRD_VECTORISED static void convert(const char *data, toroid_type type, int64_t step, int64_t count,
                                   double *restrict values)
{
    switch (type) {
    case TOROID_INT8:
        CONVERT(int8_t)
        break;
    case TOROID_UINT8:
        CONVERT(uint8_t)
        break;
    case TOROID_INT16:
        CONVERT(int16_t)
        break;
    case TOROID_UINT16:
        CONVERT(uint16_t)
        break;
    case TOROID_INT32:
        CONVERT(int32_t)
        break;
    case TOROID_UINT32:
        CONVERT(uint32_t)
        break;
    case TOROID_INT64:
        CONVERT(int64_t)
        break;
    case TOROID_UINT64:
        CONVERT(uint64_t)
        break;
    case TOROID_FLOAT:
        CONVERT(float)
        break;
    default:
        CONVERT(double)
    }
}

void trd_convert(const char *data, toroid_type type, int64_t step, int64_t count, double *values)
{
    convert(data, type, step, count, values);
}

void trd_grid_span(const toroid_grid *grid, int64_t first, int64_t count, double *values)
{
    const trd_array *array = &grid->values;
    int64_t offset = 0;
    for (int axis = 0; axis < grid->geometry.axes; axis++) {
        offset += trd_coordinate(&grid->geometry, first, axis) * array->stride[axis];
    }
    convert(array->data + offset, array->type, array->stride[grid->geometry.axes - 1], count,
            values);
}

void trd_grid_row(const toroid_grid *grid, int64_t row, double *values)
{
    trd_grid_span(grid, row * grid->geometry.row_length, grid->geometry.row_length, values);
}

double trd_grid_value(const toroid_grid *grid, int64_t cell)
{
    double value = 0;
    trd_grid_span(grid, cell, 1, &value);
    return value;
}

static toroid_status check_companion(const toroid_grid *grid, const toroid_grid *other,
                                     const char *what, int edge_axis, toroid_error *error)
{
    if (grid == NULL || other == NULL) {
        return TRD_REFUSE(error, "the grid or its %s is NULL", what);
    }
    if (grid->sparse || other->sparse) {
        return TRD_REFUSE(error, "a sparse matrix can neither have nor be a %s", what);
    }
    TRD_TRY(trd_check_alignment(grid, other, edge_axis, error));
    if (!trd_same_sides(&grid->geometry, &other->geometry)) {
        return TRD_REFUSE(error, "the %s is %s, but the grid is %s", what,
                          trd_sides_label(other->geometry.axes, other->geometry.side).text,
                          trd_sides_label(grid->geometry.axes, grid->geometry.side).text);
    }
    return TOROID_OK;
}

toroid_status toroid_grid_set_mask(toroid_grid *grid, const toroid_grid *mask, toroid_error *error)
{
    TRD_TRY(check_companion(grid, mask, "mask", -1, error));
    grid->source.masked = true;
    if (mask->source.path != NULL) {
        grid->source.mask_path = trd_pool_text(&grid->pool, mask->source.path);
    }
    const trd_geometry *geometry = &grid->geometry;
    double *values = TRD_NEW(&grid->pool, geometry->row_length, double);
    if (values != NULL && grid->absent == NULL) {
        grid->absent = TRD_NEW(&grid->pool, geometry->cells, uint8_t);
    }
    TRD_TRY(trd_pool_check(&grid->pool, "the mask", error));
    for (int64_t row = 0, cell = 0; row < geometry->rows; row++) {
        trd_grid_row(mask, row, values);
        for (int32_t at = 0; at < geometry->row_length; at++, cell++) {
            const bool set = values[at] < 0 || values[at] > 0; /* NaN masks a cell, as 0 does */
            if (!set || (mask->absent != NULL && mask->absent[cell])) {
                grid->absent[cell] |= TRD_MASKED;
            }
        }
    }
    trd_pool_release(&grid->pool, values);
    return TOROID_OK;
}

toroid_status toroid_grid_set_missing(toroid_grid *grid, const uint8_t *missing,
                                      toroid_error *error)
{
    if (grid == NULL || missing == NULL || grid->sparse) {
        return TRD_REFUSE(error, "toroid_grid_set_missing: it needs a dense grid and `missing`");
    }
    if (grid->absent == NULL) {
        grid->absent = TRD_NEW(&grid->pool, grid->geometry.cells, uint8_t);
    }
    TRD_TRY(trd_pool_check(&grid->pool, "the missing cells", error));
    for (int64_t cell = 0; cell < grid->geometry.cells; cell++) {
        grid->absent[cell] |= missing[cell] != 0 ? TRD_MISSING : 0;
    }
    return TOROID_OK;
}

toroid_status toroid_grid_set_edge_weights(toroid_grid *grid, int32_t axis,
                                           const toroid_grid *weights, toroid_error *error)
{
    TRD_TRY(check_companion(grid, weights, "table of edge weights", axis, error));
    if (grid->adjacency != NULL) {
        return TRD_REFUSE(error, "edge weights along an axis have no meaning for a graph");
    }
    if (axis < 0 || axis >= grid->geometry.axes) {
        return TRD_REFUSE(error, "edge weights: the grid has no axis %" PRId32, axis);
    }
    grid->edges[axis] = weights;
    return TOROID_OK;
}

toroid_status toroid_grid_add_phase(toroid_grid *grid, const toroid_grid *weights,
                                    toroid_error *error)
{
    TRD_TRY(check_companion(grid, weights, "further phase", -1, error));
    if (grid->later_phases == TRD_COUNT(grid->phases)) {
        return TRD_REFUSE(error, "a grid has at most %d phases", TRD_MOST_PHASES);
    }
    if (weights->later_phases > 0) {
        return TRD_REFUSE(error, "a phase cannot have phases of its own; add each to the grid");
    }
    grid->phases[grid->later_phases++] = weights;
    return TOROID_OK;
}

toroid_status toroid_grid_add_feature(toroid_grid *grid, const toroid_grid *map,
                                      toroid_error *error)
{
    TRD_TRY(check_companion(grid, map, "further map", -1, error));
    if (grid->map_count == TRD_MOST_MAPS) {
        return TRD_REFUSE(error, "a grid has at most %d further maps", TRD_MOST_MAPS);
    }
    grid->maps[grid->map_count++] = map;
    return TOROID_OK;
}

int32_t toroid_grid_axes(const toroid_grid *grid)
{
    return grid != NULL ? grid->geometry.axes : 0;
}

int64_t toroid_grid_side(const toroid_grid *grid, int32_t axis)
{
    return axis >= 0 && axis < toroid_grid_axes(grid) ? grid->geometry.side[axis] : 0;
}

const char *toroid_grid_axis_name(const toroid_grid *grid, int32_t axis)
{
    return toroid_grid_side(grid, axis) > 0 ? grid->source.axis_name[axis] : NULL;
}

const double *toroid_grid_coordinates(const toroid_grid *grid, int32_t axis)
{
    return toroid_grid_side(grid, axis) > 0 ? grid->source.coordinates[axis] : NULL;
}

int32_t toroid_grid_may_wrap(const toroid_grid *grid, int32_t axis)
{
    return toroid_grid_side(grid, axis) > 0 && grid->source.may_wrap[axis];
}
