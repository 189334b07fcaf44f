/* The search grows one pinned tree, the root, by deciding on its neighbour of the highest degree.
 */
#include "decycle/search.h"

#include <string.h>

#include "base/arithmetic.h"

/* These keep the stack under a megabyte, and the graphs on it under a gigabyte. */
enum { MOST_DEPTH = 1200, MOST_ARCS_HELD = 1 << 24, WORK_OF_A_NODE = 400 };

bool trd_searcher_new(int32_t vertices, trd_pool *pool, trd_searcher *searcher)
{
    *searcher = (trd_searcher){.pool = pool};
    return trd_relaxation_new(vertices, pool, &searcher->relaxation) &&
           trd_packing_new(vertices, pool, &searcher->packing) &&
           trd_components_new(vertices, pool, &searcher->components);
}

/* The rules that look far, for a graph in which nothing has been decided near a root. */
static bool reduce_everywhere(trd_searcher *s, trd_multigraph *graph)
{
    bool any = false;
    for (int32_t vertex = 0; vertex < graph->count; vertex++) {
        if (graph->vertex[vertex].role != TRD_ABSENT) {
            trd_mark_changed(graph, vertex);
        }
    }
    const int32_t alive = graph->alive;
    trd_apply_local_rules(graph, -1, &s->budget);
    if (trd_merge_twins(graph) || graph->alive < alive) {
        return true;
    }
    for (int32_t vertex = 0; vertex < graph->count && trd_charge(graph, &s->budget); vertex++) {
        bool changed = false;
        if (graph->vertex[vertex].role != TRD_ABSENT) {
            trd_relax(&s->relaxation, graph, vertex, &s->budget, &changed);
        }
        if (changed) {
            trd_apply_local_rules(graph, -1, &s->budget);
            any = true;
        }
    }
    return any;
}

static int32_t reduce(trd_searcher *s, trd_multigraph *graph, bool everywhere)
{
    for (;;) {
        trd_apply_local_rules(graph, trd_root_of(graph), &s->budget);
        const int32_t root = trd_root_of(graph);
        bool changed = false;
        const int32_t bound =
            root >= 0 ? trd_relax(&s->relaxation, graph, root, &s->budget, &changed) : 0;
        if (!changed && (everywhere || root < 0) && trd_charge(graph, &s->budget)) {
            changed = reduce_everywhere(s, graph);
        }
        if (!changed && !trd_find_components(&s->components, graph)) {
            return bound;
        }
    }
}

int32_t trd_reduce(trd_searcher *searcher, trd_multigraph *graph)
{
    return reduce(searcher, graph, true);
}

static int32_t choose_vertex(const trd_multigraph *graph)
{
    const int32_t root = trd_root_of(graph);
    const int32_t count = root >= 0 ? graph->vertex[root].degree : graph->count;
    int32_t best = -1;
    for (int32_t at = 0; at < count; at++) {
        const int32_t vertex = root >= 0 ? trd_arcs_of(graph, root)[at].to : at;
        if (best < 0 || graph->vertex[vertex].degree > graph->vertex[best].degree) {
            best = vertex;
        }
    }
    return best;
}

static trd_finding solve(trd_searcher *s, trd_multigraph *graph, int32_t limit, int32_t *set);

static trd_finding try_branch(trd_searcher *s, const trd_multigraph *graph, int32_t vertex,
                              bool take, int32_t limit, int32_t *set)
{
    trd_pool pool = {0};
    trd_multigraph copy;
    trd_finding found = {limit, 0};
    if (trd_multigraph_copy(graph, &pool, &copy)) {
        (take ? trd_take_vertex : trd_pin_vertex)(&copy, vertex);
        found = solve(s, &copy, limit, set);
    }
    trd_pool_close(&pool, s->pool);
    return found;
}

static bool may_branch(trd_searcher *s, trd_multigraph *graph)
{
    if (s->depth == MOST_DEPTH || s->arcs_held > MOST_ARCS_HELD) {
        s->too_deep = true;
        s->budget.left = 0;
    }
    graph->work += WORK_OF_A_NODE;
    return trd_charge(graph, &s->budget) && !s->pool->failed;
}

/* For a connected graph with nothing taken, which it may change. */
static trd_finding solve_connected(trd_searcher *s, trd_multigraph *graph, int32_t limit,
                                   int32_t *set)
{
    const int32_t bound = trd_packing_bound(&s->packing, graph, limit);
    if (!may_branch(s, graph) || bound >= limit) {
        return (trd_finding){limit, TRD_MIN(bound, limit)};
    }
    trd_finding found;
    s->depth++;
    s->arcs_held += graph->arcs_used;
    const int64_t arcs = graph->arcs_used;
    if (trd_packing_decide(&s->packing, graph, limit)) {
        found = solve(s, graph, limit, set);
    } else {
        s->budget.run->nodes++;
        const int32_t vertex = choose_vertex(graph);
        found = try_branch(s, graph, vertex, true, limit, set);
        if (found.size > bound && trd_budget_left(&s->budget)) {
            trd_pin_vertex(graph, vertex);
            const trd_finding kept = solve(s, graph, found.size, set);
            found = (trd_finding){kept.size, TRD_MIN(found.bound, kept.bound)};
        } else {
            found.bound = 0;
        }
    }
    s->depth--;
    s->arcs_held -= arcs;
    found.bound = TRD_MAX(found.bound, bound);
    return found;
}

/* Each part gets the limit that the bounds of the others leave it. */
static trd_finding solve_parts(trd_searcher *s, trd_multigraph *parts, int32_t count, int32_t limit,
                               int32_t *set, trd_pool *pool)
{
    int32_t *bounds = TRD_NEW(pool, count, int32_t);
    int32_t *chosen = TRD_NEW(pool, limit, int32_t);
    if (pool->failed) {
        return (trd_finding){limit, 0};
    }
    int32_t ahead = 0; /* the bound on the parts to come */
    for (int32_t at = 0; at < count; at++) {
        ahead += bounds[at] = trd_packing_bound(&s->packing, &parts[at], limit);
    }
    if (ahead >= limit) {
        return (trd_finding){limit, limit};
    }
    trd_finding done = {0, 0};
    for (int32_t at = 0; at < count; at++) {
        ahead -= bounds[at];
        const int32_t room = limit - done.size - ahead;
        const trd_finding found = solve_connected(s, &parts[at], room, chosen + done.size);
        done = (trd_finding){done.size + found.size, done.bound + found.bound};
        if (found.size == room) {
            return (trd_finding){limit, done.bound + ahead};
        }
    }
    memcpy(set, chosen, (size_t)done.size * sizeof *set);
    return done;
}

/* Writes to `set` only if it finds one. */
static trd_finding solve(trd_searcher *s, trd_multigraph *graph, int32_t limit, int32_t *set)
{
    const int32_t relaxed = reduce(s, graph, false);
    const int32_t taken = graph->taken.count;
    const int32_t count = s->components.count;
    if (taken + relaxed >= limit) {
        return (trd_finding){limit, limit};
    }
    trd_pool pool = {0};
    trd_finding found = {0, 0};
    if (count > 0) {
        trd_multigraph *parts = trd_split(&s->components, graph, &pool);
        found = parts == NULL ? (trd_finding){limit - taken, 0}
                : count == 1  ? solve_connected(s, parts, limit - taken, set + taken)
                              : solve_parts(s, parts, count, limit - taken, set + taken, &pool);
    }
    trd_pool_close(&pool, s->pool);
    if (taken + found.size < limit) {
        memcpy(set, graph->taken.items, (size_t)taken * sizeof *set);
    }
    return (trd_finding){taken + found.size, taken + TRD_MAX(found.bound, relaxed)};
}

trd_finding trd_search(trd_searcher *searcher, const trd_multigraph *graph, int32_t limit,
                       int32_t *set)
{
    trd_pool pool = {0};
    trd_multigraph copy;
    trd_finding found = {limit, 0};
    if (trd_multigraph_copy(graph, &pool, &copy)) {
        found = solve_connected(searcher, &copy, limit, set);
    }
    trd_pool_close(&pool, searcher->pool);
    return found;
}
