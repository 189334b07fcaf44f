#include "partition/methods/boxes/bottleneck.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIES = 80, WIDENING = 3, WIDEST = 243 };

static trd_strips strips_for(const trd_estimator *estimator, const trd_hunt *hunt,
                             trd_budget *budget, trd_pool *scratch)
{
    trd_strips strips = trd_strips_new(estimator, budget, scratch);
    memcpy(strips.order, hunt->order, sizeof strips.order);
    strips.starts = 1;
    return strips;
}

/* Tries hunt->threshold, and predicts the one at which the boxes would just fit. */
static void try_threshold(trd_strips *strips, trd_hunt *hunt)
{
    const trd_table *table = strips->estimator->table;
    /* Strips measure a box by the share of the threshold that it takes, so that cannot be 0. */
    strips->threshold = fmax(hunt->threshold, 0.5);
    hunt->count = trd_count_strips(strips, &hunt->root, hunt->boxes);
    if (hunt->count <= table->request->parts) {
        hunt->cost =
            fmin(hunt->threshold, trd_cost_of_boxes(table, hunt->boxes, table->request->parts));
    }
    /* The halo grows more slowly than the weight, so the count falls faster than 1 / threshold. */
    hunt->threshold = strips->threshold * fmin(pow(hunt->count / table->request->parts, 0.85), 2);
}

void trd_hunt_once(const trd_estimator *estimator, trd_budget *budget, trd_pool *scratch,
                   trd_hunt *hunt)
{
    trd_strips strips = strips_for(estimator, hunt, budget, scratch);
    if (!scratch->failed) {
        try_threshold(&strips, hunt);
    }
}

static void close_in(trd_strips *strips, double tolerance, trd_hunt *hunt)
{
    const trd_problem *problem = &strips->estimator->table->request->problem;
    const double grain = problem->whole ? problem->grain : 0;
    double slowest = 1;
    for (int32_t part = 0; part < problem->speed_count; part++) {
        slowest = fmin(slowest, trd_speed_of(problem, part));
    }
    const double ceiling = 4 * problem->most_load * problem->scale / slowest + 1;
    double failed = hunt->bound - grain;
    for (int tries = 0; tries < MOST_TRIES && trd_budget_left(strips->budget); tries++) {
        const double high = fmin(hunt->cost, ceiling);
        const double step = fmax(grain, tolerance * fmin(high, fmax(failed, hunt->threshold)));
        if (high - failed <= step) {
            return;
        }
        /* Where the prediction is slow to close in, halve the range. */
        const bool halve = isfinite(hunt->cost) && failed >= hunt->bound &&
                           (tries % 4 == 3 || hunt->threshold >= high);
        double next = halve ? (failed + high) / 2 : hunt->threshold;
        next = fmin(fmax(next, failed + step), high - step);
        hunt->threshold = next = grain > 0 ? ceil(next / grain - 1e-9) * grain : next;
        try_threshold(strips, hunt);
        failed = hunt->cost > next ? next : failed;
    }
}

void trd_hunt_down(const trd_estimator *estimator, double tolerance, trd_budget *budget,
                   trd_pool *scratch, trd_hunt *hunt)
{
    trd_strips strips = strips_for(estimator, hunt, budget, scratch);
    const int32_t parts = estimator->table->request->parts;
    const double widest = fmin(WIDEST, WIDENING * sqrt(parts));
    for (bool widening = true; widening && !scratch->failed;) {
        /* A wider search will move the threshold anyway, so a narrow one need not be precise. */
        const int64_t before = budget->left;
        close_in(&strips, fmax(tolerance, 5e-3 / strips.starts), hunt);
        widening = strips.starts * WIDENING <= widest && budget->left > 2 * (before - budget->left);
        strips.starts *= widening ? WIDENING : 1;
        hunt->threshold = isfinite(hunt->cost) ? hunt->cost * (1 - 1e-3) : hunt->bound;
    }
    if (!scratch->failed) {
        close_in(&strips, tolerance, hunt);
    }
}
