/* Whether a layout is of the class that was asked for and keeps the constraints. Like the loads,
 * this is worked out on the grid itself, apart from the solvers. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "partition/problem/rules.h"

static toroid_status check_parts(const trd_request *request, const trd_loads *loads,
                                 toroid_error *error)
{
    if (request->drop_land ? loads->count > request->parts : loads->count != request->parts) {
        return TRD_REJECT(error, "the plan has %" PRId32 " parts, not %" PRId32, loads->count,
                          request->parts);
    }
    for (int32_t part = 0; part < loads->count; part++) {
        const int64_t cells = loads->parts[part].cells;
        if (cells == 0 && !request->may_be_empty) {
            return TRD_REJECT(error, "part %" PRId32 " holds no cell", part);
        }
        if ((double)cells > trd_cap_of(request, part)) {
            return TRD_REJECT(error,
                              "part %" PRId32 " holds %" PRId64 " cells, more than "
                              "--max-cells allows",
                              part, cells);
        }
    }
    return TOROID_OK;
}

/* The rule that the range from `low` to `high` breaks, or NULL. */
static const char *fault_of_range(const trd_request *request, int axis, int32_t low, int32_t high)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const int32_t side = geometry->side[axis];
    if (high > side && !(request->wrap && geometry->periodic[axis])) {
        return "runs round the end without --wrap and --periodic";
    }
    /* Its own images are its ghosts, so where it starts would change its load. */
    if (high - low == side && low != 0 && request->problem.stencil.ghosts) {
        return "fills a periodic axis, and so must start at 0 with --stencil";
    }
    if (high - low < request->min_width[axis]) {
        return "is narrower than --min-width";
    }
    if (high - low > request->max_size[axis]) {
        return "is wider than --max-size";
    }
    if (low % request->block[axis] != 0 || high % side % request->block[axis] != 0) {
        return "has a cut that --block or --no-cut forbids";
    }
    return NULL;
}

toroid_status trd_check_boxes(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                              toroid_error *error)
{
    (void)pool;
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_box *box = &layout->boxes[part];
        for (int axis = 0; axis < request->problem.geometry.axes; axis++) {
            const char *fault = fault_of_range(request, axis, box->low[axis], box->high[axis]);
            if (fault != NULL) {
                return TRD_REJECT(error, "along axis %d, box %" PRId32 " %s", axis, part, fault);
            }
        }
    }
    return TOROID_OK;
}

typedef struct ranged_box {
    int32_t low;
    int32_t high;
    const trd_box *box;
} ranged_box;

static int compare_ranges(const void *left, const void *right)
{
    const ranged_box *a = left;
    const ranged_box *b = right;
    return a->low != b->low ? TRD_COMPARE(a->low, b->low) : TRD_COMPARE(a->high, b->high);
}

/* Whether the boxes fill strips along one of the axes in the set `first_axes`, and each strip does
 * the same with the others of the set `left`. The boxes do not overlap, so strips whose widths add
 * up do not either.
 */
static bool is_jagged(const trd_geometry *geometry, ranged_box *boxes, int32_t count,
                      unsigned first_axes, unsigned left)
{
    for (int axis = 0; axis < geometry->axes; axis++) {
        if ((first_axes >> axis & 1) == 0) {
            continue;
        }
        for (int32_t at = 0; at < count; at++) {
            boxes[at] =
                (ranged_box){boxes[at].box->low[axis], boxes[at].box->high[axis], boxes[at].box};
        }
        qsort(boxes, (size_t)count, sizeof *boxes, compare_ranges);
        int64_t covered = 0;
        bool strips = true;
        for (int32_t first = 0, end = 0; first < count && strips; first = end) {
            while (end < count && compare_ranges(&boxes[first], &boxes[end]) == 0) {
                end++;
            }
            covered += boxes[first].high - boxes[first].low;
            const unsigned rest = left & ~(1U << axis);
            strips = is_jagged(geometry, boxes + first, end - first, rest, rest);
        }
        if (strips && covered == geometry->side[axis]) {
            return true;
        }
    }
    return left == 0;
}

bool trd_is_jagged(const trd_geometry *geometry, const trd_layout *layout, int axis, trd_pool *pool)
{
    const unsigned all = (1U << geometry->axes) - 1;
    ranged_box *boxes = TRD_NEW(pool, layout->parts, ranged_box);
    for (int32_t part = 0; part < layout->parts && boxes != NULL; part++) {
        boxes[part].box = &layout->boxes[part];
    }
    return boxes != NULL &&
           is_jagged(geometry, boxes, layout->parts, axis >= 0 ? 1U << axis : all, all);
}

toroid_status trd_check_jagged(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                               toroid_error *error)
{
    TRD_TRY(trd_check_boxes(request, layout, pool, error));
    const bool jagged = trd_is_jagged(&request->problem.geometry, layout, request->strips, pool);
    TRD_TRY(trd_pool_check(pool, "the strips", error));
    if (!jagged) {
        return TRD_REJECT(error, "the boxes do not cover the grid in strips%s, so are not jagged",
                          request->strips >= 0 ? " that divide the axis of --strips" : "");
    }
    return TOROID_OK;
}

static toroid_status check_axis_cuts(const trd_request *request, const trd_cuts *cuts, int axis,
                                     trd_pool *pool, toroid_error *error)
{
    const int32_t slabs = cuts->slabs[axis];
    const int32_t *at = cuts->at[axis];
    int32_t *equal = TRD_NEW(pool, (int64_t)slabs + 1, int32_t);
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    if (request->has_grid && slabs != request->slabs[axis]) {
        return TRD_REJECT(error, "axis %d has %" PRId32 " slabs, not those of --grid", axis, slabs);
    }
    const bool ruled = request->tiles != TRD_TILES_UNEQUAL;
    const bool allowed =
        !ruled || trd_rule_cuts(request->tiles, &request->problem.stencil, axis, slabs, equal);
    for (int32_t slab = 0; slab < slabs; slab++) {
        const char *fault = fault_of_range(request, axis, at[slab], at[slab + 1]);
        if (ruled && (!allowed || at[slab] != equal[slab])) {
            fault = "does not start where the rule of --tiles puts it";
        }
        if (request->symmetric && (slabs != cuts->slabs[0] || at[slab] != cuts->at[0][slab])) {
            fault = "does not start where that of axis 0 does, as --symmetric asks";
        }
        if (fault != NULL) {
            return TRD_REJECT(error, "along axis %d, slab %" PRId32 " %s", axis, slab, fault);
        }
    }
    return TOROID_OK;
}

toroid_status trd_check_cuts(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                             toroid_error *error)
{
    for (int axis = 0; axis < request->problem.geometry.axes; axis++) {
        TRD_TRY(check_axis_cuts(request, &layout->cuts, axis, pool, error));
    }
    if (layout->part_of_tile != NULL && !request->drop_land) {
        return TRD_REJECT(error, "the plan drops or renumbers tiles without --drop-land");
    }
    return layout->part_of_tile != NULL ? trd_check_dropped_tiles(request, layout, pool, error)
                                        : TOROID_OK;
}

static toroid_status check_class(const trd_request *request, const trd_layout *layout,
                                 trd_pool *pool, toroid_error *error)
{
    if (layout->kind != request->method->kind) {
        return TRD_REJECT(error, "the parts are not in the form of --method %s",
                          request->method->name);
    }
    return request->method->check(request, layout, pool, error);
}

toroid_status trd_check_rules(const trd_request *request, const trd_layout *layout,
                              const trd_loads *loads, toroid_error *error)
{
    TRD_TRY(check_parts(request, loads, error));
    trd_pool pool = {0};
    const toroid_status status = check_class(request, layout, &pool, error);
    trd_pool_free(&pool);
    return status;
}
