#include "partition/methods/free/bisect.h"

#include <math.h>
#include <string.h>

#include "partition/methods/free/aggregate.h"

enum { COARSEST = 40, SEEDS = 3, MOST_PASSES = 4, OUTSIDE = -1, LOCKED = -2 };

/* Balance comes first. */
typedef struct quality {
    double imbalance; /* beyond the tolerance */
    double cut;
} quality;

/* The arrays serve every level, so they have room for the finest. */
typedef struct bisector {
    const trd_cell_graph *graph;
    int32_t *side;
    double total;
    double target; /* the weight of side 0 */
    double tolerance;
    double surplus; /* of side 0 */
    double cut;
    trd_random *random;

    double *gain;
    int32_t *crossing; /* per node, its links to the other side */
    int32_t *place;    /* in its side's heap, or OUTSIDE or LOCKED */
    int32_t *heap[2];  /* the nodes on the border, the highest gain first */
    int32_t size[2];
    int32_t *moved;
} bisector;

static bool is_better(quality a, quality b)
{
    return a.imbalance != b.imbalance ? a.imbalance < b.imbalance : a.cut < b.cut;
}

static quality quality_of(const bisector *work)
{
    return (quality){TRD_MAX(fabs(work->surplus) - work->tolerance, 0), work->cut};
}

/* Puts a node in its place in the heap, starting from the gap at `at`. */
static void sift(const bisector *work, int side, int32_t node, int32_t at)
{
    int32_t *heap = work->heap[side];
    const double gain = work->gain[node];
    for (; at > 0 && work->gain[heap[(at - 1) / 2]] < gain; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
        work->place[heap[at]] = at;
    }
    for (int32_t child = 2 * at + 1; child < work->size[side]; child = 2 * at + 1) {
        child +=
            child + 1 < work->size[side] && work->gain[heap[child + 1]] > work->gain[heap[child]];
        if (work->gain[heap[child]] <= gain) {
            break;
        }
        heap[at] = heap[child];
        work->place[heap[at]] = at;
        at = child;
    }
    heap[at] = node;
    work->place[node] = at;
}

static void enqueue(bisector *work, int32_t node)
{
    const int side = work->side[node];
    if (work->place[node] != LOCKED) {
        sift(work, side, node, work->place[node] >= 0 ? work->place[node] : work->size[side]++);
    }
}

static void flip(bisector *work, int32_t node, bool queueing)
{
    const trd_cell_vertex *vertex = &work->graph->nodes[node];
    const trd_link *links = trd_links_of(work->graph, node);
    const int32_t to = 1 - work->side[node];
    work->side[node] = to;
    work->surplus += to == 0 ? vertex->weight : -vertex->weight;
    work->cut -= work->gain[node];
    work->gain[node] = -work->gain[node];
    work->crossing[node] = vertex->degree - work->crossing[node];
    for (int32_t at = 0; at < vertex->degree; at++) {
        const int32_t next = node + links[at].offset;
        const int change = work->side[next] == to ? -1 : 1;
        work->gain[next] += 2 * change * links[at].weight;
        work->crossing[next] += change;
        if (queueing) {
            enqueue(work, next);
        }
    }
}

/* The best node of the heavier side. Where that has no border, as between components, it is any
 * node from `*cursor` on. -1 if there is none. */
static int32_t next_move(bisector *work, int32_t *cursor)
{
    const int side = work->surplus < 0;
    if (work->size[side] > 0) {
        const int32_t top = work->heap[side][0];
        work->size[side]--;
        sift(work, side, work->heap[side][work->size[side]], 0);
        return top;
    }
    while (*cursor < work->graph->count &&
           (work->side[*cursor] != side || work->place[*cursor] == LOCKED)) {
        ++*cursor;
    }
    return *cursor < work->graph->count ? *cursor : -1;
}

/* Moves nodes, each once, and takes back all that came after the best point. True if it gained. */
static bool run_pass(bisector *work)
{
    const int32_t nodes = work->graph->count;
    const int32_t patience = TRD_CLAMP(nodes / 16, 6, 100);
    work->size[0] = work->size[1] = 0;
    for (int32_t node = 0; node < nodes; node++) {
        work->place[node] = OUTSIDE;
        if (work->crossing[node] > 0) {
            enqueue(work, node);
        }
    }
    quality best = quality_of(work);
    int32_t kept = 0;
    int32_t count = 0;
    for (int32_t cursor = 0; count - kept < patience;) {
        const int32_t node = next_move(work, &cursor);
        if (node < 0) {
            break;
        }
        work->place[node] = LOCKED;
        work->moved[count++] = node;
        flip(work, node, true);
        if (is_better(quality_of(work), best)) {
            best = quality_of(work);
            kept = count;
        }
    }
    while (count > kept) {
        flip(work, work->moved[--count], false);
    }
    return kept > 0;
}

static quality refine(bisector *work, const trd_cell_graph *graph, int32_t *side)
{
    work->graph = graph;
    work->side = side;
    work->surplus = -work->target;
    work->cut = 0;
    work->tolerance = 0.004 * work->total + work->total / graph->count / 2;
    for (int32_t node = 0; node < graph->count; node++) {
        const trd_link *links = trd_links_of(graph, node);
        double all = 0;
        double across = 0;
        int32_t crossing = 0;
        for (int32_t at = 0; at < graph->nodes[node].degree; at++) {
            const int32_t differs = side[node + links[at].offset] ^ side[node];
            all += links[at].weight;
            across += differs * links[at].weight;
            crossing += differs;
        }
        work->gain[node] = 2 * across - all;
        work->crossing[node] = crossing;
        work->cut += across / 2;
        work->surplus += side[node] == 0 ? graph->nodes[node].weight : 0;
    }
    for (int pass = 0; pass < MOST_PASSES && run_pass(work); pass++) {
    }
    return quality_of(work);
}

/* From a single node, the moves that restore the balance grow a region greedily. */
static quality grow(bisector *work, const trd_cell_graph *graph, int32_t *side, trd_pool *pool)
{
    (void)pool;
    for (int32_t node = 0; node < graph->count; node++) {
        side[node] = 1;
    }
    side[trd_random_below(work->random, graph->count)] = 0;
    return refine(work, graph, side);
}

typedef quality (*attempt_fn)(bisector *work, const trd_cell_graph *graph, int32_t *side,
                              trd_pool *pool);

static quality best_of(int tries, attempt_fn attempt, bisector *work, const trd_cell_graph *graph,
                       int32_t *side, trd_pool *pool)
{
    quality best = {HUGE_VAL, HUGE_VAL};
    int32_t *trial = TRD_NEW(pool, graph->count, int32_t);
    for (int at = 0; at < tries && !pool->failed; at++) {
        const quality found = attempt(work, graph, trial, pool);
        if (is_better(found, best)) {
            best = found;
            memcpy(side, trial, (size_t)graph->count * sizeof *side);
        }
    }
    return best;
}

static quality bisect_once(bisector *work, const trd_cell_graph *graph, int32_t *side,
                           trd_pool *pool)
{
    const trd_aggregate_limits limits = {3, 2 * work->total / COARSEST, HUGE_VAL};
    trd_pool scratch = {0};
    trd_coarse_graph coarse;
    quality found;
    if (graph->count > COARSEST &&
        trd_aggregate(graph, limits, trd_random_below(work->random, graph->count), &scratch,
                      &coarse)) {
        bisect_once(work, &coarse.graph, coarse.owner, &scratch);
        for (int32_t node = 0; node < graph->count; node++) {
            side[node] = coarse.owner[coarse.coarse_of[node]];
        }
        found = refine(work, graph, side);
    } else {
        found = best_of(SEEDS, grow, work, graph, side, &scratch);
    }
    trd_pool_close(&scratch, pool);
    return found;
}

void trd_bisect_graph(const trd_cell_graph *graph, double share, int tries, trd_random *random,
                      int32_t *side, trd_pool *pool)
{
    const int32_t nodes = graph->count;
    bisector work = {.random = random,
                     .gain = TRD_NEW(pool, nodes, double),
                     .crossing = TRD_NEW(pool, nodes, int32_t),
                     .place = TRD_NEW(pool, nodes, int32_t),
                     .heap = {TRD_NEW(pool, nodes, int32_t), TRD_NEW(pool, nodes, int32_t)},
                     .moved = TRD_NEW(pool, nodes, int32_t)};
    for (int32_t node = 0; node < nodes; node++) {
        work.total += graph->nodes[node].weight;
    }
    work.target = share * work.total;
    best_of(tries, bisect_once, &work, graph, side, pool);
}
