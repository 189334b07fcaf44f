#include "partition/output/slice.h"

#include "base/arithmetic.h"

/* A sample's mean rests on at most this many cells along each direction, so that the time to draw
 * does not grow with the grid. */
enum { MOST_LOOKS = 4, MOST_LOOKS_ON_A_LINE = 4096 };

trd_ruler trd_ruler_new(const trd_geometry *geometry, int axis, double most_samples)
{
    const int32_t cells = axis >= 0 ? geometry->side[axis] : 1;
    const int32_t step = (int32_t)trd_divide_up(cells, (int64_t)TRD_MAX(most_samples, 1));
    return (trd_ruler){axis, cells, step, (int32_t)trd_divide_up(cells, step)};
}

static int32_t end_of(const trd_ruler *ruler, int32_t sample)
{
    return (int32_t)TRD_MIN((int64_t)(sample + 1) * ruler->step, ruler->cells);
}

static int32_t middle_of(const trd_ruler *ruler, int32_t sample)
{
    return (sample * ruler->step + end_of(ruler, sample)) / 2;
}

static int64_t cell_at(const trd_slice *slice, const trd_geometry *geometry, int32_t y, int32_t x)
{
    const int64_t down = slice->down.axis >= 0 ? geometry->stride[slice->down.axis] : 0;
    return slice->first + y * down + x * geometry->stride[slice->across.axis];
}

/* A sample is a hole if most of its cells are. */
static double mean_weight(const trd_slice *slice, const trd_problem *problem, int32_t row,
                          int32_t column)
{
    const trd_ruler *down = &slice->down;
    const trd_ruler *across = &slice->across;
    const int64_t looks = down->samples > 1 ? MOST_LOOKS : MOST_LOOKS_ON_A_LINE;
    const int32_t skip_y = (int32_t)trd_divide_up(down->step, MOST_LOOKS);
    const int32_t skip_x = (int32_t)trd_divide_up(across->step, looks);
    double sum = 0;
    int32_t cells = 0;
    int32_t holes = 0;
    for (int32_t y = row * down->step; y < end_of(down, row); y += skip_y) {
        for (int32_t x = column * across->step; x < end_of(across, column); x += skip_x) {
            const double weight =
                trd_problem_weight(problem, cell_at(slice, &problem->geometry, y, x));
            sum += TRD_MAX(weight, 0);
            cells += weight >= 0;
            holes += weight < 0;
        }
    }
    return cells > 0 && cells >= holes ? sum / cells : TRD_HOLE;
}

static void count_entries(trd_slice *slice, const trd_entries *entries)
{
    const int32_t *ys = slice->down.axis == 0 ? entries->row : entries->column;
    const int32_t *xs = slice->across.axis == 0 ? entries->row : entries->column;
    for (int64_t entry = 0; entry < entries->count; entry++) {
        const int64_t row = slice->down.axis >= 0 ? ys[entry] / slice->down.step : 0;
        slice->weight[row * slice->across.samples + xs[entry] / slice->across.step]++;
    }
}

static bool box_holds(const trd_box *box, const trd_geometry *geometry, int axis, int32_t at)
{
    return axis < 0 || (at >= box->low[axis] ? at : at + geometry->side[axis]) < box->high[axis];
}

/* The samples that a box touches, as `*count` from the one returned, going round the end. */
static int32_t samples_touched(const trd_ruler *ruler, const trd_box *box, int32_t *count)
{
    if (ruler->axis < 0) {
        *count = 1;
        return 0;
    }
    const int32_t size = box->high[ruler->axis] - box->low[ruler->axis];
    *count = TRD_MIN(size / ruler->step + 3, ruler->samples);
    return box->low[ruler->axis] / ruler->step;
}

/* A sample belongs to the box that holds its middle cell. */
static void paint_box(trd_slice *slice, const trd_geometry *geometry, const trd_box *box,
                      int32_t owner)
{
    for (int axis = 0; axis < geometry->axes; axis++) {
        if (!trd_slice_shows(slice, axis) &&
            !box_holds(box, geometry, axis, trd_coordinate(geometry, slice->first, axis))) {
            return;
        }
    }
    int32_t rows = 0;
    int32_t columns = 0;
    const int32_t top = samples_touched(&slice->down, box, &rows);
    const int32_t left = samples_touched(&slice->across, box, &columns);
    for (int32_t y = top; y < top + rows; y++) {
        const int32_t row = y % slice->down.samples;
        if (!box_holds(box, geometry, slice->down.axis, middle_of(&slice->down, row))) {
            continue;
        }
        for (int32_t x = left; x < left + columns; x++) {
            const int32_t column = x % slice->across.samples;
            if (box_holds(box, geometry, slice->across.axis, middle_of(&slice->across, column))) {
                slice->owner[(int64_t)row * slice->across.samples + column] = owner;
            }
        }
    }
}

static void paint_boxes(trd_slice *slice, const trd_geometry *geometry, const trd_layout *layout)
{
    for (int32_t part = 0; part < layout->parts; part++) {
        paint_box(slice, geometry, &layout->boxes[part], part);
    }
    const int64_t tiles =
        layout->part_of_tile != NULL ? trd_tile_count(geometry->axes, layout->cuts.slabs) : 0;
    for (int32_t tile = 0; tile < tiles; tile++) {
        if (layout->part_of_tile[tile] == TRD_NO_PART) {
            const trd_box box = trd_tile_box(geometry->axes, &layout->cuts, tile);
            paint_box(slice, geometry, &box, TRD_NO_PART - 1 - tile);
        }
    }
}

toroid_status trd_slice_sample(trd_slice *slice, const trd_problem *problem,
                               const trd_layout *layout, trd_pool *pool, toroid_error *error)
{
    slice->weight = TRD_NEW(pool, trd_slice_samples(slice), double);
    slice->owner = TRD_NEW(pool, trd_slice_samples(slice), int32_t);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    for (int32_t row = 0, at = 0; row < slice->down.samples; row++) {
        for (int32_t column = 0; column < slice->across.samples; column++, at++) {
            const int64_t middle = cell_at(slice, &problem->geometry, middle_of(&slice->down, row),
                                           middle_of(&slice->across, column));
            slice->owner[at] = layout->kind == TRD_BY_OWNERS ? layout->owner[middle] : TRD_NO_PART;
            slice->weight[at] =
                problem->grid->sparse ? 0 : mean_weight(slice, problem, row, column);
        }
    }
    if (problem->grid->sparse) {
        count_entries(slice, &problem->grid->entries);
    }
    if (layout->kind != TRD_BY_OWNERS) {
        paint_boxes(slice, &problem->geometry, layout);
    }
    return TOROID_OK;
}
