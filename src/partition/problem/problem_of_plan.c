/* The problem of a saved plan. A plan records only the options that were set, and four defaults
 * have changed since the first release; what the plan says of its problem tells which it had. */
#include <math.h>

#include "base/arithmetic.h"
#include "partition/problem/problem.h"

toroid_status trd_ignore_file_wrap(const toroid_grid *grid, toroid_options *options,
                                   toroid_error *error)
{
    if (grid == NULL || trd_option_is_set(options, TRD_OPTION_PERIODIC)) {
        return TOROID_OK;
    }
    double periodic[TRD_AXES];
    bool wraps = false;
    for (int axis = 0; axis < grid->geometry.axes; axis++) {
        periodic[axis] = grid->geometry.periodic[axis];
        wraps |= grid->source.may_wrap[axis];
    }
    return wraps ? trd_option_set_list(options, TRD_OPTION_PERIODIC, periodic, grid->geometry.axes,
                                       error)
                 : TOROID_OK;
}

/* "holes" once had no effect beside a "weight" that gives the value 0 a weight. */
static toroid_status make_with_recorded_holes(const toroid_plan *plan, const toroid_grid *grid,
                                              toroid_options *options, trd_run *run,
                                              trd_problem *problem, toroid_error *error)
{
    const trd_list formula = trd_option_list(options, TRD_OPTION_WEIGHT);
    if (trd_option_switch(options, TRD_OPTION_HOLES) && formula.count > 0 &&
        formula.values[0] > 0) {
        trd_option_clear(options, TRD_OPTION_HOLES);
        TRD_TRY(trd_problem_make(grid, options, run, problem, error));
        if ((double)problem->existing == trd_number_at(&plan->root, "problem.cells")) {
            return TOROID_OK;
        }
        TRD_TRY(trd_option_set(options, TRD_OPTION_HOLES, "1", error));
    }
    return trd_problem_make(grid, options, run, problem, error);
}

/* The default halo of whole weights was once rounded even to 0. */
static bool halo_was_rounded_to_0(const toroid_plan *plan, const trd_problem *problem)
{
    const trd_field *halo = trd_field_at(&plan->root, "problem.halo");
    bool rounded = false;
    for (int axis = 0; trd_is_packed(halo) && axis < TRD_MIN(halo->count, problem->geometry.axes);
         axis++) {
        rounded |= problem->grid->edges[axis] == NULL && trd_packed_number(halo, axis) == 0 &&
                   problem->halo[axis] > 0 && round(problem->halo[axis]) == 0;
    }
    return rounded;
}

toroid_status trd_problem_of_plan(const toroid_plan *plan, const toroid_grid *grid,
                                  toroid_options *options, trd_run *run, trd_problem *problem,
                                  toroid_error *error)
{
    TRD_TRY(trd_ignore_file_wrap(grid, options, error));
    /* A plan that allowed for either fold says so. */
    if (!trd_option_is_set(options, TRD_OPTION_FOLD) && !toroid_plan_has(plan, "problem.fold")) {
        TRD_TRY(trd_option_set(options, TRD_OPTION_FOLD, "none", error));
    }
    TRD_TRY(make_with_recorded_holes(plan, grid, options, run, problem, error));
    if (trd_option_is_set(options, TRD_OPTION_HALO) || !halo_was_rounded_to_0(plan, problem)) {
        return TOROID_OK;
    }
    TRD_TRY(trd_option_set(options, TRD_OPTION_HALO, "0", error));
    return trd_problem_make(grid, options, run, problem, error);
}
