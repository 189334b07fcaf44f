#include "partition/methods/boxes/recover.h"

#include <stdlib.h>

typedef struct numbered_box {
    int32_t low; /* along the axis being tried, from the root's start */
    int32_t high;
    int32_t part;
} numbered_box;

typedef struct recovery {
    const trd_prefix_sums *sums;
    const trd_box *boxes;
    trd_box root;
    numbered_box *items;
} recovery;

static int compare_items(const void *left, const void *right)
{
    const numbered_box *a = left;
    const numbered_box *b = right;
    return a->low != b->low ? TRD_COMPARE(a->low, b->low) : TRD_COMPARE(a->part, b->part);
}

static numbered_box item_along(const recovery *work, int32_t part, int axis, int32_t start)
{
    const trd_box *box = &work->boxes[part];
    const int32_t side = work->sums->lattice.side[axis];
    const int32_t width = box->high[axis] - box->low[axis];
    const int32_t low =
        width == side ? start : box->low[axis] + (box->low[axis] < start ? side : 0);
    return (numbered_box){low, low + width, part};
}

/* The most even cut along an axis that passes through no box; it has no parts if there is none. */
static trd_tree_node find_cut(const recovery *work, const trd_box_region *region, int axis)
{
    numbered_box *items = work->items + region->first;
    for (int32_t at = 0; at < region->parts; at++) {
        items[at] = item_along(work, items[at].part, axis, work->root.low[axis]);
    }
    qsort(items, (size_t)region->parts, sizeof *items, compare_items);
    trd_tree_node node = {.axis = axis};
    for (int32_t at = 1, end = items[0].high; at < region->parts; at++) {
        const int32_t cut = items[at].low;
        if (end <= cut && cut > region->box.low[axis] && cut < region->box.high[axis] &&
            abs(2 * at - region->parts) < abs(2 * node.parts - region->parts)) {
            node = (trd_tree_node){.axis = axis, .at = cut, .parts = at};
        }
        end = TRD_MAX(end, items[at].high);
    }
    return node;
}

/* `done` is the set of axes that jagged strips have finished with. */
static bool recover(const recovery *work, const trd_box_region *region, int last_axis,
                    unsigned done, trd_tree_node *nodes)
{
    const int axes = work->sums->lattice.axes;
    const bool jagged = trd_wants_jagged(work->sums->request);
    for (int turn = 0; turn < axes && region->parts > 1; turn++) {
        const int axis = (TRD_MAX(last_axis, 0) + turn + !jagged) % axes;
        *nodes = (done >> axis & 1) == 0 ? find_cut(work, region, axis) : (trd_tree_node){0};
        if (nodes->parts == 0) {
            continue;
        }
        const bool turned = jagged && last_axis >= 0 && axis != last_axis;
        const unsigned now_done = done | (turned ? 1U << last_axis : 0);
        const trd_box_region low = trd_side_of(region, nodes, 0);
        const trd_box_region high = trd_side_of(region, nodes, 1);
        if (recover(work, &low, axis, now_done, trd_child(nodes, 0)) &&
            recover(work, &high, axis, now_done, trd_child(nodes, 1))) {
            return true;
        }
        /* Any cut of boxes is as good as another, and so is one more along a strip's own axis. */
        if (!jagged || axis == last_axis) {
            return false;
        }
    }
    return region->parts == 1;
}

/* A position that no box runs across, or -1. The first is 0, unless some box wraps. */
static int32_t open_seam(const recovery *work, int axis, trd_pool *pool)
{
    const int32_t side = work->sums->lattice.side[axis];
    if (!work->sums->axis[axis].wraps) {
        return 0;
    }
    int32_t *change = TRD_NEW(pool, 2 * (int64_t)side + 2, int32_t);
    if (change == NULL) {
        return -1;
    }
    for (int32_t part = 0; part < work->sums->request->parts; part++) {
        const numbered_box range = item_along(work, part, axis, 0);
        change[range.low + 1] += range.high > range.low;
        change[range.high] -= range.high > range.low;
    }
    for (int32_t at = 0; at < 2 * side; at++) {
        change[at + 1] += change[at];
    }
    for (int32_t at = 0; at < side; at++) {
        if (change[at] == 0 && change[at + side] == 0) {
            return at;
        }
    }
    return -1;
}

bool trd_recover_tree(const trd_prefix_sums *sums, const trd_box *boxes, trd_pool *pool,
                      trd_bisection_tree *tree)
{
    const int32_t parts = sums->request->parts;
    const double *speed = sums->request->problem.speed;
    recovery work = {sums, boxes, {{0}, {0}}, TRD_NEW(pool, parts, numbered_box)};
    double *speeds = speed != NULL ? TRD_NEW(pool, parts, double) : NULL;
    *tree = (trd_bisection_tree){.nodes = TRD_NEW(pool, parts, trd_tree_node),
                                 .part_of_leaf = TRD_NEW(pool, parts, int32_t)};
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        work.root.low[axis] = open_seam(&work, axis, pool);
        work.root.high[axis] = work.root.low[axis] + sums->lattice.side[axis];
        if (work.root.low[axis] < 0 || pool->failed) {
            return false;
        }
    }
    for (int32_t part = 0; part < parts; part++) {
        work.items[part].part = part;
    }
    tree->root = (trd_box_region){work.root, 0, parts};
    if (!recover(&work, &tree->root, trd_strips_axis(sums), 0, tree->nodes)) {
        return false;
    }
    for (int32_t leaf = 0; leaf < parts; leaf++) {
        tree->part_of_leaf[leaf] = work.items[leaf].part;
        if (speeds != NULL) {
            speeds[leaf] = speed[work.items[leaf].part];
        }
    }
    tree->estimator = trd_estimator_new(sums, speeds, pool);
    trd_estimator_order_caps(&tree->estimator, tree->part_of_leaf, pool);
    return !pool->failed;
}

void trd_boxes_by_part(const trd_bisection_tree *tree, trd_tree_node *nodes, trd_box *leaves,
                       trd_box *boxes)
{
    trd_tree_boxes(&tree->root, nodes, leaves);
    for (int32_t leaf = 0; leaf < tree->root.parts; leaf++) {
        boxes[tree->part_of_leaf[leaf]] = leaves[leaf];
    }
}
