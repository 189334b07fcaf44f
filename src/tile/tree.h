/* A tiling as a tree of cuts. Node r, for r below the number of processors, is the zone of rank r.
 *
 * Each node has a frame of its own, in which its children lie side by side. That frame is its
 * parent's, or the transpose of it, so a whole subtree turns by one flag. In a w x h rectangle of
 * its frame, a subtree's widths and heights add up to per_width w + per_height h + fixed. */
#ifndef TRD_TILE_TREE_H
#define TRD_TILE_TREE_H

#include "tile/problem.h"

typedef struct trd_tile_node {
    double area;
    double per_width;
    double per_height;
    double fixed;  /* from corner squares, whose size does not depend on the rectangle */
    double widest; /* no zone below has a larger share of the width */
    double tallest;
    int32_t child[2]; /* -1 in a leaf */
    int32_t parent;   /* -1 at the root */
    bool turned;
    /* In place of a cut, the smaller child takes a square in a corner and the larger keeps the
     * rest. It counts only while the larger is a leaf. */
    bool cornered;
} trd_tile_node;

typedef struct trd_tile_tree {
    const trd_tile_problem *problem;
    trd_tile_node *nodes; /* NULL if memory ran out */
    int32_t used;
    int32_t root;
} trd_tile_tree;

typedef struct trd_tile_rect {
    double x;
    double y;
    double width;
    double height;
} trd_tile_rect;

/* One rectangle, or the two that make up an L. */
typedef struct trd_tile_zone {
    trd_tile_rect boxes[2];
    int count;
} trd_tile_zone;

/* A node in its rectangle, which is given in the frame of the node's parent. */
typedef struct trd_tile_visit {
    int32_t node;
    double width;
    double height;
} trd_tile_visit;

/* How far the zones' widths plus heights rise above a level. */
typedef struct trd_tile_excess {
    double most; /* infinite if a corner square does not fit */
    double squares;
    int64_t visits;
} trd_tile_excess;

/* The leaves alone. */
trd_tile_tree trd_tile_tree_new(const trd_tile_problem *problem, trd_pool *pool);
void trd_tile_tree_clear(trd_tile_tree *tree);
void trd_tile_tree_copy(trd_tile_tree *target, const trd_tile_tree *source);

/* Each joins subtrees under a new root, which it returns. `stacked` puts them above one another.
 */
int32_t trd_tile_join(trd_tile_tree *tree, int32_t first, int32_t second, bool stacked);
int32_t trd_tile_join_corner(trd_tile_tree *tree, int32_t outer, int32_t inner);
/* A balanced subtree of any number. It uses up `parts`. */
int32_t trd_tile_join_all(trd_tile_tree *tree, int32_t *parts, int32_t count, bool stacked);

/* Works out a node's figures from its children's. */
void trd_tile_refresh(trd_tile_node *nodes, int32_t at);

/* Which child keeps the rest of a corner, or -1 where the node is a plain cut. */
static inline int trd_tile_outer_child(const trd_tile_node *nodes, const trd_tile_node *node)
{
    if (!node->cornered) {
        return -1;
    }
    const int larger = nodes[node->child[1]].area > nodes[node->child[0]].area;
    return nodes[node->child[larger]].child[0] < 0 ? larger : -1;
}

double trd_tile_tree_sum(const trd_tile_tree *tree);

/* Skips the subtrees that cannot reach `level`. `stack` has room for a visit per processor. */
trd_tile_excess trd_tile_tree_excess(const trd_tile_tree *tree, double level,
                                     trd_tile_visit *stack);

/* Lists the nodes, parents first, and says for each whether its children are stacked. */
void trd_tile_tree_order(const trd_tile_tree *tree, int32_t *order, bool *stacked);

/* Puts the zones in the unit square into zeroed `zones`, by processor. */
void trd_tile_tree_zones(const trd_tile_tree *tree, trd_pool *pool, trd_tile_zone *zones);

#endif
