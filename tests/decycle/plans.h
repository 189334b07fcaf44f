/* What the tests of decycling share. */
#ifndef TESTS_DECYCLE_PLANS_H
#define TESTS_DECYCLE_PLANS_H

#include "support/check.h"

/* A plan that has passed `verify`, for options as in options_of. The caller frees it. */
static inline toroid_plan *verified_plan(const toroid_graph *graph, const char *settings)
{
    toroid_options *options = options_of("%s", settings);
    toroid_plan *plan = NULL;
    assert_ok(toroid_decycle(graph, options, &plan, &error));
    assert_ok(toroid_decycle_verify(plan, graph, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

typedef struct claims {
    int64_t cost;
    int64_t bound;
} claims;

static inline claims claims_of(const toroid_graph *graph, const char *settings)
{
    toroid_plan *plan = verified_plan(graph, settings);
    const claims found = {(int64_t)number_in(plan, "cost"),
                          (int64_t)number_in(plan, "lower_bound")};
    toroid_plan_free(plan);
    return found;
}

#endif
