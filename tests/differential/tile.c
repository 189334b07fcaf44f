#include <math.h>

#include "support/best_tilings.h"
#include "trial.h"

enum { STRIPS, GRID, COLUMNS, RECURSIVE, RECTANGLES, FREE, SCHEMES };

static toroid_status solve(const trial *trial, toroid_plan **plan, toroid_error *error)
{
    const sample *input = trial->problem;
    return toroid_tile(input->speed, input->count, trial->options, plan, error);
}

static double measure(const trial *trial, const toroid_plan *plan)
{
    (void)trial;
    toroid_plan *report = NULL;
    assert_ok(toroid_tile_verify(plan, NULL, &report, &error));
    const double cost = number_in(report, "cost");
    toroid_plan_free(report);
    return cost;
}

/* Each zone a square, or each a strip of the full height. */
static double cost_of_shapes(const sample *input, int objective, bool squares)
{
    double cost = 0;
    for (int at = 0; at < input->count; at++) {
        cost = combine(objective, cost, squares ? 2 * sqrt(input->area[at]) : 1 + input->area[at]);
    }
    return cost;
}

static double best_known(sample input, int scheme, int objective)
{
    const unsigned all = (1U << input.count) - 1;
    switch (scheme) {
    case STRIPS:
        return cost_of_shapes(&input, objective, false);
    case GRID:
        return 1 / best_arrangement(input.area, input.count, 0);
    case COLUMNS:
        return best_columns(&input, objective, all, 1);
    default:
        return best_recursive(&input, objective, all, 1, 1);
    }
}

void try_tile(trd_random *random)
{
    static const char *const schemes[] = {"strips",    "grid",       "columns",
                                          "recursive", "rectangles", "free"};
    const int scheme = trd_random_below(random, SCHEMES);
    const int objective = trd_random_below(random, 2);
    const int count =
        scheme == GRID ? 2 * trd_random_between(random, 2, 3) : trd_random_between(random, 1, 6);
    const sample input = sample_of(trd_random_below(random, INT32_MAX), count);
    toroid_options *options =
        options_of("scheme=%s objective=%s", schemes[scheme], objective == 0 ? "sum" : "max");
    /* The last two schemes cannot be enumerated, but they include every recursive plan. */
    const bool known = scheme < RECTANGLES;
    const double most = best_known(input, scheme, objective);
    const double least = known ? most : cost_of_shapes(&input, objective, true);
    run_trial(&(trial){&input, options, solve, measure, least, most, known, NULL}, random);
    toroid_options_free(options);
}
