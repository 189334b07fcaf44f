/* Tarjan's depth-first search for bridges, without recursion. */
#include "decycle/components.h"

#include <stdlib.h>

#include "base/arithmetic.h"

typedef struct trd_dfs_state {
    int32_t time; /* of discovery, from 1 */
    int32_t low;  /* the earliest time that its subtree has an edge to */
    int32_t next; /* of its arcs to try */
    int32_t up;   /* the place of its arc to its parent, or -1 */
} trd_dfs_state;

bool trd_components_new(int32_t vertices, trd_pool *pool, trd_components *components)
{
    *components = (trd_components){.members = TRD_NEW(pool, vertices, int32_t),
                                   .end = TRD_NEW(pool, vertices, int32_t),
                                   .place = TRD_NEW(pool, vertices, int32_t),
                                   .descent = TRD_NEW(pool, vertices, trd_dfs_state)};
    return !pool->failed;
}

/* A finished subtree without an edge to anything earlier is a component. Cutting its bridge moves
 * the parent's last arc, which is yet to be tried, into the bridge's place. */
static int32_t leave(trd_components *c, trd_multigraph *graph, int32_t vertex,
                     trd_vertex_stack *open, bool *cut)
{
    const trd_dfs_state *own = &c->descent[vertex];
    const int32_t parent = own->up >= 0 ? trd_arcs_of(graph, vertex)[own->up].to : -1;
    if (own->low < own->time) {
        c->descent[parent].low = TRD_MIN(c->descent[parent].low, own->low);
        return parent;
    }
    int32_t end = c->count > 0 ? c->end[c->count - 1] : 0;
    do {
        c->members[end++] = open->items[--open->count];
    } while (c->members[end - 1] != vertex);
    c->end[c->count++] = end;
    if (parent >= 0) {
        trd_dfs_state *above = &c->descent[parent];
        above->next--;
        above->up = above->up == graph->vertex[parent].degree - 1 ? above->next : above->up;
        trd_cut_edge(graph, vertex, own->up);
        *cut = true;
    }
    return parent;
}

bool trd_find_components(trd_components *components, trd_multigraph *graph)
{
    trd_dfs_state *descent = components->descent;
    trd_vertex_stack open = {components->place, 0};
    int32_t time = 0;
    bool cut = false;
    components->count = 0;
    for (int32_t vertex = 0; vertex < graph->count; vertex++) {
        descent[vertex].time = 0;
        graph->work += 6 + 2 * (int64_t)graph->vertex[vertex].degree;
    }
    for (int32_t start = 0; start < graph->count; start++) {
        if (descent[start].time > 0 || graph->vertex[start].role == TRD_ABSENT) {
            continue;
        }
        time++;
        descent[start] = (trd_dfs_state){time, time, 0, -1};
        trd_push(&open, start);
        for (int32_t vertex = start; vertex >= 0;) {
            trd_dfs_state *own = &descent[vertex];
            if (own->next == graph->vertex[vertex].degree) {
                vertex = leave(components, graph, vertex, &open, &cut);
                continue;
            }
            const int32_t place = own->next++;
            const trd_arc arc = trd_arcs_of(graph, vertex)[place];
            if (descent[arc.to].time == 0) {
                time++;
                vertex = arc.to;
                descent[vertex] = (trd_dfs_state){time, time, 0, arc.back};
                trd_push(&open, vertex);
            } else if (place != own->up) {
                own->low = TRD_MIN(own->low, descent[arc.to].time);
            }
        }
    }
    return cut;
}

static int compare_parts(const void *first, const void *second)
{
    const trd_multigraph *a = first;
    const trd_multigraph *b = second;
    return a->count != b->count ? TRD_COMPARE(a->count, b->count)
                                : TRD_COMPARE(a->vertex[0].name, b->vertex[0].name);
}

trd_multigraph *trd_split(trd_components *components, const trd_multigraph *graph, trd_pool *pool)
{
    trd_multigraph *parts = TRD_NEW(pool, components->count, trd_multigraph);
    for (int32_t at = 0, start = 0; at < components->count && parts != NULL; at++) {
        const trd_vertex_stack members = {components->members + start, components->end[at] - start};
        if (!trd_multigraph_part(graph, members, components->place, pool, &parts[at])) {
            return NULL;
        }
        start = components->end[at];
    }
    if (parts != NULL) {
        qsort(parts, (size_t)components->count, sizeof *parts, compare_parts);
    }
    return parts;
}
