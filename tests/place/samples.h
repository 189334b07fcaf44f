/* A random small problem, as the library's insides see it. */
#ifndef TESTS_PLACE_SAMPLES_H
#define TESTS_PLACE_SAMPLES_H

#include <math.h>
#include <stdio.h>

#include "place/placing.h"
#include "support/best_placement.h"

typedef struct sample {
    int number;
    trd_random random;
    small_placing small;
    toroid_options *options;
    trd_placing placing; /* with its traffic; an open shape is the squarest */
    trd_run run;
    trd_pool pool;
} sample;

static inline void open_sample(sample *s, int number, int32_t most_processors)
{
    *s = (sample){.number = number,
                  .random = trd_random_new((uint64_t)most_processors, (uint64_t)number)};
    s->small = random_placing(&s->random, most_processors);
    s->options = options_of("%s threads=1 effort=fast", s->small.options);
    assert_ok(trd_placing_open(s->small.machine, s->small.pattern, s->options, &s->pool,
                               &s->placing, &error));
    s->placing = trd_placing_shaped(&s->placing, s->placing.rows, &s->pool);
    trd_run_start(&s->run, s->options);
}

/* The same, but the grid has its shape, and the processors have two or three speeds. */
static inline void open_sample_with_speeds(sample *s, int number, int32_t most_processors)
{
    open_sample(s, number, most_processors);
    small_placing *small = &s->small;
    if (small->open) {
        char source[32];
        snprintf(source, sizeof source, "summa:%dx%d", small->rows, small->ranks / small->rows);
        toroid_pattern_free(small->pattern);
        assert_ok(toroid_pattern_read(source, NULL, &small->pattern, &error));
        small->open = false;
    }
    const int32_t kinds = trd_random_between(&s->random, 2, 3);
    for (int32_t processor = 0; processor < small->processors; processor++) {
        small->speed[processor] = 0.5 + trd_random_below(&s->random, kinds);
    }
    assert_ok(
        toroid_options_set_list(s->options, "speeds", small->speed, small->processors, &error));
    assert_ok(trd_placing_open(small->machine, small->pattern, s->options, &s->pool, &s->placing,
                               &error));
    s->placing = trd_placing_shaped(&s->placing, s->placing.rows, &s->pool);
}

static inline void close_sample(sample *s)
{
    assert_false(s->pool.failed);
    trd_pool_free(&s->pool);
    toroid_options_free(s->options);
    free_placing(&s->small);
}

static inline void expect(const sample *s, bool holds, const char *what, double found, double truth)
{
    if (!holds) {
        fail_msg("case %d, %s: %s is %.17g, beside %.17g", s->number, s->small.description, what,
                 found, truth);
    }
}

/* Both leave room for the rounding of the enumeration's own sums. */
static inline void expect_equal(const sample *s, const char *what, double found, double truth)
{
    expect(s, fabs(found - truth) <= 1e-13 * truth, what, found, truth);
}

static inline void expect_at_most(const sample *s, const char *what, double found, double truth)
{
    expect(s, found <= truth * (1 + 1e-14), what, found, truth);
}

#endif
