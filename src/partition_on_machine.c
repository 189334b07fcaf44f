/* Joins two jobs, which do not use each other: a partition whose parts are placed as it is made. */
#include "partition_on_machine.h"

#include "place/place.h"
#include "toroid/partition.h"

/* As a saved plan would give it: its halos, or its cut edges if those weigh nothing. */
static toroid_status use_loads(toroid_pattern *pattern, const trd_loads *loads, toroid_error *error)
{
    trd_messages messages = {.pool = &pattern->pool};
    for (int weightless = 0; weightless < 2 && messages.count == 0; weightless++) {
        for (int32_t number = 0; number < loads->count; number++) {
            const trd_part *part = &loads->parts[number];
            for (const trd_border *at = part->borders; at < part->borders + part->neighbours;
                 at++) {
                trd_add_message(&messages, at->neighbour, number,
                                weightless ? (double)at->edges : at->traffic);
            }
        }
    }
    return trd_pattern_use(pattern, loads->count, &messages, "the halos of a partition", error);
}

static toroid_status place_pattern(const trd_problem *problem, toroid_pattern *pattern,
                                   trd_run *run, int32_t *processor, toroid_error *error)
{
    trd_placing placing;
    trd_placement placement;
    toroid_options *options = NULL;
    toroid_status status = toroid_options_new(&options, error);
    if (status == TOROID_OK && problem->speed != NULL) {
        pattern->speeds = (trd_list){problem->speed, pattern->ranks};
        status = trd_option_set_list(options, TRD_OPTION_SPEEDS, problem->processor_speed,
                                     problem->machine->processors, error);
    }
    if (status == TOROID_OK) {
        status =
            trd_placing_open(problem->machine, pattern, options, &pattern->pool, &placing, error);
    }
    if (status == TOROID_OK) {
        status = trd_solve_placement_in(&placing, run, &pattern->pool, &placement, error);
    }
    for (int32_t rank = 0; rank < pattern->ranks && status == TOROID_OK; rank++) {
        processor[rank] = placement.where[rank];
    }
    trd_run_forget(run);
    toroid_options_free(options);
    return status;
}

toroid_status trd_place_loads(const trd_problem *problem, const trd_loads *loads, trd_run *run,
                              int32_t *processor, toroid_error *error)
{
    toroid_pattern *pattern = NULL;
    TRD_TRY(trd_pattern_new(&pattern, error));
    TRD_TRY(trd_pattern_finish(&pattern, use_loads(pattern, loads, error), error));
    const toroid_status status = place_pattern(problem, pattern, run, processor, error);
    toroid_pattern_free(pattern);
    return status;
}

static toroid_status partition(const toroid_grid *grid, const toroid_machine *machine,
                               int64_t parts, const toroid_options *options, trd_pool *pool,
                               toroid_plan **plan, toroid_error *error)
{
    trd_run run;
    trd_request request;
    trd_outcome outcome;
    trd_run_start(&run, options);
    TRD_TRY(trd_check_sums_memory(grid, options, error));
    TRD_TRY(trd_problem_of_job(grid, options, &run, &request.problem, error));
    TRD_TRY(trd_solve_on_machine(&request, machine, parts, options, trd_place_loads, &run, pool,
                                 &outcome, error));
    return trd_plan_of_outcome(&request, &outcome, plan, error);
}

toroid_status toroid_partition_on(const toroid_grid *grid, const toroid_machine *machine,
                                  int64_t parts, const toroid_options *options, toroid_plan **plan,
                                  toroid_error *error)
{
    if (machine == NULL || plan == NULL) {
        return toroid_partition(grid, parts, options, plan, error);
    }
    *plan = NULL;
    trd_pool pool = {0};
    const toroid_status status = partition(grid, machine, parts, options, &pool, plan, error);
    trd_pool_free(&pool);
    return status;
}
