#include "partition/sums/scan.h"

#include <string.h>

#include "base/vectors.h"
#include "partition/problem/objective.h"
#include "partition/sums/fold.h"

TRD_INLINED int64_t sum_at(const void *totals, int64_t index, bool wide)
{
    return wide ? ((const int64_t *)totals)[index] : (int64_t)((const uint32_t *)totals)[index];
}

/* In a plain table, all but the weight follows from the scan's cross-section. */
TRD_INLINED trd_prefix plain_prefix(const trd_axis_scan *scan, int32_t at, int64_t weight)
{
    const trd_lattice_axis *along = &scan->sums->axis[scan->axis];
    const double length = (double)trd_position(scan->sums, scan->axis, at);
    const bool crossed = along->ring || (at > 0 && at != scan->side);
    return (trd_prefix){at, (double)weight, scan->side_halo_per_cell * length,
                        crossed ? along->halo * scan->area : 0, scan->area * length};
}

/* Adds the corners of the cross-section, from `axis` on, to the totals and the side halo. `outward`
 * is 1 or -1 for each face that the corner lies on, by the sign that the face's sum has there. */
typedef struct corner_walk {
    const trd_axis_scan *scan;
    int32_t place[TRD_AXES];
    int outward[TRD_AXES];
    int64_t weight;
    int64_t cells;
    int64_t face;
    int64_t side_halo;
} corner_walk;

static void add_corner(corner_walk *walk, int64_t sign)
{
    const trd_prefix_sums *sums = walk->scan->sums;
    if (sums->sparse != NULL) {
        walk->weight +=
            sign * trd_entries_before(sums->sparse, (int32_t)trd_position(sums, 0, walk->place[0]),
                                      (int32_t)trd_position(sums, 1, walk->place[1]));
        return;
    }
    int64_t index = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        index += walk->place[axis] * sums->axis[axis].step;
    }
    walk->weight += sign * sum_at(sums->values, index, sums->wide);
    for (int axis = 0; axis < sums->lattice.axes && sums->detailed; axis++) {
        const int64_t face = sign * sum_at(sums->values, index + TRD_FACE_SUM + axis, sums->wide);
        walk->face += axis == walk->scan->axis ? face : 0;
        walk->side_halo += walk->outward[axis] * face;
    }
    walk->cells +=
        sums->detailed ? sign * sum_at(sums->values, index + TRD_CELL_SUM, sums->wide) : 0;
}

/* A range that wraps sums to S(side) - S(low) + S(high - side), and has no face at the side. */
static void walk_corners(corner_walk *walk, int axis, int64_t sign)
{
    const trd_axis_scan *scan = walk->scan;
    axis += axis == scan->axis;
    if (axis >= scan->sums->lattice.axes) {
        add_corner(walk, sign);
        return;
    }
    const int32_t side = scan->sums->lattice.side[axis];
    const int32_t low = scan->box.low[axis];
    const int32_t high = scan->box.high[axis];
    const int faces = high - low < side;
    const int32_t place[] = {low, high > side ? high - side : high, side};
    const int outward[] = {-faces, faces, 0};
    /* Nothing lies before position 0 but the face of a ring. Leaving those corners out saves most
     * of them where there are many axes. */
    const int first = low == 0 && !(scan->sums->detailed && scan->sums->axis[axis].ring);
    for (int end = first; end < (high > side ? 3 : 2); end++) {
        walk->place[axis] = place[end];
        walk->outward[axis] = outward[end];
        walk_corners(walk, axis + 1, end == 0 ? -sign : sign);
    }
}

/* For any scan: sparse, wrapped, or of any number of axes. */
static trd_prefix any_prefix(const trd_axis_scan *scan, int32_t at)
{
    corner_walk walk = {.scan = scan};
    if (at > scan->side) {
        walk.place[scan->axis] = scan->side;
        walk_corners(&walk, 0, 1);
        walk.face = 0;
    }
    walk.place[scan->axis] = at > scan->side ? at - scan->side : at;
    walk_corners(&walk, 0, 1);
    return scan->sums->detailed ? (trd_prefix){at, (double)walk.weight, (double)walk.side_halo,
                                               (double)walk.face, (double)walk.cells}
                                : plain_prefix(scan, at, walk.weight);
}

/* The sum over the cross-section. Corner 1 is high on the first other axis, 2 on the second. */
TRD_INLINED int64_t across(const trd_axis_scan *scan, int64_t index, int axes, bool wide)
{
    const void *totals = scan->sums->values;
    const int64_t *corner = scan->corner;
    const int64_t near =
        sum_at(totals, index + corner[1], wide) - sum_at(totals, index + corner[0], wide);
    return axes == 2 ? near
                     : sum_at(totals, index + corner[3], wide) -
                           sum_at(totals, index + corner[2], wide) - near;
}

TRD_INLINED int64_t side_halo_of(const trd_axis_scan *scan, int64_t index, int axes, bool wide)
{
    const void *totals = scan->sums->values;
    const int64_t *corner = scan->corner;
    const int64_t first = index + scan->side_halo_channel[0];
    const int64_t near =
        sum_at(totals, first + corner[1], wide) + sum_at(totals, first + corner[0], wide);
    if (axes == 2) {
        return scan->has_side_halo[0] * near;
    }
    const int64_t second = index + scan->side_halo_channel[1];
    const int64_t far =
        sum_at(totals, first + corner[3], wide) + sum_at(totals, first + corner[2], wide);
    const int64_t high =
        sum_at(totals, second + corner[3], wide) + sum_at(totals, second + corner[1], wide);
    const int64_t low =
        sum_at(totals, second + corner[2], wide) + sum_at(totals, second + corner[0], wide);
    return scan->has_side_halo[0] * (far - near) + scan->has_side_halo[1] * (high - low);
}

TRD_INLINED trd_prefix quick_prefix(const trd_axis_scan *scan, int32_t at, int axes, bool wide,
                                    bool detailed)
{
    if (at > scan->side) {
        return any_prefix(scan, at);
    }
    const int64_t index = at * scan->step;
    const int64_t weight = across(scan, index, axes, wide);
    if (!detailed) {
        return plain_prefix(scan, at, weight);
    }
    return (trd_prefix){at, (double)weight, (double)side_halo_of(scan, index, axes, wide),
                        (double)across(scan, index + TRD_FACE_SUM + scan->axis, axes, wide),
                        (double)across(scan, index + TRD_CELL_SUM, axes, wide)};
}

/* A copy of quick_prefix for each kind of table, with its tests folded away. */
#define QUICK_PREFIX(name, axes, wide, detailed)                                                   \
    static trd_prefix name(const trd_axis_scan *scan, int32_t at)                                  \
    {                                                                                              \
        return quick_prefix(scan, at, (axes), (wide), (detailed));                                 \
    }
QUICK_PREFIX(plain_2d, 2, false, false)
QUICK_PREFIX(detailed_2d, 2, false, true)
QUICK_PREFIX(wide_plain_2d, 2, true, false)
QUICK_PREFIX(wide_detailed_2d, 2, true, true)
QUICK_PREFIX(plain_3d, 3, false, false)
QUICK_PREFIX(detailed_3d, 3, false, true)
QUICK_PREFIX(wide_plain_3d, 3, true, false)
QUICK_PREFIX(wide_detailed_3d, 3, true, true)

/* The ghosts of the box from position 0 to `at` leave out those before position 0. A box that
 * starts at `at` takes that much off, but for the layers on both sides of `at`. */
static trd_prefix cell_prefix(const trd_axis_scan *scan, int32_t at)
{
    const trd_prefix_sums *sums = scan->sums;
    const trd_cell_sums *table = sums->cells;
    const int axis = table->of_lattice[scan->axis];
    const trd_cell_axis *along = &table->axis[axis];
    const int64_t position = trd_position(sums, scan->axis, at);
    trd_cell_range inner[TRD_AXES];
    trd_cell_range grown[TRD_AXES];
    memcpy(inner, scan->inner, sizeof inner);
    inner[axis] = trd_range_of(along, 0, position);
    trd_prefix prefix = plain_prefix(scan, at, (int64_t)trd_cell_sum(table, 0, inner));
    prefix.cells = trd_cell_sum(table, table->cell_channel, inner);
    if (sums->request->problem.stencil.ghosts) {
        memcpy(grown, scan->grown, sizeof grown);
        grown[axis] = trd_range_of(along, 0, position + along->width);
        const double ending = trd_price_of_ghosts(sums, inner, grown);
        trd_cell_range *layers = sums->request->problem.stencil.corners ? grown : inner;
        layers[axis] = trd_range_of(along, position - along->width, position + along->width);
        prefix.face = table->price_factor * trd_cell_sum(table, table->price_channel, layers) / 2;
        prefix.side_halo = ending - prefix.face;
    }
    return prefix;
}

static void measure_cross_section(trd_axis_scan *scan)
{
    const trd_prefix_sums *sums = scan->sums;
    double area = sums->depth;
    double side_halo = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        if (axis != scan->axis) {
            const int32_t side = sums->lattice.side[axis];
            const int32_t low = scan->box.low[axis];
            const int32_t high = scan->box.high[axis];
            const double width =
                (double)(trd_position(sums, axis, high) - trd_position(sums, axis, low));
            const int faces = high - low == side      ? 0
                              : sums->axis[axis].ring ? 2
                                                      : (low > 0) + (high != side);
            side_halo = side_halo * width + faces * sums->axis[axis].halo * area;
            area *= width;
        }
    }
    scan->area = area;
    scan->side_halo_per_cell = side_halo;
}

/* False if the cross-section wraps. */
static bool find_corners(trd_axis_scan *scan)
{
    const trd_prefix_sums *sums = scan->sums;
    scan->step = sums->axis[scan->axis].step;
    scan->corner[0] = scan->corner[1] = 0;
    for (int other = 0; other < sums->lattice.axes - 1; other++) {
        const int axis = other + (other >= scan->axis);
        const int32_t low = scan->box.low[axis];
        const int32_t high = scan->box.high[axis];
        if (high > sums->lattice.side[axis]) {
            return false;
        }
        for (int corner = 0; corner <= other; corner++) {
            scan->corner[corner + other + 1] = scan->corner[corner] + high * sums->axis[axis].step;
            scan->corner[corner] += low * sums->axis[axis].step;
        }
        scan->side_halo_channel[other] = TRD_FACE_SUM + axis;
        scan->has_side_halo[other] = high - low < sums->lattice.side[axis];
    }
    return true;
}

void trd_scan_open(trd_axis_scan *scan, const trd_prefix_sums *sums, const trd_box *box, int axis)
{
    static const trd_prefix_fn quick[2][2][2] = {
        {{plain_2d, detailed_2d}, {wide_plain_2d, wide_detailed_2d}},
        {{plain_3d, detailed_3d}, {wide_plain_3d, wide_detailed_3d}}};
    const int axes = sums->lattice.axes;
    assert(axis >= 0 && axis < axes);
    scan->sums = sums;
    scan->axis = axis;
    scan->side = sums->lattice.side[axis];
    scan->faceless = sums->request->problem.stencil.ghosts ? INT32_MAX : scan->side;
    scan->box = *box;
    for (int other = 0; other < axes && sums->request->wrap; other++) {
        const int32_t turn =
            box->low[other] >= sums->lattice.side[other] ? sums->lattice.side[other] : 0;
        scan->box.low[other] -= turn;
        scan->box.high[other] -= turn;
    }
    scan->folded = sums->fold != NULL && (axis == 0 || box->high[0] + 1 >= sums->lattice.side[0]);
    if (!sums->detailed || sums->cells != NULL) {
        measure_cross_section(scan);
    }
    if (sums->cells != NULL) {
        trd_ranges_of_box(sums, &scan->box, scan->inner, scan->grown);
        scan->prefix = cell_prefix;
        return;
    }
    const bool is_quick = (axes == 2 || axes == 3) && sums->sparse == NULL && find_corners(scan);
    scan->prefix = is_quick ? quick[axes - 2][sums->wide][sums->detailed] : any_prefix;
}

double trd_scan_fold_halo(const trd_axis_scan *scan, int32_t low, int32_t high)
{
    trd_box box = scan->box;
    box.low[scan->axis] = low;
    box.high[scan->axis] = high;
    const bool far_below =
        scan->sums->axis[0].source == 0 && box.high[0] + 1 < scan->sums->lattice.side[0];
    return far_below ? 0 : trd_fold_halo(scan->sums, &box);
}

trd_content trd_box_content(const trd_prefix_sums *sums, const trd_box *box)
{
    if (sums->cells != NULL && sums->request->problem.stencil.ghosts) {
        trd_cell_range inner[TRD_AXES];
        trd_cell_range grown[TRD_AXES];
        trd_ranges_of_box(sums, box, inner, grown);
        return (trd_content){trd_cell_sum(sums->cells, 0, inner),
                             trd_price_of_ghosts(sums, inner, grown),
                             trd_cell_sum(sums->cells, sums->cells->cell_channel, inner)};
    }
    trd_axis_scan scan;
    trd_scan_open(&scan, sums, box, 0);
    const trd_prefix low = trd_prefix_at(&scan, box->low[0]);
    const trd_prefix high = trd_prefix_at(&scan, box->high[0]);
    return trd_between(&scan, &low, &high);
}

double trd_cost_of_boxes(const trd_prefix_sums *sums, const trd_box *boxes, int32_t parts)
{
    double cost = 0;
    for (int32_t part = 0; part < parts; part++) {
        if (trd_box_cells(&sums->lattice, &boxes[part]) > 0) {
            cost = trd_cost_with(
                cost, trd_load(sums->request, trd_box_content(sums, &boxes[part]), part));
        }
    }
    return cost;
}

double trd_weight_of_cells(const trd_prefix_sums *sums, const trd_box *box)
{
    const trd_problem *problem = &sums->request->problem;
    const trd_content content = trd_box_content(sums, box);
    if (problem->land_weight == 0) {
        return content.weight;
    }
    const trd_box real = trd_box_on_grid(sums, box);
    const double holes = (double)trd_box_cells(&problem->geometry, &real) - content.cells;
    return content.weight - holes * trd_in_units(problem, problem->land_weight);
}

/* On a ring, two ranges can meet at both ends. `shared` is filled in for the axes before `axis`. */
static double shared_weight(const trd_prefix_sums *sums, const trd_box *a, const trd_box *b,
                            int axis, trd_box *shared)
{
    if (axis == TRD_AXES || axis == sums->lattice.axes) {
        return trd_weight_of_cells(sums, shared);
    }
    const int32_t side = sums->lattice.side[axis];
    const int turns = a->high[axis] > side || b->high[axis] > side;
    double weight = 0;
    for (int turn = -turns; turn <= turns; turn++) {
        const int64_t shift = (int64_t)turn * side;
        const int64_t low = TRD_MAX(a->low[axis], b->low[axis] + shift);
        const int64_t high = TRD_MIN(a->high[axis], b->high[axis] + shift);
        if (low < high) {
            const int64_t back = low >= side ? side : 0;
            shared->low[axis] = (int32_t)(low - back);
            shared->high[axis] = (int32_t)(high - back);
            weight += shared_weight(sums, a, b, axis + 1, shared);
        }
    }
    return weight;
}

double trd_shared_weight(const trd_prefix_sums *sums, const trd_box *a, const trd_box *b)
{
    trd_box shared = {0};
    return shared_weight(sums, a, b, 0, &shared);
}
