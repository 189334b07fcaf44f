#include "partition/methods/boxes/tree.h"

#include <stdlib.h>

double trd_greedy_tree(const trd_estimator *estimator, const trd_box_region *region,
                       trd_tree_node *nodes)
{
    if (region->parts == 1) {
        return trd_whole_load(estimator, region);
    }
    *nodes = trd_greedy_split(estimator, region);
    if (nodes->parts == 0) {
        return nodes->estimate[0] = nodes->estimate[1] = trd_whole_load(estimator, region);
    }
    for (int side = 0; side < 2; side++) {
        const trd_box_region half = trd_side_of(region, nodes, side);
        if (half.parts > 1) {
            nodes->estimate[side] = trd_greedy_tree(estimator, &half, trd_child(nodes, side));
        }
    }
    return trd_split_estimate(nodes);
}

double trd_weigh_tree(const trd_estimator *estimator, const trd_box_region *region,
                      trd_tree_node *nodes)
{
    if (region->parts == 1) {
        return trd_whole_load(estimator, region);
    }
    if (nodes->parts == 0) {
        return nodes->estimate[0] = nodes->estimate[1] = trd_whole_load(estimator, region);
    }
    for (int side = 0; side < 2; side++) {
        const trd_box_region half = trd_side_of(region, nodes, side);
        nodes->estimate[side] = trd_weigh_tree(estimator, &half, trd_child(nodes, side));
    }
    return trd_split_estimate(nodes);
}

static bool meets(const trd_split *split, int32_t parts, double target)
{
    return split->parts == parts && trd_split_estimate(split) <= target;
}

static trd_split slid_split(const trd_split_span *span, const trd_tree_node *node, double target)
{
    int32_t near = TRD_CLAMP(node->at, span->first_cut, span->last_cut);
    const trd_split kept = trd_split_at(span, near, node->parts);
    if (meets(&kept, node->parts, target)) {
        return kept;
    }
    trd_split far = trd_balanced_split(span, node->parts);
    while (meets(&far, node->parts, target) && abs(far.at - near) > 1) {
        const int32_t middle = near + (far.at - near) / 2;
        const trd_split split = trd_split_at(span, middle, node->parts);
        if (meets(&split, node->parts, target)) {
            far = split;
        } else {
            near = middle;
        }
    }
    return far.parts == node->parts ? far : kept;
}

bool trd_slide_cuts(const trd_estimator *estimator, const trd_box_region *region, double target,
                    trd_tree_node *nodes)
{
    trd_split_span span;
    if (region->parts == 1) {
        return true;
    }
    if (!trd_split_span_open(&span, estimator, region, nodes->axis)) {
        return false;
    }
    const trd_split split = slid_split(&span, nodes, target);
    if (split.parts != nodes->parts) {
        return false;
    }
    *nodes = split;
    const trd_box_region halves[] = {trd_side_of(region, nodes, 0), trd_side_of(region, nodes, 1)};
    return trd_slide_cuts(estimator, &halves[0], target, trd_child(nodes, 0)) &&
           trd_slide_cuts(estimator, &halves[1], target, trd_child(nodes, 1));
}

void trd_tree_boxes(const trd_box_region *region, trd_tree_node *nodes, trd_box *boxes)
{
    if (region->parts == 1 || nodes->parts == 0) {
        for (int32_t part = 0; part < region->parts; part++) {
            boxes[region->first + part] = part == 0 ? region->box : (trd_box){0};
        }
        return;
    }
    for (int side = 0; side < 2; side++) {
        const trd_box_region half = trd_side_of(region, nodes, side);
        trd_tree_boxes(&half, trd_child(nodes, side), boxes);
    }
}
