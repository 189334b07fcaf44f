#include "partition/problem/phases.h"

#include "partition/problem/objective.h"

/* The phase as a grid of its own, less the cells that the first one's mask removes. */
static toroid_grid grid_of_phase(const trd_problem *problem, int phase, trd_pool *pool)
{
    const uint8_t *marks = problem->grid->absent;
    toroid_grid alone = *problem->phases.each[phase].grid;
    if (phase == 0 || marks == NULL) {
        return alone;
    }
    uint8_t *absent = TRD_NEW(pool, alone.geometry.cells, uint8_t);
    for (int64_t cell = 0; cell < alone.geometry.cells && absent != NULL; cell++) {
        absent[cell] = (marks[cell] & TRD_MASKED) || (alone.absent != NULL && alone.absent[cell]);
    }
    alone.absent = absent;
    return alone;
}

toroid_status trd_phase_statistics(const trd_problem *problem, const trd_geometry *whole,
                                   const int32_t *low, trd_run *run, trd_statistics *stats,
                                   toroid_error *error)
{
    for (int phase = 0; phase < problem->phases.listed; phase++) {
        trd_pool pool = {0};
        const toroid_grid grid = grid_of_phase(problem, phase, &pool);
        const trd_problem alone = {.grid = &grid,
                                   .geometry = problem->geometry,
                                   .weighting = problem->phases.each[phase].weighting};
        toroid_status status = trd_pool_check(&pool, "the mask", error);
        if (status == TOROID_OK) {
            status = low != NULL
                         ? trd_block_statistics(&alone, whole, low, run, &stats[phase], error)
                         : trd_cell_statistics(&alone, run, &stats[phase], error);
        }
        trd_pool_free(&pool);
        if (status != TOROID_OK) {
            trd_prefix_message(error, "phase %d", phase);
            return status;
        }
    }
    return TOROID_OK;
}

void trd_settle_phases(trd_problem *problem, const trd_statistics *each, trd_statistics *sum)
{
    for (int phase = 0; phase < problem->phases.listed; phase++) {
        problem->phases.each[phase].hash = each[phase].hash;
        problem->phases.each[phase].total = each[phase].total;
        sum->whole &= each[phase].whole;
        sum->divisor = trd_common_divisor(sum->divisor, each[phase].divisor);
    }
}

/* Its totals and units are still those of the sum. */
static trd_problem blended(const trd_problem *problem, const double *shares)
{
    trd_problem blend = *problem;
    blend.phases.count = 1;
    blend.phases.add = false;
    for (int phase = 0; phase < problem->phases.listed; phase++) {
        blend.phases.each[phase].share = shares[phase];
    }
    return blend;
}

trd_problem trd_phase_alone(const trd_problem *problem, int phase)
{
    double shares[TRD_MOST_PHASES] = {0};
    shares[phase] = 1;
    return blended(problem, shares);
}

toroid_status trd_problem_of_blend(const trd_problem *problem, const double *shares,
                                   const toroid_options *options, trd_run *run, trd_problem *blend,
                                   toroid_error *error)
{
    trd_statistics stats;
    *blend = blended(problem, shares);
    TRD_TRY(trd_cell_statistics(blend, run, &stats, error));
    return trd_problem_settle(blend, stats, options, error);
}

void trd_phase_row(const trd_problem *problem, int phase, int64_t row, double *weights)
{
    const trd_problem alone = trd_phase_alone(problem, phase);
    trd_problem_row(&alone, row, weights);
}

void trd_combine_phases(const trd_problem *problem, trd_loads *phases, trd_loads *loads)
{
    const bool add = problem->phases.add;
    loads->phases = phases;
    loads->cost = 0;
    for (int phase = 0; phase < problem->phases.count; phase++) {
        loads->cost = trd_cost_with_phase(add, loads->cost, phases[phase].cost);
    }
    loads->heaviest = 0;
    for (int32_t at = 0; at < loads->count; at++) {
        trd_part *part = &loads->parts[at];
        part->load = part->weight = part->halo = 0;
        for (int phase = 0; phase < problem->phases.count; phase++) {
            part->load = trd_cost_with_phase(add, part->load, phases[phase].parts[at].load);
            part->weight += phases[phase].parts[at].weight;
            part->halo = trd_cost_with_phase(add, part->halo, phases[phase].parts[at].halo);
        }
        loads->heaviest = part->load > loads->parts[loads->heaviest].load ? at : loads->heaviest;
    }
}

toroid_status trd_loads_of_phases(const trd_problem *problem, const trd_layout *layout,
                                  trd_pool *pool, trd_loads *loads, toroid_error *error)
{
    trd_loads *phases = TRD_NEW(pool, problem->phases.count, trd_loads);
    TRD_TRY(trd_pool_check(pool, "the loads", error));
    for (int phase = 0; phase < problem->phases.count; phase++) {
        const trd_problem alone = trd_phase_alone(problem, phase);
        TRD_TRY(trd_loads_of_layout(&alone, layout, pool, &phases[phase], error));
    }
    trd_combine_phases(problem, phases, loads);
    return TOROID_OK;
}
