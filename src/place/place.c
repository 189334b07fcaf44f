/* Bounds each shape of the grid, searches those that could win, and keeps the default order unless
 * that is beaten. */
#include <string.h>

#include "place/exact/exact.h"
#include "place/report.h"
#include "place/search/search.h"
#include "place/shapes.h"

/* Up to here a proof is worth a short try even when none was asked for. */
enum { MOST_PROCESSORS_TO_TRY_A_PROOF = 20 };

typedef struct job {
    const trd_placing *placing;
    trd_run run;
    trd_shape_choices shapes;
    trd_placement best;
    double cost;
    int32_t *where; /* for a search to work on */
} job;

/* The slots of a node cost the same, as do the leaves of a vertex, so the search leaves them in any
 * order. Handing them out by rank keeps neighbouring ranks on neighbouring cores. */
static void order_slots(const trd_placing *placing, int32_t *where, trd_pool *pool)
{
    const toroid_machine *machine = placing->machine;
    const trd_tree *tree = machine->kind == TRD_MACHINE_TREE ? &machine->tree : NULL;
    int32_t *taken = TRD_NEW(pool, placing->processors, int32_t); /* by a group's first slot */
    for (int32_t rank = 0; rank < placing->ranks && taken != NULL; rank++) {
        if (tree != NULL) {
            const int32_t leaf = tree->level_start[tree->levels] + tree->position[where[rank]];
            const int32_t first = tree->vertex[tree->vertex[leaf].parent].first;
            where[rank] = tree->order[first + taken[first]++];
        } else {
            const int32_t first = where[rank] - where[rank] % machine->slots;
            where[rank] = first + taken[first]++;
        }
    }
}

/* Makes `where` the best placement if it is strictly better. */
static void offer(job *j, const trd_placing *shaped, trd_pool *pool)
{
    const double cost = trd_goal_cost(shaped, j->where, pool);
    if (trd_costs_less(shaped, cost, j->cost)) {
        if (shaped->rows > 0 && shaped->broadcast == TRD_FLAT) {
            trd_order_lines(shaped, &j->run, j->where, pool);
        }
        order_slots(shaped, j->where, pool);
        j->cost = cost;
        j->best.rows = shaped->rows;
        memcpy(j->best.where, j->where, (size_t)shaped->ranks * sizeof *j->where);
    }
}

static void start_from_default(job *j)
{
    for (int32_t rank = 0; rank < j->placing->ranks; rank++) {
        j->where[rank] = rank;
    }
}

static bool is_settled(const job *j, const trd_shape_choice *shape)
{
    return shape->bound.value > j->cost ||
           (isfinite(j->cost) &&
            trd_bound_meets(j->cost, shape->bound.value, trd_goal_is_whole(j->placing)));
}

static void search_shape(job *j, const trd_shape_choice *shape, double share, trd_pool *pool)
{
    const trd_placing shaped = trd_placing_shaped(j->placing, shape->rows, pool);
    if (pool->failed) {
        return;
    }
    start_from_default(j);
    if (shape == j->shapes.of) {
        j->cost = trd_goal_cost(&shaped, j->where, pool);
    }
    trd_search_placement(&shaped, &j->run, shape->bound.value, share, j->where, pool);
    offer(j, &shaped, pool);
}

static void prove_shape(job *j, trd_shape_choice *shape, trd_budget *budget, trd_pool *pool)
{
    const trd_placing shaped = trd_placing_shaped(j->placing, shape->rows, pool);
    if (pool->failed) {
        return;
    }
    start_from_default(j);
    const trd_proof proof =
        trd_search_exactly(&shaped, budget, shape->bound.value, j->cost, j->where, pool);
    offer(j, &shaped, pool);
    j->best.nodes += proof.nodes;
    if (proof.complete) {
        const double slack = trd_goal_is_whole(&shaped) ? 0 : TRD_EXACT_SLACK;
        shape->bound = (trd_place_bound){j->cost * (1 - slack), "branch and bound"};
    }
}

static void search_shapes(job *j, trd_pool *pool)
{
    double share = j->shapes.count > 1 ? 0.6 : 1;
    for (int32_t at = 0; at < j->shapes.count && share > 0.05 && !pool->failed; at++) {
        const trd_shape_choice *shape = &j->shapes.of[at];
        if (at == 0 ||
            (!is_settled(j, shape) && trd_summa_fits(j->placing, shape->rows) && !j->run.stopped)) {
            trd_pool scratch = {0};
            search_shape(j, shape, share, &scratch);
            trd_pool_close(&scratch, pool);
            share /= 2;
        }
    }
}

static toroid_status prove_shapes(job *j, trd_pool *pool, toroid_error *error)
{
    const int32_t processors = j->placing->processors;
    const bool tried = j->run.exact || processors <= MOST_PROCESSORS_TO_TRY_A_PROOF;
    trd_budget budget =
        trd_budget_new(&j->run, j->run.exact ? HUGE_VAL : trd_by_effort(&j->run, 5e6, 2e8, 5e9));
    for (int32_t at = 0; at < j->shapes.count && tried && !pool->failed; at++) {
        if (is_settled(j, &j->shapes.of[at]) || !trd_spend(&budget, 1)) {
            continue;
        }
        if (processors > TRD_MOST_EXACT_PROCESSORS) {
            return TRD_REFUSE(error,
                              "the bounds leave a gap, and the exact search takes up to %d "
                              "processors, not %d; leave out the option \"exact\"",
                              TRD_MOST_EXACT_PROCESSORS, processors);
        }
        trd_pool scratch = {0};
        prove_shape(j, &j->shapes.of[at], &budget, &scratch);
        trd_pool_close(&scratch, pool);
    }
    return trd_pool_check(pool, "the search", error);
}

static toroid_status place(job *j, const toroid_options *options, trd_pool *pool,
                           toroid_plan **plan, toroid_error *error)
{
    trd_run_start(&j->run, options);
    j->best = (trd_placement){.rows = j->placing->rows,
                              .where = trd_default_order(j->placing->ranks, pool)};
    j->where = TRD_NEW(pool, j->placing->ranks, int32_t);
    j->shapes = trd_bound_shapes(j->placing, &j->run, pool);
    TRD_TRY(trd_pool_check(pool, "the bounds", error));
    const double unsearched = trd_least_bound(&j->shapes).value;
    trd_run_note_bound(&j->run, unsearched);
    search_shapes(j, pool);
    TRD_TRY(prove_shapes(j, pool, error));
    const trd_place_bound bound = trd_least_bound(&j->shapes);
    j->best.bound = bound.value;
    j->best.bound_method = bound.method;
    j->best.bound_from_search = bound.value > unsearched;
    j->best.stopped = j->run.stopped;
    return trd_plan_of_placement(j->placing, &j->best, options, plan, error);
}

toroid_status toroid_place(const toroid_machine *machine, const toroid_pattern *pattern,
                           const toroid_options *options, toroid_plan **plan, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "toroid_place: `plan` is NULL");
    }
    *plan = NULL;
    trd_placing placing;
    TRD_TRY(trd_placing_open(machine, pattern, options, &placing, error));
    trd_pool pool = {0};
    job j = {.placing = &placing};
    const toroid_status status = place(&j, options, &pool, plan, error);
    trd_pool_free(&pool);
    return status;
}
