#include "tile/nodes.h"

#include "tile/chunks.h"
#include "tile/factorisation/cost.h"
#include "tile/search.h"

/* A node's speed becomes the blocks that its processors can do in their least time. The half keeps
 * a speed above 0, and puts every block within a capacity before any block beyond one. */
trd_tile_problem trd_tile_node_capacities(const trd_tile_problem *problem, trd_pool *pool)
{
    trd_tile_problem nodes = *problem->nodes;
    const double blocks = trd_tile_block_count(problem);
    const double time = trd_tile_least_time(problem, pool) * blocks * (1 + 1e-12);
    double *capacity = TRD_NEW(pool, nodes.count, double);
    nodes.area = TRD_NEW(pool, nodes.count, double);
    if (pool->failed) {
        return nodes;
    }
    for (int32_t rank = 0; rank < problem->count; rank++) {
        capacity[problem->hosts.of_processor[problem->processor[rank]]] +=
            floor(time * problem->area[rank]);
    }
    nodes.speed = capacity;
    nodes.total_speed = 0;
    for (int32_t node = 0; node < nodes.count; node++) {
        capacity[node] += 0.5;
        nodes.total_speed += capacity[node];
    }
    for (int32_t rank = 0; rank < nodes.count; rank++) {
        nodes.area[rank] = capacity[nodes.processor[rank]] / nodes.total_speed;
    }
    nodes.allowed_time = nodes.total_speed / blocks;
    return nodes;
}

/* One node's processors, numbered from 0, as a problem of their own. */
typedef struct node_problem {
    trd_tile_problem problem;
    const int32_t *member;
    trd_tile_tree tree;
} node_problem;

static void divide_rectangle(const node_problem *node, trd_tile_rect whole, trd_tile_zone *zones,
                             trd_pool *scratch)
{
    trd_tile_zone *own = TRD_NEW(scratch, node->problem.count, trd_tile_zone);
    if (own != NULL) {
        trd_tile_tree_zones(&node->tree, scratch, own);
    }
    for (int32_t at = 0; at < node->problem.count && !scratch->failed; at++) {
        const trd_tile_rect box = own[at].boxes[0];
        zones[node->member[at]] =
            (trd_tile_zone){{{whole.x + box.x * whole.width, whole.y + box.y * whole.height,
                              box.width * whole.width, box.height * whole.height}},
                            1};
    }
}

/* An L is cut into strips from the left, so one strip at most is an L too. The slowest come first,
 * so that rounding is small beside each area. */
static void divide_corner_zone(const node_problem *node, trd_tile_zone rest, trd_tile_zone *zones)
{
    trd_tile_rect *tall = &rest.boxes[0];
    trd_tile_rect *low = &rest.boxes[1];
    const double whole = tall->width * tall->height + low->width * low->height;
    for (int32_t rank = 0; rank < node->problem.count; rank++) {
        trd_tile_zone *zone = &zones[node->member[node->problem.processor[rank]]];
        const double area = whole * node->problem.area[rank];
        const double beyond = area - low->width * low->height;
        trd_tile_rect *last = beyond > 0 ? tall : low;
        const double width = (beyond > 0 ? beyond : area) / last->height;
        *zone = (trd_tile_zone){{{last->x, last->y, width, last->height}, *low},
                                beyond > 0 && beyond < area ? 2 : 1};
        low->width = beyond > 0 ? 0 : fmax(0, low->width - width);
        last->x += width;
    }
}

/* `blocks` are the node's, in row-major order. */
static void divide_blocks(node_problem *node, const trd_tile_usage *held, trd_tile_block *blocks,
                          const trd_tile_layout *layout, trd_pool *scratch)
{
    const trd_tile_shape box = {held->last[0] - held->first[0] + 1,
                                held->last[1] - held->first[1] + 1};
    if (held->blocks == box.rows * box.columns) {
        int32_t *own = TRD_NEW(scratch, held->blocks, int32_t);
        node->problem.blocks = box;
        if (own != NULL) {
            trd_tile_round_tree(&node->tree, own, scratch);
        }
        for (int32_t at = 0; at < held->blocks && !scratch->failed; at++) {
            layout->owners[trd_tile_block_index(&layout->problem, blocks[at])] = own[at];
        }
    } else {
        trd_tile_round_stepped(&node->tree, blocks, held->blocks, layout->owners, scratch);
    }
    for (int32_t at = 0; at < held->blocks && !scratch->failed; at++) {
        int32_t *owner = &layout->owners[trd_tile_block_index(&layout->problem, blocks[at])];
        *owner = node->member[*owner];
    }
}

/* `held` is NULL if there are no blocks to divide. */
static void divide_node(const trd_tile_layout *layout, int32_t number, const trd_tile_usage *held,
                        trd_tile_block *blocks, trd_pool *scratch)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_membership *hosts = &problem->hosts;
    const trd_tile_zone zone = layout->nodes->zones[number];
    const int32_t first = hosts->first[number];
    const double aspect = zone.count == 2 ? 1
                                          : zone.boxes[0].width * problem->width /
                                                (zone.boxes[0].height * problem->height);
    node_problem node = {.problem = {.blocks = problem->blocks,
                                     .straight = problem->straight,
                                     .width = sqrt(aspect),
                                     .height = 1 / sqrt(aspect)},
                         .member = hosts->member + first};
    trd_tile_set_speeds(&node.problem, hosts->member_speed + first,
                        hosts->first[number + 1] - first, scratch);
    if (!scratch->failed) {
        node.tree = trd_tile_construct(&node.problem, scratch);
    }
    if (scratch->failed) {
        return;
    }
    if (zone.count == 2) {
        divide_corner_zone(&node, zone, layout->zones);
    } else {
        divide_rectangle(&node, zone.boxes[0], layout->zones, scratch);
    }
    if (held != NULL && held->blocks > 0) {
        divide_blocks(&node, held, blocks, layout, scratch);
    }
}

static void divide_zones(const trd_tile_layout *layout, bool with_blocks, trd_pool *pool)
{
    const trd_tile_layout *nodes = layout->nodes;
    const int32_t count = with_blocks ? trd_tile_block_count(&layout->problem) : 0;
    const int32_t columns = layout->problem.blocks.columns;
    const trd_tile_usage *held =
        with_blocks ? trd_tile_count_blocks(&nodes->problem, nodes->owners, pool).usage : NULL;
    trd_tile_block *blocks = TRD_NEW(pool, count, trd_tile_block);
    int32_t *start = TRD_NEW(pool, nodes->problem.count, int32_t);
    if (pool->failed) {
        return;
    }
    for (int32_t node = 0, end = 0; node < nodes->problem.count && held != NULL; node++) {
        start[node] = end += held[node].blocks;
    }
    for (int32_t at = count - 1; at >= 0; at--) {
        blocks[--start[nodes->owners[at]]] = (trd_tile_block){at / columns, at % columns};
    }
    for (int32_t node = 0; node < nodes->problem.count && !pool->failed; node++) {
        trd_pool scratch = {0};
        divide_node(layout, node, held != NULL ? &held[node] : NULL, blocks + start[node],
                    &scratch);
        trd_pool_close(&scratch, pool);
    }
}

/* Each node deals out its blocks panel by panel, so that every step takes its least time there. */
static void divide_panels(const trd_tile_layout *layout, trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_membership *hosts = &problem->hosts;
    const int32_t *node_of = layout->nodes->owners;
    const int32_t side = problem->blocks.columns;
    const bool lu = problem->kernel == TRD_TILE_LU;
    int32_t *next = TRD_NEW(pool, hosts->count + 1, int32_t);
    int32_t *dealt = TRD_NEW(pool, trd_tile_block_count(problem), int32_t);
    for (int32_t at = 0; at < trd_tile_block_count(problem) && !pool->failed; at++) {
        next[node_of[at] + 1] += lu || at / side >= at % side;
    }
    for (int32_t node = 0; node < hosts->count && !pool->failed; node++) {
        const int32_t first = hosts->first[node];
        trd_tile_interleave(hosts->member_speed + first, hosts->first[node + 1] - first,
                            next[node + 1], dealt + next[node], pool);
        next[node + 1] += next[node];
    }
    for (int32_t panel = 0; panel < trd_tile_panels(problem) && !pool->failed; panel++) {
        for (int32_t at = 0; at < trd_tile_panel_size(problem, panel); at++) {
            const trd_tile_block block = trd_tile_panel_block(problem, panel, at);
            const int32_t index = trd_tile_block_index(problem, block);
            const int32_t node = node_of[index];
            layout->owners[index] = hosts->member[hosts->first[node] + dealt[next[node]++]];
        }
    }
    if (lu || pool->failed) {
        return;
    }
    /* Cholesky never reads the upper triangle, but its blocks must stay on their nodes. */
    trd_tile_mirror(problem, layout->owners);
    for (int32_t at = 0; at < trd_tile_block_count(problem); at++) {
        if (hosts->of_processor[layout->owners[at]] != node_of[at]) {
            layout->owners[at] = hosts->member[hosts->first[node_of[at]]];
        }
    }
}

void trd_tile_divide_nodes(const trd_tile_layout *layout, trd_pool *pool)
{
    const bool product = layout->problem.kernel == TRD_TILE_PRODUCT;
    trd_pool scratch = {0};
    if (layout->zones != NULL) {
        divide_zones(layout, product && layout->owners != NULL, &scratch);
    }
    if (!product) {
        divide_panels(layout, &scratch);
    }
    trd_pool_close(&scratch, pool);
}
