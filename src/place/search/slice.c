/* Recursive bisection of a grid of ranks by its coordinates. */
#include <string.h>

#include "place/search/starts.h"

typedef struct slicing {
    const trd_regions *regions;
    const trd_rank_grid *grid;
    int32_t stride[TRD_TOPOLOGY_AXES];
    int32_t *cells; /* those of a region start at its `first`, and ascend */
    int32_t *count; /* per region */
    int32_t *spare;
    int32_t *tally;
} slicing;

typedef struct slice_extent {
    int axis;
    int32_t low;
    int32_t length;
} slice_extent;

static int32_t coordinate(const slicing *s, int32_t cell, int axis)
{
    return cell / s->stride[axis] % (int32_t)s->grid->shape.side[axis];
}

static slice_extent cheapest_extent(const slicing *s, const int32_t *cells, int32_t count)
{
    const trd_topology *shape = &s->grid->shape;
    slice_extent best = {0, coordinate(s, cells[0], 0), 1};
    double least = -1;
    for (int axis = 0; axis < shape->axes; axis++) {
        int32_t low = INT32_MAX;
        int32_t high = 0;
        for (int32_t at = 0; at < count; at++) {
            const int32_t place = coordinate(s, cells[at], axis);
            low = TRD_MIN(low, place);
            high = TRD_MAX(high, place);
        }
        const int32_t length = high - low + 1;
        const bool ring = shape->periodic[axis] && length == shape->side[axis] && length > 2;
        /* The nudge opens a ring first where that is no costlier. */
        const double cost = s->grid->weight[axis] * (ring ? 1.999 : 1) / length;
        if (length > 1 && (least < 0 || cost < least)) {
            least = cost;
            best = (slice_extent){axis, low, length};
        }
    }
    return best;
}

static void slice(slicing *s, int32_t region)
{
    const trd_region *whole = &s->regions->region[region];
    const int32_t count = s->count[region];
    memcpy(s->spare, s->cells + whole->first, (size_t)count * sizeof *s->spare);
    const slice_extent along = cheapest_extent(s, s->spare, count);
    memset(s->tally, 0, (size_t)along.length * sizeof *s->tally);
    for (int32_t at = 0; at < count; at++) {
        s->tally[coordinate(s, s->spare[at], along.axis) - along.low]++;
    }
    /* The first half takes whole layers, and then the start of the next. */
    const trd_region *half = &s->regions->region[whole->child];
    int32_t left = trd_first_share(half[0].size, half[1].size, count, false);
    int32_t layers = 0;
    for (; layers < along.length && s->tally[layers] <= left; layers++) {
        left -= s->tally[layers];
    }
    for (int32_t at = 0; at < count; at++) {
        const int32_t layer = coordinate(s, s->spare[at], along.axis) - along.low;
        const int32_t child = whole->child + (layer > layers || (layer == layers && left-- <= 0));
        s->cells[s->regions->region[child].first + s->count[child]++] = s->spare[at];
    }
}

void trd_slice_grid(const trd_regions *regions, const trd_rank_grid *grid, int32_t *where,
                    trd_pool *pool)
{
    const int32_t ranks = (int32_t)grid->shape.nodes;
    trd_pool own = {0};
    slicing s = {.regions = regions,
                 .grid = grid,
                 .cells = trd_identity(regions->machine->processors, &own),
                 .count = TRD_NEW(&own, regions->count, int32_t),
                 .spare = TRD_NEW(&own, ranks, int32_t),
                 .tally = TRD_NEW(&own, ranks, int32_t)};
    for (int axis = TRD_TOPOLOGY_AXES - 1, stride = 1; axis >= 0; axis--) {
        s.stride[axis] = stride;
        stride *= axis < grid->shape.axes ? (int)grid->shape.side[axis] : 1;
    }
    if (!own.failed) {
        s.count[0] = ranks;
    }
    for (int32_t region = 0; region < regions->count && !own.failed; region++) {
        const trd_region *whole = &regions->region[region];
        if (s.count[region] > 0 && whole->child > 0) {
            slice(&s, region);
        } else if (s.count[region] > 0) {
            where[trd_rank_of_cell(grid, s.cells[whole->first])] = regions->order[whole->first];
        }
    }
    trd_pool_close(&own, pool);
}
