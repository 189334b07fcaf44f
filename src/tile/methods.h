/* The ways to make a tree. Each builds into a tree of leaves alone. One that runs out of memory
 * marks `scratch` as failed, and its tree is then of no use. */
#ifndef TRD_TILE_METHODS_H
#define TRD_TILE_METHODS_H

#include "tile/tree.h"

/* Full-height columns, or full-width rows if `turned`. The first is the best there is for the sum.
 * The second is the best for the max among those that group neighbouring ranks. */
void trd_tile_columns_sum(trd_tile_tree *tree, bool turned, trd_pool *scratch);
void trd_tile_columns_max(trd_tile_tree *tree, bool turned, trd_pool *scratch);

/* Bruls, Huizing and van Wijk's squarified treemap. */
void trd_tile_squarified(trd_tile_tree *tree, trd_pool *scratch);
/* Merges the two smallest groups until one is left, and cuts each rectangle's longer side. */
void trd_tile_merged(trd_tile_tree *tree);
/* Splits off the smallest zones, a third at a time; with `corners`, into a corner if they are few.
 */
void trd_tile_thirds(trd_tile_tree *tree, bool corners);

/* The steps that an exact search takes at the least: the ways to split a group of processors in
 * two, over all groups. Equal speeds count as alike. Infinite where the groups are too many. */
double trd_tile_splits(const trd_tile_problem *problem);

/* Each replaces a whole tree of cost `cost` by the best one of its class and returns a lower bound,
 * which meets the new cost. Out of budget, it leaves a tree that is no worse and returns less. */
double trd_tile_exact_sum(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch);
double trd_tile_exact_max(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch);
double trd_tile_exact_columns_max(trd_tile_tree *tree, double cost, trd_budget *budget,
                                  trd_pool *scratch);

typedef struct trd_tile_anneal_goal {
    trd_tile_objective objective;
    double bound;   /* the search ends on meeting it */
    double ceiling; /* for the sum: no zone may cost more; may be infinite */
    bool corners;
    double temperature; /* the first, relative to one that randomises any tree */
} trd_tile_anneal_goal;

/* Improves a whole tree, and never leaves it worse. */
void trd_tile_anneal(trd_tile_tree *tree, const trd_tile_anneal_goal *goal, trd_budget *budget,
                     uint64_t stream, trd_pool *scratch);

#endif
