/* The incremental costs of the search, against costs worked out afresh after every swap. */
#include "place/search/swaps.h"
#include "samples.h"

enum { SWAPS = 60 };

typedef struct walk {
    trd_annealing annealing;
    trd_swaps swaps;
    double cost;
    double least;
} walk;

static double cost_now(const sample *s, const walk *w)
{
    return placement_cost(&s->small, s->placing.rows, w->swaps.where);
}

static void start_walk(sample *s, walk *w, bool tabled)
{
    static void (*const pricings[])(trd_swaps *, trd_pool *) = {trd_price_sum, trd_price_bottleneck,
                                                                trd_price_congestion};
    w->annealing = (trd_annealing){.placing = &s->placing};
    if (tabled) {
        trd_prepare_sum(&w->annealing, &s->pool);
    }
    w->swaps = (trd_swaps){.annealing = &w->annealing,
                           .where = trd_identity(s->placing.processors, &s->pool)};
    for (int32_t at = 1; at < s->placing.processors; at++) {
        trd_exchange(w->swaps.where, at, trd_random_below(&s->random, at + 1));
    }
    pricings[s->placing.goal](&w->swaps, &s->pool);
    w->cost = w->least = cost_now(s, w);
}

/* Tries a swap, and keeps it or not by chance. Returns the rise that was forecast, and the true. */
static void step(sample *s, walk *w, double *forecast, double *truth)
{
    trd_swaps *swaps = &w->swaps;
    const int32_t count = s->placing.processors;
    const int32_t a = trd_random_below(&s->random, s->placing.ranks);
    const int32_t b = (a + trd_random_between(&s->random, 1, count - 1)) % count;
    *forecast = swaps->rise(swaps, a, b);
    trd_exchange(swaps->where, a, b);
    const double next = cost_now(s, w);
    *truth = next - w->cost;
    if (*truth < 0 || trd_random_below(&s->random, 3) == 0) {
        w->cost = next;
        w->least = fmin(w->least, next);
        if (swaps->keep != NULL) {
            swaps->keep(swaps, a, b);
        }
    } else {
        trd_exchange(swaps->where, a, b);
        if (swaps->drop != NULL) {
            swaps->drop(swaps);
        }
    }
}

/* The tables of floats are scaled to the costliest cost and to the total traffic. */
static double unit_of(const walk *w)
{
    const trd_placing *placing = w->annealing.placing;
    const bool scaled =
        w->annealing.flow != NULL || (w->annealing.distance != NULL && w->annealing.layers == 1);
    return (scaled ? placing->machine->costliest : 1) *
           (w->annealing.flow != NULL ? placing->traffic.total : 1);
}

TEST(every_way_of_pricing_the_sum_gives_the_true_rise)
{
    double (*seen[8])(trd_swaps *, int32_t, int32_t) = {NULL};
    for (int number = 0; number < 400; number++) {
        sample s;
        open_sample(&s, number, number % 2 == 0 ? 12 : 64);
        s.small.goal = SMALL_SUM;
        s.placing.goal = TRD_SUM;
        const double size = s.placing.traffic.total * s.placing.machine->costliest;
        walk w;
        start_walk(&s, &w, number % 3 != 0);
        for (int turn = 0; turn < SWAPS && size > 0; turn++) {
            double forecast = 0;
            double truth = 0;
            step(&s, &w, &forecast, &truth);
            forecast *= unit_of(&w);
            expect(&s, fabs(forecast - truth) <= 1e-6 * size, "the rise", forecast, truth);
        }
        int at = 0;
        while (seen[at] != NULL && seen[at] != w.swaps.rise) {
            at++;
        }
        seen[at] = w.swaps.rise;
        close_sample(&s);
    }
    assert_non_null(seen[3]);
}

/* These anneal a smoother stand-in, but must know the true cost to keep the best placement. */
TEST(the_maxima_remember_the_best_placement_on_the_way)
{
    for (int number = 0; number < 600; number++) {
        sample s;
        open_sample(&s, number, number % 2 == 0 ? 12 : 30);
        walk w;
        start_walk(&s, &w, true);
        for (int turn = 0; turn < SWAPS && s.small.goal != SMALL_SUM; turn++) {
            double forecast = 0;
            double truth = 0;
            step(&s, &w, &forecast, &truth);
            expect_equal(&s, "the best cost",
                         placement_cost(&s.small, s.placing.rows, w.swaps.best), w.least);
        }
        close_sample(&s);
    }
}

/* It keeps the best by adding up its rises, so a wrong one would make it miss the optimum. */
TEST(tabu_search_alone_finds_the_optimum_of_a_small_problem)
{
    for (int number = 0; number < 300; number++) {
        sample s;
        open_sample(&s, number, 7);
        s.small.goal = SMALL_SUM;
        int32_t *where = trd_identity(s.placing.ranks, &s.pool);
        trd_budget budget = trd_budget_new(&s.run, 2e5);
        trd_search_with_tabus(&s.placing, &s.random, &budget, where, &s.pool);
        expect_equal(&s, "the cost", placement_cost(&s.small, s.placing.rows, where),
                     best_placement_with_rows(&s.small, s.placing.rows));
        close_sample(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_pricing_the_sum_gives_the_true_rise),
        cmocka_unit_test(the_maxima_remember_the_best_placement_on_the_way),
        cmocka_unit_test(tabu_search_alone_finds_the_optimum_of_a_small_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
