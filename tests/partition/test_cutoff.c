/* The cost of particles against a count of every image, and the bound against every plan. */
#include <math.h>
#include <stdio.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "support/check.h"

enum { MOST_POINTS = 24, LAPS = 3 };

typedef struct cloud {
    int axes;
    int count;
    int bins[3];
    int periodic[3];
    double length[3];
    double cutoff;
    double ghost_weight;
    double points[3 * MOST_POINTS];
    double weights[MOST_POINTS];
} cloud;

/* The cutoff runs from a fraction of a bin to more than the box. */
static cloud random_cloud(trd_random *random, int axes)
{
    cloud made = {.axes = axes,
                  .count = trd_random_between(random, 1, MOST_POINTS),
                  .cutoff = 0.1 * pow(50, trd_random_real(random)),
                  .ghost_weight = trd_random_between(random, 0, 8) / 4.0};
    for (int axis = 0; axis < axes; axis++) {
        made.bins[axis] = trd_random_between(random, axis == 0 ? 4 : 1, 7);
        made.periodic[axis] = trd_random_below(random, 2);
        made.length[axis] = 2 + 4 * trd_random_real(random);
    }
    for (int at = 0; at < made.count; at++) {
        made.weights[at] = trd_random_below(random, 7) / 2.0;
        for (int axis = 0; axis < axes; axis++) {
            made.points[at * axes + axis] = made.length[axis] * pow(trd_random_real(random), 2);
        }
    }
    return made;
}

static toroid_options *options_for(const cloud *c, const char *more)
{
    toroid_options *options = options_of("cutoff=%.17g ghost-weight=%g effort=fast min-width=1 %s",
                                         c->cutoff, c->ghost_weight, more);
    double bins[3];
    double periodic[3];
    double domain[3][2] = {{0}};
    for (int axis = 0; axis < c->axes; axis++) {
        bins[axis] = c->bins[axis];
        periodic[axis] = c->periodic[axis];
        domain[axis][1] = c->length[axis];
    }
    assert_ok(toroid_options_set_list(options, "bins", bins, c->axes, &error));
    assert_ok(toroid_options_set_list(options, "periodic", periodic, c->axes, &error));
    assert_ok(toroid_options_set_list(options, "domain", (double *)domain, 2L * c->axes, &error));
    return options;
}

/* The weight of the images in a box, whose ends are in bins, once it is grown by `reach`. */
static double weight_within(const cloud *c, const double *low, const double *high, double reach)
{
    double total = 0;
    for (int at = 0; at < c->count; at++) {
        double weight = c->weights[at];
        for (int axis = 0; axis < c->axes; axis++) {
            const double bin = c->length[axis] / c->bins[axis];
            int images = 0;
            for (int lap = -LAPS * c->periodic[axis]; lap <= (LAPS + 1) * c->periodic[axis];
                 lap++) {
                const double place = c->points[at * c->axes + axis] + lap * c->length[axis];
                images += place >= low[axis] * bin - reach && place < high[axis] * bin + reach;
            }
            weight *= images;
        }
        total += weight;
    }
    return total;
}

static double load_of(const cloud *c, const double *low, const double *high)
{
    const double owned = weight_within(c, low, high, 0);
    return owned + c->ghost_weight * (weight_within(c, low, high, c->cutoff) - owned);
}

static double field(const toroid_plan *plan, const char *list, int part, const char *name, int axis)
{
    char path[64];
    snprintf(path, sizeof path, axis < 0 ? "%s.%d.%s" : "%s.%d.%s.%d", list, part, name, axis);
    return number_in(plan, path);
}

static toroid_plan *checked_plan(const cloud *c, int parts, const char *more)
{
    toroid_options *options = options_for(c, more);
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_grid_from_weighted_points(c->points, c->weights, c->count, c->axes, options,
                                               &grid, &error));
    assert_ok(toroid_partition(grid, parts, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    for (int part = 0; part < parts; part++) {
        double low[3] = {0};
        double high[3] = {0};
        for (int axis = 0; axis < c->axes; axis++) {
            low[axis] = field(plan, "boxes", part, "start", axis);
            high[axis] = low[axis] + field(plan, "boxes", part, "size", axis);
        }
        assert_true(fabs(field(plan, "parts", part, "load", -1) - load_of(c, low, high)) < 1e-7);
    }
    toroid_grid_free(grid);
    toroid_options_free(options);
    return plan;
}

TEST(loads_are_those_of_the_particles_themselves)
{
    static const char *const classes[] = {"method=boxes", "method=jagged", "method=rectilinear",
                                          "method=boxes wrap", "method=rectilinear wrap"};
    trd_random random = trd_random_new(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        const cloud c = random_cloud(&random, 1 + trial % 3);
        toroid_plan_free(checked_plan(&c, trd_random_between(&random, 1, 4),
                                      classes[trial % TRD_COUNT(classes)]));
    }
}

static double best_of_four_tiles(const cloud *c)
{
    double best = HUGE_VAL;
    for (int x = 1; x < c->bins[0]; x++) {
        for (int y = 1; y < c->bins[1]; y++) {
            const double cuts[2][3] = {{0, x, c->bins[0]}, {0, y, c->bins[1]}};
            double cost = 0;
            for (int tile = 0; tile < 4; tile++) {
                const double low[3] = {cuts[0][tile / 2], cuts[1][tile % 2]};
                const double high[3] = {cuts[0][tile / 2 + 1], cuts[1][tile % 2 + 1]};
                cost = fmax(cost, load_of(c, low, high));
            }
            best = fmin(best, cost);
        }
    }
    return best;
}

TEST(no_plan_on_the_bins_is_below_the_bound)
{
    trd_random random = trd_random_new(2, 0);
    for (int trial = 0; trial < 400; trial++) {
        cloud c = random_cloud(&random, 2);
        c.bins[1] = TRD_MAX(c.bins[1], 2);
        const bool whole_bins = trial % 2 == 0;
        for (int axis = 0; axis < 2 && whole_bins; axis++) {
            c.cutoff = 1 + trial % 4 / 2.0;
            c.length[axis] = c.bins[axis];
            for (int at = 0; at < c.count; at++) {
                c.points[2 * at + axis] = fmod(c.points[2 * at + axis], c.length[axis]);
            }
        }
        toroid_plan *plan = checked_plan(&c, 4, "grid=2x2");
        const double best = best_of_four_tiles(&c);
        assert_true(number_in(plan, "lower_bound") <= best + 1e-9);
        assert_true(number_in(plan, "cost") >= best - 1e-9);
        toroid_plan_free(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_are_those_of_the_particles_themselves),
        cmocka_unit_test(no_plan_on_the_bins_is_below_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
