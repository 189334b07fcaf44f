/* A down-set is a tree of sizes: of its layers across axis 0, of their layers across axis 1, and so
 * on down to its lines. Such a tree is a down-set exactly when no size exceeds that of the piece
 * one step back along any axis. The search fills the tree level by level. Each size that it fixes
 * raises the layer bound by some amount, and a full tree's bound is its cost. It looks first for a
 * tree that meets the bound; failing that, the least total that it turned down is the new bound. */
#include "shape/down_sets.h"

#include <string.h>

#include "base/arithmetic.h"

enum { STEP_WORK = 4 };

typedef struct down_set_piece {
    int32_t parent;
    int32_t axis;  /* the one across which the parent is cut; -1 for the whole set */
    int32_t layer; /* its place along that axis */
    int32_t left;  /* nodes for this piece and the parent's later ones */
    int32_t base;  /* the bound, without this piece and those later ones */
    int32_t size;
    int32_t bound;                   /* with this size */
    int32_t children;                /* the first; they are consecutive, and none is empty */
    int32_t back[TRD_TOPOLOGY_AXES]; /* the piece one step back along each axis, or 0 */
} down_set_piece;

typedef struct down_set_search {
    const trd_layers *layers;
    down_set_piece *pieces;
    int32_t count;
    int32_t allowed;
    int32_t least_refused;
    int64_t steps;
} down_set_search;

/* The child of `parent` in this layer, or 0 if that is empty. */
static int32_t child_of(const down_set_search *tree, int32_t parent, int32_t layer)
{
    const int32_t child = tree->pieces[parent].children + layer;
    return child < tree->count && tree->pieces[child].parent == parent ? child : 0;
}

/* Starts the piece after the last, one above its largest size. False if the tree is complete. */
static bool open_piece(down_set_search *tree)
{
    down_set_piece *next = &tree->pieces[tree->count];
    const down_set_piece *last = next - 1;
    const bool sibling = last->left > last->size;
    next->parent = last->parent + !sibling;
    down_set_piece *parent = &tree->pieces[next->parent];
    next->axis = parent->axis + 1;
    if (next->axis == tree->layers->lattice.axes - 1) {
        return false;
    }
    next->layer = sibling ? last->layer + 1 : 0;
    next->left = sibling ? last->left - last->size : parent->size;
    parent->children = tree->count - next->layer;
    int32_t cap = sibling ? last->size : parent->size;
    next->base =
        last->bound - trd_layers_tail(tree->layers, next->axis, next->layer, cap, next->left);
    for (int axis = 0; axis < next->axis; axis++) {
        next->back[axis] = 0;
        if (parent->back[axis] != 0) {
            next->back[axis] = child_of(tree, parent->back[axis], next->layer);
            cap = next->back[axis] == 0 ? 0 : TRD_MIN(cap, tree->pieces[next->back[axis]].size);
        }
    }
    next->back[next->axis] = sibling ? tree->count - 1 : 0;
    const int32_t room = (int32_t)trd_layer_room(tree->layers, next->axis, next->layer);
    next->size = TRD_MIN(TRD_MIN(cap, room), next->left) + 1;
    tree->count++;
    return true;
}

/* Moves the last piece on to its next smaller size that keeps the bound within what is allowed. */
static bool shrink_piece(down_set_search *tree, trd_budget *budget)
{
    const trd_layers *layers = tree->layers;
    down_set_piece *last = &tree->pieces[tree->count - 1];
    while (--last->size > 0) {
        trd_spend(budget, STEP_WORK);
        const int32_t any_smaller =
            last->base + trd_layers_tail(layers, last->axis, last->layer, last->size, last->left);
        if (any_smaller > tree->allowed) {
            tree->least_refused = TRD_MIN(tree->least_refused, any_smaller);
            return false;
        }
        last->bound = last->base + trd_layer_cost(layers, last->axis, last->layer, last->size) +
                      trd_layers_tail(layers, last->axis, last->layer + 1, last->size,
                                      last->left - last->size);
        if (last->bound <= tree->allowed) {
            return true;
        }
        tree->least_refused = TRD_MIN(tree->least_refused, last->bound);
    }
    return false;
}

static bool find_tree(down_set_search *tree, trd_budget *budget)
{
    tree->count = 1;
    tree->least_refused = INT32_MAX;
    while (open_piece(tree)) {
        tree->steps++;
        while (tree->count > 1 && !shrink_piece(tree, budget)) {
            tree->count--;
        }
        if (!trd_spend(budget, 2 * (int64_t)STEP_WORK) || tree->count == 1) {
            return false;
        }
    }
    return true;
}

/* A complement is turned round, so that it too starts at the origin. */
static void add_piece(const down_set_search *tree, int32_t at, trd_cuboid space,
                      const trd_descent *descent)
{
    const trd_lattice *lattice = &tree->layers->lattice;
    const int axis = tree->pieces[at].axis + 1;
    const bool is_line = axis == lattice->axes - 1;
    int32_t used = is_line ? tree->pieces[at].size : 0;
    for (; !is_line && child_of(tree, at, used) != 0; used++) {
        space.start[axis] = descent->complement ? lattice->side[axis] - 1 - used : used;
        space.size[axis] = 1;
        add_piece(tree, child_of(tree, at, used), space, descent);
    }
    space.start[axis] = 0;
    space.size[axis] = descent->complement ? lattice->side[axis] - used : is_line ? used : 0;
    trd_add_cuboid(descent->better, lattice, &space);
}

void trd_search_down_sets(const trd_layers *layers, int64_t size, trd_budget *budget,
                          trd_descent *descent)
{
    trd_pool *pool = descent->better->pool;
    down_set_search tree = {
        layers, TRD_NEW(pool, size * layers->lattice.axes + 2, down_set_piece), 0, 0, 0, 0};
    if (tree.pieces == NULL) {
        return;
    }
    tree.pieces[0] = (down_set_piece){.parent = -1,
                                      .axis = -1,
                                      .left = (int32_t)size,
                                      .size = (int32_t)size,
                                      .bound = layers->level[0].bound[size]};
    while (descent->bound < descent->cost && trd_budget_left(budget)) {
        tree.allowed = (int32_t)(descent->bound - descent->offset);
        if (find_tree(&tree, budget)) {
            trd_cuboid whole = {{0}, {0}};
            memcpy(whole.size, layers->lattice.side, sizeof whole.size);
            descent->better->count = 0;
            add_piece(&tree, 0, whole, descent);
            descent->cost = descent->bound;
        } else if (tree.count == 1) {
            descent->bound = TRD_MIN(descent->cost, descent->offset + tree.least_refused);
        }
    }
    budget->run->nodes += tree.steps;
    trd_pool_release(pool, tree.pieces);
}
