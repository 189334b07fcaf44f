#include "decycle/forest.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "io/text/words.h"

enum { KEPT = 255, FEW_TREES = 2 * TRD_TOPOLOGY_AXES };

typedef struct grower {
    trd_walker walker;
    uint8_t *set;
    int32_t *link;
    int32_t *trees; /* round the vertex at hand */
} grower;

static bool has_repeat(int32_t *values, int32_t count)
{
    qsort(values, (size_t)count, sizeof *values, trd_compare_int32);
    bool repeat = false;
    for (int32_t at = 1; at < count; at++) {
        repeat |= values[at] == values[at - 1];
    }
    return repeat;
}

static void try_to_keep(grower *g, int32_t vertex)
{
    const trd_around around = trd_neighbours_of(&g->walker, vertex);
    int32_t count = 0;
    for (int32_t at = 0; at < around.count; at++) {
        const int32_t other = around.vertex[at];
        if (other == vertex) {
            return;
        }
        if (g->set[other] != KEPT) {
            continue;
        }
        const int32_t tree = trd_leader(g->link, other);
        for (int32_t earlier = 0; earlier < count && count <= FEW_TREES; earlier++) {
            if (g->trees[earlier] == tree) {
                return;
            }
        }
        g->trees[count++] = tree;
    }
    if (count > FEW_TREES && has_repeat(g->trees, count)) {
        return;
    }
    g->set[vertex] = KEPT;
    for (int32_t at = 0, own = vertex; at < count; at++) {
        own = trd_unite(g->link, g->trees[at], own);
    }
}

int32_t trd_grow_forest(const trd_network *network, int turns, uint8_t *set, trd_pool *pool)
{
    const int32_t vertices = network->vertices;
    trd_pool scratch = {0};
    const int32_t most_degree = network->mesh.axes > 0 ? FEW_TREES : network->first[vertices];
    grower g = {{.network = network},
                set,
                TRD_NEW(&scratch, vertices, int32_t),
                TRD_NEW(&scratch, most_degree, int32_t)};
    for (int32_t vertex = 0; vertex < vertices && network->pinned > 0 && !scratch.failed;
         vertex++) {
        if (network->role[vertex] == TRD_PINNED) {
            try_to_keep(&g, vertex);
        }
    }
    for (int turn = 0; turn < turns && !scratch.failed; turn++) {
        for (int32_t vertex = 0; vertex < vertices; vertex++) {
            if (set[vertex] == turn) {
                try_to_keep(&g, vertex);
            }
        }
    }
    int32_t size = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        set[vertex] = set[vertex] != KEPT;
        size += set[vertex];
    }
    trd_pool_close(&scratch, pool);
    return size;
}

/* The shortest way from one end of an edge to the other that does not use it. `from` has room for
 * each vertex. */
static void trace_cycle(const trd_network *network, const uint8_t *set, trd_edge edge,
                        int32_t *from, trd_pool *pool, trd_survivors *survivors)
{
    int32_t *queue = TRD_NEW(pool, network->vertices, int32_t);
    if (queue == NULL) {
        return;
    }
    memset(from, -1, (size_t)network->vertices * sizeof *from);
    trd_walker walker = {.network = network};
    bool passed_edge = false;
    from[edge.a] = queue[0] = edge.a;
    for (int32_t head = 0, tail = 1; head < tail && from[edge.b] < 0; head++) {
        const trd_around around = trd_neighbours_of(&walker, queue[head]);
        for (int32_t at = 0; at < around.count; at++) {
            const int32_t other = around.vertex[at];
            if (other == edge.b && head == 0 && !passed_edge) {
                passed_edge = true;
            } else if (!set[other] && from[other] < 0) {
                from[other] = queue[head];
                queue[tail++] = other;
            }
        }
    }
    survivors->cycle = queue;
    for (int32_t vertex = edge.b; vertex != edge.a; vertex = from[vertex]) {
        queue[survivors->cycle_length++] = vertex;
    }
    queue[survivors->cycle_length++] = edge.a;
}

trd_survivors trd_inspect(const trd_network *network, const uint8_t *set, trd_pool *pool)
{
    trd_survivors survivors = {.trees = -network->failed};
    trd_walker walker = {.network = network};
    int32_t *link = TRD_NEW(pool, network->vertices, int32_t);
    for (int32_t vertex = 0; vertex < network->vertices && link != NULL; vertex++) {
        if (set[vertex]) {
            continue;
        }
        survivors.trees++;
        const trd_around around = trd_neighbours_of(&walker, vertex);
        for (int32_t at = 0, own = vertex; at < around.count; at++) {
            const int32_t other = around.vertex[at];
            if (other > vertex || set[other]) {
                continue;
            }
            const int32_t tree = trd_leader(link, other);
            if (tree == own) {
                trace_cycle(network, set, (trd_edge){vertex, other}, link, pool, &survivors);
                return survivors;
            }
            own = trd_unite(link, tree, own);
            survivors.trees--;
        }
    }
    trd_pool_release(pool, link);
    return survivors;
}

const char *trd_cycle_text(const trd_network *network, const trd_survivors *survivors,
                           trd_pool *pool)
{
    enum { LONGEST_TEXT = 600 };
    trd_text text = {.pool = pool};
    for (int32_t at = 0; at <= survivors->cycle_length; at++) {
        if (text.length > LONGEST_TEXT) {
            trd_text_printf(&text, " - ... (%d vertices in all)", survivors->cycle_length);
            break;
        }
        trd_digits digits;
        const int32_t vertex = survivors->cycle[at < survivors->cycle_length ? at : 0];
        const char *name = trd_vertex_name(network->graph, vertex, &digits);
        trd_text_printf(&text, "%s%s", at > 0 ? " - " : "", trd_quote(trd_span_of(name)).text);
    }
    return text.bytes != NULL ? text.bytes : "";
}
