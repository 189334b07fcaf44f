#include "tile/search.h"

#include "plan/plan.h"
#include "tile/bounds.h"
#include "tile/grid.h"
#include "tile/methods.h"

typedef enum start {
    SUM_COLUMNS,
    SUM_ROWS,
    MAX_COLUMNS,
    MAX_ROWS,
    SQUARIFIED,
    MERGED,
    THIRDS
} start;

enum { STARTS = THIRDS + 1, MOST_CHAINS = 16, ALL_RECURSIVE = 4 };

typedef struct search {
    const trd_tile_problem *problem;
    trd_run *run; /* NULL for the constructions alone */
    trd_pool *pool;
    trd_tile_visit *stack;
    trd_tile_tree trial;
    trd_tile_found best;
    uint64_t streams; /* used so far */
} search;

/* A set of annealing runs, each from its own tree. */
typedef struct chains {
    search *state;
    trd_tile_anneal_goal goal;
    double work; /* of each */
    trd_tile_tree trees[MOST_CHAINS];
} chains;

static double cost_of(const search *state, const trd_tile_tree *tree, trd_tile_objective objective)
{
    return objective == TRD_TILE_SUM ? trd_tile_tree_sum(tree)
                                     : trd_tile_tree_excess(tree, 0, state->stack).most;
}

static bool meets_bound(const search *state, trd_tile_bound bound)
{
    return state->pool->failed || trd_bound_meets(state->best.cost, bound.value, false);
}

/* A tie goes to the earlier, simpler method; but a tie in the max goes to the lower sum. */
static void offer(search *state, const trd_tile_tree *tree, const char *method)
{
    trd_tile_found *best = &state->best;
    const double cost = cost_of(state, tree, state->problem->objective);
    const bool better = cost < best->cost * (1 - 1e-13);
    if (better || (cost <= best->cost * (1 + 1e-13) &&
                   trd_tile_tree_sum(tree) < trd_tile_tree_sum(&best->tree) * (1 - 1e-13))) {
        trd_tile_tree_copy(&best->tree, tree);
        best->cost = cost;
        best->method = method;
        if (state->run != NULL) {
            trd_run_note_cost(state->run, cost);
        }
    }
}

/* Builds into the trial tree, and offers it. */
static void try_start(search *state, start which)
{
    static const char *const names[] = {"columns",    "rows",    "columns", "rows",
                                        "squarified", "merging", "thirds"};
    trd_tile_tree *tree = &state->trial;
    trd_pool scratch = {0};
    trd_tile_tree_clear(tree);
    if (which <= SUM_ROWS) {
        trd_tile_columns_sum(tree, which == SUM_ROWS, &scratch);
    } else if (which <= MAX_ROWS) {
        trd_tile_columns_max(tree, which == MAX_ROWS, &scratch);
    } else if (which == SQUARIFIED) {
        trd_tile_squarified(tree, &scratch);
    } else if (which == MERGED) {
        trd_tile_merged(tree);
    } else {
        trd_tile_thirds(tree, false);
    }
    trd_pool_close(&scratch, state->pool);
    if (!state->pool->failed) {
        offer(state, tree, names[which]);
    }
}

static void try_starts(search *state)
{
    const bool sum = state->problem->objective == TRD_TILE_SUM;
    for (int which = 0; which < STARTS; which++) {
        if (!sum || (which != MAX_COLUMNS && which != MAX_ROWS)) {
            try_start(state, (start)which);
        }
    }
}

static void run_chain(void *context, int64_t task, trd_pool *scratch)
{
    static const double temperatures[] = {0.4, 0.12, 1, 0.04};
    chains *set = context;
    trd_tile_anneal_goal goal = set->goal;
    goal.temperature *= temperatures[task % TRD_COUNT(temperatures)];
    trd_budget budget = trd_budget_new(set->state->run, set->work);
    trd_tile_anneal(&set->trees[task], &goal, &budget, set->state->streams + (uint64_t)task,
                    scratch);
}

/* Shares `effort` times the full work among chains from the best tree. Few processors need short
 * chains, and many of them; many processors need the whole allowance for a few. */
static void anneal(search *state, trd_tile_anneal_goal goal, double effort)
{
    const double processors = state->problem->count;
    const double wanted = trd_by_effort(state->run, 1.5e5, 1.5e6, 1.2e7) * processors *
                          fmin(1, processors / 16) * effort;
    const double most = trd_by_effort(state->run, 1e7, 1.2e8, 1.5e9) * effort;
    const double work = fmin(wanted, most);
    const int count = (int)TRD_CLAMP(work / (3e3 * processors * processors), 2, MOST_CHAINS);
    chains set = {.state = state, .goal = goal, .work = work / count};
    trd_pool trees = {0};
    for (int at = 0; at < count && !trees.failed; at++) {
        set.trees[at] = trd_tile_tree_new(state->problem, &trees);
        if (!trees.failed) {
            trd_tile_tree_copy(&set.trees[at], &state->best.tree);
        }
    }
    if (!trees.failed && !state->pool->failed) {
        trd_run_tasks(state->run, count, run_chain, &set, &trees);
        for (int at = 0; at < count; at++) {
            offer(state, &set.trees[at], isinf(goal.ceiling) ? "annealing" : state->best.method);
        }
    }
    state->streams += MOST_CHAINS;
    trd_pool_close(&trees, state->pool);
}

/* Hot chains find a good structure; cooler ones then work on the best of those. */
static void improve(search *state, trd_tile_bound bound, bool corners, double effort)
{
    trd_tile_anneal_goal goal = {state->problem->objective, bound.value, HUGE_VAL, corners, 1};
    if (!meets_bound(state, bound)) {
        anneal(state, goal, 0.75 * effort);
    }
    goal.temperature = 0.05;
    if (!meets_bound(state, bound)) {
        anneal(state, goal, 0.25 * effort);
    }
}

static bool suits_exact_search(const trd_tile_problem *problem, const trd_run *run)
{
    const double splits = trd_tile_splits(problem);
    return run->exact ? isfinite(splits) : splits <= trd_by_effort(run, 3e4, 3e6, 1e8);
}

bool trd_tile_can_prove(const trd_tile_problem *problem, const trd_run *run)
{
    switch (problem->scheme) {
    case TRD_TILE_GRID:
        return trd_tile_grid_can_enumerate(problem->grid);
    case TRD_TILE_COLUMNS:
        return problem->objective == TRD_TILE_MAX && suits_exact_search(problem, run);
    case TRD_TILE_RECURSIVE:
        return suits_exact_search(problem, run);
    case TRD_TILE_RECTANGLES:
        /* The smallest tiling that no cut crosses is the pinwheel, of five rectangles. */
        return problem->count <= ALL_RECURSIVE;
    default:
        return false;
    }
}

typedef double (*exact_fn)(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch);

/* Raises `bound`, which is for the class of trees that `exact` covers. */
static void search_exactly(search *state, exact_fn exact, trd_tile_bound *bound)
{
    if (meets_bound(state, *bound) || !suits_exact_search(state->problem, state->run)) {
        return;
    }
    trd_run *run = state->run;
    trd_budget budget =
        trd_budget_new(run, run->exact ? HUGE_VAL : trd_by_effort(run, 1e7, 1.5e8, 5e9));
    trd_pool scratch = {0};
    trd_tile_tree_copy(&state->trial, &state->best.tree);
    const double proven = exact(&state->trial, state->best.cost, &budget, &scratch);
    offer(state, &state->trial, "exact search");
    trd_tile_raise(bound, proven, "exact search");
    trd_pool_close(&scratch, state->pool);
}

static void search_strips(search *state)
{
    const trd_tile_problem *problem = state->problem;
    int32_t *ranks = TRD_NEW(state->pool, problem->count, int32_t);
    if (ranks == NULL) {
        return;
    }
    for (int32_t rank = 0; rank < problem->count; rank++) {
        ranks[problem->processor[rank]] = rank;
    }
    trd_tile_join_all(&state->trial, ranks, problem->count, false);
    offer(state, &state->trial, "strips");
    state->best.bound = (trd_tile_bound){trd_tile_round_down(problem, state->best.cost),
                                         "every order of strips costs the same"};
}

static void search_columns(search *state)
{
    trd_tile_found *best = &state->best;
    try_start(state, SUM_COLUMNS);
    if (state->problem->objective == TRD_TILE_SUM) {
        best->bound = (trd_tile_bound){trd_tile_round_down(state->problem, best->cost),
                                       "dynamic programming over all columns"};
        return;
    }
    try_start(state, MAX_COLUMNS);
    const double plain = (best->bound = trd_tile_rectangle_bound(state->problem)).value;
    if (trd_tile_can_prove(state->problem, state->run)) {
        search_exactly(state, trd_tile_exact_columns_max, &best->bound);
    }
    best->bound_from_search = best->bound.value > plain;
}

static void search_recursive(search *state)
{
    const trd_tile_problem *problem = state->problem;
    const bool sum = problem->objective == TRD_TILE_SUM;
    const bool free_shapes = problem->scheme == TRD_TILE_FREE;
    const trd_tile_bound plain = trd_tile_rectangle_bound(problem);
    state->best.bound = free_shapes ? trd_tile_any_shape_bound(problem) : plain;
    trd_run_note_bound(state->run, state->best.bound.value);
    try_starts(state);
    trd_tile_bound recursive = plain;
    /* A rough plan is enough to prune the exact search for the sum; for the max, a good one saves
     * whole rounds. */
    const bool rough = sum && suits_exact_search(state->problem, state->run);
    improve(state, recursive, false, rough ? 0.2 : 1);
    const bool proves = trd_tile_can_prove(problem, state->run);
    /* The last digits are the costliest to search for, and worth it only for a proof. */
    if (proves || state->best.cost > plain.value * (1 + 1e-6)) {
        search_exactly(state, sum ? trd_tile_exact_sum : trd_tile_exact_max, &recursive);
    }
    if (rough) {
        improve(state, recursive, false, 1);
    }
    if (proves) {
        state->best.bound = recursive;
        state->best.bound_from_search = recursive.value > plain.value;
    }
}

static void search_corners(search *state)
{
    trd_tile_tree_clear(&state->trial);
    trd_tile_thirds(&state->trial, true);
    offer(state, &state->trial, "corners");
    improve(state, state->best.bound, true, 0.5);
}

static search search_new(const trd_tile_problem *problem, trd_run *run, trd_pool *pool)
{
    return (search){.problem = problem,
                    .run = run,
                    .pool = pool,
                    .stack = TRD_NEW(pool, problem->count, trd_tile_visit),
                    .trial = trd_tile_tree_new(problem, pool),
                    .best = {.tree = trd_tile_tree_new(problem, pool), .cost = HUGE_VAL}};
}

trd_tile_tree trd_tile_construct(const trd_tile_problem *problem, trd_pool *pool)
{
    search state = search_new(problem, NULL, pool);
    if (!pool->failed) {
        try_starts(&state);
    }
    return state.best.tree;
}

trd_tile_found trd_tile_search(const trd_tile_problem *problem, trd_run *run, trd_pool *pool)
{
    search state = search_new(problem, run, pool);
    if (pool->failed) {
        return state.best;
    }
    if (problem->scheme == TRD_TILE_STRIPS) {
        search_strips(&state);
    } else if (problem->scheme == TRD_TILE_COLUMNS) {
        search_columns(&state);
    } else {
        search_recursive(&state);
    }
    const bool corners = problem->scheme == TRD_TILE_FREE;
    if (corners && !pool->failed) {
        search_corners(&state);
    }
    /* The max leaves most zones free to be thin, so the sum is lowered under it. */
    if (problem->objective == TRD_TILE_MAX && problem->scheme > TRD_TILE_COLUMNS && !pool->failed) {
        const double ceiling = state.best.cost * (1 + 1e-14);
        anneal(&state, (trd_tile_anneal_goal){TRD_TILE_SUM, 0, ceiling, corners, 0.1}, 0.3);
    }
    return state.best;
}
