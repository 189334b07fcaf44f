#include "partition/problem/stencil.h"

#include <assert.h>

#include "base/arithmetic.h"

trd_stencil trd_stencil_of(const trd_geometry *geometry)
{
    trd_stencil stencil = {.geometry = *geometry};
    for (int axis = 0; axis < geometry->axes; axis++) {
        stencil.boundary[axis] = geometry->periodic[axis] ? TRD_PERIODIC : TRD_OPEN;
    }
    return stencil;
}

int trd_cell_neighbours(const trd_stencil *stencil, int64_t cell, int64_t *neighbours)
{
    const trd_geometry *geometry = &stencil->geometry;
    assert(cell >= 0 && cell < geometry->cells);
    int count = 0;
    for (int axis = 0; axis < geometry->axes; axis++) {
        const int32_t at = trd_coordinate(geometry, cell, axis);
        const int32_t last = geometry->side[axis] - 1;
        const int64_t stride = geometry->stride[axis];
        const bool ring = trd_is_ring(stencil, axis);
        if (at > 0 || ring) {
            neighbours[count++] = at > 0 ? cell - stride : cell + last * stride;
        }
        if (at < last || ring) {
            neighbours[count++] = at < last ? cell + stride : cell - last * stride;
        }
    }
    return count;
}

void trd_visit_edges(const trd_stencil *stencil, int axis, trd_edge_fn visit, void *context)
{
    const trd_geometry *geometry = &stencil->geometry;
    const int64_t stride = geometry->stride[axis];
    const int64_t inner = (geometry->side[axis] - 1) * stride;
    for (int64_t first = 0; first < geometry->cells; first += inner + stride) {
        if (inner > 0) {
            visit(context, &(trd_edge_span){axis, false, first, first + stride, inner});
        }
        if (trd_is_ring(stencil, axis)) {
            visit(context, &(trd_edge_span){axis, true, first + inner, first, stride});
        }
    }
}

int trd_box_faces(const trd_stencil *stencil, const trd_box *box, int axis, trd_face *faces)
{
    const int32_t side = stencil->geometry.side[axis];
    const int32_t high = box->high[axis];
    if (box->low[axis] == high || (high == side && !trd_is_ring(stencil, axis))) {
        return 0;
    }
    faces[0] = (trd_face){*box, *box};
    faces[0].inner.low[axis] = high - 1;
    faces[0].outer.low[axis] = high % side;
    faces[0].outer.high[axis] = high % side + 1;
    return 1;
}

trd_box trd_face_source(const trd_stencil *stencil, const trd_face *face, const trd_box *reached)
{
    trd_box source = *reached;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        assert(reached->low[axis] >= face->outer.low[axis] &&
               reached->high[axis] <= face->outer.high[axis]);
        source.low[axis] += face->inner.low[axis] - face->outer.low[axis];
        source.high[axis] += face->inner.low[axis] - face->outer.low[axis];
    }
    return source;
}

int trd_halo_boxes(const trd_stencil *stencil, const trd_box *box, int32_t width, trd_box *halo)
{
    int count = 1;
    halo[0] = *box;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        const int64_t side = stencil->geometry.side[axis];
        int64_t low = (int64_t)box->low[axis] - width;
        int64_t high = (int64_t)box->high[axis] + width;
        if (stencil->boundary[axis] == TRD_PERIODIC) {
            const int64_t length = TRD_MIN(high - low, side);
            low = (low % side + side) % side;
            high = low + length;
        } else {
            low = TRD_MAX(low, 0);
            high = TRD_MIN(high, side);
        }
        for (int at = 0, before = count; at < before; at++) {
            halo[at].low[axis] = (int32_t)low;
            halo[at].high[axis] = (int32_t)TRD_MIN(high, side);
            if (high > side) {
                halo[count] = halo[at];
                halo[count].low[axis] = 0;
                halo[count++].high[axis] = (int32_t)(high - side);
            }
        }
    }
    return count;
}

/* Marks every place of a line that lies within `reach` of a marked one. `gap` is working room. */
static void widen_line(uint8_t *line, int64_t stride, int32_t side, bool periodic, int64_t reach,
                       int64_t *gap)
{
    int64_t since = reach + 1;
    for (int lap = 0; lap <= periodic; lap++) {
        for (int32_t at = 0; at < side; at++) {
            since = line[at * stride] ? 0 : since + 1;
            gap[at] = since;
        }
    }
    since = reach + 1;
    for (int lap = 0; lap <= periodic; lap++) {
        for (int32_t at = side - 1; at >= 0; at--) {
            since = gap[at] == 0 ? 0 : since + 1;
            line[at * stride] = TRD_MIN(since, gap[at]) <= reach;
        }
    }
}

/* A halo has corners, so widening along each axis in turn gives it. */
void trd_widen_marks(const trd_stencil *stencil, int32_t width, uint8_t *marks, trd_pool *pool)
{
    const trd_geometry *geometry = &stencil->geometry;
    for (int axis = 0; axis < geometry->axes && width > 0; axis++) {
        const int32_t side = geometry->side[axis];
        const int64_t stride = geometry->stride[axis];
        const bool periodic = stencil->boundary[axis] == TRD_PERIODIC;
        int64_t *gap = TRD_NEW(pool, side, int64_t);
        for (int64_t first = 0; first < geometry->cells && gap != NULL; first += side * stride) {
            for (int64_t offset = 0; offset < stride; offset++) {
                widen_line(marks + first + offset, stride, side, periodic, width, gap);
            }
        }
        trd_pool_release(pool, gap);
    }
}

int64_t trd_next_in_line(const trd_stencil *stencil, int64_t cell, int axis)
{
    const trd_geometry *geometry = &stencil->geometry;
    const int32_t last = geometry->side[axis] - 1;
    if (trd_coordinate(geometry, cell, axis) < last) {
        return cell + geometry->stride[axis];
    }
    return trd_is_ring(stencil, axis) ? cell - last * geometry->stride[axis] : -1;
}

trd_topology trd_topology_of_lines(const trd_stencil *stencil)
{
    trd_topology topology = {.axes = stencil->geometry.axes, .nodes = stencil->geometry.cells};
    for (int axis = 0; axis < topology.axes; axis++) {
        topology.side[axis] = stencil->geometry.side[axis];
        topology.periodic[axis] = stencil->boundary[axis] == TRD_PERIODIC;
    }
    return topology;
}
