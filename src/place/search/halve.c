/* Dual recursive bisection. Regions are halved level by level, so that each cut sees where the
 * earlier ones have put the partners outside it. Each half has room for so many ranks of each
 * class, so the classes are cut one after another. */
#include <string.h>

#include "place/search/bisect.h"
#include "place/search/starts.h"

/* How a region's partners in another region bear on its cut. */
typedef struct influence {
    int32_t stamp; /* the region being cut, plus 1 */
    bool faces;
    double pull;
} influence;

/* The processors of a class in each half of a region. */
typedef int32_t class_room[2];

typedef struct halving {
    const trd_regions *regions;
    const trd_traffic *traffic;
    const trd_classes *classes;
    int tries;
    trd_random *random;
    trd_budget *budget;
    int32_t *region_of; /* per rank */
    int32_t *index;     /* per rank: its vertex in the graph being cut */
    int32_t *ranks;     /* those of a region start at its `first`, and each class is in one run */
    int32_t *spare;     /* a copy of those of the region being cut */
    class_room *room;   /* per class, in that region */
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

/* `ranks` are those of one class in the region. */
static trd_cut_graph graph_of(const halving *h, int32_t region, const int32_t *ranks, int32_t count,
                              trd_pool *pool)
{
    const trd_traffic *traffic = h->traffic;
    const trd_region *whole = &h->regions->region[region];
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
            if (h->region_of[partner] != region) {
                const influence *outside = influence_on(h, region, h->region_of[partner]);
                graph.pull[vertex] += outside->pull * trd_exchanged(traffic, at);
                on_face[vertex] |= outside->faces && outside->pull == 0;
            } else if (trd_rank_class(h->classes, partner) == trd_rank_class(h->classes, rank)) {
                graph.neighbour[entries] = h->index[partner];
                graph.weight[entries++] = apart * trd_exchanged(traffic, at);
            }
        }
        graph.first[vertex + 1] = entries;
        graph.size[vertex] = 1;
    }
    stiffen_faces(&graph, on_face);
    return graph;
}

static void halve_class(halving *h, int32_t region, const int32_t *ranks, int32_t count,
                        trd_pool *pool)
{
    const trd_cut_graph graph = graph_of(h, region, ranks, count, pool);
    uint8_t *side = TRD_NEW(pool, count, uint8_t);
    if (pool->failed) {
        return;
    }
    double pull = 0;
    for (int32_t vertex = 0; vertex < count; vertex++) {
        pull += graph.pull[vertex];
    }
    const bool prefer_second = pull != 0 ? pull > 0 : trd_random_below(h->random, 2) == 0;
    const int32_t *room = h->room[trd_rank_class(h->classes, ranks[0])];
    const int32_t wanted = trd_first_share(room[0], room[1], count, prefer_second);
    /* Small graphs have few cuts to choose from. */
    const int tries = wanted == 0 || wanted == count ? 0 : TRD_MIN(h->tries, 1 + count / 16);
    trd_bisect(&graph, wanted, tries, h->random, h->budget, side, pool);
    for (int32_t vertex = 0; vertex < count; vertex++) {
        const int32_t child = h->regions->region[region].child + side[vertex];
        h->ranks[h->regions->region[child].first + h->count[child]++] = ranks[vertex];
        h->region_of[ranks[vertex]] = child;
    }
}

static void count_room(halving *h, const trd_region *whole)
{
    const int32_t *processor = h->regions->order + whole->first;
    for (int32_t at = 0; at < whole->size; at++) {
        memset(h->room[trd_processor_class(h->classes, processor[at])], 0, sizeof *h->room);
    }
    const int32_t first_half = h->regions->region[whole->child].size;
    for (int32_t at = 0; at < whole->size; at++) {
        h->room[trd_processor_class(h->classes, processor[at])][at >= first_half]++;
    }
}

/* A class that only one half can take goes first, so that it pulls on those that have a choice. */
static void halve(halving *h, int32_t region, trd_pool *pool)
{
    const trd_region *whole = &h->regions->region[region];
    const int32_t count = h->count[region];
    memcpy(h->spare, h->ranks + whole->first, (size_t)count * sizeof *h->spare);
    count_room(h, whole);
    for (int halves = 1; halves <= 2; halves++) {
        for (int32_t start = 0, end = 0; start < count && !pool->failed; start = end) {
            const int32_t own = trd_rank_class(h->classes, h->spare[start]);
            while (end < count && trd_rank_class(h->classes, h->spare[end]) == own) {
                end++;
            }
            if ((h->room[own][0] > 0) + (h->room[own][1] > 0) == halves) {
                trd_pool scratch = {0};
                halve_class(h, region, h->spare + start, end - start, &scratch);
                trd_pool_close(&scratch, pool);
            }
        }
    }
}

void trd_halve_traffic(const trd_regions *regions, const trd_placing *placing, int tries,
                       trd_random *random, trd_budget *budget, int32_t *where, trd_pool *pool)
{
    trd_pool own = {0};
    halving h = {.regions = regions,
                 .traffic = &placing->traffic,
                 .classes = &placing->classes,
                 .tries = tries,
                 .random = random,
                 .budget = budget,
                 .region_of = TRD_NEW(&own, placing->ranks, int32_t),
                 .index = TRD_NEW(&own, placing->ranks, int32_t),
                 .ranks = TRD_NEW(&own, placing->processors, int32_t),
                 .spare = trd_ranks_by_class(&placing->classes, placing->ranks, &own),
                 .room = TRD_NEW(&own, placing->classes.count + 1, class_room),
                 .count = TRD_NEW(&own, regions->count, int32_t),
                 .known = TRD_NEW(&own, regions->count, influence)};
    if (!own.failed) {
        h.count[0] = placing->ranks;
        memcpy(h.ranks, h.spare, (size_t)placing->ranks * sizeof *h.ranks);
    }
    for (int32_t region = 0; region < regions->count && !own.failed; region++) {
        const trd_region *whole = &regions->region[region];
        /* With no work left, only classes need the rest of the cuts. */
        if (h.count[region] > 0 && whole->child > 0 &&
            (trd_budget_left(budget) || placing->classes.count > 0)) {
            halve(&h, region, &own);
            continue;
        }
        for (int32_t at = whole->first; at < whole->first + h.count[region]; at++) {
            where[h.ranks[at]] = regions->order[at];
        }
    }
    trd_pool_close(&own, pool);
}
