/* Whole blocks in rectangles, in the least time that the tree allows.
 *
 * Given a time, each processor can do so many blocks. A node's width at height h is then the most
 * columns that it can cover in h rows. Side by side, widths add up. Stacked, the rows go one by
 * one to the child that can stay wider, which merges the two lists. Where those lists would be too
 * long, each cut is merely rounded to the nearest line. */
#include "tile/blocks.h"

enum { MOST_WIDTHS = 1 << 22, BISECTIONS = 44 };

typedef struct span {
    int32_t start[2]; /* the row, and the column */
    int32_t size[2];
} span;

typedef struct rounding {
    const trd_tile_tree *tree;
    int32_t *order;
    bool *stacked;
    int32_t *widths; /* per node, for the heights from 0; or NULL */
    span *spans;
} rounding;

static int32_t *widths_of(const rounding *state, int32_t node)
{
    return state->widths + (int64_t)node * (state->tree->problem->blocks.rows + 1);
}

static void join_widths(const rounding *state, int32_t at)
{
    const trd_tile_shape shape = state->tree->problem->blocks;
    const int32_t *first = widths_of(state, state->tree->nodes[at].child[0]) + 1;
    const int32_t *second = widths_of(state, state->tree->nodes[at].child[1]) + 1;
    int32_t *width = widths_of(state, at);
    for (int32_t height = 1; height <= shape.rows; height++) {
        if (state->stacked[at]) {
            width[height] = *first >= *second ? *first++ : *second++;
        } else {
            width[height] = TRD_MIN(shape.columns, first[height - 1] + second[height - 1]);
        }
    }
}

static bool meets_time(const rounding *state, double time)
{
    const trd_tile_tree *tree = state->tree;
    const trd_tile_shape shape = tree->problem->blocks;
    const double blocks = trd_tile_block_count(tree->problem);
    for (int32_t step = tree->used - 1; step >= 0; step--) {
        const int32_t at = state->order[step];
        int32_t *width = widths_of(state, at);
        width[0] = shape.columns;
        if (tree->nodes[at].child[0] >= 0) {
            join_widths(state, at);
            continue;
        }
        const int32_t most = (int32_t)fmin(blocks, time * tree->problem->area[at] * blocks);
        for (int32_t height = 1; height <= shape.rows; height++) {
            width[height] = TRD_MIN(shape.columns, most / height);
        }
    }
    return widths_of(state, tree->root)[shape.rows] == shape.columns;
}

/* The fastest processor alone needs no more than the number of processors, in this measure. */
static void find_least_time(const rounding *state)
{
    double low = 1;
    double high = state->tree->problem->count + 1;
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = sqrt(low * high);
        *(meets_time(state, middle) ? &high : &low) = middle;
    }
    meets_time(state, high);
}

/* The most rows (axis 0) or columns of `whole` that a node can take. */
static int32_t most_lines(const rounding *state, int32_t node, const span *whole, int axis)
{
    if (state->widths == NULL) {
        return whole->size[axis];
    }
    const int32_t *width = widths_of(state, node);
    if (axis == 1) {
        return TRD_MIN(whole->size[1], width[whole->size[0]]);
    }
    int32_t rows = 0;
    while (rows < whole->size[0] && width[rows + 1] >= whole->size[1]) {
        rows++;
    }
    return rows;
}

/* Of the cuts that meet the time, the nearest to the true one. */
static void cut_span(const rounding *state, int32_t at)
{
    const trd_tile_node *nodes = state->tree->nodes;
    const int32_t *child = nodes[at].child;
    const span *whole = &state->spans[at];
    const int axis = !state->stacked[at];
    const int32_t nearest =
        (int32_t)lround(whole->size[axis] * nodes[child[0]].area / nodes[at].area);
    const int32_t least = whole->size[axis] - most_lines(state, child[1], whole, axis);
    const int32_t most = most_lines(state, child[0], whole, axis);
    const int32_t cut = TRD_CLAMP(nearest, least, most);
    state->spans[child[0]] = state->spans[child[1]] = *whole;
    state->spans[child[0]].size[axis] = cut;
    state->spans[child[1]].size[axis] -= cut;
    state->spans[child[1]].start[axis] += cut;
}

static void lay_out(const rounding *state, int32_t *owners)
{
    const trd_tile_tree *tree = state->tree;
    const trd_tile_shape shape = tree->problem->blocks;
    state->spans[tree->root] = (span){{0, 0}, {shape.rows, shape.columns}};
    for (int32_t step = 0; step < tree->used; step++) {
        const int32_t at = state->order[step];
        const span *own = &state->spans[at];
        if (tree->nodes[at].child[0] >= 0) {
            cut_span(state, at);
            continue;
        }
        for (int32_t row = own->start[0]; row < own->start[0] + own->size[0]; row++) {
            for (int32_t column = 0; column < own->size[1]; column++) {
                owners[row * shape.columns + own->start[1] + column] = tree->problem->processor[at];
            }
        }
    }
}

bool trd_tile_round_straight(const trd_tile_tree *tree, double time, int32_t *owners,
                             trd_pool *pool)
{
    const int64_t widths = (int64_t)tree->used * (tree->problem->blocks.rows + 1);
    const rounding state = {tree, TRD_NEW(pool, tree->used, int32_t),
                            TRD_NEW(pool, tree->used, bool),
                            widths <= MOST_WIDTHS ? TRD_NEW(pool, widths, int32_t) : NULL,
                            TRD_NEW(pool, tree->used, span)};
    if (pool->failed) {
        return false;
    }
    trd_tile_tree_order(tree, state.order, state.stacked);
    if (time > 0 && (state.widths == NULL || !meets_time(&state, time * (1 + 1e-12)))) {
        return false;
    }
    if (time == 0 && state.widths != NULL) {
        find_least_time(&state);
    }
    lay_out(&state, owners);
    return true;
}
