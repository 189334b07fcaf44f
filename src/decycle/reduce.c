/* Two vertices "clash" if no forest holds both: they have two edges, or an edge and the root as a
 * common neighbour. The rules of domination, elimination and twins follow Iwata and Imanishi's
 * solver for PACE 2016. */
#include "decycle/reduce.h"

#include <stdlib.h>

#include "base/arithmetic.h"

enum { MOST_NEAR = 8, MOST_COMPARED = 64 };

/* Every cycle through a vertex of degree 2 passes both its neighbours, so a loose one of those can
 * stand in for it. */
static void bypass(trd_multigraph *graph, int32_t vertex)
{
    const int32_t a = trd_arcs_of(graph, vertex)[0].to;
    const int32_t b = trd_arcs_of(graph, vertex)[1].to;
    if (a == b) {
        trd_take_vertex(graph, trd_is_loose(graph, a) ? a : vertex);
    } else if (trd_is_loose(graph, a) || trd_is_loose(graph, b)) {
        trd_drop_vertex(graph, vertex);
        trd_add_edge(graph, a, b);
    }
}

static bool has_pair_to_pinned(trd_multigraph *graph, int32_t vertex)
{
    const trd_arc *arcs = trd_arcs_of(graph, vertex);
    graph->work += graph->vertex[vertex].degree;
    for (int32_t at = 0; at < graph->vertex[vertex].degree; at++) {
        if (arcs[at].twice && !trd_is_loose(graph, arcs[at].to)) {
            return true;
        }
    }
    return false;
}

static int32_t next_changed(trd_multigraph *graph, int list)
{
    trd_vertex_stack *changed = &graph->changed[list];
    while (changed->count > 0) {
        const int32_t vertex = changed->items[--changed->count];
        graph->vertex[vertex].listed[list] = false;
        if (graph->vertex[vertex].role != TRD_ABSENT) {
            return vertex;
        }
    }
    return -1;
}

void trd_apply_cheap_rules(trd_multigraph *graph)
{
    for (int32_t vertex; (vertex = next_changed(graph, TRD_CHEAP_RULES)) >= 0;) {
        trd_multigraph_vertex *own = &graph->vertex[vertex];
        const bool suspect = own->may_be_forced;
        own->may_be_forced = false;
        graph->work += 4;
        if (own->degree <= 1) {
            trd_drop_vertex(graph, vertex);
        } else if (suspect && own->role == TRD_LOOSE && has_pair_to_pinned(graph, vertex)) {
            trd_take_vertex(graph, vertex);
        } else if (own->degree == 2) {
            bypass(graph, vertex);
        }
    }
}

static bool touches_root(trd_multigraph *graph, int32_t vertex, int32_t root)
{
    return root >= 0 && trd_edges_between(graph, vertex, root) > 0;
}

/* Whether, in a forest that holds `big` and not `small`, `small` can take its place: it has at most
 * one other edge, or only edges that `big` has too. */
static bool can_replace(trd_multigraph *graph, int32_t small, int32_t big, int shared)
{
    const int32_t degree = graph->vertex[small].degree;
    const trd_arc *arcs = trd_arcs_of(graph, small);
    for (int32_t at = 0; at < degree && degree - shared > 1; at++) {
        graph->work += 12;
        if (arcs[at].to != big && trd_edges_between(graph, big, arcs[at].to) < 1 + arcs[at].twice) {
            return false;
        }
    }
    return true;
}

/* One of two vertices that clash must go, and it may as well be the one that can be replaced. */
static bool take_dominant(trd_multigraph *graph, int32_t vertex, int32_t root)
{
    const int32_t degree = graph->vertex[vertex].degree;
    const bool near_root = touches_root(graph, vertex, root);
    for (int32_t at = 0; at < degree; at++) {
        const trd_arc arc = trd_arcs_of(graph, vertex)[at];
        const bool clash = arc.twice || (near_root && touches_root(graph, arc.to, root));
        if (clash && trd_is_loose(graph, arc.to) &&
            can_replace(graph, vertex, arc.to, 1 + arc.twice)) {
            trd_take_vertex(graph, arc.to);
            return true;
        }
    }
    return false;
}

/* An edge lies on no cycle that is left, if its far end clashes with every other vertex to which
 * this one has a single edge. */
static bool cut_idle_edge(trd_multigraph *graph, int32_t vertex)
{
    const int32_t degree = graph->vertex[vertex].degree;
    const trd_arc *arcs = trd_arcs_of(graph, vertex);
    for (int32_t at = 0; at < degree; at++) {
        bool idle = !arcs[at].twice;
        for (int32_t other = 0; other < degree && idle; other++) {
            graph->work += 6;
            idle = other == at || arcs[other].twice ||
                   trd_edges_between(graph, arcs[at].to, arcs[other].to) == 2;
        }
        if (idle) {
            trd_cut_edge(graph, vertex, at);
            return true;
        }
    }
    return false;
}

/* The different neighbours of a vertex. Sets of them are masks. */
typedef struct near {
    int count;
    int32_t vertex[MOST_NEAR];
    unsigned adjacent[MOST_NEAR];
    unsigned clashing[MOST_NEAR];
    unsigned paired; /* by two edges, with the vertex in the middle */
    unsigned pinned;
} near;

static bool list_near(const trd_multigraph *graph, int32_t vertex, near *n)
{
    const trd_arc *arcs = trd_arcs_of(graph, vertex);
    for (int32_t at = 0; at < graph->vertex[vertex].degree; at++) {
        bool known = false;
        for (int earlier = 0; earlier < n->count && arcs[at].twice; earlier++) {
            known |= n->vertex[earlier] == arcs[at].to;
        }
        if (known) {
            continue;
        }
        if (n->count == MOST_NEAR) {
            return false;
        }
        n->paired |= (unsigned)arcs[at].twice << n->count;
        n->pinned |= (unsigned)!trd_is_loose(graph, arcs[at].to) << n->count;
        n->vertex[n->count++] = arcs[at].to;
    }
    return (n->pinned & (n->pinned - 1)) == 0;
}

/* False as soon as three neighbours prove to have no edge among them. */
static bool link_near(trd_multigraph *graph, int32_t root, near *n)
{
    for (int a = 0; a < n->count; a++) {
        for (int b = 0; b < a; b++) {
            const int edges = trd_edges_between(graph, n->vertex[a], n->vertex[b]);
            const bool clash =
                edges == 2 || (edges == 1 && touches_root(graph, n->vertex[a], root) &&
                               touches_root(graph, n->vertex[b], root));
            graph->work += 10;
            n->adjacent[a] |= (unsigned)(edges > 0) << b;
            n->adjacent[b] |= (unsigned)(edges > 0) << a;
            n->clashing[a] |= (unsigned)clash << b;
            n->clashing[b] |= (unsigned)clash << a;
            if (edges == 0 && (~(n->adjacent[a] | n->adjacent[b]) & ((1U << b) - 1)) != 0) {
                return false;
            }
        }
    }
    return true;
}

/* Whether the vertex in the middle can join any forest that holds just these of its neighbours, at
 * the price of one of them. That one must be the paired one, if any is; and it must part the
 * others. Of three, one that is adjacent to both others does so. If just two are adjacent, then the
 * way to the third, if there is one, leaves from one of those two, which then parts the others. */
static bool can_join(const near *n, unsigned kept)
{
    const int count = __builtin_popcount(kept);
    const unsigned paired = kept & n->paired;
    if (count > 3 || (paired & (paired - 1)) != 0) {
        return false;
    }
    const unsigned spare = (paired != 0 ? paired : kept) & ~n->pinned;
    bool can = count <= 2;
    for (int at = 0; at < n->count && !can; at++) {
        const unsigned joined = n->adjacent[at] & kept;
        can = (spare >> at & 1) && (__builtin_popcount(joined) == 2 || (joined & spare) != 0);
    }
    return can;
}

/* Tries every set that adds to `kept` from place `from` on, but for those with a clash or a
 * triangle. */
static bool can_always_join(const near *n, unsigned kept, int from)
{
    if (!can_join(n, kept)) {
        return false;
    }
    for (int at = from; at < n->count; at++) {
        bool cyclic = (kept >> at & 1) || (n->clashing[at] & kept) != 0;
        const unsigned joined = n->adjacent[at] & kept;
        for (unsigned rest = joined; rest != 0; rest &= rest - 1) {
            cyclic |= (n->adjacent[__builtin_ctz(rest)] & joined) != 0;
        }
        if (!cyclic && !can_always_join(n, kept | 1U << at, at + 1)) {
            return false;
        }
    }
    return true;
}

/* A vertex that can always join the forest at no loss may be kept. Its paired neighbours must then
 * go. Since any three of the others have an edge among them, a forest with it holds at most two of
 * them, so an edge between each two does what the vertex did. */
static bool eliminate(trd_multigraph *graph, int32_t vertex, int32_t root)
{
    near n = {0};
    if (!list_near(graph, vertex, &n) || !link_near(graph, root, &n) ||
        !can_always_join(&n, n.pinned, 0)) {
        return false;
    }
    trd_drop_vertex(graph, vertex);
    for (int a = 0; a < n.count; a++) {
        if (n.paired >> a & 1) {
            trd_take_vertex(graph, n.vertex[a]);
            continue;
        }
        for (int b = 0; b < a; b++) {
            if (!(n.paired >> b & 1)) {
                trd_add_edge(graph, n.vertex[a], n.vertex[b]);
            }
        }
    }
    return true;
}

void trd_apply_local_rules(trd_multigraph *graph, int32_t root, trd_budget *budget)
{
    trd_apply_cheap_rules(graph);
    for (int32_t vertex;
         trd_charge(graph, budget) && (vertex = next_changed(graph, TRD_LOCAL_RULES)) >= 0;) {
        graph->work += 16;
        if (graph->vertex[vertex].degree > MOST_COMPARED) {
            continue;
        }
        const bool loose = trd_is_loose(graph, vertex);
        if ((loose && (take_dominant(graph, vertex, root) || eliminate(graph, vertex, root))) ||
            cut_idle_edge(graph, vertex)) {
            trd_apply_cheap_rules(graph);
        }
    }
}

typedef struct signature {
    uint64_t hash; /* of the neighbours */
    int32_t vertex;
} signature;

static int compare_signatures(const void *first, const void *second)
{
    const signature *a = first;
    const signature *b = second;
    return a->hash != b->hash ? TRD_COMPARE(a->hash, b->hash) : TRD_COMPARE(a->vertex, b->vertex);
}

/* Whether each has one edge to each of the first one's neighbours, and no other, and all are loose.
 */
static bool are_twins(trd_multigraph *graph, const signature *group, int32_t count)
{
    const int32_t degree = graph->vertex[group[0].vertex].degree;
    const trd_arc *arcs = trd_arcs_of(graph, group[0].vertex);
    bool same = degree >= 2 && degree <= count;
    for (int32_t member = 0; member < count && same; member++) {
        const int32_t twin = group[member].vertex;
        same = trd_is_loose(graph, twin) && graph->vertex[twin].degree == degree;
        for (int32_t at = 0; at < degree && same; at++) {
            same = trd_is_loose(graph, arcs[at].to) &&
                   trd_edges_between(graph, twin, arcs[at].to) == 1;
        }
    }
    return same;
}

/* A forest that holds two of the d neighbours holds at most one twin. It loses at most d - 1 by
 * giving up all the neighbours but one, and gains at least as many twins. So the twins may be kept,
 * and then every two neighbours clash. */
static void merge_group(trd_multigraph *graph, const signature *group, int32_t count)
{
    const int32_t model = group[0].vertex;
    for (int32_t member = 1; member < count; member++) {
        trd_drop_vertex(graph, group[member].vertex);
    }
    for (int32_t a = 0; a < graph->vertex[model].degree; a++) {
        for (int32_t b = 0; b < 2 * a; b++) {
            trd_add_edge(graph, trd_arcs_of(graph, model)[a].to,
                         trd_arcs_of(graph, model)[b / 2].to);
        }
    }
    trd_drop_vertex(graph, model);
}

bool trd_merge_twins(trd_multigraph *graph)
{
    signature *list = TRD_NEW(graph->pool, graph->alive, signature);
    if (list == NULL) {
        return false;
    }
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < graph->count; vertex++) {
        const int32_t degree = graph->vertex[vertex].degree;
        if (trd_is_loose(graph, vertex) && degree <= MOST_COMPARED) {
            for (int32_t at = 0; at < degree; at++) {
                list[count].hash += trd_mix((uint64_t)trd_arcs_of(graph, vertex)[at].to + 1);
            }
            list[count++].vertex = vertex;
            graph->work += 50 + degree;
        }
    }
    qsort(list, (size_t)count, sizeof *list, compare_signatures);
    bool merged = false;
    for (int32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && list[end].hash == list[start].hash) {
            end++;
        }
        if (are_twins(graph, list + start, end - start)) {
            merge_group(graph, list + start, end - start);
            merged = true;
        }
    }
    trd_pool_release(graph->pool, list);
    return merged;
}
