#include "partition/methods/boxes/trim.h"

#include <math.h>
#include <string.h>

static int32_t *end_of(trd_box *box, int axis, int side)
{
    return side == 0 ? &box->low[axis] : &box->high[axis];
}

static double width_of(const trd_prefix_sums *sums, const trd_box *box, int axis)
{
    return (double)(trd_position(sums, axis, box->high[axis]) -
                    trd_position(sums, axis, box->low[axis]));
}

static double volume_of(const trd_prefix_sums *sums, const trd_box *box)
{
    double volume = sums->depth;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        volume *= width_of(sums, box, axis);
    }
    return volume;
}

/* The cells of a box whose `ranges` are known but for one axis. They are brought up to date. */
static inline double cells_in(const trd_prefix_sums *sums, const trd_box *box, int axis,
                              trd_cell_range *ranges)
{
    const trd_cell_sums *table = sums->cells;
    if (table == NULL) {
        return trd_box_content(sums, box).cells;
    }
    const int own = table->of_lattice[axis];
    ranges[own] = trd_range_of(&table->axis[own], trd_position(sums, axis, box->low[axis]),
                               trd_position(sums, axis, box->high[axis]));
    return trd_cell_sum(table, table->cell_channel, ranges);
}

/* Moves an end inwards while the box keeps all its cells, in steps that double and then halve. */
static void trim_end(const trd_prefix_sums *sums, double cells, int axis, int side,
                     trd_cell_range *ranges, trd_box *box)
{
    int32_t *end = end_of(box, axis, side);
    bool growing = true;
    for (int32_t step = 1; step > 0; step = growing ? 2 * step : step / 2) {
        const int32_t kept = *end;
        const bool has_room = step < box->high[axis] - box->low[axis];
        *end += !has_room ? 0 : side == 0 ? step : -step;
        if (!has_room || cells_in(sums, box, axis, ranges) < cells) {
            *end = kept;
            growing = false;
        }
    }
}

/* The least box round the cells that "min-width" allows. */
static trd_box bounding_box(const trd_prefix_sums *sums, const trd_box *region, double cells)
{
    trd_box box = *region;
    trd_cell_range ranges[TRD_AXES];
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        if (sums->cells != NULL) {
            trd_ranges_of_box(sums, &box, ranges, NULL);
        }
        trim_end(sums, cells, axis, 0, ranges, &box);
        trim_end(sums, cells, axis, 1, ranges, &box);
        if (!trd_wide_enough(sums, axis, box.low[axis], box.high[axis])) {
            box.high[axis] = TRD_MIN(trd_first_end(sums, axis, box.low[axis]), region->high[axis]);
            box.low[axis] = TRD_CLAMP(trd_last_start(sums, axis, box.high[axis]), region->low[axis],
                                      box.low[axis]);
        }
    }
    return box;
}

/* The fewest boxes of "max-size" that cover a box. */
static double boxes_to_cover(const trd_prefix_sums *sums, const trd_box *box)
{
    double boxes = 1;
    for (int axis = 0; axis < sums->lattice.axes && (sums->request->features & TRD_MAX_SIZE);
         axis++) {
        boxes *= ceil(width_of(sums, box, axis) / sums->axis[axis].max_size);
    }
    return boxes;
}

static trd_content with_penalty(const trd_prefix_sums *sums, trd_content content, double excess)
{
    const trd_problem *problem = &sums->request->problem;
    content.halo += excess > 0 ? excess * 8 * (problem->most_load * problem->scale + 1) : 0;
    return content;
}

static trd_content checked(const trd_prefix_sums *sums, const trd_box *box, trd_content content)
{
    int64_t excess = 0;
    for (int axis = 0; axis < sums->lattice.axes && (sums->request->features & TRD_MAX_SIZE);
         axis++) {
        excess += trd_oversize(sums, axis, box->low[axis], box->high[axis]);
    }
    return with_penalty(sums, content, (double)excess);
}

/* Takes `other` for the box if its load is lower. */
static void keep_lighter(const trd_prefix_sums *sums, double speed, const trd_box *other,
                         trd_box *box, trd_content *content)
{
    const trd_content found = checked(sums, other, trd_box_content(sums, other));
    if (trd_load_at_speed(found, speed) < trd_load_at_speed(*content, speed)) {
        *box = *other;
        *content = found;
    }
}

/* At the border of the grid a box has no halo, so it may pay to reach out to that over land. */
static trd_content trim_content(const trd_prefix_sums *sums, double speed, trd_content content,
                                trd_box *box)
{
    trd_box region = *box;
    content = checked(sums, box, content);
    if (sums->request->method->covers_grid || content.cells == volume_of(sums, box)) {
        return content;
    }
    if (content.cells == 0) {
        return (trd_content){0};
    }
    const trd_box least = bounding_box(sums, &region, content.cells);
    if (memcmp(&least, &region, sizeof least) == 0) {
        return content;
    }
    keep_lighter(sums, speed, &least, box, &content);
    for (int end = 0; end < 2 * sums->lattice.axes && sums->request->problem.counts_land; end++) {
        const int axis = end / 2;
        const int32_t border = end % 2 * sums->lattice.side[axis];
        trd_box reaching = *box;
        if (*end_of(&region, axis, end % 2) == border && *end_of(box, axis, end % 2) != border) {
            *end_of(&reaching, axis, end % 2) = border;
            keep_lighter(sums, speed, &reaching, box, &content);
        }
    }
    return content;
}

trd_content trd_trim(const trd_prefix_sums *sums, double speed, trd_box *box)
{
    return trim_content(sums, speed, trd_box_content(sums, box), box);
}

static trd_box box_between(const trd_axis_scan *scan, const trd_prefix *low, const trd_prefix *high)
{
    trd_box box = scan->box;
    box.low[scan->axis] = low->at;
    box.high[scan->axis] = high->at;
    return box;
}

/* Keeps a share of the land, and of the halo that the land brings with it. */
static trd_content with_land(const trd_prefix_sums *sums, const trd_box *box, trd_content content,
                             double share)
{
    const trd_problem *problem = &sums->request->problem;
    const double volume = volume_of(sums, box);
    if (problem->counts_land && !sums->request->method->covers_grid && content.cells < volume) {
        const double spared = (1 - share) * (volume - content.cells);
        content.weight -= spared * trd_in_units(problem, problem->land_weight);
        content.halo *= 1 - spared / volume;
    }
    return content;
}

trd_content trd_trimmed_between(const trd_axis_scan *scan, const trd_prefix *low,
                                const trd_prefix *high, int32_t parts)
{
    const trd_prefix_sums *sums = scan->sums;
    const trd_content content = trd_between(scan, low, high);
    trd_box box = box_between(scan, low, high);
    if (parts == 1) {
        return trim_content(sums, 1, content, &box);
    }
    /* Smaller boxes follow a coast more closely, and sparse cells leave wider stretches of land. */
    const double filled =
        sums->request->method->covers_grid ? 1 : content.cells / TRD_MAX(1, volume_of(sums, &box));
    const double needed = boxes_to_cover(sums, &box) * filled;
    return with_penalty(sums, with_land(sums, &box, content, filled / sqrt(parts)), needed - parts);
}

trd_content trd_cells_between(const trd_axis_scan *scan, const trd_prefix *low,
                              const trd_prefix *high)
{
    const trd_box box = box_between(scan, low, high);
    return with_land(scan->sums, &box, trd_between(scan, low, high), 0);
}

double trd_boxes_to_hold(const trd_axis_scan *scan, const trd_prefix *low, const trd_prefix *high)
{
    const trd_prefix_sums *sums = scan->sums;
    if (!(sums->request->features & TRD_MAX_SIZE)) {
        return 0;
    }
    const trd_box box = box_between(scan, low, high);
    double room = sums->depth;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        room *= fmin(width_of(sums, &box, axis), sums->axis[axis].max_size);
    }
    return (high->cells - low->cells) / fmax(room, 1);
}
