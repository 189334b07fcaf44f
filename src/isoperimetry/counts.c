#include "isoperimetry/counts.h"

#include <string.h>

#include "base/arithmetic.h"

/* A node has as many neighbours before it as its digits sum to. */
int64_t trd_lexicographic_edges(int triangles, int64_t size)
{
    int64_t edges = 0;
    for (int64_t stride = 1; stride < size; triangles--) {
        const int64_t base = triangles > 0 ? 3 : 2;
        const int64_t rest = size % (stride * base);
        const int64_t digit = rest / stride;
        edges += (size - rest) * (base - 1) / 2;
        edges += stride * digit * (digit - 1) / 2 + digit * (rest % stride);
        stride *= base;
    }
    return edges;
}

static int64_t side_at(int64_t time, int pace, int64_t limit)
{
    return TRD_CLAMP(time * pace / 2, 1, limit);
}

static int64_t box_at(int64_t time, int axes, const uint8_t *pace, const int64_t *limit,
                      int64_t *box)
{
    int64_t volume = 1;
    for (int axis = 0; axis < axes; axis++) {
        box[axis] = side_at(time, pace != NULL ? pace[axis] : 2, limit[axis]);
        volume *= box[axis];
    }
    return volume;
}

int trd_cubish_box(int axes, const uint8_t *pace, const int64_t *limit, int64_t size, int64_t *box)
{
    int64_t low = 1;
    for (int64_t high = 2 * size + 1; low < high;) {
        /* The answer is nearer the low end, as a side is a root of the size. */
        const int64_t middle = TRD_MIN(high - (high - low) / 2, 4 * low);
        if (box_at(middle, axes, pace, limit, box) <= size) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    int64_t volume = box_at(low, axes, pace, limit, box);
    for (int axis = 0; axis < axes; axis++) {
        if (box[axis] < side_at(low + 1, pace != NULL ? pace[axis] : 2, limit[axis])) {
            volume += volume / box[axis];
            if (volume > size) {
                return axis;
            }
            box[axis]++;
        }
    }
    return -1;
}

/* e_n(m) = e_n(m - d) + d + e_(n-1)(d): the box, the legs, and the d nodes on its face. */
int64_t trd_cubish_edges(const trd_lattice *lattice, int64_t size)
{
    int64_t limit[TRD_TOPOLOGY_AXES];
    int64_t box[TRD_TOPOLOGY_AXES];
    memcpy(limit, lattice->side, sizeof limit);
    int64_t edges = 0;
    while (size > 0) {
        const int next = trd_cubish_box(lattice->axes, NULL, limit, size, box);
        int64_t volume = 1;
        for (int axis = 0; axis < lattice->axes; axis++) {
            volume *= box[axis];
        }
        for (int axis = 0; axis < lattice->axes; axis++) {
            edges += volume - volume / box[axis];
            limit[axis] = axis == next ? 1 : box[axis];
        }
        size -= volume;
        edges += size;
    }
    return edges;
}

int64_t trd_mesh_bisection(const trd_lattice *lattice)
{
    int64_t edges = 0;
    int64_t layer = lattice->nodes;
    for (int axis = 0; axis < lattice->axes; axis++) {
        layer /= lattice->side[axis];
        edges += layer;
        if (lattice->side[axis] % 2 == 0) {
            break;
        }
    }
    return edges;
}
