#include "partition/methods/boxes/bottleneck.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIES = 80, WIDENING = 3, WIDEST = 243 };

static trd_strips strips_for(const trd_estimator *estimator,
                             const trd_bottleneck_search *bottleneck, trd_budget *budget,
                             trd_pool *scratch)
{
    trd_strips strips = trd_strips_new(estimator, budget, scratch);
    memcpy(strips.order, bottleneck->order, sizeof strips.order);
    strips.starts = 1;
    return strips;
}

/* Tries bottleneck->threshold, and predicts the one at which the boxes would just fit. */
static void try_threshold(trd_strips *strips, trd_bottleneck_search *bottleneck)
{
    const trd_prefix_sums *sums = strips->estimator->sums;
    /* Strips measure a box by the share of the threshold that it takes, so that cannot be 0. */
    strips->threshold = fmax(bottleneck->threshold, 0.5);
    bottleneck->count = trd_count_strips(strips, &bottleneck->root, bottleneck->boxes);
    if (bottleneck->count <= sums->request->parts) {
        bottleneck->cost = fmin(bottleneck->threshold,
                                trd_cost_of_boxes(sums, bottleneck->boxes, sums->request->parts));
    }
    /* The halo grows more slowly than the weight, so the count falls faster than 1 / threshold. */
    bottleneck->threshold =
        strips->threshold * fmin(pow(bottleneck->count / sums->request->parts, 0.85), 2);
}

void trd_try_bottleneck(const trd_estimator *estimator, trd_budget *budget, trd_pool *scratch,
                        trd_bottleneck_search *bottleneck)
{
    trd_strips strips = strips_for(estimator, bottleneck, budget, scratch);
    if (!scratch->failed) {
        try_threshold(&strips, bottleneck);
    }
}

static void close_in(trd_strips *strips, double tolerance, trd_bottleneck_search *bottleneck)
{
    const trd_problem *problem = &strips->estimator->sums->request->problem;
    const double grain = problem->whole ? problem->grain : 0;
    double slowest = 1;
    for (int32_t part = 0; part < problem->speed_count; part++) {
        slowest = fmin(slowest, trd_speed_of(problem, part));
    }
    const double ceiling = 4 * problem->most_load * problem->scale / slowest + 1;
    double failed = bottleneck->bound - grain;
    for (int tries = 0; tries < MOST_TRIES && trd_budget_left(strips->budget); tries++) {
        const double high = fmin(bottleneck->cost, ceiling);
        const double step =
            fmax(grain, tolerance * fmin(high, fmax(failed, bottleneck->threshold)));
        if (high - failed <= step) {
            return;
        }
        /* Where the prediction is slow to close in, halve the range. */
        const bool halve = isfinite(bottleneck->cost) && failed >= bottleneck->bound &&
                           (tries % 4 == 3 || bottleneck->threshold >= high);
        double next = halve ? (failed + high) / 2 : bottleneck->threshold;
        next = fmin(fmax(next, failed + step), high - step);
        bottleneck->threshold = next = grain > 0 ? ceil(next / grain - 1e-9) * grain : next;
        try_threshold(strips, bottleneck);
        failed = bottleneck->cost > next ? next : failed;
    }
}

void trd_lower_bottleneck(const trd_estimator *estimator, double tolerance, trd_budget *budget,
                          trd_pool *scratch, trd_bottleneck_search *bottleneck)
{
    trd_strips strips = strips_for(estimator, bottleneck, budget, scratch);
    const int32_t parts = estimator->sums->request->parts;
    const double widest = fmin(WIDEST, WIDENING * sqrt(parts));
    for (bool widening = true; widening && !scratch->failed;) {
        /* A wider search will move the threshold anyway, so a narrow one need not be precise. */
        const int64_t before = budget->left;
        close_in(&strips, fmax(tolerance, 5e-3 / strips.starts), bottleneck);
        widening = strips.starts * WIDENING <= widest && budget->left > 2 * (before - budget->left);
        strips.starts *= widening ? WIDENING : 1;
        bottleneck->threshold =
            isfinite(bottleneck->cost) ? bottleneck->cost * (1 - 1e-3) : bottleneck->bound;
    }
    if (!scratch->failed) {
        close_in(&strips, tolerance, bottleneck);
    }
}
