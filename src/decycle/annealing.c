/* After Qin and Zhou, "Solving the undirected feedback vertex set problem by local search" (2014).
 *
 * Each kept vertex has a height, and at most one kept neighbour that is not higher, its parent. So
 * they are a forest. A move keeps a removed vertex, just above its lowest neighbour, and removes
 * the other neighbours that have a parent already. Heights go stale and block good moves, so every
 * tree is often hung again from a random root. */
#include "decycle/annealing.h"

#include <string.h>

#include "base/anneal.h"
#include "decycle/forest.h"

/* A mark is twice the height, plus 1 for a vertex that has a parent. */
enum { REMOVED = INT32_MAX - 1, UNHUNG = -2, SMALL_GRAPH = 4096 };

typedef struct annealer {
    const trd_network *network;
    const int32_t *pairs;
    trd_random random;
    int32_t *mark;
    trd_stack removed;
    int32_t *queue;
    int64_t work;
    trd_attempt *best;
} annealer;

bool trd_freeze(const trd_multigraph *graph, trd_pool *pool, trd_frozen *frozen)
{
    trd_network *network = &frozen->network;
    *network = (trd_network){.vertices = graph->count,
                             .role = TRD_NEW(pool, graph->count, uint8_t),
                             .first = TRD_NEW(pool, graph->count + 1, int32_t),
                             .neighbour = TRD_NEW(pool, graph->arcs_used, int32_t)};
    frozen->pairs = TRD_NEW(pool, graph->count, int32_t);
    int32_t used = 0;
    for (int32_t vertex = 0; vertex < graph->count && !pool->failed; vertex++) {
        const trd_arc *arcs = trd_arcs_of(graph, vertex);
        for (int twice = 0; twice < 2; twice++) {
            frozen->pairs[vertex] = used;
            for (int32_t at = 0; at < graph->vertex[vertex].degree; at++) {
                if (arcs[at].twice == twice) {
                    network->neighbour[used++] = arcs[at].to;
                }
            }
        }
        network->first[vertex + 1] = used;
        network->role[vertex] = graph->vertex[vertex].role;
        network->pinned += graph->vertex[vertex].role == TRD_PINNED;
    }
    return !pool->failed;
}

static void hang_tree(annealer *a, int32_t root, int32_t widest_step)
{
    const int32_t *first = a->network->first;
    int32_t *mark = a->mark;
    int32_t *queue = a->queue;
    mark[root] = 2 * trd_random_below(&a->random, widest_step);
    queue[0] = root;
    for (int32_t head = 0, tail = 1; head < tail; head++) {
        const int32_t vertex = queue[head];
        const int32_t known = tail;
        for (int32_t at = first[vertex]; at < first[vertex + 1]; at++) {
            queue[tail] = a->network->neighbour[at];
            tail += mark[queue[tail]] == UNHUNG;
        }
        for (int32_t child = known; child < tail; child++) {
            mark[queue[child]] =
                (mark[vertex] | 1) + 2 + 2 * trd_random_below(&a->random, widest_step);
        }
        a->work += 6 + first[vertex + 1] - first[vertex];
    }
}

static void hang_forest(annealer *a)
{
    const int32_t count = a->network->vertices;
    const int32_t widest_step = TRD_CLAMP((1 << 28) / count, 1, 256);
    for (int32_t vertex = 0; vertex < count; vertex++) {
        a->mark[vertex] = a->mark[vertex] == REMOVED ? REMOVED : UNHUNG;
    }
    /* Random darts find the large trees, and a sweep the rest. */
    const int32_t darts = count / 8 + 8;
    const int32_t offset = trd_random_below(&a->random, count);
    for (int32_t at = -darts; at < count; at++) {
        const int32_t vertex = at < 0                ? trd_random_below(&a->random, count)
                               : at < count - offset ? at + offset
                                                     : at + offset - count;
        if (a->mark[vertex] == UNHUNG) {
            hang_tree(a, vertex, widest_step);
        }
    }
    a->work += 2 * (int64_t)count;
}

static void save_if_best(annealer *a)
{
    if (a->removed.count < a->best->size) {
        a->best->size = a->removed.count;
        for (int32_t vertex = 0; vertex < a->network->vertices; vertex++) {
            a->best->set[vertex] = a->mark[vertex] == REMOVED;
        }
        a->work += a->network->vertices / 4;
    }
}

static void evict(annealer *a, int32_t vertex)
{
    const int32_t *first = a->network->first;
    const int32_t own = a->mark[vertex];
    for (int32_t at = first[vertex]; at < first[vertex + 1]; at++) {
        int32_t *other = &a->mark[a->network->neighbour[at]];
        *other -= *other & (*other > own);
    }
    a->mark[vertex] = REMOVED;
    trd_push(&a->removed, vertex);
    a->work += 8 + first[vertex + 1] - first[vertex];
}

/* Lists in the queue the vertices that the move would evict, and returns how many; or -1 if the
 * move cannot be made. `lowest` is the mark of the parent. */
static int32_t list_evictions(annealer *a, int32_t vertex, int32_t parent, int32_t lowest)
{
    const trd_network *network = a->network;
    int32_t count = 0;
    bool blocked = false;
    for (int32_t at = network->first[vertex]; at < a->pairs[vertex]; at++) {
        const int32_t other = network->neighbour[at];
        const int32_t mark = a->mark[other];
        const bool has_parent = mark & 1;
        a->queue[count] = other;
        count += has_parent & (other != parent);
        blocked |= !has_parent & (other != parent) & (mark <= (lowest | 1) + 2);
    }
    for (int32_t at = a->pairs[vertex]; at < network->first[vertex + 1]; at++) {
        const int32_t other = network->neighbour[at];
        bool known = a->mark[other] == REMOVED;
        for (int32_t earlier = TRD_MAX(count - 4, 0); earlier < count; earlier++) {
            known |= a->queue[earlier] == other;
        }
        a->queue[count] = other;
        count += !known;
        blocked |= count > 4;
    }
    for (int32_t at = 0; at < count && network->pinned > 0; at++) {
        blocked |= network->role[a->queue[at]] == TRD_PINNED;
    }
    return blocked ? -1 : count;
}

static void try_move(annealer *a, const trd_anneal *anneal)
{
    const trd_network *network = a->network;
    const int32_t place = trd_random_below(&a->random, a->removed.count);
    const int32_t vertex = a->removed.items[place];
    int32_t lowest = REMOVED;
    int32_t parent = -1;
    for (int32_t at = network->first[vertex]; at < a->pairs[vertex]; at++) {
        const int32_t mark = a->mark[network->neighbour[at]];
        parent = mark < lowest ? network->neighbour[at] : parent;
        lowest = TRD_MIN(lowest, mark);
    }
    a->work += 10 + 2 * (int64_t)(network->first[vertex + 1] - network->first[vertex]);
    const int32_t count = list_evictions(a, vertex, parent, parent >= 0 ? lowest : 0);
    if (count < 0 || !trd_anneal_accepts(anneal, &a->random, count - 1)) {
        return;
    }
    if (count > 1 && network->vertices <= SMALL_GRAPH) {
        save_if_best(a);
    }
    a->removed.items[place] = a->removed.items[--a->removed.count];
    for (int32_t at = 0; at < count; at++) {
        evict(a, a->queue[at]);
    }
    for (int32_t at = network->first[vertex]; at < a->pairs[vertex]; at++) {
        const int32_t other = network->neighbour[at];
        a->mark[other] |= (other != parent) & (a->mark[other] != REMOVED);
    }
    a->mark[vertex] = parent >= 0 ? (lowest | 1) + 2 : 0;
    a->work += 10;
}

typedef struct race {
    const trd_frozen *graph;
    trd_attempt *attempts;
    int32_t goal;
    uint64_t stream;
    trd_run *run;
} race;

static void make_attempt(void *context, int64_t task, trd_pool *scratch)
{
    const race *r = context;
    const trd_network *network = &r->graph->network;
    const int32_t count = network->vertices;
    trd_attempt *attempt = &r->attempts[task];
    annealer a = {network,
                  r->graph->pairs,
                  trd_random_new(r->run->seed, trd_mix(r->stream) + (uint64_t)task),
                  TRD_NEW(scratch, count, int32_t),
                  {TRD_NEW(scratch, count, int32_t), 0},
                  TRD_NEW(scratch, 2 * (int64_t)count + 1, int32_t),
                  .best = attempt};
    if (scratch->failed) {
        return;
    }
    for (int32_t vertex = 0; vertex < count; vertex++) {
        if (attempt->set[vertex]) {
            a.mark[vertex] = REMOVED;
            trd_push(&a.removed, vertex);
        }
    }
    attempt->size = a.removed.count;
    const double sweeps = 2;
    trd_budget budget = trd_budget_new(r->run, attempt->work);
    trd_anneal anneal = trd_anneal_new(&budget, attempt->hot, 0.08);
    const int32_t goal = TRD_MAX(r->goal, 0);
    while (a.removed.count > goal && trd_anneal_spend(&anneal, a.work)) {
        a.work = 0;
        hang_forest(&a);
        for (int64_t moves = (int64_t)(sweeps * a.removed.count);
             moves > 0 && a.removed.count > goal; moves--) {
            try_move(&a, &anneal);
        }
        save_if_best(&a);
    }
    attempt->size = trd_grow_forest(network, 2, attempt->set, scratch);
}

int trd_anneal_forests(const trd_frozen *graph, trd_attempt *attempts, int count, int32_t goal,
                       uint64_t stream, trd_run *run, trd_pool *pool)
{
    race r = {graph, attempts, goal, stream, run};
    trd_run_tasks(run, count, make_attempt, &r, pool);
    int best = 0;
    for (int at = 1; at < count; at++) {
        best = attempts[at].size < attempts[best].size ? at : best;
    }
    return best;
}
