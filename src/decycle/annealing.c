/* A move keeps a removed vertex, and removes those of its neighbours that would close a cycle with
 * it, as in Qin and Zhou, "Solving the undirected feedback vertex set problem by local search"
 * (2014). They order the vertices to rule cycles out, which also rules out many good moves. Here
 * each vertex knows its tree, so a move is judged exactly; when trees split or join, all but the
 * largest are relabelled. */
#include "decycle/annealing.h"

#include "base/anneal.h"
#include "decycle/forest.h"

enum { REMOVED = 0, NOBODY = -1 };
static const double coldest = 0.13;

typedef struct tree {
    int64_t seen; /* the last look round a vertex that met it */
    int32_t size;
    int32_t witness; /* the neighbour by which it did */
} tree;

/* A breadth-first relabelling. Its vertices are linked by `next`. */
typedef struct tree_flood {
    int32_t first;
    int32_t head;
    int32_t tail;
} tree_flood;

typedef struct annealer {
    const trd_network *network;
    const int32_t *pairs;
    trd_attempt *best;
    trd_random random;
    int32_t *label; /* of each vertex's tree */
    int32_t *next;
    tree *trees;
    tree_flood *floods;
    trd_vertex_stack spare; /* labels */
    trd_vertex_stack removed;
    int32_t turn; /* the place in `removed` that was tried last */
    int64_t look;
    int64_t work;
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

static tree_flood start_flood(annealer *a, int32_t vertex, int32_t label)
{
    a->label[vertex] = label;
    a->next[vertex] = NOBODY;
    a->trees[label].size++;
    return (tree_flood){vertex, vertex, vertex};
}

static inline void spread(annealer *a, tree_flood *f, int32_t old)
{
    const int32_t *first = &a->network->first[f->head];
    const int32_t label = a->label[f->head];
    for (int32_t at = first[0]; at < first[1]; at++) {
        const int32_t other = a->network->neighbour[at];
        if (a->label[other] == old) {
            a->label[other] = label;
            a->next[other] = NOBODY;
            a->next[f->tail] = other;
            f->tail = other;
            a->trees[label].size++;
        }
    }
    f->head = a->next[f->head];
    a->work += 10 + first[1] - first[0];
}

static void relabel(annealer *a, int32_t vertex, int32_t label)
{
    const int32_t old = a->label[vertex];
    for (tree_flood f = start_flood(a, vertex, label); f.head != NOBODY;) {
        spread(a, &f, old);
    }
}

static int32_t new_label(annealer *a)
{
    const int32_t label = a->spare.items[--a->spare.count];
    a->trees[label].size = 0;
    return label;
}

/* The branches are flooded in turns, so that the largest need not be flooded to its end. */
static void remove_vertex(annealer *a, int32_t vertex)
{
    const int32_t old = a->label[vertex];
    a->label[vertex] = REMOVED;
    a->trees[old].size--;
    trd_push(&a->removed, vertex);
    int32_t open = 0;
    for (int32_t at = a->network->first[vertex]; at < a->pairs[vertex]; at++) {
        if (a->label[a->network->neighbour[at]] == old) {
            a->floods[open++] = start_flood(a, a->network->neighbour[at], new_label(a));
        }
    }
    a->work += 12 + a->pairs[vertex] - a->network->first[vertex];
    for (int32_t turn = 0; open > 1; turn = turn > 0 ? turn - 1 : open - 1) {
        tree_flood *f = &a->floods[turn];
        spread(a, f, old);
        if (f->head == NOBODY) {
            a->trees[old].size -= a->trees[a->label[f->first]].size;
            *f = a->floods[--open];
        }
    }
    trd_push(&a->spare, open == 0 ? old : a->label[a->floods[0].first]);
    for (int32_t at = open == 0 ? NOBODY : a->floods[0].first; at != NOBODY; at = a->next[at]) {
        a->label[at] = old;
    }
}

/* For a vertex whose kept neighbours are all in different trees. */
static void keep_vertex(annealer *a, int32_t vertex)
{
    const trd_network *network = a->network;
    int32_t largest = REMOVED;
    for (int32_t at = network->first[vertex]; at < a->pairs[vertex]; at++) {
        const int32_t label = a->label[network->neighbour[at]];
        largest = a->trees[label].size > a->trees[largest].size ? label : largest;
    }
    largest = largest != REMOVED ? largest : new_label(a);
    for (int32_t at = network->first[vertex]; at < a->pairs[vertex]; at++) {
        const int32_t label = a->label[network->neighbour[at]];
        if (label != REMOVED && label != largest) {
            relabel(a, network->neighbour[at], largest);
            trd_push(&a->spare, label);
        }
    }
    a->label[vertex] = largest;
    a->trees[largest].size++;
    a->work += 12 + 2 * (int64_t)(a->pairs[vertex] - network->first[vertex]);
}

/* The most neighbours that must make way for a vertex; with `pinned_only`, those that cannot. */
static inline int32_t count_obstacles(annealer *a, int32_t vertex, bool pinned_only)
{
    const trd_network *network = a->network;
    const int64_t look = ++a->look;
    int32_t count = 0;
    for (int32_t at = network->first[vertex]; at < network->first[vertex + 1]; at++) {
        const int32_t other = network->neighbour[at];
        const int32_t label =
            pinned_only && network->role[other] != TRD_PINNED ? REMOVED : a->label[other];
        if (at < a->pairs[vertex]) {
            count += 2 * ((label != REMOVED) & (a->trees[label].seen == look));
            a->trees[label].seen = look;
        } else {
            count += label != REMOVED;
        }
    }
    a->work += 8 + network->first[vertex + 1] - network->first[vertex];
    return count / 2;
}

/* One of two neighbours that are in the same tree, at random; or NOBODY. */
static int32_t pick_obstacle(annealer *a, int32_t vertex)
{
    const trd_network *network = a->network;
    const int64_t look = ++a->look;
    const int32_t count = a->pairs[vertex] - network->first[vertex];
    const int32_t start = trd_random_below(&a->random, 2 * count);
    a->work += 8 + count;
    for (int32_t step = 0, at = start / 2; step < count; step++, at = at + 1 < count ? at + 1 : 0) {
        const int32_t other = network->neighbour[network->first[vertex] + at];
        tree *own = &a->trees[a->label[other]];
        if (own->seen == look && a->label[other] != REMOVED) {
            const bool earlier = network->role[other] == TRD_PINNED ||
                                 (start % 2 == 0 && network->role[own->witness] != TRD_PINNED);
            return earlier ? own->witness : other;
        }
        own->seen = look;
        own->witness = other;
    }
    return NOBODY;
}

static void save_if_best(annealer *a)
{
    if (a->removed.count < a->best->size) {
        a->best->size = a->removed.count;
        for (int32_t vertex = 0; vertex < a->network->vertices; vertex++) {
            a->best->set[vertex] = a->label[vertex] == REMOVED;
        }
        a->work += a->network->vertices / 4;
    }
}

/* The removed vertices take turns, and one that makes way for another inherits its turn. So the
 * moves sweep through memory, which on a large graph is several times as fast as drawing them by
 * lot. */
static void try_move(annealer *a, const trd_anneal *anneal)
{
    const trd_network *network = a->network;
    a->turn = a->turn + 1 < a->removed.count ? a->turn + 1 : 0;
    const int32_t vertex = a->removed.items[a->turn];
    const int32_t obstacles = count_obstacles(a, vertex, false);
    if (!trd_anneal_accepts(anneal, &a->random, obstacles - 1) ||
        (network->pinned > 0 && count_obstacles(a, vertex, true) > 0)) {
        return;
    }
    if (obstacles > 1) {
        save_if_best(a);
    }
    for (int32_t at = a->pairs[vertex]; at < network->first[vertex + 1]; at++) {
        if (a->label[network->neighbour[at]] != REMOVED) {
            remove_vertex(a, network->neighbour[at]);
        }
    }
    for (int32_t left = obstacles, other; left > 0 && (other = pick_obstacle(a, vertex)) != NOBODY;
         left--) {
        remove_vertex(a, other);
    }
    keep_vertex(a, vertex);
    a->removed.items[a->turn] = a->removed.items[--a->removed.count];
}

static void plant(annealer *a, const uint8_t *set)
{
    const int32_t count = a->network->vertices;
    const int32_t unknown = count + 2;
    for (int32_t label = count + 1; label > REMOVED; label--) {
        trd_push(&a->spare, label);
    }
    for (int32_t vertex = 0; vertex < count; vertex++) {
        a->label[vertex] = set[vertex] ? REMOVED : unknown;
    }
    for (int32_t vertex = 0; vertex < count; vertex++) {
        if (set[vertex]) {
            trd_push(&a->removed, vertex);
        } else if (a->label[vertex] == unknown) {
            relabel(a, vertex, new_label(a));
        }
    }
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
                  attempt,
                  trd_random_new(r->run->seed, trd_mix(r->stream) + (uint64_t)task),
                  .label = TRD_NEW(scratch, count, int32_t),
                  .next = TRD_NEW(scratch, count, int32_t),
                  .trees = TRD_NEW(scratch, count + 2, tree),
                  .floods = TRD_NEW(scratch, count, tree_flood),
                  .spare.items = TRD_NEW(scratch, count + 1, int32_t),
                  .removed.items = TRD_NEW(scratch, count, int32_t)};
    if (scratch->failed) {
        return;
    }
    plant(&a, attempt->set);
    attempt->size = a.removed.count;
    trd_budget budget = trd_budget_new(r->run, attempt->work);
    trd_anneal anneal = trd_anneal_new(&budget, attempt->hot, coldest);
    while (a.removed.count > TRD_MAX(r->goal, 0) && trd_anneal_spend(&anneal, a.work)) {
        a.work = 0;
        try_move(&a, &anneal);
    }
    save_if_best(&a);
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
