/* Narrowing a node's ranges, without losing any plan whose loads are within the limit.
 *
 * Each call returns false only if no such plan is left; the ranges then mean nothing. If the budget
 * runs out they stop early, and the ranges still hold every such plan. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_EXACT_NARROW_H
#define TRD_PARTITION_METHODS_RECTILINEAR_EXACT_NARROW_H

#include "partition/methods/rectilinear/exact/region.h"

/* Running out of memory is noted in the pool. */
trd_search_node trd_search_node_new(const trd_subproblem *subproblem, trd_pool *pool);

/* Gives the cuts every position that the constraints on widths and tiles allow. */
bool trd_open_ranges(trd_search_node *node, trd_pool *pool);

/* Keeps a cut within a range, and moves the others out of its way. */
bool trd_confine(trd_search_node *node, int axis, int32_t cut, trd_range range);

/* Makes the next shaving look at every region, as it must once the limit has fallen. */
void trd_mark_all_pending(trd_search_node *node);

/* Drops each end of a range at which a region does not fit, until there is none. */
bool trd_shave(trd_search_node *node);

/* Shaves, and also drops each end at which shaving would refute the node; a coarse node has each
 * end tried once. `saved` has room for its ranges. */
bool trd_probe(trd_search_node *node, trd_range *saved);

#endif
