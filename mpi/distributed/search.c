#include "distributed/search.h"

#include <math.h>

enum { LEAST_BLOCKS_PER_PART = 8, MOST_RETRIES = 2 };

static int64_t blocks_to_gather(const trd_distributed_search *search)
{
    const trd_request *request = search->request;
    const double least = trd_by_effort(search->run, 1 << 16, 1 << 18, 1 << 20);
    const double usual = TRD_CLAMP(least / 128 * request->parts, least, 4 * least);
    const int64_t asked = trd_option_int(request->options, TRD_OPTION_GATHER);
    return TRD_MAX(asked > 0 ? asked : (int64_t)usual,
                   (int64_t)LEAST_BLOCKS_PER_PART * request->parts);
}

static bool is_done(const trd_distributed_search *search)
{
    return search->value <= search->bound.value ||
           (isfinite(search->value) && trd_run_poll(search->run));
}

static toroid_status offer_equal_split(trd_distributed_search *search, trd_pool *scratch,
                                       trd_equal_split *split)
{
    const trd_prefix_sums *sums = &search->sums;
    trd_cuts cuts;
    *split = (trd_equal_split){.fits = trd_equal_split_cuts(sums, scratch, &cuts)};
    if (!split->fits) {
        return trd_pool_check(scratch, "the equal split", search->error);
    }
    const trd_layout tiles = {.kind = TRD_BY_CUTS, .cuts = cuts};
    trd_layout layout = trd_layout_on_grid(sums, &tiles, scratch);
    TRD_TRY(trd_pool_check(scratch, "the equal split", search->error));
    layout.kind = search->request->method->kind;
    trd_measured_plan measured;
    TRD_TRY(trd_offer_layout(search, &layout, scratch, &measured));
    split->cost = measured.loads.cost;
    for (int axis = 0; axis < TRD_AXES; axis++) {
        split->slabs[axis] = layout.cuts.slabs[axis];
    }
    return TOROID_OK;
}

/* `is_real` says whether each block was a single cell, so that nothing is left to refine. */
static toroid_status solve_overall(trd_distributed_search *search, int64_t blocks, int thin_axis,
                                   trd_pool *scratch, bool *is_real)
{
    const trd_geometry *whole = &search->local_block->whole;
    trd_coarse_grid coarse;
    trd_layout layout;
    trd_measured_plan measured;
    TRD_TRY(trd_coarse_overall(search, blocks, thin_axis, scratch, &coarse));
    *is_real = trd_tile_count(whole->axes, coarse.lattice.slabs) == whole->cells;
    TRD_TRY(trd_solve_coarse(search, &coarse, search->earlier, scratch, &layout));
    trd_pool_release(scratch, coarse.block_sums);
    TRD_TRY(trd_offer_trimmed(search, &layout, scratch, &measured));
    if (*is_real || layout.kind == TRD_BY_CUTS || is_done(search)) {
        return TOROID_OK;
    }
    return trd_slide_walls(search, &layout, search->earlier != NULL ? 0.1 : 0);
}

/* Blocks that are too large can leave no room for the parts, so smaller ones get a try. */
static toroid_status offer_coarse_plan(trd_distributed_search *search, bool *is_real)
{
    toroid_status status = TOROID_BAD_INPUT;
    int64_t blocks = search->gather;
    for (int turn = 0; turn <= MOST_RETRIES && status == TOROID_BAD_INPUT && !*is_real; turn++) {
        trd_pool scratch = {0};
        status = solve_overall(search, blocks, -1, &scratch, is_real);
        trd_pool_free(&scratch);
        blocks *= 4;
    }
    if (status == TOROID_BAD_INPUT && !*is_real) {
        trd_prefix_message(search->error,
                           "on the coarse grid, which the option \"gather\" refines");
    }
    return status == TOROID_BAD_INPUT && isfinite(search->value) ? TOROID_OK : status;
}

/* The best process grid may have nearly all its cuts along one axis, closer together than blocks of
 * equal sides can show. */
static toroid_status offer_thin_plans(trd_distributed_search *search)
{
    for (int axis = 0; axis < search->local_block->whole.axes && !is_done(search); axis++) {
        bool is_real = false;
        trd_pool scratch = {0};
        const toroid_status status =
            solve_overall(search, search->gather, axis, &scratch, &is_real);
        trd_pool_free(&scratch);
        /* Such blocks may leave no room for the parts, but there is a plan already. */
        TRD_TRY(status == TOROID_BAD_INPUT ? TOROID_OK : status);
    }
    return TOROID_OK;
}

static toroid_status solve_near_cuts(trd_distributed_search *search, double reach,
                                     trd_pool *scratch, bool *finest)
{
    trd_coarse_grid coarse;
    trd_layout layout;
    trd_measured_plan measured;
    TRD_TRY(trd_coarse_near_cuts(search, reach, scratch, &coarse, finest));
    TRD_TRY(trd_solve_coarse(search, &coarse,
                             search->earlier != NULL ? search->earlier : &search->best, scratch,
                             &layout));
    return trd_offer_layout(search, &layout, scratch, &measured);
}

static toroid_status refine_cuts(trd_distributed_search *search)
{
    const int rounds = (int)trd_by_effort(search->run, 3, 6, 12);
    double reach = 0.125;
    for (int round = 0; round < rounds && !is_done(search); round++) {
        const double before = search->value;
        bool finest = false;
        trd_pool scratch = {0};
        const toroid_status status = solve_near_cuts(search, reach, &scratch, &finest);
        trd_pool_free(&scratch);
        TRD_TRY(status);
        if (finest && search->value >= before) {
            break;
        }
        reach /= 4;
    }
    return TOROID_OK;
}

static toroid_status offer_starts(trd_distributed_search *search, trd_pool *scratch,
                                  trd_outcome *outcome, double *earlier_cost)
{
    if (search->earlier != NULL) {
        trd_measured_plan measured;
        TRD_TRY(trd_offer_layout(search, search->earlier, scratch, &measured));
        *earlier_cost = measured.covers ? measured.loads.cost : (double)NAN;
    }
    return offer_equal_split(search, scratch, &outcome->equal_split);
}

static toroid_status improve(trd_distributed_search *search)
{
    bool is_real = false;
    TRD_TRY(is_done(search) ? TOROID_OK : offer_coarse_plan(search, &is_real));
    if (!isfinite(search->value)) {
        return TRD_REJECT(search->error, "a fault in toroid, please report it: the plan for the "
                                         "coarse grid is not valid on the real one");
    }
    if (is_real || is_done(search)) {
        return TOROID_OK;
    }
    if (search->request->method->kind == TRD_BY_CUTS) {
        TRD_TRY(search->request->has_grid ? TOROID_OK : offer_thin_plans(search));
        return refine_cuts(search);
    }
    /* On the coarse grid every wall of an earlier plan has moved, if only to the nearest block. */
    if (search->earlier != NULL) {
        TRD_TRY(trd_slide_walls(search, search->earlier, 0.02));
        return trd_slide_walls(search, search->earlier, 0.3);
    }
    return TOROID_OK;
}

toroid_status trd_distributed_bound(trd_distributed_search *search)
{
    const int degree = trd_summed_degree(search->request);
    trd_entropy_sums entropy_sums = {0};
    TRD_TRY(degree > 0 ? trd_ask_entropy_sums(search->local_block, degree, &entropy_sums)
                       : TOROID_OK);
    search->bound = trd_summed_bound(search->request, &entropy_sums);
    trd_run_note_bound(search->run, search->bound.value);
    return TOROID_OK;
}

toroid_status trd_search_distributed(trd_distributed_search *search, trd_outcome *outcome)
{
    search->sums = trd_prefix_sums_outline(search->request);
    search->gather = blocks_to_gather(search);
    search->value = HUGE_VAL;
    *outcome = (trd_outcome){0};
    trd_measured_plan *measured = TRD_NEW(search->pool, 1, trd_measured_plan);
    TRD_TRY(trd_pool_check(search->pool, "the plan", search->error));
    TRD_TRY(trd_distributed_bound(search));

    double earlier_cost = NAN;
    trd_pool scratch = {0};
    const toroid_status status = offer_starts(search, &scratch, outcome, &earlier_cost);
    trd_pool_free(&scratch);
    TRD_TRY(status);
    TRD_TRY(improve(search));

    TRD_TRY(trd_measure_layout(search, &search->best, search->pool, measured));
    measured->moves.earlier_cost = earlier_cost;
    outcome->layout = search->best;
    outcome->loads = measured->loads;
    outcome->moves = search->earlier != NULL ? &measured->moves : NULL;
    outcome->bound = search->bound;
    outcome->stopped = search->run->stopped;
    return trd_settle_bound(outcome, search->error);
}
