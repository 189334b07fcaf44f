#include "partition/output/box_tree.h"

#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/compare.h"

typedef struct box_tree_builder {
    trd_box_tree *tree;
    trd_pool *pool;
    trd_pool scratch;
    int64_t forks;
    int64_t fork_room;
    int32_t *lows; /* room for an end of each piece */
    int32_t *highs;
} box_tree_builder;

/* Cuts each box that wraps at the end of the grid. Returns the number of pieces, or 0 without
 * memory.
 */
static int32_t cut_into_pieces(box_tree_builder *build, const trd_layout *layout,
                               const trd_geometry *geometry)
{
    int64_t room = 0;
    int32_t count = 0;
    for (int32_t part = 0; part < layout->parts; part++) {
        trd_box_piece *pieces = trd_pool_grow(build->pool, build->tree->pieces, &room,
                                              count + (1 << geometry->axes), sizeof *pieces);
        if (pieces == NULL) {
            return 0;
        }
        build->tree->pieces = pieces;
        const int32_t first = count;
        pieces[count++] = (trd_box_piece){layout->boxes[part], part};
        for (int axis = 0; axis < geometry->axes; axis++) {
            const int32_t beyond = layout->boxes[part].high[axis] - geometry->side[axis];
            for (int32_t at = first, end = count; at < end && beyond > 0; at++, count++) {
                pieces[at].box.high[axis] = geometry->side[axis];
                pieces[count] = pieces[at];
                pieces[count].box.low[axis] = 0;
                pieces[count].box.high[axis] = beyond;
            }
        }
    }
    return count;
}

/* A piece that the plane crosses goes to both sides, so the sum of the squares of the two counts
 * favours planes that cross few pieces as well as those that halve them.
 *
 * Only planes that leave a piece out of each side count. There is one unless all pieces overlap:
 * two disjoint boxes are apart along some axis, and the start of the later one will do. */
static bool choose_plane(const box_tree_builder *build, const int32_t *members, int32_t count,
                         trd_fork *fork)
{
    double best = INFINITY;
    for (int axis = 0; axis < build->tree->axes; axis++) {
        for (int32_t at = 0; at < count; at++) {
            build->lows[at] = build->tree->pieces[members[at]].box.low[axis];
            build->highs[at] = build->tree->pieces[members[at]].box.high[axis];
        }
        qsort(build->lows, (size_t)count, sizeof *build->lows, trd_compare_int32);
        qsort(build->highs, (size_t)count, sizeof *build->highs, trd_compare_int32);
        int32_t ended = 0;
        for (int32_t below = 1; below < count; below++) {
            const int32_t plane = build->lows[below];
            while (build->highs[ended] <= plane) {
                ended++;
            }
            const double above = count - ended;
            const double score = (double)below * below + above * above;
            if (plane != build->lows[below - 1] && ended > 0 && score < best) {
                best = score;
                *fork = (trd_fork){.axis = axis, .at = plane};
            }
        }
    }
    return best < (double)INFINITY;
}

static toroid_status build_branch(box_tree_builder *build, const int32_t *members, int32_t count,
                                  int32_t *link, toroid_error *error)
{
    trd_box_tree *tree = build->tree;
    if (count == 1) {
        *link = -1 - members[0];
        return TOROID_OK;
    }
    trd_fork fork = {0};
    if (!choose_plane(build, members, count, &fork)) {
        return TRD_REJECT(error, "the boxes of parts %d and %d overlap",
                          tree->pieces[members[0]].part, tree->pieces[members[1]].part);
    }
    int32_t *kept = TRD_NEW(&build->scratch, count, int32_t);
    TRD_TRY(trd_pool_check(&build->scratch, "the tree of the boxes", error));
    for (int side = 0; side < 2; side++) {
        int32_t kept_count = 0;
        for (int32_t at = 0; at < count; at++) {
            const trd_box *box = &tree->pieces[members[at]].box;
            if (side == 0 ? box->low[fork.axis] < fork.at : box->high[fork.axis] > fork.at) {
                kept[kept_count++] = members[at];
            }
        }
        TRD_TRY(build_branch(build, kept, kept_count, &fork.link[side], error));
    }
    trd_pool_release(&build->scratch, kept);
    if (build->forks == INT32_MAX) {
        return TRD_REFUSE(error, "the plan has too many boxes");
    }
    trd_fork *forks =
        trd_pool_grow(build->pool, tree->forks, &build->fork_room, build->forks + 1, sizeof *forks);
    TRD_TRY(trd_pool_check(build->pool, "the tree of the boxes", error));
    tree->forks = forks;
    *link = (int32_t)build->forks++;
    forks[*link] = fork;
    return TOROID_OK;
}

static toroid_status build_tree(box_tree_builder *build, int32_t count, toroid_error *error)
{
    int32_t *members = TRD_NEW(&build->scratch, count, int32_t);
    build->lows = TRD_NEW(&build->scratch, count, int32_t);
    build->highs = TRD_NEW(&build->scratch, count, int32_t);
    TRD_TRY(trd_pool_check(&build->scratch, "the tree of the boxes", error));
    for (int32_t at = 0; at < count; at++) {
        members[at] = at;
    }
    return build_branch(build, members, count, &build->tree->root, error);
}

toroid_status trd_box_tree_make(const trd_layout *layout, const trd_geometry *geometry,
                                trd_pool *pool, trd_box_tree *tree, toroid_error *error)
{
    *tree = (trd_box_tree){.axes = geometry->axes};
    box_tree_builder build = {.tree = tree, .pool = pool};
    const int32_t count = cut_into_pieces(&build, layout, geometry);
    TRD_TRY(trd_pool_check(pool, "the tree of the boxes", error));
    const toroid_status status = build_tree(&build, count, error);
    trd_pool_free(&build.scratch);
    return status;
}

typedef struct tree_walk {
    const trd_box_tree *tree;
    const trd_box *box;
    trd_piece_fn visit;
    void *context;
} tree_walk;

/* `region` is what the branch has of the box. A piece may lie in several leaves, so it is visited
 * in the one that holds the first cell that it shares with the box. */
static void walk_branch(const tree_walk *walk, int32_t link, trd_box region)
{
    while (link >= 0) {
        const trd_fork *fork = &walk->tree->forks[link];
        const int axis = fork->axis;
        if (region.low[axis] < fork->at && fork->at < region.high[axis]) {
            trd_box below = region;
            below.high[axis] = region.low[axis] = fork->at;
            walk_branch(walk, fork->link[0], below);
        }
        link = fork->link[region.low[axis] >= fork->at];
    }
    trd_box_piece shared = walk->tree->pieces[-1 - link];
    for (int axis = 0; axis < walk->tree->axes; axis++) {
        const int32_t low = TRD_MAX(shared.box.low[axis], walk->box->low[axis]);
        if (low < region.low[axis] || low >= TRD_MIN(shared.box.high[axis], region.high[axis])) {
            return;
        }
        shared.box.low[axis] = low;
        shared.box.high[axis] = TRD_MIN(shared.box.high[axis], walk->box->high[axis]);
    }
    walk->visit(walk->context, &shared);
}

void trd_box_tree_visit(const trd_box_tree *tree, const trd_box *box, trd_piece_fn visit,
                        void *context)
{
    walk_branch(&(tree_walk){tree, box, visit, context}, tree->root, *box);
}
