/* The section "ghosts": what it takes to plan for ghosts and land, beside plain edges. */
#include <inttypes.h>
#include <stdio.h>

#include "measure.h"

/* The full sizes first, then those of a quick trial. */
static const recipe seas[][2] = {{{SEA, {800, 1250}, 1024, "holes=1 periodic=0,1 threads=1"},
                                  {SEA, {2500, 4000}, 1024, "holes=1 periodic=0,1 threads=1"}},
                                 {{SEA, {80, 126}, 64, "holes=1 periodic=0,1 threads=1"},
                                  {SEA, {250, 400}, 64, "holes=1 periodic=0,1 threads=1"}}};

static int print_row(const bench_case *input, const char *effort, int repeats)
{
    char options[2][80];
    snprintf(options[0], sizeof options[0], "effort=%s", effort);
    snprintf(options[1], sizeof options[1], "effort=%s stencil=box:2 land-weight=20", effort);
    const result edges = measure_toroid(input, options[0], repeats);
    const result ghosts = measure_toroid(input, options[1], repeats);
    printf("| %s, %" PRId64 " boxes | %s |", input->name, input->parts, effort);
    if (report_failure(input, &edges) || report_failure(input, &ghosts)) {
        return 1;
    }
    printf(" %.2f | %.2f | %.2f | %.0f | %.0f | %.2f |\n", edges.cpu_seconds, ghosts.cpu_seconds,
           ghosts.cpu_seconds / edges.cpu_seconds, edges.peak_bytes / 1e6, ghosts.peak_bytes / 1e6,
           ghosts.peak_bytes / edges.peak_bytes);
    return 0;
}

int bench_ghosts(const bench_settings *settings)
{
    printf("\n## Ghosts and land\n\n"
           "Plain edges beside `--stencil box:2 --land-weight 20`, on one thread.\n\n"
           "| Input | Effort | CPU seconds, edges | Ghosts | Ratio | MB, edges | Ghosts | Ratio |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|\n");
    int failures = 0;
    for (int at = 0; at < COUNT(seas[0]); at++) {
        bench_case input = case_make(&seas[settings->quick][at]);
        failures += print_row(&input, "fast", settings->repeats);
        failures += print_row(&input, "normal", settings->repeats);
        case_free(&input);
    }
    return failures;
}
