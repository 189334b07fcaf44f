/* A region holds its core and, on each side, an arm: the core's cross-section, carried on to
 * wherever that cut falls. No two arms share a cell, and the edges across the end of an arm leave
 * the region. So the weighted load is at least the core's weight plus, for each arm, the least over
 * its cut's range of its weight and those edges. This never takes load to be monotone: an arm that
 * reaches a coast is cheaper than none. */
#include "partition/methods/rectilinear/exact/region.h"

#include <math.h>

typedef struct arm {
    const trd_axis_scan *scan;
    const trd_axis_scan *links; /* NULL unless neighbours are in doubt */
    int32_t start;
    int32_t end;
    double slowest;
    double least_face; /* no position has a lighter one */
} arm;

static bool is_linked(const arm *reach, const trd_prefix *prefix)
{
    if (reach->links == NULL) {
        return false;
    }
    const bool apart = reach->links->sums != reach->scan->sums;
    return (apart ? trd_prefix_at(reach->links, prefix->at).face : prefix->face) > 0;
}

/* The walk ends once the weight alone is too much, which is after about as many steps as an edge
 * outweighs a cell. `charge` is due where an edge crosses the end. */
static double cheapest_end(trd_search_node *node, const arm *reach, double charge)
{
    const int step = reach->end < reach->start ? -1 : 1;
    trd_prefix prefix = trd_prefix_at(reach->scan, reach->start);
    const double before = prefix.weight;
    double cheapest = HUGE_VAL;
    for (;;) {
        const double weight = fabs(prefix.weight - before);
        const double due = charge > 0 && is_linked(reach, &prefix) ? charge : 0;
        cheapest = fmin(cheapest, weight + reach->slowest * (prefix.face + due));
        trd_spend(&node->budget, node->subproblem->context->prefix_work);
        if (prefix.at == reach->end || weight + reach->slowest * reach->least_face >= cheapest) {
            return cheapest;
        }
        prefix = trd_prefix_at(reach->scan, prefix.at + step);
    }
}

/* Without holes, every line of the core's cross-section has an edge across an inner cut. */
static double least_face(const trd_prefix_sums *sums, const trd_box *core, int axis, double cells)
{
    const int64_t width =
        trd_position(sums, axis, core->high[axis]) - trd_position(sums, axis, core->low[axis]);
    return sums->request->problem.has_holes ? 0 : cells / (double)width * sums->axis[axis].halo;
}

static double both_arms(trd_search_node *node, const trd_tile_region *region, const trd_box *core,
                        int axis, double cells)
{
    const trd_subproblem *subproblem = node->subproblem;
    const trd_proof_context *context = subproblem->context;
    const trd_range *cut = &node->range[subproblem->first[axis] + region->slab[axis]];
    trd_axis_scan scan;
    trd_axis_scan links;
    trd_scan_open(&scan, context->sums, core, axis);
    if (context->links != NULL) {
        trd_scan_open(&links, context->links, core, axis);
    }
    const arm back = {&scan,           context->links != NULL ? &links : NULL,
                      core->low[axis], cut[0].low,
                      region->slowest, least_face(context->sums, core, axis, cells)};
    arm forth = back;
    forth.start = core->high[axis];
    forth.end = cut[1].high;
    if (context->pruning == TRD_NO_FACES && (back.start != back.end || forth.start != forth.end)) {
        return 0;
    }
    const double charge = context->links != NULL ? context->neighbour_cost : 0;
    const double apart = cheapest_end(node, &back, charge) + cheapest_end(node, &forth, charge);
    if (charge == 0 || subproblem->slabs[axis] > 2) {
        return apart;
    }
    /* With two slabs, both ends lead to one neighbour, which is paid for once. */
    return fmin(apart, cheapest_end(node, &back, 0) + cheapest_end(node, &forth, 0) +
                           region->slowest * charge);
}

double trd_least_weighted_load(trd_search_node *node, const trd_tile_region *region,
                               const trd_box *core, trd_content content)
{
    const trd_proof_context *context = node->subproblem->context;
    /* In a plain table a face weighs the same wherever it lies, so the cheapest arm is none. */
    if (!context->sums->detailed && context->pruning != TRD_NO_FACES) {
        return trd_plain_weighted_load(region, content);
    }
    content.halo = 0;
    double weighted_load = trd_plain_weighted_load(region, content);
    for (int axis = 0; axis < node->subproblem->axes; axis++) {
        if (region->slab[axis] != TRD_ALL_SLABS) {
            weighted_load += both_arms(node, region, core, axis, content.cells);
        }
    }
    return weighted_load;
}

static trd_content content_of(trd_search_node *node, const trd_box *core)
{
    trd_spend(&node->budget, 3 * node->subproblem->context->prefix_work);
    return trd_box_content(node->subproblem->context->sums, core);
}

bool trd_region_fits(trd_search_node *node, const trd_tile_region *region)
{
    trd_box core = {0};
    return !trd_core_of(node, region, &core) ||
           trd_core_fits(node, region, &core, content_of(node, &core));
}

double trd_cost_at_leaf(trd_search_node *node)
{
    double cost = 0;
    for (int64_t index = 0; index < node->subproblem->region_count; index++) {
        const trd_tile_region *tile = &node->subproblem->regions[index];
        trd_box box = {0};
        if (tile->tiles == 1 && trd_core_of(node, tile, &box)) {
            const trd_content content = content_of(node, &box);
            cost =
                content.cells > tile->most_cells
                    ? HUGE_VAL
                    : fmax(cost, trd_least_weighted_load(node, tile, &box, content) / tile->speed);
        }
    }
    return cost;
}
