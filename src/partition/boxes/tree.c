#include "partition/boxes/tree.h"

double trd_greedy_tree(const trd_estimator *estimator, const trd_region *region, trd_node *nodes)
{
    if (region->parts == 1) {
        return trd_whole_load(estimator, region);
    }
    *nodes = trd_greedy_split(estimator, region);
    if (nodes->parts == 0) {
        return nodes->estimate[0] = nodes->estimate[1] = trd_whole_load(estimator, region);
    }
    for (int side = 0; side < 2; side++) {
        const trd_region half = trd_side_of(region, nodes, side);
        if (half.parts > 1) {
            nodes->estimate[side] = trd_greedy_tree(estimator, &half, trd_child(nodes, side));
        }
    }
    return trd_split_estimate(nodes);
}

void trd_tree_boxes(const trd_region *region, trd_node *nodes, trd_box *boxes)
{
    if (region->parts == 1 || nodes->parts == 0) {
        for (int32_t part = 0; part < region->parts; part++) {
            boxes[region->first + part] = part == 0 ? region->box : (trd_box){0};
        }
        return;
    }
    for (int side = 0; side < 2; side++) {
        const trd_region half = trd_side_of(region, nodes, side);
        trd_tree_boxes(&half, trd_child(nodes, side), boxes);
    }
}
