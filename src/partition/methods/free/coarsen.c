/* Clumps are cut from one regular coarse lattice, so that a straight border can stay straight when
 * it moves. */
#include <math.h>
#include <string.h>

#include "partition/methods/free/graph.h"

typedef struct merger {
    const trd_cell_graph *fine;
    const int32_t *owner;
    trd_coarse *coarse;
    double *most_weight; /* of a clump, per part; negative if the part stays as it is */
    int32_t *tile;       /* per fine node, its place on the coarse lattice */
    int32_t *members;    /* the fine nodes, clump by clump */
    int32_t *ends;       /* of each clump among the members */
} merger;

/* False if too few nodes lie in parts that can be coarsened. */
static bool limit_weights(const merger *merge, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    const int32_t parts = fine->table->request->parts;
    const int axes = fine->table->lattice.axes;
    int32_t *nodes = TRD_NEW(scratch, parts, int32_t);
    if (scratch->failed) {
        return false;
    }
    for (int32_t node = 0; node < fine->count; node++) {
        if (merge->owner[node] != TRD_NO_PART) {
            nodes[merge->owner[node]]++;
            merge->most_weight[merge->owner[node]] += fine->nodes[node].weight;
        }
    }
    const double least_nodes = pow(axes == 2 ? 8 : 5, axes);
    int64_t merging = 0;
    for (int32_t part = 0; part < parts; part++) {
        const bool large = nodes[part] >= least_nodes;
        merge->most_weight[part] = large ? merge->most_weight[part] / 16 : -1;
        merging += large ? nodes[part] : 0;
    }
    return 2 * merging > fine->existing;
}

static void find_tiles(const merger *merge)
{
    const trd_cell_graph *fine = merge->fine;
    const trd_geometry *lattice = &fine->table->lattice;
    for (int32_t node = 0; node < fine->count; node++) {
        merge->coarse->clump_of[node] = -1;
        for (int axis = 0; axis < lattice->axes && merge->owner[node] != TRD_NO_PART; axis++) {
            merge->tile[node] = merge->tile[node] * lattice->side[axis] +
                                (trd_place_of(fine, node, axis) >> (fine->halvings + 1));
        }
    }
}

/* Floods a clump from `seed`, listing its members from `end` on. Returns their new end. */
static int32_t flood(const merger *merge, int32_t seed, int32_t clump, int32_t end)
{
    const trd_cell_graph *fine = merge->fine;
    int32_t *clump_of = merge->coarse->clump_of;
    double room = merge->most_weight[merge->owner[seed]] - fine->nodes[seed].weight;
    clump_of[seed] = clump;
    merge->members[end++] = seed;
    for (int32_t at = end - 1; at < end && room >= 0; at++) {
        const int32_t node = merge->members[at];
        const trd_link *links = trd_links_of(fine, node);
        for (int32_t link = 0; link < fine->nodes[node].degree; link++) {
            const int32_t next = node + links[link].offset;
            if (merge->tile[next] == merge->tile[seed] && clump_of[next] < 0 &&
                merge->owner[next] == merge->owner[seed] && fine->nodes[next].weight <= room &&
                (fine->home == NULL || fine->home[next] == fine->home[seed])) {
                room -= fine->nodes[next].weight;
                clump_of[next] = clump;
                merge->members[end++] = next;
            }
        }
    }
    return end;
}

/* Sums up a clump's members. `slot` holds, per clump, where it last stood in `links`. */
static int32_t sum_clump(const merger *merge, int32_t clump, int32_t *slot, trd_link *links)
{
    const trd_cell_graph *fine = merge->fine;
    const int32_t first = clump > 0 ? merge->ends[clump - 1] : 0;
    const int axes = fine->table->lattice.axes;
    trd_clump *sum = &merge->coarse->graph.nodes[clump];
    int32_t degree = 0;
    for (int32_t at = first; at < merge->ends[clump]; at++) {
        const int32_t node = merge->members[at];
        const trd_link *own = trd_links_of(fine, node);
        sum->weight += fine->nodes[node].weight;
        sum->cells += fine->nodes[node].cells;
        sum->face += fine->nodes[node].face;
        for (int32_t link = 0; link < fine->nodes[node].degree; link++) {
            const int32_t next = merge->coarse->clump_of[node + own[link].offset];
            if (next == clump) {
                continue;
            }
            if (slot[next] >= degree || links[slot[next]].offset != next - clump) {
                slot[next] = degree;
                links[degree++] = (trd_link){next - clump, 0};
            }
            links[slot[next]].weight += own[link].weight;
        }
    }
    /* A full clump is two members wide and a lone member one; the rest lie between. */
    const int32_t more = TRD_MIN(merge->ends[clump] - first, 1 << axes) - 1;
    sum->face /= 1 + sqrtf((float)more / (float)((1 << axes) - 1));
    return degree;
}

static void build(const merger *merge, int32_t count, trd_pool *pool, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    trd_cell_graph *graph = &merge->coarse->graph;
    *graph = (trd_cell_graph){.table = fine->table,
                              .count = count,
                              .existing = count,
                              .nodes = TRD_NEW(pool, count, trd_clump),
                              .block = TRD_NEW(pool, count, int32_t),
                              .home = fine->home != NULL ? TRD_NEW(pool, count, int32_t) : NULL,
                              .halvings = fine->halvings + 1};
    merge->coarse->owner = TRD_NEW(pool, count, int32_t);
    int32_t *slot = TRD_NEW(scratch, count, int32_t);
    trd_link *links = TRD_NEW(scratch, count, trd_link);
    for (int32_t clump = 0; clump < count && !pool->failed && !scratch->failed; clump++) {
        const int32_t member = merge->members[merge->ends[clump] - 1];
        merge->coarse->owner[clump] = merge->owner[member];
        graph->block[clump] = fine->block != NULL ? fine->block[member] : member;
        if (fine->home != NULL) {
            graph->home[clump] = fine->home[member];
        }
        trd_graph_link(graph, clump, links, sum_clump(merge, clump, slot, links), pool);
    }
}

static bool coarsen(merger *merge, trd_pool *pool, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    merge->most_weight = TRD_NEW(scratch, fine->table->request->parts, double);
    if (!limit_weights(merge, scratch)) {
        return false;
    }
    merge->tile = TRD_NEW(scratch, fine->count, int32_t);
    merge->members = TRD_NEW(scratch, fine->existing, int32_t);
    merge->ends = TRD_NEW(scratch, fine->existing, int32_t);
    merge->coarse->clump_of = TRD_NEW(pool, fine->count, int32_t);
    if (scratch->failed || pool->failed) {
        return false;
    }
    find_tiles(merge);
    int32_t count = 0;
    for (int32_t node = 0, end = 0; node < fine->count; node++) {
        if (merge->owner[node] != TRD_NO_PART && merge->coarse->clump_of[node] < 0) {
            end = flood(merge, node, count, end);
            merge->ends[count++] = end;
        }
    }
    if (count > 0.75 * fine->existing) {
        return false;
    }
    build(merge, count, pool, scratch);
    return true;
}

bool trd_coarsen(const trd_cell_graph *fine, const int32_t *owner, trd_pool *pool,
                 trd_coarse *coarse)
{
    trd_pool scratch = {0};
    merger merge = {.fine = fine, .owner = owner, .coarse = coarse};
    const bool gained = fine->halvings < 30 && coarsen(&merge, pool, &scratch);
    trd_pool_close(&scratch, pool);
    return gained && !pool->failed;
}
