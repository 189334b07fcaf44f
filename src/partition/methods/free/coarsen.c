/* Coarse vertices are cut from one regular coarse lattice, so that a straight border can stay
 * straight when it moves. Without coordinates, each is a node and its nearest free neighbours. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "partition/methods/free/graph.h"
#include "partition/problem/layout.h"

typedef struct merger {
    const trd_cell_graph *fine;
    const int32_t *owner;
    int32_t parts;
    trd_coarse_graph *coarse;
    double *most_weight; /* of a coarse vertex, per part; negative if the part stays as it is */
    int32_t *tile;       /* per fine node, its place on the coarse lattice */
    int32_t *members;    /* the fine nodes, coarse vertex by coarse vertex */
    int32_t *ends;       /* of each coarse vertex among the members */
} merger;

/* False if too few nodes lie in parts that can be coarsened. */
static bool limit_weights(const merger *merge, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    const int32_t parts = merge->parts;
    const int axes = fine->axes;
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
    const trd_geometry *lattice = fine->lattice;
    const int axes = lattice != NULL ? lattice->axes : 0;
    for (int32_t node = 0; node < fine->count; node++) {
        merge->coarse->coarse_of[node] = -1;
        for (int axis = 0; axis < axes && merge->owner[node] != TRD_NO_PART; axis++) {
            merge->tile[node] = merge->tile[node] * lattice->side[axis] +
                                (trd_place_of(fine, node, axis) >> (fine->halvings + 1));
        }
    }
}

/* Floods a coarse vertex from `seed`, listing its members from `end` on. Returns their new end. */
static int32_t flood(const merger *merge, int32_t seed, int32_t vertex, int32_t end)
{
    const trd_cell_graph *fine = merge->fine;
    int32_t *coarse_of = merge->coarse->coarse_of;
    double room = merge->most_weight[merge->owner[seed]] - fine->nodes[seed].weight;
    const int64_t last = fine->lattice != NULL ? INT64_MAX : (int64_t)end + (1 << fine->axes);
    coarse_of[seed] = vertex;
    merge->members[end++] = seed;
    for (int32_t at = end - 1; at < end && room >= 0; at++) {
        const int32_t node = merge->members[at];
        const trd_link *links = trd_links_of(fine, node);
        for (int32_t link = 0; link < fine->nodes[node].degree && end < last; link++) {
            const int32_t next = node + links[link].offset;
            if (merge->tile[next] == merge->tile[seed] && coarse_of[next] < 0 &&
                merge->owner[next] == merge->owner[seed] && fine->nodes[next].weight <= room &&
                (fine->home == NULL || fine->home[next] == fine->home[seed])) {
                room -= fine->nodes[next].weight;
                coarse_of[next] = vertex;
                merge->members[end++] = next;
            }
        }
    }
    return end;
}

/* Sums up a coarse vertex's members. `slot` holds, per coarse vertex, where it last stood in
 * `links`. */
static int32_t sum_vertex(const merger *merge, int32_t vertex, int32_t *slot, trd_link *links)
{
    const trd_cell_graph *fine = merge->fine;
    const int32_t first = vertex > 0 ? merge->ends[vertex - 1] : 0;
    const int axes = fine->axes;
    trd_cell_vertex *sum = &merge->coarse->graph.nodes[vertex];
    int32_t degree = 0;
    for (int32_t at = first; at < merge->ends[vertex]; at++) {
        const int32_t node = merge->members[at];
        const trd_link *own = trd_links_of(fine, node);
        sum->weight += fine->nodes[node].weight;
        sum->cells += fine->nodes[node].cells;
        sum->face += fine->nodes[node].face;
        for (int phase = 0; fine->phase_weights != NULL && phase < fine->phases; phase++) {
            trd_phase_weights(&merge->coarse->graph, vertex)[phase] +=
                trd_phase_weights(fine, node)[phase];
        }
        for (int32_t link = 0; link < fine->nodes[node].degree; link++) {
            const int32_t next = merge->coarse->coarse_of[node + own[link].offset];
            if (next == vertex) {
                continue;
            }
            if (slot[next] >= degree || links[slot[next]].offset != next - vertex) {
                slot[next] = degree;
                links[degree++] = (trd_link){next - vertex, 0};
            }
            links[slot[next]].weight += own[link].weight;
        }
    }
    /* A full coarse vertex is two members wide and a lone member one; the rest lie between. */
    const int32_t more = TRD_MIN(merge->ends[vertex] - first, 1 << axes) - 1;
    sum->face /= 1 + sqrtf((float)more / (float)((1 << axes) - 1));
    return degree;
}

static void build(const merger *merge, int32_t count, trd_pool *pool, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    trd_cell_graph *graph = &merge->coarse->graph;
    *graph = (trd_cell_graph){.lattice = fine->lattice,
                              .axes = fine->axes,
                              .count = count,
                              .existing = count,
                              .nodes = TRD_NEW(pool, count, trd_cell_vertex),
                              .block = TRD_NEW(pool, count, int32_t),
                              .home = fine->home != NULL ? TRD_NEW(pool, count, int32_t) : NULL,
                              .halvings = fine->halvings + 1,
                              .phases = fine->phases};
    if (fine->phase_weights != NULL) {
        graph->phase_weights = TRD_NEW(pool, (int64_t)count * fine->phases, double);
    }
    if (fine->nets != NULL) {
        graph->nets = trd_nets_contract(fine->nets, merge->coarse->coarse_of, count, pool);
    }
    merge->coarse->owner = TRD_NEW(pool, count, int32_t);
    int32_t *slot = TRD_NEW(scratch, count, int32_t);
    trd_link *links = TRD_NEW(scratch, count, trd_link);
    for (int32_t vertex = 0; vertex < count && !pool->failed && !scratch->failed; vertex++) {
        const int32_t member = merge->members[merge->ends[vertex] - 1];
        merge->coarse->owner[vertex] = merge->owner != NULL ? merge->owner[member] : 0;
        graph->block[vertex] = fine->block != NULL ? fine->block[member] : member;
        if (fine->home != NULL) {
            graph->home[vertex] = fine->home[member];
        }
        trd_graph_link(graph, vertex, links, sum_vertex(merge, vertex, slot, links), pool);
    }
}

void trd_contract(const trd_cell_graph *fine, int32_t *members, int32_t *ends, int32_t count,
                  trd_pool *pool, trd_coarse_graph *coarse)
{
    trd_pool scratch = {0};
    const merger merge = {.fine = fine, .coarse = coarse, .members = members, .ends = ends};
    build(&merge, count, pool, &scratch);
    trd_pool_close(&scratch, pool);
}

static bool coarsen(merger *merge, trd_pool *pool, trd_pool *scratch)
{
    const trd_cell_graph *fine = merge->fine;
    merge->most_weight = TRD_NEW(scratch, merge->parts, double);
    if (!limit_weights(merge, scratch)) {
        return false;
    }
    merge->tile = TRD_NEW(scratch, fine->count, int32_t);
    merge->members = TRD_NEW(scratch, fine->existing, int32_t);
    merge->ends = TRD_NEW(scratch, fine->existing, int32_t);
    merge->coarse->coarse_of = TRD_NEW(pool, fine->count, int32_t);
    if (scratch->failed || pool->failed) {
        return false;
    }
    find_tiles(merge);
    int32_t count = 0;
    for (int32_t node = 0, end = 0; node < fine->count; node++) {
        if (merge->owner[node] != TRD_NO_PART && merge->coarse->coarse_of[node] < 0) {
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

bool trd_coarsen(const trd_cell_graph *fine, const int32_t *owner, int32_t parts, trd_pool *pool,
                 trd_coarse_graph *coarse)
{
    trd_pool scratch = {0};
    merger merge = {.fine = fine, .owner = owner, .parts = parts, .coarse = coarse};
    const bool gained = fine->halvings < 30 && coarsen(&merge, pool, &scratch);
    trd_pool_close(&scratch, pool);
    return gained && !pool->failed;
}
