#include "tile/blocks.h"

#include <string.h>

#include "tile/chunks.h"

/* The order in which a cut takes blocks. Ties go row by row. */
typedef enum sweep { BY_ROWS, BY_COLUMNS, FROM_CORNER } sweep;

typedef trd_tile_block block;

/* Each node's blocks lie together, in row-major order. */
typedef struct block_lists {
    block *blocks;
    block *spare;
    int32_t *at_level; /* zero between uses */
} block_lists;

/* Goes along one axis' lines in order, so a line is new to a processor if it is not its last. */
static void count_lines(const trd_tile_problem *problem, const int32_t *owners, int axis,
                        trd_tile_usage *usage)
{
    const int32_t counts[] = {problem->blocks.rows, problem->blocks.columns};
    const int32_t strides[] = {problem->blocks.columns, 1};
    for (int32_t line = 0; line < counts[axis]; line++) {
        for (int32_t across = 0; across < counts[!axis]; across++) {
            trd_tile_usage *held = &usage[owners[line * strides[axis] + across * strides[!axis]]];
            held->blocks += axis == 0;
            held->first[axis] = held->touched[axis] == 0 ? line : held->first[axis];
            held->touched[axis] += held->touched[axis] == 0 || held->last[axis] != line;
            held->last[axis] = line;
        }
    }
}

/* In a step of C = AB, a processor needs a block of A for each of its rows and one of B for each of
 * its columns. One processor in each row and column has that block already. */
trd_tile_block_counts trd_tile_count_blocks(const trd_tile_problem *problem, const int32_t *owners,
                                            trd_pool *pool)
{
    trd_tile_block_counts counted = {TRD_NEW(pool, problem->count, trd_tile_usage), 0,
                                     -(int64_t)problem->blocks.rows - problem->blocks.columns,
                                     true};
    if (counted.usage == NULL) {
        return counted;
    }
    count_lines(problem, owners, 0, counted.usage);
    count_lines(problem, owners, 1, counted.usage);
    const double perfect = trd_tile_block_count(problem) / problem->total_speed;
    for (int32_t at = 0; at < problem->count; at++) {
        const trd_tile_usage *held = &counted.usage[at];
        const int32_t box =
            (held->last[0] - held->first[0] + 1) * (held->last[1] - held->first[1] + 1);
        counted.time = fmax(counted.time, held->blocks / problem->speed[at] / perfect);
        counted.moved += held->touched[0] + held->touched[1];
        counted.rectangles &= held->blocks == 0 || held->blocks == box;
    }
    return counted;
}

double trd_tile_least_time(const trd_tile_problem *problem, trd_pool *pool)
{
    const int32_t blocks = trd_tile_block_count(problem);
    int32_t *taken = TRD_NEW(pool, problem->count, int32_t);
    return taken == NULL
               ? HUGE_VAL
               : trd_tile_share_chunks(problem->area, problem->count, blocks, taken, pool) / blocks;
}

static int32_t level_of(block at, block corner, sweep way)
{
    const int32_t across = at.column - corner.column;
    return way == BY_COLUMNS ? across : TRD_MAX(across, at.row - corner.row);
}

/* Brings the first `wanted` blocks of the sweep to the front. */
static void split_blocks(const block_lists *lists, int32_t start, int32_t count, int32_t wanted,
                         sweep way)
{
    block *blocks = lists->blocks + start;
    if (way == BY_ROWS || wanted == 0 || wanted == count) {
        return;
    }
    block corner = blocks[0];
    for (int32_t at = 0; at < count; at++) {
        corner.column = TRD_MIN(corner.column, blocks[at].column);
    }
    for (int32_t at = 0; at < count; at++) {
        lists->at_level[level_of(blocks[at], corner, way)]++;
    }
    int32_t edge = 0;
    int32_t from_edge = wanted;
    while (from_edge > lists->at_level[edge]) {
        from_edge -= lists->at_level[edge++];
    }
    int32_t taken = 0;
    int32_t left = 0;
    for (int32_t at = 0; at < count; at++) {
        const int32_t level = level_of(blocks[at], corner, way);
        lists->at_level[level] = 0;
        if (level < edge || (level == edge && from_edge-- > 0)) {
            blocks[taken++] = blocks[at];
        } else {
            lists->spare[left++] = blocks[at];
        }
    }
    memcpy(blocks + taken, lists->spare, (size_t)left * sizeof *blocks);
}

void trd_tile_round_stepped(const trd_tile_tree *tree, block *blocks, int32_t total,
                            int32_t *owners, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    const trd_tile_shape shape = problem->blocks;
    const block_lists lists = {blocks, TRD_NEW(scratch, total, block),
                               TRD_NEW(scratch, TRD_MAX(shape.rows, shape.columns), int32_t)};
    int32_t *order = TRD_NEW(scratch, tree->used, int32_t);
    bool *stacked = TRD_NEW(scratch, tree->used, bool);
    int32_t *start = TRD_NEW(scratch, tree->used, int32_t);
    int32_t *count = TRD_NEW(scratch, tree->used, int32_t);
    if (scratch->failed ||
        isinf(trd_tile_share_chunks(problem->area, problem->count, total, count, scratch))) {
        return;
    }
    trd_tile_tree_order(tree, order, stacked);
    for (int32_t step = tree->used - 1; step > 0; step--) {
        count[tree->nodes[order[step]].parent] += count[order[step]];
    }
    for (int32_t step = 0; step < tree->used; step++) {
        const int32_t at = order[step];
        const trd_tile_node *node = &tree->nodes[at];
        if (node->child[0] < 0) {
            for (int32_t next = start[at]; next < start[at] + count[at]; next++) {
                owners[trd_tile_block_index(problem, blocks[next])] = problem->processor[at];
            }
            continue;
        }
        const int outer = trd_tile_outer_child(tree->nodes, node);
        const int32_t first = node->child[outer == 0];
        start[first] = start[at];
        start[node->child[outer != 0]] = start[at] + count[first];
        split_blocks(&lists, start[at], count[at], count[first],
                     outer >= 0    ? FROM_CORNER
                     : stacked[at] ? BY_ROWS
                                   : BY_COLUMNS);
    }
}

static void round_all_stepped(const trd_tile_tree *tree, int32_t *owners, trd_pool *scratch)
{
    const int32_t columns = tree->problem->blocks.columns;
    const int32_t total = trd_tile_block_count(tree->problem);
    block *blocks = TRD_NEW(scratch, total, block);
    if (blocks == NULL) {
        return;
    }
    for (int32_t at = 0; at < total; at++) {
        blocks[at] = (block){at / columns, at % columns};
    }
    trd_tile_round_stepped(tree, blocks, total, owners, scratch);
}

/* Rectangles often take the least time too, and then they may move less. */
static void straighten(const trd_tile_tree *tree, int32_t *owners, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    const trd_tile_block_counts stepped = trd_tile_count_blocks(problem, owners, scratch);
    int32_t *straight = TRD_NEW(scratch, trd_tile_block_count(problem), int32_t);
    const double time = fmax(stepped.time, problem->allowed_time);
    if (!scratch->failed && trd_tile_round_straight(tree, time, straight, scratch) &&
        trd_tile_count_blocks(problem, straight, scratch).moved <= stepped.moved) {
        memcpy(owners, straight, (size_t)trd_tile_block_count(problem) * sizeof *owners);
    }
}

void trd_tile_round_tree(const trd_tile_tree *tree, int32_t *owners, trd_pool *pool)
{
    trd_pool scratch = {0};
    if (tree->problem->straight) {
        trd_tile_round_straight(tree, 0, owners, &scratch);
    } else {
        round_all_stepped(tree, owners, &scratch);
        trd_pool_close(&scratch, pool);
        if (!pool->failed && tree->nodes[tree->root].fixed == 0) {
            straighten(tree, owners, &scratch);
        }
    }
    trd_pool_close(&scratch, pool);
}
