/* A region holds its core and, on each side, an arm: the core's cross-section, carried on to
 * wherever that cut falls. No two arms share a cell, and the edges across the end of an arm leave
 * the region. So the burden is at least the core's weight plus, for each arm, the least over its
 * cut's range of its weight and those edges. This never takes load to be monotone: an arm that
 * reaches a coast is cheaper than none. */
#include "partition/methods/rectilinear/exact/region.h"

#include <math.h>

typedef struct arm {
    const trd_lane *lane;
    const trd_lane *links; /* NULL unless neighbours are in doubt */
    int32_t start;
    int32_t end;
    double slowest;
    double least_face; /* no position has a lighter one */
} arm;

static bool is_linked(const arm *reach, const trd_plane *plane)
{
    if (reach->links == NULL) {
        return false;
    }
    const bool apart = reach->links->table != reach->lane->table;
    return (apart ? trd_plane_at(reach->links, plane->at).face : plane->face) > 0;
}

/* The walk ends once the weight alone is too much, which is after about as many steps as an edge
 * outweighs a cell. `charge` is due where an edge crosses the end. */
static double cheapest_end(trd_node *node, const arm *reach, double charge)
{
    const int step = reach->end < reach->start ? -1 : 1;
    trd_plane plane = trd_plane_at(reach->lane, reach->start);
    const double before = plane.weight;
    double cheapest = HUGE_VAL;
    for (;;) {
        const double weight = fabs(plane.weight - before);
        const double due = charge > 0 && is_linked(reach, &plane) ? charge : 0;
        cheapest = fmin(cheapest, weight + reach->slowest * (plane.face + due));
        trd_spend(&node->budget, node->frame->setting->plane_work);
        if (plane.at == reach->end || weight + reach->slowest * reach->least_face >= cheapest) {
            return cheapest;
        }
        plane = trd_plane_at(reach->lane, plane.at + step);
    }
}

/* Without holes, every line of the core's cross-section has an edge across an inner cut. */
static double least_face(const trd_table *table, const trd_box *core, int axis, double cells)
{
    const int64_t width =
        trd_position(table, axis, core->high[axis]) - trd_position(table, axis, core->low[axis]);
    return table->request->problem.has_holes ? 0 : cells / (double)width * table->axis[axis].halo;
}

static double both_arms(trd_node *node, const trd_region *region, const trd_box *core, int axis,
                        double cells)
{
    const trd_frame *frame = node->frame;
    const trd_setting *setting = frame->setting;
    const trd_range *cut = &node->range[frame->first[axis] + region->slab[axis]];
    trd_lane lane;
    trd_lane links;
    trd_lane_open(&lane, setting->table, core, axis);
    if (setting->links != NULL) {
        trd_lane_open(&links, setting->links, core, axis);
    }
    const arm back = {&lane,           setting->links != NULL ? &links : NULL,
                      core->low[axis], cut[0].low,
                      region->slowest, least_face(setting->table, core, axis, cells)};
    arm forth = back;
    forth.start = core->high[axis];
    forth.end = cut[1].high;
    if (setting->pruning == TRD_NO_FACES && (back.start != back.end || forth.start != forth.end)) {
        return 0;
    }
    const double charge = setting->links != NULL ? setting->neighbour_cost : 0;
    const double apart = cheapest_end(node, &back, charge) + cheapest_end(node, &forth, charge);
    if (charge == 0 || frame->slabs[axis] > 2) {
        return apart;
    }
    /* With two slabs, both ends lead to one neighbour, which is paid for once. */
    return fmin(apart, cheapest_end(node, &back, 0) + cheapest_end(node, &forth, 0) +
                           region->slowest * charge);
}

double trd_least_burden(trd_node *node, const trd_region *region, const trd_box *core,
                        trd_content content)
{
    const trd_setting *setting = node->frame->setting;
    /* In a plain table a face weighs the same wherever it lies, so the cheapest arm is none. */
    if (!setting->table->detailed && setting->pruning != TRD_NO_FACES) {
        return trd_plain_burden(region, content);
    }
    content.halo = 0;
    double burden = trd_plain_burden(region, content);
    for (int axis = 0; axis < node->frame->axes; axis++) {
        if (region->slab[axis] != TRD_ALL_SLABS) {
            burden += both_arms(node, region, core, axis, content.cells);
        }
    }
    return burden;
}

static trd_content content_of(trd_node *node, const trd_box *core)
{
    trd_spend(&node->budget, 3 * node->frame->setting->plane_work);
    return trd_box_content(node->frame->setting->table, core);
}

bool trd_region_fits(trd_node *node, const trd_region *region)
{
    trd_box core = {0};
    return !trd_core_of(node, region, &core) ||
           trd_core_fits(node, region, &core, content_of(node, &core));
}

double trd_cost_at_leaf(trd_node *node)
{
    double cost = 0;
    for (int64_t index = 0; index < node->frame->region_count; index++) {
        const trd_region *tile = &node->frame->regions[index];
        trd_box box = {0};
        if (tile->tiles == 1 && trd_core_of(node, tile, &box)) {
            const trd_content content = content_of(node, &box);
            cost = content.cells > tile->most_cells
                       ? HUGE_VAL
                       : fmax(cost, trd_least_burden(node, tile, &box, content) / tile->speed);
        }
    }
    return cost;
}
