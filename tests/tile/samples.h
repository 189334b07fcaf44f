/* Seeded speeds, and plans that have passed verification. */
#ifndef TESTS_TILE_SAMPLES_H
#define TESTS_TILE_SAMPLES_H

#include <math.h>

#include "base/random.h"
#include "support/best_tilings.h"
#include "support/check.h"

/* Frees the options. */
static inline toroid_plan *plan_of(const sample *input, toroid_options *options)
{
    toroid_plan *plan = NULL;
    assert_ok(toroid_tile(input->speed, input->count, options, &plan, &error));
    assert_ok(toroid_tile_verify(plan, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

typedef struct claims {
    double cost;
    double bound;
    bool optimal;
} claims;

static inline claims claims_of(const sample *input, toroid_options *options)
{
    toroid_plan *plan = plan_of(input, options);
    const claims found = {number_in(plan, "cost"), number_in(plan, "lower_bound"),
                          number_in(plan, "optimal") == 1};
    toroid_plan_free(plan);
    return found;
}

#define assert_near(a, b) assert_true(fabs((a) - (b)) <= 1e-9 * fabs(b))
#define assert_at_most(a, b) assert_true((a) <= (b) * (1 + 1e-12))

#endif
