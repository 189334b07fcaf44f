#include "base/number.h"
#include "support/shapes.h"
#include "trial.h"

typedef struct request {
    char topology[64];
    int size;
} request;

static toroid_status solve(const trial *trial, toroid_plan **plan, toroid_error *error)
{
    const request *asked = trial->problem;
    return toroid_shape(asked->topology, asked->size, trial->options, plan, error);
}

static double measure(const trial *trial, const toroid_plan *plan)
{
    toroid_plan *report = NULL;
    assert_ok(toroid_shape_verify(plan, NULL, &report, &error));
    const double cost =
        trial->gain != NULL ? -number_in(report, trial->gain) : number_in(report, "external_edges");
    toroid_plan_free(report);
    return cost;
}

void try_shape(trd_random *random)
{
    request asked;
    const bool crowded = one_in(random, 2);
    const int layers = trd_random_between(random, 1, 3);
    const int rows = trd_random_between(random, 1, 5);
    const int longest = TRD_MAX(1, TRD_MIN(8, (crowded ? 48 : 16) / (layers * rows)));
    const int columns = trd_random_between(random, 1, longest);
    const int wraps = trd_random_below(random, 8);
    trd_format(asked.topology, sizeof asked.topology, "torus:%dx%dx%d:%d,%d,%d", layers, rows,
               columns, wraps & 1, wraps >> 1 & 1, wraps >> 2);
    const trd_topology topology = topology_of(asked.topology);
    uint64_t busy = crowded ? (UINT64_C(1) << topology.nodes) - 1 : 0;
    for (int freed = 0; freed < 15; freed++) {
        busy &= ~(UINT64_C(1) << trd_random_below(random, (int)topology.nodes));
    }
    asked.size = trd_random_between(random, 1, (int)topology.nodes - __builtin_popcountll(busy));

    const bool internal = one_in(random, 2);
    const best_sets best = best_of_all_sets(&topology, busy);
    const double optimum =
        (double)(internal ? -best.most_internal[asked.size] : best.fewest_external[asked.size]);
    toroid_options *options = options_of("most-internal=%d", internal);
    set_members(options, "busy", busy);
    run_trial(&(trial){&asked, options, solve, measure, optimum, optimum, true,
                       internal ? "internal_edges" : NULL},
              random);
    toroid_options_free(options);
}
