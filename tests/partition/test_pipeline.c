/* Pipelines against every way to cut the chain. */
#include <math.h>

#include "base/random.h"
#include "support/check.h"

enum { MOST_LAYERS = 11, MOST_STAGES = 5 };

typedef struct pipeline {
    int layers;
    int stages;
    int least;
    int block;
    double cost[MOST_LAYERS];
    double edge[MOST_LAYERS];
    double speed[MOST_STAGES];
    double cap[MOST_STAGES];
} pipeline;

static double best_from(const pipeline *p, int stage, int start)
{
    if (stage == p->stages) {
        return start == p->layers ? 0 : HUGE_VAL;
    }
    double best = HUGE_VAL;
    double work = 0;
    for (int end = start + 1; end <= p->layers && end - start <= p->cap[stage]; end++) {
        work += p->cost[end - 1];
        if (work > 0 && end - start >= p->least && (end % p->block == 0 || end == p->layers)) {
            const double load = work / p->speed[stage] + (start > 0 ? p->edge[start - 1] : 0) +
                                (end < p->layers ? p->edge[end - 1] : 0);
            best = fmin(best, fmax(load, best_from(p, stage + 1, end)));
        }
    }
    return best;
}

static pipeline random_pipeline(trd_random *random)
{
    pipeline p = {.layers = trd_random_between(random, 2, MOST_LAYERS),
                  .stages = trd_random_between(random, 1, MOST_STAGES),
                  .least = 1 + (trd_random_below(random, 5) == 0),
                  .block = 1 + (trd_random_below(random, 5) == 0)};
    const double unit = trd_random_below(random, 2) ? 1 : 0.37;
    const int edges = trd_random_below(random, 2) ? 1 : 9;
    const int speeds = trd_random_below(random, 2) ? 1 : 7;
    const int least_cap = trd_random_below(random, 2) ? MOST_LAYERS : 1;
    for (int layer = 0; layer < p.layers; layer++) {
        p.cost[layer] = trd_random_below(random, 3) ? unit * trd_random_below(random, 10) : 0;
        p.edge[layer] = unit * trd_random_below(random, edges);
    }
    for (int stage = 0; stage < p.stages; stage++) {
        p.speed[stage] = trd_random_between(random, 1, speeds);
        p.cap[stage] = trd_random_between(random, least_cap, MOST_LAYERS);
    }
    return p;
}

static void check_pipeline(const pipeline *p, const toroid_grid *grid)
{
    toroid_options *options = options_of("for=pipeline min-width=%d block=%d", p->least, p->block);
    assert_ok(toroid_options_set_list(options, "speeds", p->speed, p->stages, &error));
    assert_ok(toroid_options_set_list(options, "max-cells", p->cap, p->stages, &error));
    const double best = best_from(p, 0, 0);
    toroid_plan *plan = NULL;
    if (isinf(best)) {
        assert_fails(toroid_partition(grid, p->stages, options, &plan, &error), TOROID_BAD_INPUT,
                     "");
    } else {
        assert_ok(toroid_partition(grid, p->stages, options, &plan, &error));
        assert_true(fabs(number_in(plan, "cost") - best) <= 1e-9 * best);
        assert_true(number_in(plan, "lower_bound") <= best * (1 + 1e-14));
        assert_true(number_in(plan, "optimal") == 1);
        assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    }
    toroid_plan_free(plan);
    toroid_options_free(options);
}

TEST(every_pipeline_is_optimal_or_impossible)
{
    trd_random random = trd_random_new(3, 0);
    for (int trial = 0; trial < 3000; trial++) {
        const pipeline p = random_pipeline(&random);
        /* A column, a row and a flat list. */
        const int axis = trial % 3 == 1;
        const int axes = trial % 3 == 2 ? 1 : 2;
        int64_t sides[] = {1, 1};
        sides[axis] = p.layers;
        toroid_grid *grid = NULL;
        toroid_grid *edges = NULL;
        assert_ok(toroid_grid_borrow(p.cost, TOROID_DOUBLE, axes, sides, NULL, &grid, &error));
        assert_ok(toroid_grid_borrow(p.edge, TOROID_DOUBLE, axes, sides, NULL, &edges, &error));
        assert_ok(toroid_grid_set_edge_weights(grid, axis, edges, &error));
        check_pipeline(&p, grid);
        toroid_grid_free(grid);
        toroid_grid_free(edges);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pipeline_is_optimal_or_impossible)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
