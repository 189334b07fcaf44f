/* Seeded speeds, and plans that have passed verification. */
#ifndef TESTS_TILE_SAMPLES_H
#define TESTS_TILE_SAMPLES_H

#include <math.h>

#include "base/random.h"
#include "support/check.h"

enum { MOST_SPEEDS = 64 };

typedef struct sample {
    int count;
    double speed[MOST_SPEEDS];
    double area[MOST_SPEEDS];
} sample;

static inline sample with_areas(sample made)
{
    double total = 0;
    for (int at = 0; at < made.count; at++) {
        total += made.speed[at];
    }
    for (int at = 0; at < made.count; at++) {
        made.area[at] = made.speed[at] / total;
    }
    return made;
}

/* Spread evenly, of three kinds, nearly equal, over six decades, or with one that dominates. */
static inline sample sample_of(int seed, int count)
{
    trd_random random = trd_random_new((uint64_t)seed, 0);
    const int family = trd_random_below(&random, 5);
    sample made = {.count = count};
    for (int at = 0; at < count; at++) {
        const double u = trd_random_real(&random);
        const double choices[] = {0.01 + u, pow(4, floor(3 * u)), 1 + u / 10, pow(1e6, u),
                                  at == 0 ? count * pow(100, u) : 0.5 + u};
        made.speed[at] = choices[family];
    }
    return with_areas(made);
}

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
