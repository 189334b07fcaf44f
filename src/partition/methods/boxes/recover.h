/* From a list of boxes back to a tree of cuts, so that the cuts can be moved. */
#ifndef TRD_PARTITION_METHODS_BOXES_RECOVER_H
#define TRD_PARTITION_METHODS_BOXES_RECOVER_H

#include "partition/methods/boxes/tree.h"

typedef struct trd_bisection_tree {
    trd_estimator estimator; /* with the speeds in the order of the leaves */
    trd_box_region root;
    trd_tree_node *nodes; /* without estimates */
    int32_t *part_of_leaf;
} trd_bisection_tree;

/* For the method jagged, the tree finishes one axis before it starts the next. Boxes grow over the
 * holes that they left out. False if no tree gives these boxes, or without memory. */
bool trd_recover_tree(const trd_prefix_sums *sums, const trd_box *boxes, trd_pool *pool,
                      trd_bisection_tree *tree);

/* Writes each part's box, given nodes for the same root. `leaves` is room for as many boxes. */
void trd_boxes_by_part(const trd_bisection_tree *tree, trd_tree_node *nodes, trd_box *leaves,
                       trd_box *boxes);

#endif
