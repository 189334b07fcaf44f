/* A closed walk from the source that never turns straight back holds a cycle, so it must pass a
 * removed vertex. Hence a fractional packing of such walks, with a load of at most 1 on each other
 * vertex, bounds the set. A largest packing consists of whole cycles through the source, and of
 * wheels: a rim that carries a half, joined to the source by an odd number of whole spokes. Its
 * value is half the number of edges at the source that carry flow. It is found by augmenting.
 *
 * When no more can be added, the vertices at which the last search enters a whole cycle are those
 * that a cheapest fractional cover removes whole. By the persistence of the relaxation, some best
 * set among those that keep the source holds them all. */
#include "decycle/relaxation.h"

#include <string.h>

enum { NONE = 0, HALF = 1, WHOLE = 2 };

typedef struct trd_visit {
    int64_t search; /* that last reached the vertex */
    int32_t entry;  /* the arc by which it did, from the vertex back to the one before */
    int32_t depth;
    int32_t halves; /* its edges that carry a half */
    int32_t wholes;
    bool used;
} trd_visit;

typedef struct packer {
    trd_relaxation *r;
    trd_multigraph *graph;
    int32_t source;
} packer;

bool trd_relaxation_new(int32_t vertices, trd_pool *pool, trd_relaxation *relaxation)
{
    *relaxation = (trd_relaxation){.pool = pool,
                                   .visit = TRD_NEW(pool, vertices, trd_visit),
                                   .queue.items = TRD_NEW(pool, vertices, int32_t),
                                   .used.items = TRD_NEW(pool, vertices, int32_t)};
    return !pool->failed;
}

static int32_t reverse(const trd_multigraph *graph, int32_t arc)
{
    return graph->vertex[graph->arcs[arc].to].first + graph->arcs[arc].back;
}

static void set_flow(const packer *p, int32_t arc, int flow)
{
    const int before = p->r->flow[arc];
    const int32_t both[] = {arc, reverse(p->graph, arc)};
    for (int end = 0; end < 2; end++) {
        const int32_t vertex = p->graph->arcs[both[end]].to;
        trd_visit *visit = &p->r->visit[vertex];
        p->r->flow[both[end]] = (uint8_t)flow;
        visit->halves += (flow == HALF) - (before == HALF);
        visit->wholes += (flow == WHOLE) - (before == WHOLE);
        if (!visit->used) {
            visit->used = true;
            trd_push(&p->r->used, vertex);
        }
    }
    p->graph->work += 8;
}

static int32_t previous(const packer *p, int32_t vertex)
{
    return p->graph->arcs[p->r->visit[vertex].entry].to;
}

/* Along the search's way from the source to `vertex`, swaps whole edges and empty ones. */
static void flip_way(const packer *p, int32_t vertex)
{
    for (; vertex != p->source; vertex = previous(p, vertex)) {
        const int32_t arc = p->r->visit[vertex].entry;
        set_flow(p, arc, WHOLE - p->r->flow[arc]);
    }
}

/* A wheel has gained or lost a spoke at `start`, so its spokes pair up along every other stretch of
 * the rim. */
static void break_wheel(const packer *p, int32_t start)
{
    int flow = NONE;
    int32_t vertex = start;
    do {
        int32_t arc = p->graph->vertex[vertex].first;
        for (; p->r->flow[arc] != HALF; arc++) {
            p->graph->work++;
        }
        vertex = p->graph->arcs[arc].to;
        const bool spoke = p->r->visit[vertex].wholes > 0;
        set_flow(p, arc, flow);
        flow = spoke ? WHOLE - flow : flow;
    } while (vertex != start);
}

/* Two ways meet across `arc`. If they part at the source they make a whole cycle; otherwise their
 * common stretch becomes a spoke and the rest a rim. */
static void join_ways(const packer *p, int32_t from, int32_t arc)
{
    const trd_visit *visit = p->r->visit;
    const int32_t ends[] = {from, p->graph->arcs[arc].to};
    int32_t fork[] = {ends[0], ends[1]};
    while (fork[0] != fork[1]) {
        const int deeper = visit[fork[1]].depth > visit[fork[0]].depth;
        fork[deeper] = previous(p, fork[deeper]);
    }
    if (fork[0] == p->source) {
        set_flow(p, arc, WHOLE - p->r->flow[arc]);
        flip_way(p, ends[0]);
        flip_way(p, ends[1]);
        return;
    }
    set_flow(p, arc, HALF);
    for (int end = 0; end < 2; end++) {
        for (int32_t vertex = ends[end]; vertex != fork[0]; vertex = previous(p, vertex)) {
            set_flow(p, visit[vertex].entry, HALF);
        }
    }
    flip_way(p, fork[0]);
}

/* The search came to a vertex with a full load along an empty edge, so it must leave along flow. */
static bool is_gate(const packer *p, int32_t vertex)
{
    const trd_visit *visit = &p->r->visit[vertex];
    return vertex != p->source && visit->wholes > 0 && p->r->flow[visit->entry] == NONE;
}

/* True if the step along `arc` let the packing grow. */
static bool step(const packer *p, int32_t from, int32_t arc)
{
    const int32_t to = p->graph->arcs[arc].to;
    trd_visit *visit = &p->r->visit[to];
    if (visit->search == p->r->search) {
        if (is_gate(p, to) && p->r->flow[arc] == NONE) {
            return false;
        }
        join_ways(p, from, arc);
        return true;
    }
    visit->search = p->r->search;
    visit->entry = reverse(p->graph, arc);
    visit->depth = p->r->visit[from].depth + 1;
    if (visit->halves > 0) {
        flip_way(p, to);
        break_wheel(p, to);
        return true;
    }
    trd_push(&p->r->queue, to);
    return false;
}

static bool augment(const packer *p)
{
    trd_relaxation *r = p->r;
    r->visit[p->source].search = ++r->search;
    r->visit[p->source].entry = -1;
    r->visit[p->source].depth = 0;
    r->queue.count = 0;
    trd_push(&r->queue, p->source);
    for (int32_t head = 0; head < r->queue.count; head++) {
        const int32_t from = r->queue.items[head];
        const trd_multigraph_vertex *own = &p->graph->vertex[from];
        const bool gate = is_gate(p, from);
        p->graph->work += 4 + 2 * (int64_t)own->degree;
        for (int32_t arc = own->first; arc < own->first + own->degree; arc++) {
            const bool at_source = from == p->source || p->graph->arcs[arc].to == p->source;
            const bool barred = r->flow[arc] == NONE ? gate : at_source;
            if (!barred && arc != r->visit[from].entry && step(p, from, arc)) {
                return true;
            }
        }
    }
    return false;
}

static void clear_flow(const packer *p)
{
    trd_relaxation *r = p->r;
    while (r->used.count > 0) {
        const int32_t vertex = r->used.items[--r->used.count];
        const trd_multigraph_vertex *own = &p->graph->vertex[vertex];
        memset(r->flow + own->first, 0, (size_t)own->degree);
        r->visit[vertex].halves = r->visit[vertex].wholes = 0;
        r->visit[vertex].used = false;
    }
}

/* The cover consists of the gates, and of half of each vertex next to the source that the search
 * did not reach. It may stand for a graph with pinned vertices only if it holds none. */
static bool cover_is_loose(const packer *p)
{
    bool loose = true;
    for (int32_t at = 0; at < p->r->queue.count; at++) {
        const int32_t vertex = p->r->queue.items[at];
        loose &= !is_gate(p, vertex) || trd_is_loose(p->graph, vertex);
    }
    for (int32_t at = 0; at < p->graph->vertex[p->source].degree; at++) {
        const int32_t vertex = trd_arcs_of(p->graph, p->source)[at].to;
        loose &= p->r->visit[vertex].search == p->r->search || trd_is_loose(p->graph, vertex);
    }
    return loose;
}

/* Without the gates, what the search reached is a tree, with no other edge to the rest. */
static bool apply_cover(const packer *p)
{
    trd_relaxation *r = p->r;
    int32_t gates = 0;
    for (int32_t at = 0; at < r->queue.count; at++) {
        const int32_t vertex = r->queue.items[at];
        if (is_gate(p, vertex)) {
            r->queue.items[gates++] = vertex;
            r->visit[vertex].search = 0;
        }
    }
    clear_flow(p);
    bool changed = false;
    for (int32_t at = p->graph->vertex[p->source].degree - 1; at >= 0; at--) {
        if (r->visit[trd_arcs_of(p->graph, p->source)[at].to].search == r->search) {
            trd_cut_edge(p->graph, p->source, at);
            changed = true;
        }
    }
    for (int32_t at = 0; at < 2 * gates; at++) {
        changed |= trd_add_edge(p->graph, p->source, r->queue.items[at / 2]);
    }
    return changed;
}

int32_t trd_relax(trd_relaxation *relaxation, trd_multigraph *graph, int32_t source,
                  trd_budget *budget, bool *changed)
{
    if (relaxation->flow_room < graph->arcs_used) {
        trd_pool_release(relaxation->pool, relaxation->flow);
        relaxation->flow = TRD_NEW(relaxation->pool, 2 * graph->arcs_used, uint8_t);
        relaxation->flow_room = relaxation->flow != NULL ? 2 * graph->arcs_used : 0;
    }
    if (relaxation->flow == NULL) {
        return 0;
    }
    const packer p = {relaxation, graph, source};
    bool largest = false;
    while (!largest && trd_charge(graph, budget)) {
        largest = !augment(&p);
    }
    const int32_t bound = (relaxation->visit[source].wholes + 1) / 2;
    if (largest && cover_is_loose(&p)) {
        *changed |= apply_cover(&p);
    }
    clear_flow(&p);
    return bound;
}
