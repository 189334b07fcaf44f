/* Dual recursive bisection. Regions are halved level by level, so that each cut sees where the
 * earlier ones have put the partners outside it. */
#include <string.h>

#include "place/search/bisect.h"
#include "place/search/starts.h"

/* How a region's partners in another region bear on its cut. */
typedef struct influence {
    int32_t stamp; /* the region being cut, plus 1 */
    bool faces;
    double pull;
} influence;

typedef struct halving {
    const trd_regions *regions;
    const trd_traffic *traffic;
    int32_t *region_of; /* per rank */
    int32_t *index;     /* per rank: its vertex in the graph being cut */
    int32_t *ranks;     /* those of a region start at its `first` */
    int32_t *count;     /* per region */
    influence *known;   /* per region */
} halving;

static const influence *influence_on(const halving *h, int32_t region, int32_t other)
{
    influence *known = &h->known[other];
    if (known->stamp != region + 1) {
        const int32_t child = h->regions->region[region].child;
        *known = (influence){region + 1, trd_region_faces(h->regions, region, other),
                             trd_region_distance(h->regions, child, other) -
                                 trd_region_distance(h->regions, child + 1, other)};
    }
    return known;
}

/* Half a ring meets the other half at both ends, so that pulls neither way. The cut should still
 * run between those two faces and not through them: their own edges count for more. */
static void stiffen_faces(trd_cut_graph *graph, const uint8_t *on_face)
{
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        for (int64_t at = graph->first[vertex]; on_face[vertex] && at < graph->first[vertex + 1];
             at++) {
            graph->weight[at] *= on_face[graph->neighbour[at]] ? 4 : 1;
        }
    }
}

static trd_cut_graph graph_of(const halving *h, int32_t region, trd_pool *pool)
{
    const trd_traffic *traffic = h->traffic;
    const trd_region *whole = &h->regions->region[region];
    const int32_t *ranks = h->ranks + whole->first;
    const int32_t count = h->count[region];
    int64_t entries = 0;
    for (int32_t vertex = 0; vertex < count; vertex++) {
        h->index[ranks[vertex]] = vertex;
        entries += TRD_MIN(trd_partners(traffic, ranks[vertex]), count);
    }
    trd_cut_graph graph = trd_cut_graph_new(count, entries, pool);
    uint8_t *on_face = TRD_NEW(pool, count, uint8_t);
    if (pool->failed) {
        return graph;
    }
    const double apart = trd_region_distance(h->regions, whole->child, whole->child + 1);
    entries = 0;
    for (int32_t vertex = 0; vertex < count; vertex++) {
        const int32_t rank = ranks[vertex];
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            const int32_t partner = traffic->partner[at];
            if (h->region_of[partner] == region) {
                graph.neighbour[entries] = h->index[partner];
                graph.weight[entries++] = apart * trd_exchanged(traffic, at);
            } else {
                const influence *outside = influence_on(h, region, h->region_of[partner]);
                graph.pull[vertex] += outside->pull * trd_exchanged(traffic, at);
                on_face[vertex] |= outside->faces && outside->pull == 0;
            }
        }
        graph.first[vertex + 1] = entries;
        graph.size[vertex] = 1;
    }
    stiffen_faces(&graph, on_face);
    return graph;
}

static void halve(halving *h, int32_t region, int tries, trd_random *random, trd_budget *budget,
                  trd_pool *pool)
{
    const trd_region *whole = &h->regions->region[region];
    const trd_cut_graph graph = graph_of(h, region, pool);
    uint8_t *side = TRD_NEW(pool, graph.vertices, uint8_t);
    int32_t *ranks = TRD_NEW(pool, graph.vertices, int32_t);
    if (pool->failed) {
        return;
    }
    double pull = 0;
    for (int32_t vertex = 0; vertex < graph.vertices; vertex++) {
        pull += graph.pull[vertex];
    }
    const bool prefer_second = pull != 0 ? pull > 0 : trd_random_below(random, 2) == 0;
    const int32_t wanted = trd_region_share(h->regions, region, graph.vertices, prefer_second);
    /* Small graphs have few cuts to choose from. */
    tries = wanted % graph.vertices == 0 ? 0 : TRD_MIN(tries, 1 + graph.vertices / 16);
    trd_bisect(&graph, wanted, tries, random, budget, side, pool);
    memcpy(ranks, h->ranks + whole->first, (size_t)graph.vertices * sizeof *ranks);
    for (int32_t vertex = 0; vertex < graph.vertices; vertex++) {
        const int32_t child = whole->child + side[vertex];
        h->ranks[h->regions->region[child].first + h->count[child]++] = ranks[vertex];
        h->region_of[ranks[vertex]] = child;
    }
}

void trd_halve_traffic(const trd_regions *regions, const trd_traffic *traffic, int tries,
                       trd_random *random, trd_budget *budget, int32_t *where, trd_pool *pool)
{
    trd_pool own = {0};
    halving h = {regions,
                 traffic,
                 TRD_NEW(&own, traffic->ranks, int32_t),
                 TRD_NEW(&own, traffic->ranks, int32_t),
                 trd_default_order(regions->machine->processors, &own),
                 TRD_NEW(&own, regions->count, int32_t),
                 TRD_NEW(&own, regions->count, influence)};
    if (!own.failed) {
        h.count[0] = traffic->ranks;
    }
    for (int32_t region = 0; region < regions->count && !own.failed; region++) {
        const trd_region *whole = &regions->region[region];
        if (h.count[region] > 0 && whole->child > 0 && trd_budget_left(budget)) {
            trd_pool scratch = {0};
            halve(&h, region, tries, random, budget, &scratch);
            trd_pool_close(&scratch, &own);
            continue;
        }
        for (int32_t at = whole->first; at < whole->first + h.count[region]; at++) {
            where[h.ranks[at]] = regions->order[at];
        }
    }
    trd_pool_close(&own, pool);
}
