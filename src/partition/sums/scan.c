#include "partition/sums/scan.h"

#include "partition/problem/objective.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE int64_t sum_at(const void *sums, int64_t index, bool wide)
{
    return wide ? ((const int64_t *)sums)[index] : (int64_t)((const uint32_t *)sums)[index];
}

/* In a plain table, all but the weight follows from the lane's cross-section. */
ALWAYS_INLINE trd_plane plain_plane(const trd_lane *lane, int32_t at, int64_t weight)
{
    const trd_table_axis *along = &lane->table->axis[lane->axis];
    const double length = (double)trd_position(lane->table, lane->axis, at);
    const bool crossed = along->ring || (at > 0 && at != lane->side);
    return (trd_plane){at, (double)weight, lane->rim_per_cell * length,
                       crossed ? along->halo * lane->area : 0, lane->area * length};
}

/* Adds the corners of the cross-section, from `axis` on, to sums[] and to the rim. `outward` is 1
 * or -1 for each face that the corner lies on, by the sign that the face's sum has there. */
typedef struct corner_walk {
    const trd_lane *lane;
    int32_t place[TRD_AXES];
    int outward[TRD_AXES];
    int64_t weight;
    int64_t cells;
    int64_t face;
    int64_t rim;
} corner_walk;

static void add_corner(corner_walk *walk, int64_t sign)
{
    const trd_table *table = walk->lane->table;
    if (table->sparse != NULL) {
        walk->weight += sign * trd_entries_before(table->sparse,
                                                  (int32_t)trd_position(table, 0, walk->place[0]),
                                                  (int32_t)trd_position(table, 1, walk->place[1]));
        return;
    }
    int64_t index = 0;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        index += walk->place[axis] * table->axis[axis].step;
    }
    walk->weight += sign * sum_at(table->sums, index, table->wide);
    for (int axis = 0; axis < table->lattice.axes && table->detailed; axis++) {
        const int64_t face = sign * sum_at(table->sums, index + TRD_FACE_SUM + axis, table->wide);
        walk->face += axis == walk->lane->axis ? face : 0;
        walk->rim += walk->outward[axis] * face;
    }
    walk->cells +=
        table->detailed ? sign * sum_at(table->sums, index + TRD_CELL_SUM, table->wide) : 0;
}

/* A range that wraps sums to S(side) - S(low) + S(high - side), and has no face at the side. */
static void walk_corners(corner_walk *walk, int axis, int64_t sign)
{
    const trd_lane *lane = walk->lane;
    axis += axis == lane->axis;
    if (axis >= lane->table->lattice.axes) {
        add_corner(walk, sign);
        return;
    }
    const int32_t side = lane->table->lattice.side[axis];
    const int32_t low = lane->box.low[axis];
    const int32_t high = lane->box.high[axis];
    const int faces = high - low < side;
    const int32_t place[] = {low, high > side ? high - side : high, side};
    const int outward[] = {-faces, faces, 0};
    for (int end = 0; end < (high > side ? 3 : 2); end++) {
        walk->place[axis] = place[end];
        walk->outward[axis] = outward[end];
        walk_corners(walk, axis + 1, end == 0 ? -sign : sign);
    }
}

/* For any lane: sparse, wrapped, or of any number of axes. */
static trd_plane any_plane(const trd_lane *lane, int32_t at)
{
    corner_walk walk = {.lane = lane};
    if (at > lane->side) {
        walk.place[lane->axis] = lane->side;
        walk_corners(&walk, 0, 1);
        walk.face = 0;
    }
    walk.place[lane->axis] = at > lane->side ? at - lane->side : at;
    walk_corners(&walk, 0, 1);
    return lane->table->detailed ? (trd_plane){at, (double)walk.weight, (double)walk.rim,
                                               (double)walk.face, (double)walk.cells}
                                 : plain_plane(lane, at, walk.weight);
}

/* The sum over the cross-section. Corner 1 is high on the first other axis, 2 on the second. */
ALWAYS_INLINE int64_t across(const trd_lane *lane, int64_t index, int axes, bool wide)
{
    const void *sums = lane->table->sums;
    const int64_t *corner = lane->corner;
    const int64_t near =
        sum_at(sums, index + corner[1], wide) - sum_at(sums, index + corner[0], wide);
    return axes == 2 ? near
                     : sum_at(sums, index + corner[3], wide) -
                           sum_at(sums, index + corner[2], wide) - near;
}

ALWAYS_INLINE int64_t rim_of(const trd_lane *lane, int64_t index, int axes, bool wide)
{
    const void *sums = lane->table->sums;
    const int64_t *corner = lane->corner;
    const int64_t first = index + lane->rim_channel[0];
    const int64_t near =
        sum_at(sums, first + corner[1], wide) + sum_at(sums, first + corner[0], wide);
    if (axes == 2) {
        return lane->has_rim[0] * near;
    }
    const int64_t second = index + lane->rim_channel[1];
    const int64_t far =
        sum_at(sums, first + corner[3], wide) + sum_at(sums, first + corner[2], wide);
    const int64_t high =
        sum_at(sums, second + corner[3], wide) + sum_at(sums, second + corner[1], wide);
    const int64_t low =
        sum_at(sums, second + corner[2], wide) + sum_at(sums, second + corner[0], wide);
    return lane->has_rim[0] * (far - near) + lane->has_rim[1] * (high - low);
}

ALWAYS_INLINE trd_plane quick_plane(const trd_lane *lane, int32_t at, int axes, bool wide,
                                    bool detailed)
{
    if (at > lane->side) {
        return any_plane(lane, at);
    }
    const int64_t index = at * lane->step;
    const int64_t weight = across(lane, index, axes, wide);
    if (!detailed) {
        return plain_plane(lane, at, weight);
    }
    return (trd_plane){at, (double)weight, (double)rim_of(lane, index, axes, wide),
                       (double)across(lane, index + TRD_FACE_SUM + lane->axis, axes, wide),
                       (double)across(lane, index + TRD_CELL_SUM, axes, wide)};
}

/* A copy of quick_plane for each kind of table, with its tests folded away. */
#define QUICK_PLANE(name, axes, wide, detailed)                                                    \
    static trd_plane name(const trd_lane *lane, int32_t at)                                        \
    {                                                                                              \
        return quick_plane(lane, at, (axes), (wide), (detailed));                                  \
    }
QUICK_PLANE(plain_2d, 2, false, false)
QUICK_PLANE(detailed_2d, 2, false, true)
QUICK_PLANE(wide_plain_2d, 2, true, false)
QUICK_PLANE(wide_detailed_2d, 2, true, true)
QUICK_PLANE(plain_3d, 3, false, false)
QUICK_PLANE(detailed_3d, 3, false, true)
QUICK_PLANE(wide_plain_3d, 3, true, false)
QUICK_PLANE(wide_detailed_3d, 3, true, true)

static void measure_cross_section(trd_lane *lane)
{
    const trd_table *table = lane->table;
    double area = table->depth;
    double rim = 0;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        if (axis != lane->axis) {
            const int32_t side = table->lattice.side[axis];
            const int32_t low = lane->box.low[axis];
            const int32_t high = lane->box.high[axis];
            const double width =
                (double)(trd_position(table, axis, high) - trd_position(table, axis, low));
            const int faces = high - low == side       ? 0
                              : table->axis[axis].ring ? 2
                                                       : (low > 0) + (high != side);
            rim = rim * width + faces * table->axis[axis].halo * area;
            area *= width;
        }
    }
    lane->area = area;
    lane->rim_per_cell = rim;
}

/* False if the cross-section wraps. */
static bool find_corners(trd_lane *lane)
{
    const trd_table *table = lane->table;
    lane->step = table->axis[lane->axis].step;
    lane->corner[0] = lane->corner[1] = 0;
    for (int other = 0; other < table->lattice.axes - 1; other++) {
        const int axis = other + (other >= lane->axis);
        const int32_t low = lane->box.low[axis];
        const int32_t high = lane->box.high[axis];
        if (high > table->lattice.side[axis]) {
            return false;
        }
        for (int corner = 0; corner <= other; corner++) {
            lane->corner[corner + other + 1] = lane->corner[corner] + high * table->axis[axis].step;
            lane->corner[corner] += low * table->axis[axis].step;
        }
        lane->rim_channel[other] = TRD_FACE_SUM + axis;
        lane->has_rim[other] = high - low < table->lattice.side[axis];
    }
    return true;
}

void trd_lane_open(trd_lane *lane, const trd_table *table, const trd_box *box, int axis)
{
    static const trd_plane_fn quick[2][2][2] = {
        {{plain_2d, detailed_2d}, {wide_plain_2d, wide_detailed_2d}},
        {{plain_3d, detailed_3d}, {wide_plain_3d, wide_detailed_3d}}};
    const int axes = table->lattice.axes;
    assert(axis >= 0 && axis < axes);
    lane->table = table;
    lane->axis = axis;
    lane->side = table->lattice.side[axis];
    lane->box = *box;
    for (int other = 0; other < axes && table->request->wrap; other++) {
        const int32_t turn =
            box->low[other] >= table->lattice.side[other] ? table->lattice.side[other] : 0;
        lane->box.low[other] -= turn;
        lane->box.high[other] -= turn;
    }
    if (!table->detailed) {
        measure_cross_section(lane);
    }
    const bool is_quick = (axes == 2 || axes == 3) && table->sparse == NULL && find_corners(lane);
    lane->plane = is_quick ? quick[axes - 2][table->wide][table->detailed] : any_plane;
}

trd_content trd_box_content(const trd_table *table, const trd_box *box)
{
    trd_lane lane;
    trd_lane_open(&lane, table, box, 0);
    const trd_plane low = trd_plane_at(&lane, box->low[0]);
    const trd_plane high = trd_plane_at(&lane, box->high[0]);
    return trd_between(&lane, &low, &high);
}

double trd_cost_of_boxes(const trd_table *table, const trd_box *boxes, int32_t parts)
{
    double cost = 0;
    for (int32_t part = 0; part < parts; part++) {
        if (trd_box_cells(&table->lattice, &boxes[part]) > 0) {
            cost = trd_cost_with(
                cost, trd_load(table->request, trd_box_content(table, &boxes[part]), part));
        }
    }
    return cost;
}

/* On a ring, two ranges can meet at both ends. `shared` is filled in for the axes before `axis`. */
static double shared_weight(const trd_table *table, const trd_box *a, const trd_box *b, int axis,
                            trd_box *shared)
{
    if (axis == TRD_AXES || axis == table->lattice.axes) {
        return trd_box_content(table, shared).weight;
    }
    const int32_t side = table->lattice.side[axis];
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
            weight += shared_weight(table, a, b, axis + 1, shared);
        }
    }
    return weight;
}

double trd_shared_weight(const trd_table *table, const trd_box *a, const trd_box *b)
{
    trd_box shared = {0};
    return shared_weight(table, a, b, 0, &shared);
}
