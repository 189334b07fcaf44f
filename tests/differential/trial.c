#include "trial.h"

#include <math.h>

#include "stopping.h"

enum { STOPS = 4 };

static void complain(const toroid_plan *plan, const char *fault, const trial *trial)
{
    char *json = NULL;
    assert_ok(toroid_plan_to_json(plan, &json, &error));
    print_error("%.1000s\n", json);
    toroid_text_free(json);
    fail_msg("%s; the optimum is from %.17g to %.17g", fault, trial->least, trial->most);
}

static void check_claims(const trial *trial, const toroid_plan *plan, bool must_be_optimal)
{
    const bool gains = trial->gain != NULL;
    const double cost = gains ? -number_in(plan, trial->gain) : number_in(plan, "cost");
    const double bound = gains ? -number_in(plan, "upper_bound") : number_in(plan, "lower_bound");
    const bool optimal = number_in(plan, "optimal") == 1;
    const double rounding = 1e-12 * fabs(cost);
    if (fabs(trial->measure(trial, plan) - cost) > 10 * rounding) {
        complain(plan, "the cost is not the plan's", trial);
    }
    if (cost < trial->least - rounding) {
        complain(plan, "the cost is too good to be true", trial);
    }
    if (bound > trial->most + rounding) {
        complain(plan, "the bound is false", trial);
    }
    if (optimal && cost > trial->most + 1e-9 * fabs(cost)) {
        complain(plan, "the plan is not optimal", trial);
    }
    if (must_be_optimal && !optimal) {
        complain(plan, "the exact search left a gap", trial);
    }
}

/* Returns the steps taken. */
static int64_t attempt(const trial *trial, bool exact, int64_t stop)
{
    toroid_plan *plan = NULL;
    toroid_error error = {""};
    stop_at_step(stop);
    const toroid_status status = trial->solve(trial, &plan, &error);
    const int64_t steps = steps_taken();
    stop_at_step(0);
    const toroid_status expected = isinf(trial->least) ? TOROID_BAD_INPUT : TOROID_OK;
    if (status != expected && !(stop > 0 && status == TOROID_STOPPED)) {
        fail_msg("status %d, stopped at step %lld, with an optimum of %g: %s", status,
                 (long long)stop, trial->least, error.message);
    }
    assert_true((plan != NULL) == (status == TOROID_OK));
    if (plan != NULL) {
        check_claims(trial, plan, exact && stop == 0);
    }
    toroid_plan_free(plan);
    return steps;
}

void run_trial(const trial *trial, trd_random *random)
{
    const bool exact = trial->provable && one_in(random, 2);
    const char *effort = !one_in(random, 6) ? "fast" : one_in(random, 8) ? "thorough" : "normal";
    assert_ok(toroid_options_set_int(trial->options, "exact", exact, &error));
    assert_ok(toroid_options_set(trial->options, "effort", effort, &error));
    assert_ok(toroid_options_set_int(trial->options, "seed", trd_random_below(random, 9), &error));
    const double steps = (double)attempt(trial, exact, 0);
    /* Proofs come last and are short, so half of the stops are counted back from the end. */
    for (int stop = 0; stop < STOPS && steps > 0; stop++) {
        const double distance = floor(pow(steps + 1, trd_random_real(random)));
        attempt(trial, exact, (int64_t)(stop % 2 == 0 ? distance : steps + 1 - distance));
    }
}
