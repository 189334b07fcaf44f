/* Makes a few first plans, improves each as a whole, and keeps the best by the reference cost. The
 * first plans are the plain one as placed; the same for the mean price of its borders; and boxes
 * that are cut level by level. */
#include "partition/machine/search.h"

#include <stdlib.h>

#include "partition/certificate.h"
#include "partition/machine/placed_plan.h"
#include "partition/methods/boxes/boxes.h"
#include "partition/methods/equal_split.h"
#include "partition/methods/rectilinear/keep_land.h"
#include "partition/methods/rectilinear/land.h"

enum { MANY_PARTS = 4096, MOST_TRIES = 4 };

/* What the links have multiplied the halos by. */
static double typical_factor(const trd_placed_plan *plan)
{
    double sums[2] = {0, 0};
    for (const trd_part *part = plan->loads.parts; part < plan->loads.parts + plan->loads.count;
         part++) {
        sums[0] += part->halo;
        sums[1] += part->halo - part->surcharge;
    }
    return sums[1] > 0 ? sums[0] / sums[1] : 1;
}

/* Partitions again as if every border had the mean price of those of the best plan. */
static toroid_status try_mean_price(trd_machine_solver *solve, toroid_error *error)
{
    const double factor = typical_factor(&solve->best);
    if (fabs(log(factor)) < 0.1 || factor < 1e-12 || factor > 1e12 || solve->plain->drop_land ||
        solve->run->stopped) {
        return TOROID_OK;
    }
    trd_request request = *solve->plain;
    trd_outcome outcome;
    trd_placed_plan plan = trd_no_placed_plan();
    trd_divide_by_factor(&request, factor, solve->pool);
    TRD_TRY(trd_pool_check(solve->pool, "the speeds", error));
    const toroid_status status =
        trd_solve_partition(&request, NULL, solve->run, solve->pool, &outcome, error);
    trd_run_forget(solve->run);
    if (status != TOROID_OK) {
        return status == TOROID_BAD_INPUT || status == TOROID_STOPPED ? TOROID_OK : status;
    }
    TRD_TRY(trd_place_layout(solve, &outcome.layout, &outcome.loads, request.problem.processor,
                             &plan, error));
    return trd_improve_placed(solve, &plan, 2, 0.5, error);
}

typedef struct level_tries {
    trd_placed_request own;
    const trd_machine_solver *solve;
    double work;
    trd_box *boxes[MOST_TRIES];
    bool found[MOST_TRIES];
} level_tries;

static void cut_levels(void *context, int64_t task, trd_pool *scratch)
{
    level_tries *tries = context;
    const trd_machine_solver *solve = tries->solve;
    trd_budget budget = trd_budget_new(solve->run, tries->work);
    trd_random random = trd_random_new(solve->run->seed, 1 + (uint64_t)task);
    tries->found[task] = trd_cut_by_levels(&tries->own.sums, &solve->links, &solve->chosen, &budget,
                                           &random, tries->boxes[task], scratch);
}

/* For free parts, the boxes are only a start, and so are not offered. */
static toroid_status try_levels(trd_machine_solver *solve, trd_placed_plan *plan,
                                toroid_error *error)
{
    const int32_t parts = solve->request->parts;
    const bool boxes = solve->request->method->kind == TRD_BY_BOXES;
    const int count =
        boxes && parts <= MANY_PARTS ? (int)trd_by_effort(solve->run, 1, 2, MOST_TRIES) : 1;
    trd_placed_plan other = {.processor = solve->chosen.order};
    level_tries tries = {.solve = solve,
                         .work =
                             trd_machine_work(solve, boxes && solve->chosen.count > 1 ? 1 : 0.3)};
    trd_open_placed_request(solve, &other, parts, solve->pool, &tries.own);
    for (int at = 0; at < count; at++) {
        tries.boxes[at] = TRD_NEW(solve->pool, parts, trd_box);
    }
    TRD_TRY(trd_pool_check(solve->pool, "the boxes", error));
    trd_run_tasks(solve->run, count, cut_levels, &tries, solve->pool);
    for (int at = 0; at < count && !solve->pool->failed; at++) {
        if (tries.found[at]) {
            const trd_layout cut = {.kind = TRD_BY_BOXES, .parts = parts, .boxes = tries.boxes[at]};
            other.layout = trd_layout_on_grid(&solve->sums, &cut, solve->pool);
            *plan = boxes ? *plan : other;
            TRD_TRY(boxes ? trd_offer_placed(solve, other, plan, error) : TOROID_OK);
        }
    }
    return trd_pool_check(solve->pool, "the boxes", error);
}

/* Outside a tree, the levels do not tell which groups are near each other. */
static toroid_status search_boxes(trd_machine_solver *solve, toroid_error *error)
{
    const bool tree = solve->links.machine->kind == TRD_MACHINE_TREE;
    trd_placed_plan plain = solve->best;
    trd_placed_plan cut = trd_no_placed_plan();
    TRD_TRY(try_levels(solve, &cut, error));
    if (!tree && cut.processor != NULL && !trd_run_poll(solve->run)) {
        const trd_placed_plan first = cut;
        TRD_TRY(
            trd_place_quickly(solve, &first.layout, &first.loads, first.processor, &cut, error));
    }
    TRD_TRY(trd_improve_placed(solve, &cut, 1, tree ? 0.1 : 2, error));
    if (!tree || plain.loads.cost < 1.03 * cut.loads.cost) {
        TRD_TRY(trd_improve_placed(solve, &plain, 1, tree ? 0.5 : 2, error));
        trd_placed_plan best = solve->best;
        TRD_TRY(trd_improve_placed(solve, &best, 1, 0.5, error));
    }
    /* The cuts by levels know nothing of neighbours, and the plain search has the wrong scale where
     * the costs are far from 1, as measured times are. */
    const bool off_scale = fabs(log(typical_factor(&solve->best))) > log(6);
    return cut.processor == NULL || (off_scale && solve->request->problem.neighbour_cost > 0)
               ? try_mean_price(solve, error)
               : TOROID_OK;
}

static toroid_status search_free(trd_machine_solver *solve, toroid_error *error)
{
    trd_placed_plan plan = solve->best;
    trd_placed_plan cut = trd_no_placed_plan();
    TRD_TRY(solve->chosen.count > 1 ? try_levels(solve, &cut, error) : TOROID_OK);
    if (cut.processor != NULL && !trd_run_poll(solve->run)) {
        TRD_TRY(trd_anneal_free_parts(solve, &cut, error));
    }
    if (solve->links.machine->kind != TRD_MACHINE_TREE ||
        plan.loads.cost < 1.03 * solve->best.loads.cost) {
        TRD_TRY(trd_improve_placed(solve, &plan, 1, 0.5, error));
        TRD_TRY(trd_run_poll(solve->run) ? TOROID_OK : trd_anneal_free_parts(solve, &plan, error));
    }
    return TOROID_OK;
}

/* With thousands of parts, `place` takes longer than all the rest. So it first runs at the least
 * effort, and again in full only if that plan is not far behind the boxes by levels. */
static toroid_status search_many_boxes(trd_machine_solver *solve, const trd_outcome *plain,
                                       toroid_error *error)
{
    const int32_t *usual = solve->plain->problem.processor;
    trd_placed_plan placed = trd_no_placed_plan();
    TRD_TRY(trd_place_quickly(solve, &plain->layout, &plain->loads, usual, &placed, error));
    TRD_TRY(trd_run_poll(solve->run) ? TOROID_OK : search_boxes(solve, error));
    return placed.loads.cost < 1.5 * solve->best.loads.cost && !trd_run_poll(solve->run)
               ? trd_place_layout(solve, &plain->layout, &plain->loads, usual, &placed, error)
               : TOROID_OK;
}

/* The search that keeps the land is given the table of the one that drops it. */
static toroid_status make_sums(trd_machine_solver *solve, toroid_error *error)
{
    const trd_request *plain = solve->plain;
    const trd_search search = {.request = plain, .run = solve->run, .pool = solve->pool};
    if (solve->sums.request == NULL) {
        TRD_TRY(trd_prefix_sums_make(plain, solve->run, solve->pool, &solve->sums, error));
    }
    solve->sums.request = plain;
    return plain->drop_land && plain->problem.has_holes
               ? trd_make_wet_sums(&search, plain->land_halo, &solve->wet, error)
               : TOROID_OK;
}

static toroid_status search(trd_machine_solver *solve, toroid_error *error)
{
    const trd_method *method = solve->request->method;
    trd_outcome plain;
    trd_placed_plan plan = trd_no_placed_plan();
    TRD_TRY(trd_solve_partition(solve->plain, NULL, solve->run, solve->pool, &plain, error));
    trd_run_forget(solve->run);
    TRD_TRY(make_sums(solve, error));
    if (method == &trd_boxes_method && plain.layout.parts > MANY_PARTS && solve->chosen.count > 1 &&
        solve->run->effort == TRD_NORMAL) {
        return search_many_boxes(solve, &plain, error);
    }
    TRD_TRY(trd_place_layout(solve, &plain.layout, &plain.loads, solve->plain->problem.processor,
                             &plan, error));
    if (trd_run_poll(solve->run) || plain.layout.parts == 1) {
        return TOROID_OK;
    }
    if (method == &trd_boxes_method || method->kind == TRD_BY_OWNERS) {
        return method->kind == TRD_BY_OWNERS ? search_free(solve, error)
                                             : search_boxes(solve, error);
    }
    TRD_TRY(trd_improve_placed(solve, &plan, 2, 0.5, error));
    return try_mean_price(solve, error);
}

/* The summary measures the gain against the equal split in the default order. The other first
 * plans may not lead there, since they take other processors and suit other prices. */
static toroid_status try_equal_split(trd_machine_solver *solve, toroid_error *error)
{
    const int32_t parts = solve->request->parts;
    const trd_layout_kind kind = solve->request->method->kind;
    int32_t *processor = trd_default_processors(&solve->request->problem, parts, solve->pool);
    trd_cuts cuts;
    if (processor == NULL || !trd_equal_split_cuts(&solve->sums, solve->pool, &cuts)) {
        return trd_pool_check(solve->pool, "the equal split", error);
    }
    trd_layout tiles = trd_layout_of_cuts(solve->sums.lattice.axes, &cuts, NULL, solve->pool);
    TRD_TRY(trd_pool_check(solve->pool, "the equal split", error));
    tiles.kind = kind == TRD_BY_CUTS ? kind : TRD_BY_BOXES;
    trd_placed_plan equal = {trd_layout_on_grid(&solve->sums, &tiles, solve->pool), processor, {0}};
    trd_placed_request own;
    trd_open_placed_request(solve, &equal, parts, solve->pool, &own);
    TRD_TRY(trd_pool_check(solve->pool, "the equal split", error));
    TRD_TRY(
        trd_loads_of_layout(&own.request.problem, &equal.layout, solve->pool, &equal.loads, error));
    if (equal.loads.cost >= solve->best.loads.cost) {
        return TOROID_OK;
    }
    if (kind == TRD_BY_OWNERS) {
        return trd_anneal_free_parts(solve, &equal, error);
    }
    trd_placed_plan plan = trd_no_placed_plan();
    TRD_TRY(trd_offer_placed(solve, equal, &plan, error));
    return trd_improve_placed(solve, &plan, 1, 0.5, error);
}

static trd_link_prices prices_of(const trd_problem *problem, const trd_levels *levels)
{
    const double ghost = trd_ghost_price(problem, problem->total / (double)problem->existing);
    const double share = problem->stencil.ghosts && ghost > 0 ? problem->halo[0] / ghost : 1;
    const double top = levels->cost[0] > 0 ? levels->cost[0] : 1;
    trd_link_prices links = {
        .machine = problem->machine,
        .fixed = 1 - share,
        .slope = share,
        .least_cost = 0.01 * (levels->count > 1 ? levels->cost[levels->count - 2] : top)};
    links.cheapest = trd_factor_of_cost(&links, levels->cost[levels->count - 1]);
    return links;
}

typedef struct ranked {
    double speed;
    int32_t place;
} ranked;

static int by_merit(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    return a->speed != b->speed ? TRD_COMPARE(b->speed, a->speed) : TRD_COMPARE(a->place, b->place);
}

/* The fastest, and of those the first in the machine's order. Returns them by number. */
static int32_t *choose_processors(trd_machine_solver *solve, const toroid_machine *machine,
                                  const double *speed, int32_t parts)
{
    solve->all = trd_levels_of(machine, NULL, solve->pool);
    ranked *list = TRD_NEW(solve->pool, machine->processors, ranked);
    bool *chosen = TRD_NEW(solve->pool, machine->processors, bool);
    int32_t *processor = TRD_NEW(solve->pool, parts, int32_t);
    if (solve->pool->failed) {
        return NULL;
    }
    for (int32_t at = 0; at < machine->processors; at++) {
        list[at] = (ranked){speed != NULL ? speed[solve->all.order[at]]
                                          : -trd_tier_of(machine, solve->all.order[at]),
                            at};
    }
    qsort(list, (size_t)machine->processors, sizeof *list, by_merit);
    for (int32_t at = 0; at < parts; at++) {
        chosen[solve->all.order[list[at].place]] = true;
    }
    for (int32_t at = 0, part = 0; part < parts; part += chosen[at++]) {
        processor[part] = at;
    }
    solve->chosen =
        parts < machine->processors ? trd_levels_of(machine, chosen, solve->pool) : solve->all;
    return processor;
}

static toroid_status complete_requests(trd_request *plain, trd_request *request,
                                       const toroid_machine *machine, int64_t parts,
                                       const toroid_options *options, toroid_error *error)
{
    const bool by_grid = trd_option_is_set(options, TRD_OPTION_GRID) &&
                         !trd_option_switch(options, TRD_OPTION_DROP_LAND);
    plain->problem = request->problem;
    TRD_TRY(trd_open_processors(&plain->problem, machine->processors, parts, error));
    TRD_TRY(trd_request_complete(plain, parts == 0 && !by_grid ? machine->processors : parts,
                                 options, error));
    TRD_TRY(trd_open_processors(&plain->problem, machine->processors, plain->parts, error));
    *request = *plain;
    TRD_TRY(trd_use_machine(request, machine, error));
    return trd_refuse_uncertifiable(request, error);
}

static toroid_status solve_requests(trd_machine_solver *solve, trd_request *plain,
                                    const trd_request *request, toroid_error *error)
{
    solve->plain = plain;
    solve->request = request;
    solve->random = trd_random_new(solve->run->seed, 0);
    solve->best = trd_no_placed_plan();
    const int32_t *usual = choose_processors(solve, request->problem.machine,
                                             plain->problem.processor_speed, plain->parts);
    TRD_TRY(trd_pool_check(solve->pool, "the levels of the machine", error));
    trd_place_parts(&plain->problem, usual, plain->parts, solve->pool);
    solve->links = prices_of(&request->problem, &solve->all);
    TRD_TRY(trd_pool_check(solve->pool, "the speeds", error));
    TRD_TRY(search(solve, error));
    return try_equal_split(solve, error);
}

/* Repeats the whole search as it goes without --drop-land, so that this option never costs more. */
static toroid_status try_keeping_land(trd_machine_solver *solve, toroid_error *error)
{
    trd_request plain = *solve->plain;
    trd_request request = *solve->request;
    trd_machine_solver kept = *solve;
    trd_placed_plan plan = trd_no_placed_plan();
    kept.wet = NULL;
    if (!trd_keep_land(&plain) || !trd_keep_land(&request) || trd_run_poll(solve->run)) {
        return TOROID_OK;
    }
    const toroid_status status = solve_requests(&kept, &plain, &request, error);
    if (status != TOROID_OK) {
        return status == TOROID_BAD_INPUT || status == TOROID_STOPPED ? TOROID_OK : status;
    }
    return trd_offer_placed(solve, kept.best, &plan, error);
}

toroid_status trd_solve_on_machine(trd_request *request, const toroid_machine *machine,
                                   int64_t parts, const toroid_options *options, trd_place_fn place,
                                   trd_run *run, trd_pool *pool, trd_outcome *outcome,
                                   toroid_error *error)
{
    trd_request plain;
    trd_machine_solver solve = {.place = place, .run = run, .pool = pool};
    if (run->exact) {
        return TRD_REFUSE(error, "--exact has no proof with --machine");
    }
    TRD_TRY(complete_requests(&plain, request, machine, parts, options, error));
    TRD_TRY(solve_requests(&solve, &plain, request, error));
    TRD_TRY(request->drop_land ? try_keeping_land(&solve, error) : TOROID_OK);
    *outcome = (trd_outcome){.layout = solve.best.layout};
    trd_place_parts(&request->problem, solve.best.processor, outcome->layout.parts, pool);
    TRD_TRY(trd_pool_check(pool, "the speeds", error));
    return trd_outcome_of_layout(request, run, pool, outcome, error);
}
