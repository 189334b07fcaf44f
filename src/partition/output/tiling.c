#include "partition/output/tiling.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "base/number.h"
#include "base/options.h"

enum { NO_AXIS = -1 };

/* 0, 1 or 2 where the plan says that the axis is x, y or z; else -1. A plan that does not list the
 * directions can only tell by the name of its first axis. */
static int marked_direction(const trd_export *job, int axis)
{
    const trd_field *root = &job->plan->root;
    if (!trd_option_equals(job->options, TRD_OPTION_AXIS_ORDER, "auto")) {
        return -1;
    }
    if (!toroid_plan_has(job->plan, "problem.axis_directions")) {
        const char *names_of_x = "x|X|nx|NX|lon|Lon|LON|longitude|Longitude|LONGITUDE";
        const char *name = trd_text_at(root, "problem.axis_names.0");
        return axis == 0 && trd_choice_index(names_of_x, name) >= 0 ? 0 : -1;
    }
    char path[48];
    trd_format(path, sizeof path, "problem.axis_directions.%d", axis);
    return trd_choice_index("x|y|z", trd_text_at(root, path));
}

typedef struct axis_marks {
    int axes;
    int direction[TRD_AXES]; /* as above */
    bool x_first;
} axis_marks;

/* Arrays in C order end with x, as in (depth, lat, lon), but particle files start with it, and so
 * does an array whose marks fit only that order. */
static bool fits_only_xyz(const axis_marks *marks)
{
    bool fits_xyz = true;
    bool fits_zyx = true;
    for (int axis = 0; axis < marks->axes; axis++) {
        const int marked = marks->direction[axis];
        fits_xyz &= marked < 0 || marked == axis;
        fits_zyx &= marked < 0 || marked == marks->axes - 1 - axis;
    }
    return fits_xyz && !fits_zyx;
}

static axis_marks marks_of_plan(const trd_export *job, bool x_first)
{
    axis_marks marks = {.axes = job->geometry.axes};
    for (int axis = 0; axis < marks.axes; axis++) {
        marks.direction[axis] = marked_direction(job, axis);
    }
    marks.x_first =
        trd_option_equals(job->options, TRD_OPTION_AXIS_ORDER, "auto")
            ? x_first || toroid_plan_has(job->plan, "options.bins") || fits_only_xyz(&marks)
            : trd_option_equals(job->options, TRD_OPTION_AXIS_ORDER, "xyz");
    return marks;
}

/* Finds the axis for x, y, z and any further direction. Those without a mark take what is left. */
static toroid_status order_axes(axis_marks marks, int axis_of[TRD_AXES], toroid_error *error)
{
    for (int direction = 0; direction < TRD_AXES; direction++) {
        axis_of[direction] = NO_AXIS;
    }
    for (int axis = 0; axis < marks.axes; axis++) {
        const int marked = marks.direction[axis];
        if (marked >= 0 && axis_of[marked] != NO_AXIS) {
            return TRD_REFUSE(error, "axes %d and %d are both marked as %c; give --axis-order",
                              axis_of[marked], axis, "xyz"[marked]);
        }
        if (marked >= 0) {
            axis_of[marked] = axis;
        }
    }
    for (int direction = 0, turn = 0; turn < marks.axes && direction < TRD_AXES;) {
        const int axis = marks.x_first ? turn : marks.axes - 1 - turn;
        if (marks.direction[axis] >= 0) {
            turn++;
        } else if (axis_of[direction] != NO_AXIS) {
            direction++;
        } else {
            axis_of[direction] = axis;
            turn++;
        }
    }
    return TOROID_OK;
}

toroid_status trd_order_plan_axes(const trd_export *job, bool x_first, int axis_of[TRD_AXES],
                                  toroid_error *error)
{
    return order_axes(marks_of_plan(job, x_first), axis_of, error);
}

void trd_order_grid_axes(const toroid_grid *grid, bool x_first, int axis_of[TRD_AXES])
{
    axis_marks marks = {.axes = grid->geometry.axes};
    for (int axis = 0; axis < marks.axes; axis++) {
        const char direction = grid->source.direction[axis];
        marks.direction[axis] = direction != 0 ? direction - 'x' : -1;
    }
    marks.x_first = x_first || fits_only_xyz(&marks);
    const bool ordered = order_axes(marks, axis_of, NULL) == TOROID_OK;
    for (int direction = 0, count = 0; direction < TRD_AXES && count < marks.axes; direction++) {
        const int axis = ordered ? axis_of[direction] : x_first ? count : marks.axes - 1 - count;
        if (axis != NO_AXIS) {
            axis_of[count++] = axis;
        }
    }
}

/* Gathers the places where boxes start along an axis, and the side, into `at`. Returns the slabs.
 */
static int32_t gather_starts(const trd_export *job, int axis, int32_t *at)
{
    const int32_t parts = job->layout->parts;
    for (int32_t part = 0; part < parts; part++) {
        at[part] = job->layout->boxes[part].low[axis];
    }
    qsort(at, (size_t)parts, sizeof *at, trd_compare_int32);
    int32_t slabs = 1;
    for (int32_t next = 1; next < parts; next++) {
        if (at[next] != at[slabs - 1]) {
            at[slabs++] = at[next];
        }
    }
    at[slabs] = at[0] + job->geometry.side[axis];
    return slabs;
}

/* The tile that is exactly `box`, or -1. */
static int64_t tile_of_box(int axes, const trd_cuts *cuts, const trd_box *box)
{
    int64_t tile = 0;
    for (int axis = 0; axis < axes; axis++) {
        const int32_t *start = bsearch(&box->low[axis], cuts->at[axis], (size_t)cuts->slabs[axis],
                                       sizeof *start, trd_compare_int32);
        if (start == NULL || start[1] != box->high[axis]) {
            return -1;
        }
        tile = tile * cuts->slabs[axis] + (start - cuts->at[axis]);
    }
    return tile;
}

static toroid_status refuse_shapes(const trd_target *target, toroid_error *error)
{
    return TRD_REFUSE(error,
                      "%s needs cuts that run through the whole grid, and this plan's do not; "
                      "partition with --method rectilinear or --grid",
                      target->name);
}

/* Boxes from any method will do if they happen to line up, as they often do on even weights. */
static toroid_status cuts_of_boxes(const trd_export *job, const trd_target *target,
                                   trd_code_tiling *tiling, toroid_error *error)
{
    const int axes = job->geometry.axes;
    const int32_t parts = job->layout->parts;
    int32_t *part_of_tile = TRD_NEW(job->pool, parts, int32_t);
    for (int axis = 0; axis < axes; axis++) {
        tiling->cuts.at[axis] = TRD_NEW(job->pool, parts + 1, int32_t);
    }
    TRD_TRY(trd_pool_check(job->pool, "the cuts", error));
    double tiles = 1;
    for (int axis = 0; axis < axes; axis++) {
        tiling->cuts.slabs[axis] = gather_starts(job, axis, tiling->cuts.at[axis]);
        tiles *= tiling->cuts.slabs[axis];
    }
    if (tiles != parts) {
        return refuse_shapes(target, error);
    }
    memset(part_of_tile, TRD_NO_PART, (size_t)parts * sizeof *part_of_tile);
    for (int32_t part = 0; part < parts; part++) {
        const int64_t tile = tile_of_box(axes, &tiling->cuts, &job->layout->boxes[part]);
        if (tile < 0 || part_of_tile[tile] != TRD_NO_PART) {
            return refuse_shapes(target, error);
        }
        part_of_tile[tile] = part;
    }
    tiling->part_of_tile = part_of_tile;
    return TOROID_OK;
}

static toroid_status find_cuts(const trd_export *job, const trd_target *target,
                               trd_code_tiling *tiling, toroid_error *error)
{
    if (trd_export_flag(job, "problem.sparse")) {
        return TRD_REFUSE(error, "the plan cuts a sparse matrix, and %s cuts space; try --as csv",
                          target->name);
    }
    if (job->layout->kind == TRD_BY_OWNERS) {
        return refuse_shapes(target, error);
    }
    if (job->layout->kind == TRD_BY_BOXES) {
        return cuts_of_boxes(job, target, tiling, error);
    }
    tiling->cuts = job->layout->cuts;
    tiling->part_of_tile = job->layout->part_of_tile;
    return TOROID_OK;
}

static toroid_status match_axes(const trd_export *job, const trd_target *target,
                                trd_code_tiling *tiling, toroid_error *error)
{
    static const int32_t one_cell[] = {0, 1};
    int axis_of[TRD_AXES];
    TRD_TRY(trd_order_plan_axes(job, false, axis_of, error));
    for (int direction = 0; direction < TRD_COUNT(tiling->along); direction++) {
        tiling->along[direction] = (trd_direction){"xyz"[direction], NO_AXIS, 1, 1, one_cell};
    }
    for (int place = 0; place < TRD_AXES; place++) {
        const int axis = axis_of[place];
        if (axis == NO_AXIS) {
            continue;
        }
        const int direction = target->leaves_no_gap ? tiling->directions : place;
        const int32_t slabs = tiling->cuts.slabs[axis];
        const int32_t *at = tiling->cuts.at[axis];
        if (slabs > 1 && at[0] != 0) {
            return TRD_REFUSE(error,
                              "the last slab wraps round the end of axis %d, which %s cannot "
                              "hold; partition without --wrap",
                              axis, target->name);
        }
        if (direction < target->directions) {
            tiling->directions = direction + 1;
            tiling->along[direction] =
                (trd_direction){"xyz"[direction], axis, job -> geometry.side[axis], slabs, at};
        } else if (slabs > 1) {
            return TRD_REFUSE(
                error,
                "%s cuts only %d axes, %s, but axis %d is none of those and is cut "
                "too; partition with --no-cut %d, or export with another --axis-order",
                target->name, target->directions,
                target->directions == 2 ? "x and y" : "x, y and z", axis, axis);
        }
    }
    return TOROID_OK;
}

static int32_t part_at(const trd_code_tiling *tiling, int32_t tile)
{
    return tiling->part_of_tile != NULL ? tiling->part_of_tile[tile] : tile;
}

int32_t trd_code_tiling_part(const trd_code_tiling *tiling, int32_t index)
{
    int32_t slab[TRD_AXES] = {0};
    for (int direction = 0; direction < tiling->directions; direction++) {
        const trd_direction *along = &tiling->along[direction];
        if (along->axis != NO_AXIS) {
            slab[along->axis] = index % along->slabs;
            index /= along->slabs;
        }
    }
    int32_t tile = 0;
    for (int axis = 0; axis < tiling->axes; axis++) {
        tile = tile * tiling->cuts.slabs[axis] + slab[axis];
    }
    return part_at(tiling, tile);
}

static bool ranks_are_parts(const trd_code_tiling *tiling, const trd_target *target, int32_t tiles)
{
    int32_t rank = 0;
    for (int32_t at = 0; at < tiles; at++) {
        const int32_t rows = tiling->along[1].slabs;
        const int32_t index =
            target->y_fastest ? at % rows * tiling->along[0].slabs + at / rows : at;
        const int32_t part =
            target->any_rank_order ? part_at(tiling, at) : trd_code_tiling_part(tiling, index);
        if (part != TRD_NO_PART && part != rank++) {
            return false;
        }
    }
    return true;
}

/* Whether numbering the parts otherwise would put one on a processor of another speed or cap. */
static bool parts_differ(const trd_export *job, const char *option)
{
    const trd_field *values = trd_field_at(&job->plan->root, option);
    for (int64_t at = 1; trd_is_packed(values) && at < values->count; at++) {
        if (trd_packed_number(values, at) != trd_packed_number(values, 0)) {
            return true;
        }
    }
    return false;
}

toroid_status trd_code_tiling_make(const trd_export *job, const trd_target *target,
                                   trd_code_tiling *tiling, toroid_error *error)
{
    *tiling =
        (trd_code_tiling){.axes = job->geometry.axes, .x_first = marks_of_plan(job, false).x_first};
    TRD_TRY(find_cuts(job, target, tiling, error));
    TRD_TRY(match_axes(job, target, tiling, error));
    const int32_t tiles = (int32_t)trd_tile_count(job->geometry.axes, tiling->cuts.slabs);
    tiling->dropped = tiles - job->layout->parts;
    if (tiling->dropped > 0 && !target->drops_tiles) {
        return TRD_REFUSE(error,
                          "%s gives every tile a rank, but the plan drops %d of its %d; partition "
                          "without --drop-land",
                          target->name, tiling->dropped, tiles);
    }
    tiling->ranks_are_parts = ranks_are_parts(tiling, target, tiles);
    const bool speeds_differ = parts_differ(job, "options.speeds");
    if (!tiling->ranks_are_parts && (speeds_differ || parts_differ(job, "options.max-cells"))) {
        return TRD_REFUSE(error,
                          "%s numbers its ranks in another order than the plan's parts, so the "
                          "%s would go to the wrong tiles; partition with --grid, and with x "
                          "as the %s axis",
                          target->name, speeds_differ ? "speeds" : "caps",
                          target->y_fastest ? "first" : "last");
    }
    return TOROID_OK;
}

void trd_code_tiling_describe(trd_export *job, const trd_code_tiling *tiling, const char *mark)
{
    trd_text *out = &job->output;
    trd_text_printf(out, "%s For %d rank%s.", mark, job->layout->parts,
                    job->layout->parts == 1 ? "" : "s");
    for (int direction = 0, told = 0; direction < tiling->directions; direction++) {
        const trd_direction *along = &tiling->along[direction];
        if (along->axis != NO_AXIS) {
            trd_text_printf(out, "%s %c is %saxis %d (%d cells)", told > 0 ? "," : "", along->name,
                            told > 0 ? "" : "the plan's ", along->axis, along->side);
            told++;
        }
    }
    trd_text_put(out, ".\n");
    if (!tiling->ranks_are_parts) {
        trd_text_printf(out, "%s The tiles are the plan's, but the ranks are numbered otherwise.\n",
                        mark);
    }
}
