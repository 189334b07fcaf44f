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

static int64_t clipped_cube(int axes, const int64_t *limit, int64_t side, int64_t *box)
{
    int64_t volume = 1;
    for (int axis = 0; axis < axes; axis++) {
        box[axis] = TRD_MIN(side, limit[axis]);
        volume *= box[axis];
    }
    return volume;
}

int trd_cubish_box(int axes, const int64_t *limit, int64_t size, int64_t *box)
{
    int64_t low = 1;
    for (int64_t high = size; low < high;) {
        const int64_t middle = high - (high - low) / 2;
        if (clipped_cube(axes, limit, middle, box) <= size) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    int64_t volume = clipped_cube(axes, limit, low, box);
    for (int axis = 0; axis < axes; axis++) {
        if (box[axis] < limit[axis]) {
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
        const int next = trd_cubish_box(lattice->axes, limit, size, box);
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
