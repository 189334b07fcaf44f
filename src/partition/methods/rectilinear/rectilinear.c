#include "partition/methods/rectilinear/rectilinear.h"

#include "partition/methods/equal_split.h"
#include "partition/methods/rectilinear/exact/exact.h"
#include "partition/methods/rectilinear/grids.h"
#include "partition/methods/rectilinear/land.h"
#include "partition/methods/rectilinear/multistart.h"
#include "partition/problem/rules.h"

static toroid_status set_board(const trd_search *search, trd_board *board, toroid_error *error)
{
    const trd_request *request = search->request;
    const trd_problem *problem = &request->problem;
    const trd_table *table = search->table;
    const trd_box whole = trd_whole_box(&table->lattice);
    *board = (trd_board){.search = search,
                         .request = request,
                         .table = table,
                         .axes = table->lattice.axes,
                         .symmetric = request->symmetric && table->lattice.axes == 2,
                         .total = trd_box_content(table, &whole).weight,
                         .neighbour_cost = trd_neighbour_load(problem)};
    for (int axis = 0; axis < board->axes; axis++) {
        board->guesses_neighbours |=
            problem->neighbour_cost > 0 && problem->has_holes && table->axis[axis].halo == 0;
    }
    const bool drops = request->drop_land && problem->has_holes;
    return drops ? trd_make_wet_table(search, request->land_halo, &board->wet, error) : TOROID_OK;
}

static bool end_visits(void *context, const int32_t *slabs)
{
    (void)context;
    (void)slabs;
    return false;
}

/* `proven` says that every plan was tried. */
static toroid_status refuse(const trd_board *board, bool proven, toroid_error *error)
{
    const trd_request *request = board->request;
    const trd_geometry *geometry = &request->problem.geometry;
    const int32_t parts = request->parts;
    const trd_label limits = trd_limits_label(request, false);
    const char *under = limits.text[0] != '\0' ? " under " : "";
    if (!request->drop_land && trd_each_grid(board, parts, parts, end_visits, NULL)) {
        return TRD_REFUSE(
            error, "no %sprocess grid of %" PRId32 " tiles fits %s cells%s%s; try other --parts",
            request->symmetric ? "square (--symmetric) " : "", parts,
            trd_sides_label(geometry->axes, geometry->side).text, under, limits.text);
    }
    if (!proven && board->search->run->stopped) {
        return TRD_FAIL(error, TOROID_STOPPED, "the search was stopped before it had a valid plan");
    }
    return TRD_REFUSE(
        error, "%s rectilinear plan%s with %s%" PRId32 " %stiles%s%s%s%s",
        proven ? "there is no" : "the search found no", request->has_grid ? " on this --grid" : "",
        request->drop_land ? "at most " : "", parts, request->drop_land ? "wet " : "",
        request->tiles != TRD_TILES_UNEQUAL ? " by the rule of --tiles" : "",
        request->max_cells < HUGE_VAL ? " within --max-cells" : "", under, limits.text);
}

/* Every grid that was passed over breaks a constraint, or has a tile heavier than the best plan's
 * cost; the others were measured. So no plan of the class costs less. */
static bool search_equal_tiles(trd_search *search, const trd_board *board, trd_candidate *best)
{
    const trd_run *run = search->run;
    const double work = run->exact ? HUGE_VAL : trd_by_effort(run, 1e8, 1e9, 1e10);
    const bool finished =
        trd_try_equal_tiles(board, search->request->tiles, work, best, search->pool);
    if (finished && best->score.excess == 0 && !board->guesses_neighbours) {
        trd_bound_raise(&search->bound, &search->request->problem, best->score.cost,
                        "every layout of equal tiles", true);
    }
    return finished;
}

static trd_candidate measured(const trd_board *board, const trd_cuts *cuts, trd_pool *pool)
{
    trd_budget budget = trd_budget_new(board->search->run, HUGE_VAL);
    trd_candidate candidate = {.score = trd_no_score()};
    trd_pool scratch = {0};
    trd_tiling tiling = trd_tiling_new(board, cuts->slabs, &budget, &scratch);
    if (!scratch.failed) {
        trd_cuts_copy(board->axes, &tiling.cuts, cuts);
        trd_tidy(board, &tiling.cuts);
        trd_measure(&tiling);
        trd_replace(board, &candidate, &tiling.best, pool);
    }
    trd_pool_close(&scratch, pool);
    return candidate;
}

/* Without cuts if the equal split has no room, or is not on a process grid that may be used. */
static trd_candidate measure_equal_split(const trd_board *board, trd_pool *pool)
{
    trd_cuts cuts;
    if (!trd_equal_split_cuts(board->table, pool, &cuts) ||
        (board->symmetric && cuts.slabs[0] != cuts.slabs[1]) ||
        (board->request->has_grid && board->request->drop_land)) {
        return (trd_candidate){.score = trd_no_score()};
    }
    return measured(board, &cuts, pool);
}

static toroid_status true_cost(const trd_board *board, const trd_cuts *cuts, trd_pool *pool,
                               double *cost, toroid_error *error)
{
    const trd_layout layout = trd_layout_of_cuts(board->axes, cuts, NULL, pool);
    const trd_layout real = trd_layout_on_grid(board->table, &layout, pool);
    trd_loads loads;
    TRD_TRY(trd_pool_check(pool, "the plan", error));
    TRD_TRY(trd_loads_of_layout(&board->request->problem, &real, pool, &loads, error));
    *cost = loads.cost;
    return TOROID_OK;
}

/* Where costs were guessed, the equal split may be better than it looked. */
static toroid_status check_guess(const trd_board *board, trd_candidate *best, trd_pool *pool,
                                 toroid_error *error)
{
    const trd_candidate equal = measure_equal_split(board, pool);
    double equal_cost = 0;
    double best_cost = 0;
    if (equal.score.excess == 0) {
        TRD_TRY(true_cost(board, &equal.cuts, pool, &equal_cost, error));
        TRD_TRY(true_cost(board, &best->cuts, pool, &best_cost, error));
    }
    *best = equal_cost < best_cost ? equal : *best;
    return TOROID_OK;
}

/* Among holes, a tight cap is easier to meet by making the most cells in a tile the cost. */
static void meet_cap(const trd_board *board, trd_candidate *best, trd_pool *pool)
{
    trd_search search = *board->search;
    trd_board counting = {.search = &search,
                          .wet = board->wet,
                          .axes = board->axes,
                          .symmetric = board->symmetric,
                          .counts_cells = true,
                          .total = (double)board->request->problem.existing};
    if (trd_make_wet_table(&search, 0, &counting.table, NULL) != TOROID_OK) {
        return;
    }
    counting.request = counting.table->request;
    search.earlier = NULL;
    search.bound.value = board->request->max_cells;
    best->score = trd_no_score();
    trd_hold_contest(&counting, best, pool);
    const bool met = trd_meets_bound(&counting, &best->score);
    best->score = trd_no_score();
    if (met) {
        *best = measured(board, &best->cuts, pool);
        trd_hold_contest(board, best, pool);
    }
}

/* With land dropped, the best equal tiles of every rule are the plan to beat. */
static bool search_unequal_tiles(const trd_board *board, trd_candidate *best, trd_pool *pool)
{
    static const trd_tile_rule rules[] = {TRD_TILES_UNEQUAL, TRD_TILES_NEMO, TRD_TILES_FMS};
    const trd_run *run = board->search->run;
    *best = measure_equal_split(board, pool);
    for (int at = 0; at < TRD_COUNT(rules) && board->request->drop_land && !pool->failed; at++) {
        trd_try_equal_tiles(board, rules[at], trd_by_effort(run, 3e6, 3e7, 1e9), best, pool);
    }
    if (!pool->failed && !trd_meets_bound(board, &best->score)) {
        trd_hold_contest(board, best, pool);
    }
    if (best->score.excess > 0 && board->request->max_cells < HUGE_VAL &&
        board->request->problem.has_holes && !pool->failed) {
        meet_cap(board, best, pool);
    }
    const double work = run->exact ? HUGE_VAL : trd_by_effort(run, 2e7, 2e8, 2e9);
    return pool->failed || best->score.excess == 0 || trd_try_all_cuts(board, work, best, pool);
}

toroid_status trd_search_rectilinear(trd_search *search, toroid_error *error)
{
    trd_pool *pool = search->pool;
    const bool unequal = search->request->tiles == TRD_TILES_UNEQUAL;
    trd_board board;
    trd_candidate best = {.score = trd_no_score()};
    TRD_TRY(set_board(search, &board, error));
    const bool proven = unequal ? search_unequal_tiles(&board, &best, pool)
                                : search_equal_tiles(search, &board, &best);
    TRD_TRY(trd_pool_check(pool, "the search for cuts", error));
    if (best.score.excess > 0) {
        return refuse(&board, proven, error);
    }
    if (board.guesses_neighbours && unequal && search->earlier == NULL) {
        TRD_TRY(check_guess(&board, &best, pool, error));
    }
    int32_t *part_of_tile = trd_number_wet_tiles(&board, &best.cuts, pool);
    search->layout = trd_layout_of_cuts(board.axes, &best.cuts, part_of_tile, pool);
    return trd_pool_check(pool, "the plan", error);
}

const trd_method trd_rectilinear_method = {
    .name = "rectilinear",
    .kind = TRD_BY_CUTS,
    .covers_grid = true,
    .distributed = true,
    .supports = TRD_EDGE_MODEL | TRD_SPARSE | TRD_COMMON_CLASSES | TRD_TILE_CLASSES | TRD_MIN_WIDTH,
    .proves = TRD_EDGE_MODEL | TRD_SPARSE | TRD_COMMON_CLASSES | TRD_TILE_CLASSES | TRD_MIN_WIDTH,
    .search = trd_search_and_prove_rectilinear,
    .can_prove = trd_rectilinear_can_prove,
    .check = trd_check_cuts,
};
