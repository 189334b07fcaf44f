#include "support/best_placement.h"
#include "trial.h"

static toroid_status solve(const trial *trial, toroid_plan **plan, toroid_error *error)
{
    const small_placing *placing = trial->problem;
    return toroid_place(placing->machine, placing->pattern, trial->options, plan, error);
}

static double measure(const trial *trial, const toroid_plan *plan)
{
    const small_placing *placing = trial->problem;
    assert_ok(toroid_place_verify(plan, placing->machine, placing->pattern, NULL, NULL, &error));
    return cost_of_placement_plan(placing, plan);
}

void try_place(trd_random *random)
{
    small_placing placing = random_placing(random, 7);
    toroid_options *options = options_of("%s", placing.options);
    const double optimum = best_placement(&placing);
    run_trial(&(trial){&placing, options, solve, measure, optimum, optimum, true, NULL}, random);
    toroid_options_free(options);
    free_placing(&placing);
}
