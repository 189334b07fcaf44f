/* The section "bounds": what each bound saves the exact rectilinear search. */
#include <stdio.h>

#include "measure.h"

static const char *const prunings[] = {"all",      "no-probing", "no-shaving",
                                       "no-faces", "no-strips",  "no-isoperimetry"};

typedef struct search {
    recipe input;
    const char *grid;
} search;

static const search full_cases[] = {
    {{SEA, {180, 360}, 0, "holes=1 periodic=0,1"}, "6x6"},
    {{SEA, {1000, 2000}, 0, "holes=1 periodic=0,1"}, "8x8"},
    {{CLUSTERS, {500, 500}, 0, ""}, "8x8"},
    {{CLUSTERS, {64, 64}, 0, "periodic=1,1 wrap=1"}, "4x4"},
    {{CLUSTERS, {64, 64, 64}, 0, "periodic=1,1,1"}, "3x3x3"},
    {{MATRIX, {5000, 5000}, 0, ""}, "6x6"},
};

static const search quick_cases[] = {
    {{SEA, {45, 90}, 0, "holes=1 periodic=0,1"}, "4x4"},
    {{CLUSTERS, {16, 16, 16}, 0, "periodic=1,1,1"}, "2x2x3"},
};

/* A bound above any plan's cost would be a false proof, and so counts as a failure. */
static int count_contradictions(const bench_case *input, const result *outcomes)
{
    int found = 0;
    for (int a = 0; a < COUNT(prunings); a++) {
        for (int b = 0; b < COUNT(prunings); b++) {
            if (!outcomes[a].failed && !outcomes[b].failed &&
                outcomes[a].bound > outcomes[b].cost) {
                fprintf(stderr, "toroid-bench: %s: the bound of %s exceeds the cost of %s\n",
                        input->name, prunings[a], prunings[b]);
                found++;
            }
        }
    }
    return found;
}

static int print_search(const search *task, double time_limit)
{
    bench_case input = case_make(&task->input);
    result outcomes[COUNT(prunings)];
    int failures = 0;
    for (int at = 0; at < COUNT(prunings); at++) {
        const result *outcome = &outcomes[at];
        char options[128];
        snprintf(options, sizeof options, "exact=1 grid=%s time-limit=%g prune=%s", task->grid,
                 time_limit, prunings[at]);
        outcomes[at] = measure_toroid(&input, options, 1);
        if (at == 0) {
            printf("| %s, cut %s ", input.name, task->grid);
        } else {
            printf("| ");
        }
        printf("| %s |", prunings[at]);
        if (report_failure(&input, outcome)) {
            failures++;
            continue;
        }
        printf(" %.0f | %.3f | %.0f |", outcome->nodes, outcome->seconds, outcome->cost);
        if (outcome->optimal) {
            printf(" optimal |\n");
        } else {
            printf(" stopped at %.2f%% |\n", 100 * (outcome->cost / outcome->bound - 1));
        }
    }
    failures += count_contradictions(&input, outcomes);
    case_free(&input);
    return failures;
}

int bench_bounds(const bench_settings *settings)
{
    printf("\n## What each bound saves\n\n"
           "Exact rectilinear searches on one thread, each stopped after %g s, with one bound left "
           "out at a time.\n\n"
           "| Case | --prune | Nodes | Seconds | Cost | Gap |\n|---|---|--:|--:|--:|---|\n",
           settings->time_limit);
    int failures = 0;
    for (int at = 0; at < (settings->quick ? COUNT(quick_cases) : COUNT(full_cases)); at++) {
        failures += print_search(settings->quick ? &quick_cases[at] : &full_cases[at],
                                 settings->time_limit);
    }
    return failures;
}
