#include "place/search/regions.h"

#include <math.h>
#include <string.h>

#include "place/clusters.h"

enum { SAMPLES = 4, MOST_LOPSIDED = 16 };

/* A region of a torus is a box in row-major order, so its ends are opposite corners. */
static int32_t corner(const trd_regions *regions, int32_t region, bool far, int axis)
{
    const trd_region *box = &regions->region[region];
    const int32_t processor = regions->order[box->first + (far ? box->size - 1 : 0)];
    return trd_torus_coordinate(&regions->machine->torus, processor / regions->machine->slots,
                                axis);
}

/* -1 for a single site. */
static int longest_axis(const trd_regions *regions, int32_t region)
{
    int longest = -1;
    int32_t most = 0;
    for (int axis = 0; axis < regions->machine->torus.topology.axes; axis++) {
        const int32_t length =
            corner(regions, region, true, axis) - corner(regions, region, false, axis);
        longest = length > most ? axis : longest;
        most = TRD_MAX(most, length);
    }
    return longest;
}

/* Each of these orders a region's processors, and returns the size of its first half. */
static int32_t halve_box(trd_regions *regions, int32_t region, int32_t *spare)
{
    const toroid_machine *machine = regions->machine;
    const int32_t size = regions->region[region].size;
    int32_t *member = regions->order + regions->region[region].first;
    const int axis = longest_axis(regions, region);
    if (axis < 0) {
        return size / 2;
    }
    const int32_t middle =
        (corner(regions, region, false, axis) + corner(regions, region, true, axis)) / 2;
    int32_t low = 0;
    int32_t high = 0;
    for (int32_t at = 0; at < size; at++) {
        if (trd_torus_coordinate(&machine->torus, member[at] / machine->slots, axis) <= middle) {
            member[low++] = member[at];
        } else {
            spare[high++] = member[at];
        }
    }
    memcpy(member + low, spare, (size_t)high * sizeof *member);
    return low;
}

/* Cuts as high in the tree as it can, and there as near the middle. */
static int32_t halve_subtrees(const trd_regions *regions, int32_t region)
{
    const uint64_t *code = regions->machine->tree.code;
    const int32_t size = regions->region[region].size;
    const int32_t *member = regions->order + regions->region[region].first;
    const double top = trd_tree_distance(&regions->machine->tree, member[0], member[size - 1]);
    for (int32_t step = 0; step < size; step++) {
        const int32_t at = size / 2 + (step % 2 == 0 ? -step / 2 : step / 2 + 1);
        if (at > 0 && at < size && code[member[at - 1]] != code[member[at]] &&
            trd_tree_distance(&regions->machine->tree, member[at - 1], member[at]) >= top) {
            return at;
        }
    }
    return size / 2;
}

typedef struct sorted_member {
    double key;
    int32_t cluster;
    int32_t processor;
} sorted_member;

static int by_key(const void *first, const void *second)
{
    const sorted_member *a = first;
    const sorted_member *b = second;
    if (a->key != b->key) {
        return TRD_COMPARE(a->key, b->key);
    }
    return a->cluster != b->cluster ? TRD_COMPARE(a->cluster, b->cluster)
                                    : TRD_COMPARE(a->processor, b->processor);
}

static int32_t farthest(const toroid_machine *machine, const int32_t *member, int32_t size,
                        int32_t from)
{
    int32_t found = from;
    for (int32_t at = 0; at < size; at++) {
        if (trd_mean_distance(machine, from, member[at]) >
            trd_mean_distance(machine, from, found)) {
            found = member[at];
        }
    }
    return found;
}

/* Lines the clusters up between two far processors, and cuts between two of them. Links up to
 * `reach` join a cluster. */
static int32_t cut_line(const toroid_machine *machine, const trd_chain *chain, double reach,
                        sorted_member *line)
{
    const int32_t size = chain->size;
    const int32_t one_end = farthest(machine, chain->member, size, chain->member[0]);
    const int32_t other_end = farthest(machine, chain->member, size, one_end);
    for (int32_t start = 0, end = 0; start < size; start = end) {
        double sum = 0;
        do {
            sum += trd_mean_distance(machine, chain->member[end], other_end) -
                   trd_mean_distance(machine, chain->member[end], one_end);
        } while (++end < size && chain->link[end] <= reach);
        for (int32_t at = start; at < end; at++) {
            line[at] = (sorted_member){sum / (end - start), start, chain->member[at]};
        }
    }
    qsort(line, (size_t)size, sizeof *line, by_key);
    int32_t cut = 0;
    for (int32_t at = 1; at < size; at++) {
        if (line[at].cluster != line[at - 1].cluster && abs(2 * at - size) < abs(2 * cut - size)) {
            cut = at;
        }
    }
    return cut;
}

static int32_t halve_by_costs(trd_regions *regions, int32_t region, trd_pool *pool)
{
    const int32_t size = regions->region[region].size;
    int32_t *member = regions->order + regions->region[region].first;
    trd_pool scratch = {0};
    sorted_member *line = TRD_NEW(&scratch, size, sorted_member);
    const trd_chain chain = trd_chain_of(regions->machine, member, size, &scratch);
    int32_t cut = size / 2;
    if (!scratch.failed) {
        double longest = 0;
        for (int32_t at = 1; at < size; at++) {
            longest = fmax(longest, chain.link[at]);
        }
        /* A few outliers must not hide the clusters among the rest. */
        static const double reaches[] = {0.8, 0.5, 0.25};
        for (int at = 0; at <= TRD_COUNT(reaches); at++) {
            const double reach = at < TRD_COUNT(reaches) ? reaches[at] * longest : -1;
            cut = cut_line(regions->machine, &chain, reach, line);
            if (TRD_MIN(cut, size - cut) * MOST_LOPSIDED >= size) {
                break;
            }
        }
        for (int32_t at = 0; at < size; at++) {
            member[at] = line[at].processor;
        }
    }
    trd_pool_close(&scratch, pool);
    return cut;
}

trd_regions trd_regions_of(const toroid_machine *machine, trd_pool *pool)
{
    const int32_t count = machine->processors;
    trd_regions regions = {machine, TRD_NEW(pool, 2 * (int64_t)count, trd_region), 1,
                           trd_identity(count, pool), TRD_NEW(pool, count, int32_t)};
    if (pool->failed) {
        return regions;
    }
    if (machine->kind == TRD_MACHINE_TREE) {
        memcpy(regions.order, machine->tree.order, (size_t)count * sizeof *regions.order);
    }
    regions.region[0].size = count;
    for (int32_t at = 0; at < regions.count; at++) {
        trd_region *whole = &regions.region[at];
        if (whole->size > 1) {
            const int32_t half =
                machine->kind == TRD_MACHINE_TORUS  ? halve_box(&regions, at, regions.position)
                : machine->kind == TRD_MACHINE_TREE ? halve_subtrees(&regions, at)
                                                    : halve_by_costs(&regions, at, pool);
            whole->child = regions.count;
            regions.region[regions.count++] = (trd_region){whole->first, half, 0};
            regions.region[regions.count++] =
                (trd_region){whole->first + half, whole->size - half, 0};
        }
    }
    for (int32_t at = 0; at < count; at++) {
        regions.position[regions.order[at]] = at;
    }
    return regions;
}

static double between_centres(const trd_regions *regions, int32_t a, int32_t b)
{
    const trd_torus *torus = &regions->machine->torus;
    int32_t half_hops = 0;
    for (int axis = 0; axis < torus->topology.axes; axis++) {
        const int32_t apart = abs(corner(regions, a, false, axis) + corner(regions, a, true, axis) -
                                  corner(regions, b, false, axis) - corner(regions, b, true, axis));
        half_hops += TRD_MIN(apart, 2 * torus->round[axis] - apart);
    }
    return half_hops > 0 ? half_hops / 2.0 : regions->machine->slot_cost;
}

double trd_region_distance(const trd_regions *regions, int32_t a, int32_t b)
{
    const toroid_machine *machine = regions->machine;
    if (machine->kind == TRD_MACHINE_TORUS) {
        return between_centres(regions, a, b);
    }
    const trd_region *one = &regions->region[a];
    const trd_region *other = &regions->region[b];
    const int64_t samples = machine->kind == TRD_MACHINE_TREE ? 1 : SAMPLES;
    double sum = 0;
    for (int64_t i = 0; i < samples; i++) {
        for (int64_t j = 0; j < samples; j++) {
            sum += trd_mean_distance(
                machine, regions->order[one->first + (2 * i + 1) * one->size / (2 * samples)],
                regions->order[other->first + (2 * j + 1) * other->size / (2 * samples)]);
        }
    }
    return sum / (double)(samples * samples);
}

bool trd_region_faces(const trd_regions *regions, int32_t region, int32_t other)
{
    const int axis =
        regions->machine->kind == TRD_MACHINE_TORUS ? longest_axis(regions, region) : -1;
    return axis >= 0 &&
           (corner(regions, other, true, axis) < corner(regions, region, false, axis) ||
            corner(regions, other, false, axis) > corner(regions, region, true, axis));
}

int32_t trd_first_share(int32_t first, int32_t second, int32_t ranks, bool prefer_second)
{
    const bool fill_second =
        first == second || ranks <= TRD_MIN(first, second) ? prefer_second : second > first;
    return fill_second ? TRD_MAX(0, ranks - second) : TRD_MIN(ranks, first);
}
