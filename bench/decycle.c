/* The section "decycle": the comparison of Bossard (2021), with our sets added. */
#include <stdio.h>

#include "draw/plot.h"
#include "measure.h"

enum { BOUND, BOSSARD, RANDOM_LEAST, RANDOM_MEAN, OURS, COLUMNS, MOST_SIZES = 16 };

typedef struct decycle_task {
    int side;
    const char *options;
    const char *figure; /* the plan's field that stands for the cost */
} decycle_task;

static toroid_status time_decycling(const decycle_task *task, toroid_options *options,
                                    toroid_graph **graph, toroid_plan **plan, result *outcome)
{
    toroid_error *error = &outcome->error;
    char topology[64];
    snprintf(topology, sizeof topology, "torus:%dx%dx%d", task->side, task->side, task->side);
    TRY(set_options(options, task->options, error));
    clock_start(outcome);
    TRY(toroid_graph_read(topology, options, graph, error));
    TRY(toroid_decycle(*graph, options, plan, error));
    clock_stop(outcome);
    TRY(toroid_plan_get_real(*plan, task->figure, &outcome->cost, error));
    return toroid_plan_get_real(*plan, "lower_bound", &outcome->bound, error);
}

static toroid_status decycle_trial(const void *task, result *outcome)
{
    toroid_options *options = NULL;
    toroid_graph *graph = NULL;
    toroid_plan *plan = NULL;
    TRY(toroid_options_new(&options, &outcome->error));
    const toroid_status status = time_decycling(task, options, &graph, &plan, outcome);
    toroid_plan_free(plan);
    toroid_graph_free(graph);
    toroid_options_free(options);
    return status;
}

static result run_task(decycle_task task, int repeats, int *failures)
{
    const result outcome = measure(decycle_trial, &task, repeats);
    if (outcome.failed) {
        fprintf(stderr, "toroid-bench: decycle %s: %s\n", task.options, outcome.error.message);
        ++*failures;
    }
    return outcome;
}

static int draw_plot(const double *sides, double shares[COLUMNS][MOST_SIZES], int count)
{
    static const char *const names[] = {"counting bound", "Bossard", "randomised, least",
                                        "randomised, mean", "toroid"};
    const char *path = BENCH_OUTPUT "/decycle.svg";
    trd_series series[COLUMNS];
    for (int at = 0; at < COLUMNS; at++) {
        const trd_colour colour = at == BOUND ? TRD_MUTED : trd_category(OURS - at);
        series[OURS - at] = (trd_series){
            names[at],          sides, shares[at], count, colour, .dashed = at == BOUND,
            .dots = at != BOUND};
    }
    const trd_plot plot = {{.label = "side k", .whole = true},
                           {.label = "nodes removed", .percent = true},
                           series,
                           COLUMNS};
    trd_pool pool = {0};
    trd_canvas *canvas = NULL;
    toroid_error error;
    toroid_status status = trd_canvas_new(path, 900, 560, &pool, &canvas, &error);
    if (status == TOROID_OK) {
        trd_draw_heading(canvas, "Decycling the k x k x k torus", "Fewer is better");
        trd_draw_plot(canvas, (trd_rect){TRD_MARGIN, TRD_HEADING_HEIGHT, 850, 450}, &plot);
        status = trd_canvas_save(canvas, &error);
    }
    trd_pool_free(&pool);
    if (status != TOROID_OK) {
        fprintf(stderr, "toroid-bench: %s\n", error.message);
        return 1;
    }
    printf("\nThe plot is %s.\n", path);
    return 0;
}

static int print_comparison(const bench_settings *settings)
{
    static const double sides[MOST_SIZES] = {3,  4,  5,  6,  7,  8,  9,  10,
                                             11, 12, 13, 14, 15, 16, 20, 24};
    const int count = settings->quick ? 5 : MOST_SIZES;
    const char *random = settings->quick ? "method=random runs=20" : "method=random runs=1000";
    double shares[COLUMNS][MOST_SIZES];
    int failures = 0;
    printf("| k | Counting bound | Bossard | Randomised, least | Randomised, mean | toroid | "
           "Our bound | Seconds |\n|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    for (int at = 0; at < count; at++) {
        const int k = (int)sides[at];
        const int cells = k * k * k;
        const int counted = (2 * cells + 5) / 5;
        const char *effort = settings->quick ? "effort=fast" : "effort=normal";
        const result ours = run_task((decycle_task){k, effort, "cost"}, 1, &failures);
        const double size[COLUMNS] = {
            counted, run_task((decycle_task){k, "method=bossard", "cost"}, 1, &failures).cost,
            run_task((decycle_task){k, random, "random.least"}, 1, &failures).cost,
            run_task((decycle_task){k, random, "random.mean"}, 1, &failures).cost, ours.cost};
        printf("| %d |", k);
        for (int column = 0; column < COLUMNS; column++) {
            printf(" %.*f |", column == RANDOM_MEAN, size[column]);
            shares[column][at] = size[column] / cells;
        }
        printf(" %.0f | %.2f |\n", ours.bound, ours.seconds);
    }
    return failures + draw_plot(sides, shares, count);
}

int bench_decycle(const bench_settings *settings)
{
    printf("\n## Decycling\n\nNodes removed from the k x k x k torus, on one thread. The "
           "randomised algorithm makes %s runs.\n\n",
           settings->quick ? "20" : "1,000");
    int failures = print_comparison(settings);
    const int k = settings->quick ? 64 : 256;
    const result large =
        run_task((decycle_task){k, "effort=fast", "cost"}, settings->repeats, &failures);
    printf("\n| Fast effort | Bound | toroid | Gap | Seconds | MB |\n|---|--:|--:|--:|--:|--:|\n"
           "| torus:%dx%dx%d | %.0f | %.0f | %.3f%% | %.2f | %.0f |\n",
           k, k, k, large.bound, large.cost, 100 * (large.cost / large.bound - 1), large.seconds,
           large.peak_bytes / 1e6);
    return failures;
}
