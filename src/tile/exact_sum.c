/* The least sum over all trees of cuts: a hull for each group, from each way to split it. */
#include "tile/groups.h"
#include "tile/hulls.h"
#include "tile/methods.h"

double trd_tile_exact_sum(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch)
{
    const trd_tile_groups groups = trd_tile_groups_new(tree->problem, scratch);
    trd_tile_hulls store = trd_tile_hulls_new(tree->problem, cost, scratch);
    trd_tile_hull *hulls = TRD_NEW(scratch, groups.count, trd_tile_hull);
    if (scratch->failed) {
        return 0;
    }
    for (int32_t group = 1; group < groups.count; group++) {
        const int kind = trd_tile_top_kind(&groups, group);
        store.area = groups.area[group];
        store.roots = groups.roots[group];
        trd_tile_subgroup part = trd_tile_subgroups(&groups, group);
        while (trd_tile_next_split(&part, group)) {
            trd_tile_add_split(&store, &hulls[part.number], &hulls[group - part.number]);
        }
        hulls[group] = trd_tile_is_single(&groups, group)
                           ? trd_tile_leaf_hull(&store, groups.first_rank[kind], store.area)
                           : trd_tile_finish_hull(&store);
        if (!trd_tile_hulls_spend(&store, budget)) {
            return 0;
        }
    }
    return trd_tile_round_down(tree->problem,
                               trd_tile_take_best(&store, &hulls[groups.count - 1], cost, tree));
}
