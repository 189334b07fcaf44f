/* The section "tile": each scheme's gap and time, from a dozen processors to ten thousand. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

typedef struct tile_task {
    int64_t processors;
    char options[96];
} tile_task;

/* Distinct speeds from 1 to 50, evenly spread in their logarithm by steps of the golden ratio. */
static double *make_speeds(int64_t count)
{
    double *speeds = allocate(count, sizeof *speeds);
    for (int64_t at = 0; at < count; at++) {
        speeds[at] = pow(50, fmod((double)at * 0.6180339887498949, 1));
    }
    return speeds;
}

static toroid_status time_tiling(const tile_task *task, const double *speeds,
                                 toroid_options *options, toroid_plan **plan, result *outcome)
{
    toroid_error *error = &outcome->error;
    TRY(set_options(options, task->options, error));
    clock_start(outcome);
    TRY(toroid_tile(speeds, task->processors, options, plan, error));
    clock_stop(outcome);
    TRY(toroid_plan_get_real(*plan, "cost", &outcome->cost, error));
    return toroid_plan_get_real(*plan, "lower_bound", &outcome->bound, error);
}

static toroid_status tile_trial(const void *context, result *outcome)
{
    const tile_task *task = context;
    toroid_options *options = NULL;
    toroid_plan *plan = NULL;
    TRY(toroid_options_new(&options, &outcome->error));
    double *speeds = make_speeds(task->processors);
    const toroid_status status = time_tiling(task, speeds, options, &plan, outcome);
    free(speeds);
    toroid_plan_free(plan);
    toroid_options_free(options);
    return status;
}

/* A bound above its cost counts as a failure. */
static int print_cell(const tile_task *task, int repeats)
{
    const result outcome = measure(tile_trial, task, repeats);
    if (outcome.failed || outcome.bound > outcome.cost) {
        printf(" failed |");
        fprintf(stderr, "toroid-bench: tile %s: %s\n", task->options,
                outcome.failed ? outcome.error.message : "the bound exceeds the cost");
        return 1;
    }
    printf(" %.4g, %.3f%%, %.2f s |", outcome.cost, 100 * (outcome.cost / outcome.bound - 1),
           outcome.seconds);
    return 0;
}

int bench_tile(const bench_settings *settings)
{
    static const char *const kinds[][2] = {
        {"strips", "sum"},    {"grid", "time"},     {"columns", "sum"},    {"columns", "max"},
        {"recursive", "sum"}, {"recursive", "max"}, {"rectangles", "sum"}, {"rectangles", "max"},
        {"free", "sum"},      {"free", "max"}};
    const char *const efforts[] = {"normal", "normal", "fast"};
    const int64_t sizes[] = {12, settings->quick ? 20 : 256, settings->quick ? 100 : 10000};
    printf("\n## Tiling\n\nCost, gap and time of toroid_tile on one thread, for distinct speeds "
           "from 1 to 50.\n\n| Scheme | Cost |");
    for (int size = 0; size < COUNT(sizes); size++) {
        printf(" %" PRId64 " processors, %s |", sizes[size], efforts[size]);
    }
    printf("\n|---|---|--:|--:|--:|\n");
    int failures = 0;
    for (int kind = 0; kind < COUNT(kinds); kind++) {
        printf("| %s | %s |", kinds[kind][0], kinds[kind][1]);
        for (int size = 0; size < COUNT(sizes); size++) {
            tile_task task = {.processors = sizes[size]};
            snprintf(task.options, sizeof task.options, "scheme=%s objective=%s effort=%s",
                     kinds[kind][0], strcmp(kinds[kind][1], "max") == 0 ? "max" : "sum",
                     efforts[size]);
            failures += print_cell(&task, settings->repeats);
        }
        printf("\n");
    }
    return failures;
}
