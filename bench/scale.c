/* The section "scale": large inputs, growth with the cells, and threads. */
#include <inttypes.h>
#include <stdio.h>

#include "measure.h"

/* Each input has its full size first, then that of a quick trial. */
static const recipe large_grid[] = {{CLUSTERS, {512, 512, 512}, 32768, "effort=fast"},
                                    {CLUSTERS, {64, 64, 64}, 512, "effort=fast"}};
static const recipe large_matrix[] = {{MATRIX, {10000000, 10000000}, 1024, "grid=32x32"},
                                      {MATRIX, {20000, 20000}, 64, "grid=8x8"}};
static const recipe smaller[] = {{SEA, {1000, 2000}, 1024, "holes=1 periodic=0,1"},
                                 {SEA, {100, 200}, 64, "holes=1 periodic=0,1"}};
static const recipe tenfold[] = {{SEA, {3200, 6250}, 1024, "holes=1 periodic=0,1"},
                                 {SEA, {320, 625}, 64, "holes=1 periodic=0,1"}};
static const recipe threaded[] = {{SEA, {1500, 3000}, 1024, "holes=1 periodic=0,1"},
                                  {SEA, {150, 300}, 64, "holes=1 periodic=0,1"}};
static const recipe clustered[] = {{SEA, {2250, 4500}, 16384, "holes=1 periodic=0,1"},
                                   {SEA, {150, 300}, 64, "holes=1 periodic=0,1"}};
static const char *const clusters[] = {"tree:128x128:10,1", "tree:8x8:10,1"};

static const char *const efforts[] = {"effort=fast", "effort=normal"};

static int print_large(const recipe *from, const char *effort, int repeats)
{
    bench_case input = case_make(from);
    const result outcome = measure_toroid(&input, "threads=1", repeats);
    const bool matrix = from->kind == MATRIX;
    const int64_t items = matrix ? ENTRIES_PER_ROW * from->sides[0] : case_cells(&input);
    printf("| %s | %" PRId64 " %s | %" PRId64 " %s | %s |", input.name, items,
           matrix ? "entries" : "cells", input.parts, matrix ? "tiles" : "boxes", effort);
    if (!report_failure(&input, &outcome)) {
        printf(" %.1f%% | %.2f | %.0f | %.1f |\n", 100 * (outcome.cost / outcome.bound - 1),
               outcome.seconds, outcome.peak_bytes / 1e6, outcome.peak_bytes / (double)items);
    }
    case_free(&input);
    return outcome.failed;
}

static int print_growth(const bench_settings *settings)
{
    int failures = 0;
    bench_case small = case_make(&smaller[settings->quick]);
    bench_case large = case_make(&tenfold[settings->quick]);
    printf("\n| Ten times the cells, %" PRId64 " boxes | Seconds, %s | Seconds, %s | Ratio |\n"
           "|---|--:|--:|--:|\n",
           small.parts, small.name, large.name);
    for (int at = 0; at < COUNT(efforts); at++) {
        const result few = measure_toroid(&small, efforts[at], settings->repeats);
        const result many = measure_toroid(&large, efforts[at], settings->repeats);
        printf("| %s |", efforts[at]);
        if (report_failure(&small, &few) || report_failure(&large, &many)) {
            failures++;
        } else {
            printf(" %.3f | %.3f | %.1f |\n", few.seconds, many.seconds,
                   many.seconds / few.seconds);
        }
    }
    case_free(&small);
    case_free(&large);
    return failures;
}

static int print_machine(const bench_settings *settings)
{
    const char *machine = clusters[settings->quick];
    bench_case input = case_make(&clustered[settings->quick]);
    const result plain = measure_toroid(&input, "threads=1", settings->repeats);
    const result joint = measure_on_machine(&input, machine, "threads=1", settings->repeats);
    printf("\n| On a machine | CPU seconds, plain | CPU seconds | Ratio | Gap | MB |\n"
           "|---|--:|--:|--:|--:|--:|\n| %s, %s |",
           input.name, machine);
    const bool failed = report_failure(&input, &plain) || report_failure(&input, &joint);
    if (!failed) {
        printf(" %.2f | %.2f | %.1f | %.1f%% | %.0f |\n", plain.cpu_seconds, joint.cpu_seconds,
               joint.cpu_seconds / plain.cpu_seconds, 100 * (joint.cost / joint.bound - 1),
               joint.peak_bytes / 1e6);
    }
    case_free(&input);
    return failed;
}

/* Plans that differ break a promise, and so count as a failure. */
static int print_threads(const bench_settings *settings)
{
    bench_case input = case_make(&threaded[settings->quick]);
    const result one = measure_toroid(&input, "threads=1", settings->repeats);
    const result two = measure_toroid(&input, "threads=2", settings->repeats);
    printf("\n| Normal effort | Seconds, 1 thread | Seconds, 2 threads | Speed-up | Same plan |\n"
           "|---|--:|--:|--:|---|\n| %s, %" PRId64 " boxes |",
           input.name, input.parts);
    const bool failed = report_failure(&input, &one) || report_failure(&input, &two);
    if (!failed) {
        printf(" %.3f | %.3f | %.2f | %s |\n", one.seconds, two.seconds, one.seconds / two.seconds,
               one.digest == two.digest ? "yes" : "NO");
    }
    case_free(&input);
    return failed || one.digest != two.digest;
}

int bench_scale(const bench_settings *settings)
{
    printf("\n## Scale\n\n"
           "Times cover toroid_partition, on one thread unless stated. Memory is the peak of the "
           "whole process,\nwith its input: a byte a cell, or 8 bytes an entry.\n\n"
           "| Input | Size | Parts | Effort | Gap | Seconds | MB | Bytes each |\n"
           "|---|--:|--:|---|--:|--:|--:|--:|\n");
    int failures = print_large(&large_grid[settings->quick], "fast", settings->repeats);
    failures += print_large(&large_matrix[settings->quick], "normal", settings->repeats);
    failures += print_growth(settings);
    failures += print_machine(settings);
    return failures + print_threads(settings);
}
