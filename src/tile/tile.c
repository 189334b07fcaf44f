#include "toroid/tile.h"

#include "tile/factorisation/pattern.h"
#include "tile/nodes.h"
#include "tile/search.h"
#include "tile/tile_plan.h"

/* In both, whole blocks are shared by the speeds of `rounded`. */
static trd_tile_found tile_as_grid(trd_tile_layout *layout, const trd_tile_problem *rounded,
                                   trd_run *run, trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    trd_tile_found found = {.method = "annealing", .bound = {1, "a perfect balance"}};
    trd_tile_grid *grid = &layout->grid;
    *grid = trd_tile_grid_new(problem->grid, pool);
    if (!pool->failed) {
        trd_tile_grid_anneal(problem, run, grid, pool);
    }
    if (pool->failed) {
        return found;
    }
    if (!trd_bound_meets(1, grid->throughput, false) &&
        trd_tile_grid_exact(problem, run, grid, pool)) {
        found.method = "exact search";
        found.bound =
            (trd_tile_bound){trd_tile_round_down(problem, 1 / grid->throughput), "exact search"};
        found.bound_from_search = true;
    }
    trd_tile_grid_normalise(grid);
    trd_tile_grid_zones(problem, grid, layout->zones);
    if (layout->owners != NULL) {
        trd_tile_round_grid(rounded, grid, layout->owners, pool);
    }
    return found;
}

static trd_tile_found tile_as_tree(trd_tile_layout *layout, const trd_tile_problem *rounded,
                                   trd_run *run, trd_pool *pool)
{
    const trd_tile_found found = trd_tile_search(&layout->problem, run, pool);
    if (!pool->failed) {
        trd_tile_tree_zones(&found.tree, pool, layout->zones);
    }
    if (pool->failed || layout->owners == NULL) {
        return found;
    }
    if (rounded->scheme == TRD_TILE_STRIPS) {
        trd_tile_round_strips(rounded, layout->owners, pool);
    } else if (rounded->kernel == TRD_TILE_PRODUCT) {
        trd_tile_tree tree = found.tree;
        tree.problem = rounded;
        trd_tile_round_tree(&tree, layout->owners, pool);
    } else {
        const trd_tile_pattern pattern = trd_tile_column_pattern(rounded, layout->zones, pool);
        if (!pool->failed) {
            trd_tile_apply_pattern(rounded, &pattern, layout->owners);
        }
    }
    return found;
}

static trd_tile_found solve(trd_tile_layout *layout, trd_run *run, trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    trd_tile_layout *outer = layout->nodes != NULL ? layout->nodes : layout;
    const bool by_capacity =
        layout->nodes != NULL && layout->owners != NULL && problem->kernel == TRD_TILE_PRODUCT;
    const trd_tile_problem rounded =
        by_capacity ? trd_tile_node_capacities(problem, pool) : outer->problem;
    trd_tile_found found = {0};
    if (pool->failed) {
        return found;
    }
    if (!trd_tile_has_zones(problem)) {
        found.bound = (trd_tile_bound){trd_tile_least_kernel_time(problem, pool),
                                       "each step in its least time"};
        found.method = trd_tile_search_patterns(&outer->problem, run, outer->owners, pool);
    } else if (problem->scheme == TRD_TILE_GRID) {
        found = tile_as_grid(outer, &rounded, run, pool);
    } else {
        found = tile_as_tree(outer, &rounded, run, pool);
    }
    if (layout->nodes != NULL && !pool->failed) {
        trd_tile_divide_nodes(layout, pool);
    }
    return found;
}

static toroid_status refuse_exact(const trd_tile_problem *problem, toroid_error *error)
{
    if (!trd_tile_has_zones(problem)) {
        return TRD_REFUSE(error,
                          "--exact: no bound proves this plan optimal, and no search covers all "
                          "owners for --%s; without --exact you get the plan with its gap",
                          trd_tile_kernel_name(problem->kernel));
    }
    if (problem->scheme >= TRD_TILE_RECTANGLES) {
        return TRD_REFUSE(error,
                          "--exact: no bound proves this plan optimal, and no search covers all of "
                          "--scheme %s; take --scheme recursive, or leave --exact out to get the "
                          "plan with its gap",
                          trd_tile_scheme_name(problem->scheme));
    }
    return TRD_REFUSE(error,
                      "--exact: no bound proves this plan optimal, and these %d zones are too "
                      "many to search; without --exact you get the plan with its gap",
                      problem->count);
}

/* Nodes that came with a file of speeds are recorded as if they had been given as an option. */
static void put_options(trd_field *root, const toroid_options *options,
                        const trd_tile_problem *problem)
{
    trd_field *record = trd_put_options(root, options, "tile");
    if (problem->nodes != NULL && !trd_option_is_set(options, TRD_OPTION_SLOTS) &&
        !trd_option_is_set(options, TRD_OPTION_HOSTS)) {
        trd_put_int32s(record, "hosts", problem->hosts.of_processor, problem->count);
    }
}

static toroid_status make_plan(trd_list speeds, const toroid_options *options, trd_pool *pool,
                               toroid_plan **plan, toroid_error *error)
{
    trd_tile_layout layout = {0};
    const trd_tile_problem *problem = &layout.problem;
    TRD_TRY(trd_tile_read_problem(speeds, options, pool, &layout.problem, error));
    TRD_TRY(trd_tile_allocate_layout(&layout, pool, error));
    trd_run run;
    trd_run_start(&run, options);
    const bool exact = run.exact;
    /* No search without end could prove a plan of these schemes optimal. */
    run.exact &= problem->scheme < TRD_TILE_RECTANGLES;
    const trd_tile_found found = solve(&layout, &run, pool);
    TRD_TRY(trd_pool_check(pool, "the tiling", error));
    const double cost = trd_tile_cost(&layout, pool);
    TRD_TRY(trd_pool_check(pool, "the cost", error));
    if (exact && !run.stopped && !trd_bound_meets(cost, found.bound.value, false)) {
        return refuse_exact(&trd_tile_top_level(&layout)->problem, error);
    }
    TRD_TRY(trd_plan_new("tile", plan, error));
    trd_field *root = &(*plan)->root;
    trd_put_text(root, "method", found.method);
    trd_put_claims(root, cost, found.bound.value, false, found.bound.method);
    trd_tile_put_layout(root, &layout, pool);
    trd_field *search = trd_put_record(root, "search");
    trd_put_bool(search, "stopped", run.stopped);
    trd_put_bool(search, "bound_from_search", found.bound_from_search);
    put_options(root, options, problem);
    return trd_pool_check(pool, "the plan", error);
}

toroid_status toroid_tile(const double *speeds, int64_t count, const toroid_options *options,
                          toroid_plan **plan, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "there is nowhere to put the plan");
    }
    *plan = NULL;
    const trd_list list = speeds == NULL && count == 0 ? trd_option_list(options, TRD_OPTION_SPEEDS)
                                                       : (trd_list){speeds, count};
    trd_pool pool = {0};
    const toroid_status status = make_plan(list, options, &pool, plan, error);
    trd_pool_free(&pool);
    return trd_plan_finish(plan, status, error);
}
