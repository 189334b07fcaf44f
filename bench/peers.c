/* The section "peers": METIS, Scotch and Zoltan RCB beside toroid. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "graph.h"

static const peer *const peers[] = {&metis_peer, &scotch_peer, &zoltan_peer};

static const struct {
    const char *name;
    const char *options;
} ours[] = {{"toroid boxes, fast", "effort=fast"},
            {"toroid boxes", "effort=normal"},
            {"toroid free", "method=free"}};

enum { PEERS = COUNT(peers), TOOLS = PEERS + COUNT(ours), FREE_PARTS = TOOLS - 1 };

#define EXAMPLE_OPTIONS "cells=below:0 weight=1,0.01 periodic=0,1"

static const recipe full_cases[] = {
    {EXAMPLE, {0}, 256, EXAMPLE_OPTIONS},
    {SEA, {1000, 2000}, 1024, "holes=1 periodic=0,1"},
    {CLUSTERS, {1000, 1000}, 256, ""},
    {CLUSTERS, {100, 100, 100}, 512, "periodic=1,1,1"},
};

static const recipe quick_cases[] = {
    {EXAMPLE, {0}, 64, EXAMPLE_OPTIONS},
    {CLUSTERS, {24, 24, 24}, 16, "periodic=1,1,1 halo=8,8,2"},
};

/* Sums of logarithms of each tool's figures over those of METIS, for the geometric means. */
typedef struct tally {
    const bench_settings *settings;
    int failures;
    int cases;
    double cost[TOOLS];
    double seconds[TOOLS];
} tally;

typedef struct peer_task {
    const bench_case *input;
    const graph *cells;
    const peer *tool;
    int setting;
} peer_task;

static const char *name_of(int tool)
{
    return tool < PEERS ? peers[tool]->name : ours[tool - PEERS].name;
}

static toroid_status score(const peer_task *task, const int32_t *part, result *outcome)
{
    const bench_case *input = task->input;
    const int64_t vertices = task->cells->vertices;
    toroid_grid *owners = NULL;
    toroid_plan *plan = NULL;
    TRY(set_options(input->options, "effort=fast", &outcome->error));
    TRY(toroid_grid_borrow(part, TOROID_INT32, 1, &vertices, NULL, &owners, &outcome->error));
    const toroid_status status =
        toroid_score(input->grid, owners, input->options, &plan, &outcome->error);
    toroid_grid_free(owners);
    return status == TOROID_OK ? take_plan(plan, outcome) : status;
}

static toroid_status try_peer(const void *context, result *outcome)
{
    const peer_task *task = context;
    int32_t *part = allocate(task->cells->vertices, sizeof *part);
    toroid_status status = TOROID_BAD_INPUT;
    if (task->tool->partition(task->cells, task->setting, part, outcome)) {
        status = score(task, part, outcome);
    } else {
        snprintf(outcome->error.message, sizeof outcome->error.message, "%s reported an error",
                 task->tool->name);
    }
    free(part);
    return status;
}

/* The peer's lightest plan among its settings, charged only for the setting that found it. */
static result best_of_peer(peer_task task, int repeats, const char **setting)
{
    result best = {.failed = true};
    int chosen = 0;
    for (; task.tool->settings[task.setting] != NULL; task.setting++) {
        const result outcome = measure(try_peer, &task, 1);
        if (best.failed || (!outcome.failed && outcome.cost < best.cost)) {
            best = outcome;
            chosen = task.setting;
        }
    }
    task.setting = chosen;
    *setting = task.tool->settings[chosen];
    if (!best.failed && repeats > 1) {
        const result again = measure(try_peer, &task, repeats - 1);
        best.seconds = again.failed ? best.seconds : fmin(best.seconds, again.seconds);
    }
    return best;
}

static void print_gap(double cost, double bound)
{
    if (bound > 0) {
        printf(" %.1f%% |", 100 * (cost / bound - 1));
    } else {
        printf(" |");
    }
}

/* Returns the number of failures. */
static int print_rows(const bench_case *input, const result *results, const char *const *settings)
{
    int failures = 0;
    for (int tool = 0; tool < TOOLS; tool++) {
        const result *outcome = &results[tool];
        if (tool == 0) {
            printf("| %s, %" PRId64 " parts ", input->name, input->parts);
        } else {
            printf("| ");
        }
        printf(tool < PEERS ? "| %s (%s) |" : "| %s%s |", name_of(tool),
               tool < PEERS ? settings[tool] : "");
        if (report_failure(input, outcome)) {
            failures++;
            continue;
        }
        printf(" %.*f |", outcome->cost == floor(outcome->cost) ? 0 : 2, outcome->cost);
        print_gap(outcome->cost, results[FREE_PARTS].bound);
        print_gap(outcome->cost, tool < PEERS ? 0 : outcome->bound);
        printf(" %.3f | %.1f |\n", outcome->seconds, outcome->working_bytes / 1e6);
    }
    return failures;
}

static void compare(const bench_case *input, void *context)
{
    tally *sums = context;
    const int repeats = sums->settings->repeats;
    result results[TOOLS];
    const char *settings[PEERS];
    for (int tool = PEERS; tool < TOOLS; tool++) {
        results[tool] = measure_toroid(input, ours[tool - PEERS].options, repeats);
        if (results[PEERS].sparse) {
            fprintf(stderr, "toroid-bench: %s is left out: the peers cut no matrix into tiles\n",
                    input->name);
            return;
        }
    }
    if (results[PEERS].failed) {
        printf("| %s | %s |", input->name, name_of(PEERS));
        sums->failures += report_failure(input, &results[PEERS]);
        return;
    }
    graph cells = graph_make(input, &results[PEERS]);
    for (int tool = 0; tool < PEERS; tool++) {
        const peer_task task = {input, &cells, peers[tool], 0};
        results[tool] = best_of_peer(task, repeats, &settings[tool]);
    }
    graph_free(&cells);
    const int failures = print_rows(input, results, settings);
    sums->failures += failures;
    sums->cases += failures == 0;
    for (int tool = 0; tool < TOOLS && failures == 0; tool++) {
        sums->cost[tool] += log(results[tool].cost / results[0].cost);
        sums->seconds[tool] += log(results[tool].seconds / results[0].seconds);
    }
}

int bench_peers(const bench_settings *settings)
{
    tally sums = {.settings = settings};
    printf("\n## Beside METIS, Scotch and Zoltan\n\n"
           "The cost is toroid's: the largest load, halo included. The peers minimise a different "
           "one, so each\nshows the best of its settings, with the time of that setting alone. "
           "All run on one thread. Time and\nmemory cover the one call that partitions, and not "
           "the input or the peers' graph. The gap is to the\nbound on parts of any shape; the own "
           "gap is what the run itself proved, for its class of plans.\n\n"
           "| Case | Tool | Cost | Gap | Own gap | Seconds | MB |\n"
           "|---|---|--:|--:|--:|--:|--:|\n");
    if (settings->folder != NULL) {
        for_each_case_in_folder(settings, compare, &sums);
    } else {
        for (int at = 0; at < (settings->quick ? COUNT(quick_cases) : COUNT(full_cases)); at++) {
            bench_case input = case_make(settings->quick ? &quick_cases[at] : &full_cases[at]);
            compare(&input, &sums);
            case_free(&input);
        }
    }
    if (sums.cases > 1) {
        printf("\n| Geometric mean of %d cases | Cost / METIS | Time / METIS |\n|---|--:|--:|\n",
               sums.cases);
        for (int tool = 0; tool < TOOLS; tool++) {
            printf("| %s | %.3f | %.3f |\n", name_of(tool), exp(sums.cost[tool] / sums.cases),
                   exp(sums.seconds[tool] / sums.cases));
        }
    }
    return sums.failures;
}
