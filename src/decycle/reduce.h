/* Rules that shrink a multigraph, and leave the size of its best set, with `taken`, as it was. */
#ifndef TRD_DECYCLE_REDUCE_H
#define TRD_DECYCLE_REDUCE_H

#include "base/run.h"
#include "decycle/multigraph.h"

/* Looks at the vertices that have changed: for a degree of 2 or less, and for two edges to a pinned
 * vertex. */
void trd_apply_cheap_rules(trd_multigraph *graph);

/* Those too, and, while the budget lasts, the rules that look at a vertex's neighbourhood. `root`
 * is a pinned vertex, or -1. */
void trd_apply_local_rules(trd_multigraph *graph, int32_t root, trd_budget *budget);

/* Deletes groups of vertices that share their neighbours, and outnumber them. True if it did. */
bool trd_merge_twins(trd_multigraph *graph);

/* Charges the budget for what has been done to the graph. False once it is spent, or memory is. */
static inline bool trd_charge(trd_multigraph *graph, trd_budget *budget)
{
    const int64_t work = graph->work;
    graph->work = 0;
    return trd_spend(budget, work) && !graph->pool->failed;
}

#endif
