/* A low sum from trees whose every group is a run of neighbouring ranks. Short runs are split in
 * every way. A longer one must start at the slowest rank, and sheds a short run from its top, as a
 * squarified treemap sheds a strip. */
#include "tile/hulls.h"
#include "tile/methods.h"

typedef struct runs {
    const trd_tile_problem *problem;
    trd_tile_hulls store;
    int32_t longest;       /* of the short runs */
    trd_tile_hull *shorts; /* by end, then by length */
    trd_tile_hull *lowest; /* of the runs from rank 0, by end */
} runs;

static trd_tile_hull *hull_of(const runs *table, int32_t start, int32_t end)
{
    return start == 0 ? &table->lowest[end]
                      : &table->shorts[(int64_t)(end - 1) * table->longest + end - start - 1];
}

static void make_hull(runs *table, int32_t start, int32_t end, double slack)
{
    const trd_tile_problem *problem = table->problem;
    trd_tile_hulls *store = &table->store;
    store->area = problem->area_below[end] - problem->area_below[start];
    store->roots = problem->root_below[end] - problem->root_below[start];
    /* A run that is far from its squares, by its own measure, is seldom worth keeping. */
    store->slack = fmin(slack, store->roots / 10 + sqrt(problem->area[end - 1]));
    for (int32_t middle = TRD_MAX(start + 1, end - table->longest); middle < end; middle++) {
        trd_tile_add_split(store, hull_of(table, start, middle), hull_of(table, middle, end));
    }
    *hull_of(table, start, end) = end - start == 1
                                      ? trd_tile_leaf_hull(store, start, problem->area[start])
                                      : trd_tile_finish_hull(store);
}

void trd_tile_runs(trd_tile_tree *tree, int32_t longest, trd_budget *budget, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    const double cost = trd_tile_tree_sum(tree);
    runs table = {problem, trd_tile_hulls_new(problem, cost, scratch), longest,
                  TRD_NEW(scratch, (int64_t)problem->count * longest, trd_tile_hull),
                  TRD_NEW(scratch, problem->count + 1, trd_tile_hull)};
    const double slack = table.store.slack;
    if (scratch->failed) {
        return;
    }
    for (int32_t end = 1; end <= problem->count; end++) {
        for (int32_t start = end - 1; start > 0 && end - start <= longest; start--) {
            make_hull(&table, start, end, slack);
        }
        make_hull(&table, 0, end, slack);
        if (!trd_tile_hulls_spend(&table.store, budget)) {
            return;
        }
    }
    trd_tile_take_best(&table.store, &table.lowest[problem->count], cost, tree);
}
