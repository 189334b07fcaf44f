#include "partition/methods/blends.h"

#include <math.h>

#include "partition/methods/phase_boxes.h"
#include "partition/problem/moves.h"

typedef struct blend_search {
    trd_search *search;
    trd_search_fn method;
    trd_layout earlier;             /* on the grid */
    double value;                   /* of search->layout; infinite while there is none */
    double latest[TRD_MOST_PHASES]; /* the largest loads of the last plan that was judged */
    toroid_status failure;          /* of the last search that found no plan */
} blend_search;

/* Rejects a plan that is not valid, and keeps one that is better. */
static toroid_status judge(blend_search *work, const trd_layout *layout, trd_pool *scratch,
                           toroid_error *error)
{
    trd_search *search = work->search;
    const trd_problem *problem = &search->request->problem;
    const trd_layout real = trd_layout_on_grid(search->sums, layout, scratch);
    trd_loads loads;
    trd_moves moves = {0};
    TRD_TRY(trd_pool_check(scratch, "a plan", error));
    TRD_TRY(trd_loads_of_layout(problem, &real, scratch, &loads, error));
    if (search->earlier != NULL) {
        TRD_TRY(trd_moves_between(problem, &work->earlier, &real, scratch, &moves, error));
    }
    /* Free parts start from boxes. */
    trd_request request = *search->request;
    request.method =
        request.method->kind == layout->kind ? request.method : trd_widest_method(layout->kind);
    TRD_TRY(trd_check_rules(&request, &real, &loads, error));
    for (int phase = 0; phase < problem->phases.count; phase++) {
        work->latest[phase] = loads.phases[phase].cost;
    }
    const double value = trd_objective_value(search->objective, loads.cost, moves.weight);
    if (value < work->value) {
        work->value = value;
        search->layout = trd_layout_copy(&search->sums->lattice, layout, search->pool);
    }
    return trd_pool_check(search->pool, "a plan", error);
}

static toroid_status search_blend(blend_search *work, const double *shares, trd_pool *scratch,
                                  toroid_error *error)
{
    trd_blend_problem blend;
    TRD_TRY(trd_blend_open(work->search, shares, scratch, &blend, error));
    TRD_TRY(work->method(&blend.search, error));
    return judge(work, &blend.search.layout, scratch, error);
}

static bool is_over(const blend_search *work)
{
    const trd_search *search = work->search;
    return isfinite(work->value) &&
           (trd_run_poll(search->run) ||
            work->value * search->request->problem.scale <= search->bound.value);
}

/* Where the constraints defeat the search on one blend, it may still meet them on another. */
static toroid_status try_blend(blend_search *work, const double *shares, toroid_error *error)
{
    const trd_search *search = work->search;
    if (is_over(work)) {
        return TOROID_OK;
    }
    trd_pool scratch = {0};
    const toroid_status status = search_blend(work, shares, &scratch, error);
    trd_pool_free(&scratch);
    trd_run_forget(search->run);
    trd_note_bound(search, search->bound.value);
    trd_run_note_cost(search->run, work->value);
    work->failure = status != TOROID_OK ? status : work->failure;
    return status == TOROID_BAD_INPUT || status == TOROID_STOPPED ? TOROID_OK : status;
}

/* Shifts the shares towards the phases that cost the most: where they add, the most beyond their
 * mean weight. */
static void reweigh(const blend_search *work, double *shares)
{
    const trd_phases *phases = &work->search->request->problem.phases;
    double sum = 0;
    for (int phase = 0; phase < phases->count; phase++) {
        const double total = phases->each[phase].total;
        const double pull = work->latest[phase] / (phases->add ? total : 1);
        shares[phase] *= total > 0 ? pull : 0;
        sum += shares[phase];
    }
    for (int phase = 0; phase < phases->count; phase++) {
        shares[phase] = sum > 0 && isfinite(sum) ? shares[phase] / sum : 1.0 / phases->count;
    }
}

/* The mean comes first, since it weighs the halo rightly, and a time limit may allow no other. */
static toroid_status try_blends(blend_search *work, toroid_error *error)
{
    const int count = work->search->request->problem.phases.count;
    const int rounds = (int)trd_by_effort(work->search->run, 2, 4, 8);
    double shares[TRD_MOST_PHASES] = {0};
    for (int phase = 0; phase < count; phase++) {
        shares[phase] = 1.0 / count;
    }
    for (int round = 0; round < rounds; round++) {
        TRD_TRY(try_blend(work, shares, error));
        reweigh(work, shares);
    }
    /* Each phase alone, and then their sum. */
    for (int alone = 0; alone <= count; alone++) {
        for (int phase = 0; phase < count; phase++) {
            shares[phase] = alone == phase || alone == count;
        }
        TRD_TRY(try_blend(work, shares, error));
    }
    return TOROID_OK;
}

/* For a plan that need not be valid. */
static toroid_status try_layout(blend_search *work, const trd_layout *layout, toroid_error *error)
{
    trd_pool scratch = {0};
    toroid_error reason = {""};
    const toroid_status status = judge(work, layout, &scratch, &reason);
    trd_pool_free(&scratch);
    return status == TOROID_OK || status == TOROID_BAD_PLAN
               ? TOROID_OK
               : TRD_FAIL(error, status, "%s", reason.message);
}

static toroid_status try_bisections(blend_search *work, trd_pool *scratch, toroid_error *error)
{
    const trd_search *search = work->search;
    const trd_request *request = search->request;
    trd_blend_problem *phases = TRD_NEW(scratch, request->problem.phases.count, trd_blend_problem);
    const trd_layout layout = {.kind = TRD_BY_BOXES,
                               .parts = request->parts,
                               .boxes = TRD_NEW(scratch, request->parts, trd_box)};
    TRD_TRY(trd_pool_check(scratch, "the boxes", error));
    for (int phase = 0; phase < request->problem.phases.count; phase++) {
        TRD_TRY(trd_phase_open(search, phase, scratch, &phases[phase], error));
    }
    /* Jagged boxes are boxes too. */
    const int first = request->method->covers_grid ? 0 : TRD_ANY_BOXES;
    for (int axis = first; axis < search->sums->lattice.axes && !is_over(work); axis++) {
        if (trd_bisect_phases(search, phases, axis, layout.boxes)) {
            TRD_TRY(try_layout(work, &layout, error));
        }
    }
    return TOROID_OK;
}

toroid_status trd_search_blends(trd_search *search, trd_search_fn method, toroid_error *error)
{
    if (!(search->request->features & TRD_PHASES)) {
        return method(search, error);
    }
    blend_search work = {.search = search, .method = method, .value = HUGE_VAL};
    if (search->earlier != NULL) {
        work.earlier = trd_layout_on_grid(search->sums, search->earlier, search->pool);
        TRD_TRY(trd_pool_check(search->pool, "the earlier plan", error));
        TRD_TRY(try_layout(&work, search->earlier, error));
    }
    TRD_TRY(try_blends(&work, error));
    if (search->request->method->kind != TRD_BY_CUTS && !is_over(&work)) {
        trd_pool scratch = {0};
        const toroid_status status = try_bisections(&work, &scratch, error);
        trd_pool_free(&scratch);
        TRD_TRY(status);
    }
    return isfinite(work.value) ? TOROID_OK : work.failure;
}
