#include "place/search/bisect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COARSEST = 24, MOST_LEVELS = 48, SEEDS = 4, MOST_PASSES = 8, OUT = -1, LOCKED = -2 };

/* The state of a cut. Its arrays are large enough for the finest graph. */
typedef struct cutter {
    const trd_cut_graph *graph;
    int32_t wanted;
    int32_t tolerance;
    trd_random *random;
    trd_budget *budget;
    uint8_t *side;
    double *gain;     /* of moving a vertex to the other side */
    int32_t *heap[2]; /* of the vertices that may leave each side */
    int32_t count[2];
    int32_t *place; /* in its heap, or OUT or LOCKED */
    int32_t *moved;
    int32_t excess; /* of side 0 */
    double cost;
} cutter;

trd_cut_graph trd_cut_graph_new(int32_t vertices, int64_t entries, trd_pool *pool)
{
    return (trd_cut_graph){vertices,
                           TRD_NEW(pool, vertices + 1, int64_t),
                           TRD_NEW(pool, entries, int32_t),
                           TRD_NEW(pool, entries, double),
                           TRD_NEW(pool, vertices, double),
                           TRD_NEW(pool, vertices, int32_t)};
}

/* Puts `vertex` where it belongs in its side's heap, starting from the place `at`. */
static void settle(cutter *c, int32_t vertex, int32_t at)
{
    int32_t *heap = c->heap[c->side[vertex]];
    const int32_t count = c->count[c->side[vertex]];
    const double gain = c->gain[vertex];
    for (; at > 0 && c->gain[heap[(at - 1) / 2]] <= gain; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
        c->place[heap[at]] = at;
    }
    for (int32_t below = 2 * at + 1; below < count; at = below, below = 2 * at + 1) {
        below += below + 1 < count && c->gain[heap[below + 1]] > c->gain[heap[below]];
        if (c->gain[heap[below]] <= gain) {
            break;
        }
        heap[at] = heap[below];
        c->place[heap[at]] = at;
    }
    heap[at] = vertex;
    c->place[vertex] = at;
}

static void offer(cutter *c, int32_t vertex)
{
    if (c->place[vertex] != LOCKED) {
        settle(c, vertex, c->place[vertex] == OUT ? c->count[c->side[vertex]]++ : c->place[vertex]);
    }
}

static void begin_pass(cutter *c)
{
    const trd_cut_graph *graph = c->graph;
    c->count[0] = c->count[1] = 0;
    c->excess = -c->wanted;
    c->cost = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        double weight[2] = {0, 0};
        for (int64_t at = graph->first[vertex]; at < graph->first[vertex + 1]; at++) {
            weight[c->side[graph->neighbour[at]]] += graph->weight[at];
        }
        const bool first = c->side[vertex] == 0;
        c->gain[vertex] = (first ? 1 : -1) * (weight[1] - weight[0] + graph->pull[vertex]);
        c->excess += first ? graph->size[vertex] : 0;
        c->cost += first ? weight[1] + graph->pull[vertex] : 0;
        c->place[vertex] = OUT;
        if (weight[first] > 0 || c->gain[vertex] >= 0) {
            offer(c, vertex);
        }
    }
    trd_spend(c->budget, graph->first[graph->vertices] + 4 * (int64_t)graph->vertices);
}

static int32_t overweight(const cutter *c)
{
    return TRD_MAX(0, abs(c->excess) - c->tolerance);
}

/* -1 if no vertex can move. */
static int32_t take_best(cutter *c)
{
    int from = c->excess < 0;
    if (overweight(c) == 0 && c->count[!from] > 0 &&
        (c->count[from] == 0 || c->gain[c->heap[!from][0]] > c->gain[c->heap[from][0]])) {
        from = !from;
    }
    /* With no border to move, as between components, any vertex may go. */
    const bool stuck = c->count[from] == 0 && overweight(c) > 0;
    for (int32_t vertex = 0; stuck && vertex < c->graph->vertices; vertex++) {
        if (c->side[vertex] == from) {
            offer(c, vertex);
        }
    }
    if (c->count[from] == 0) {
        return -1;
    }
    const int32_t best = c->heap[from][0];
    if (--c->count[from] > 0) {
        settle(c, c->heap[from][c->count[from]], 0);
    }
    c->place[best] = LOCKED;
    return best;
}

static void move(cutter *c, int32_t vertex)
{
    const trd_cut_graph *graph = c->graph;
    c->cost -= c->gain[vertex];
    c->excess += c->side[vertex] ? graph->size[vertex] : -graph->size[vertex];
    c->side[vertex] ^= 1;
    for (int64_t at = graph->first[vertex]; at < graph->first[vertex + 1]; at++) {
        const int32_t other = graph->neighbour[at];
        c->gain[other] += (c->side[other] == c->side[vertex] ? -2 : 2) * graph->weight[at];
        offer(c, other);
    }
    trd_spend(c->budget, 20 + 6 * (graph->first[vertex + 1] - graph->first[vertex]));
}

/* Moves vertices uphill too, and goes back to the best cut seen. True if that is a new one. */
static bool pass(cutter *c)
{
    begin_pass(c);
    const int32_t patience = TRD_CLAMP(c->graph->vertices / 8, 8, 400);
    double best_cost = c->cost;
    int32_t best_overweight = overweight(c);
    int32_t kept = 0;
    int32_t made = 0;
    while (made - kept < patience) {
        const int32_t vertex = take_best(c);
        if (vertex < 0) {
            break;
        }
        move(c, vertex);
        c->moved[made++] = vertex;
        if (overweight(c) < best_overweight ||
            (overweight(c) == best_overweight && c->cost < best_cost - 1e-12 * fabs(best_cost))) {
            best_cost = c->cost;
            best_overweight = overweight(c);
            kept = made;
        }
    }
    while (made > kept) {
        c->side[c->moved[--made]] ^= 1;
    }
    c->cost = best_cost;
    return kept > 0;
}

static void refine(cutter *c, const trd_cut_graph *graph)
{
    c->graph = graph;
    c->tolerance = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        c->tolerance = TRD_MAX(c->tolerance, graph->size[vertex] - 1);
    }
    for (int round = 0; round < MOST_PASSES && pass(c) && trd_budget_left(c->budget); round++) {
    }
}

/* Pairs each vertex along its heaviest edge for the size, in random order. Returns the pairs. */
static int32_t match(cutter *c, const trd_cut_graph *graph, int32_t most, int32_t *mate)
{
    int32_t *order = c->moved;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        const int32_t other = trd_random_below(c->random, vertex + 1);
        order[vertex] = order[other];
        order[other] = vertex;
        mate[vertex] = vertex;
    }
    int32_t pairs = 0;
    for (int32_t turn = 0; turn < graph->vertices; turn++) {
        const int32_t vertex = order[turn];
        if (mate[vertex] != vertex) {
            continue;
        }
        double best = 0;
        for (int64_t at = graph->first[vertex]; at < graph->first[vertex + 1]; at++) {
            const int32_t other = graph->neighbour[at];
            if (mate[other] == other && graph->size[vertex] + graph->size[other] <= most &&
                graph->weight[at] > best * graph->size[other]) {
                best = graph->weight[at] / graph->size[other];
                mate[vertex] = other;
            }
        }
        mate[mate[vertex]] = vertex;
        pairs += mate[vertex] != vertex;
    }
    return pairs;
}

/* Adds a vertex to the coarse one that is being made. `slot` finds the edges that it has so far. */
static void absorb(const trd_cut_graph *fine, int32_t vertex, const int32_t *group,
                   trd_cut_graph *coarse, int64_t *slot)
{
    const int32_t own = group[vertex];
    coarse->size[own] += fine->size[vertex];
    coarse->pull[own] += fine->pull[vertex];
    for (int64_t at = fine->first[vertex]; at < fine->first[vertex + 1]; at++) {
        const int32_t other = group[fine->neighbour[at]];
        if (other != own) {
            if (slot[other] <= coarse->first[own]) {
                slot[other] = ++coarse->first[own + 1];
                coarse->neighbour[slot[other] - 1] = other;
            }
            coarse->weight[slot[other] - 1] += fine->weight[at];
        }
    }
}

/* False if the graph is small or will not shrink, or without memory. */
static bool coarsen(cutter *c, const trd_cut_graph *fine, int32_t most, trd_cut_graph *coarse,
                    int32_t **groups, trd_pool *pool)
{
    int32_t *mate = c->place;
    const int32_t pairs = fine->vertices > COARSEST ? match(c, fine, most, mate) : 0;
    if (pairs <= fine->vertices / 10) {
        return false;
    }
    *coarse = trd_cut_graph_new(fine->vertices - pairs, fine->first[fine->vertices], pool);
    int32_t *group = *groups = TRD_NEW(pool, fine->vertices, int32_t);
    int64_t *slot = TRD_NEW(pool, coarse->vertices, int64_t);
    if (pool->failed) {
        return false;
    }
    for (int32_t vertex = 0, count = 0; vertex < fine->vertices; vertex++) {
        group[vertex] = mate[vertex] >= vertex ? count++ : group[mate[vertex]];
    }
    for (int32_t vertex = 0; vertex < fine->vertices; vertex++) {
        if (mate[vertex] >= vertex) {
            coarse->first[group[vertex] + 1] = coarse->first[group[vertex]];
            absorb(fine, vertex, group, coarse, slot);
        }
        if (mate[vertex] > vertex) {
            absorb(fine, mate[vertex], group, coarse, slot);
        }
    }
    trd_spend(c->budget, 5 * fine->first[fine->vertices] + 500);
    return true;
}

/* A pass grows a lone vertex into a side of the right size. */
static void cut_afresh(cutter *c, const trd_cut_graph *graph, uint8_t *best)
{
    const size_t bytes = (size_t)graph->vertices;
    double least = HUGE_VAL;
    for (int seed = 0; seed < TRD_MIN(SEEDS, graph->vertices); seed++) {
        memset(c->side, seed % 2, bytes);
        c->side[trd_random_below(c->random, graph->vertices)] ^= 1;
        refine(c, graph);
        if (seed == 0 || c->cost < least) {
            least = c->cost;
            memcpy(best, c->side, bytes);
        }
    }
    memcpy(c->side, best, bytes);
    c->cost = least;
}

static void cut_by_levels(cutter *c, const trd_cut_graph *finest, uint8_t *spare, trd_pool *pool)
{
    trd_pool scratch = {0};
    trd_cut_graph graph[MOST_LEVELS];
    graph[0] = *finest;
    int32_t *group[MOST_LEVELS];
    const int32_t most = TRD_MAX(2, TRD_MIN(c->wanted, finest->vertices - c->wanted) / 4);
    int level = 0;
    while (level + 1 < MOST_LEVELS &&
           coarsen(c, &graph[level], most, &graph[level + 1], &group[level], &scratch)) {
        level++;
    }
    cut_afresh(c, &graph[level], spare);
    while (level-- > 0) {
        memcpy(spare, c->side, (size_t)graph[level + 1].vertices);
        for (int32_t vertex = 0; vertex < graph[level].vertices; vertex++) {
            c->side[vertex] = spare[group[level][vertex]];
        }
        refine(c, &graph[level]);
    }
    c->graph = finest;
    trd_pool_close(&scratch, pool);
}

void trd_bisect(const trd_cut_graph *graph, int32_t wanted, int tries, trd_random *random,
                trd_budget *budget, uint8_t *side, trd_pool *pool)
{
    const int32_t count = graph->vertices;
    cutter c = {.wanted = wanted,
                .random = random,
                .budget = budget,
                .side = TRD_NEW(pool, count, uint8_t),
                .gain = TRD_NEW(pool, count, double),
                .heap = {TRD_NEW(pool, count, int32_t), TRD_NEW(pool, count, int32_t)},
                .place = TRD_NEW(pool, count, int32_t),
                .moved = TRD_NEW(pool, count, int32_t)};
    uint8_t *spare = TRD_NEW(pool, count, uint8_t);
    for (int32_t vertex = 0; vertex < count; vertex++) {
        side[vertex] = vertex >= wanted;
    }
    double least = HUGE_VAL;
    for (int turn = 0; turn < tries && trd_spend(budget, 200) && !pool->failed; turn++) {
        cut_by_levels(&c, graph, spare, pool);
        if (c.cost < least) {
            least = c.cost;
            memcpy(side, c.side, (size_t)count);
        }
    }
}
