/* The inputs of the benchmark: generated from a seed, or read from files. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "bench.h"

typedef enum case_kind {
    SEA,      /* 1 to 75 levels of water, with a third or so of the cells land */
    CLUSTERS, /* particles per cell, from 1 to 255, gathered in a few dense regions */
    MATRIX,   /* five entries a row: a band, and a scatter that favours the first columns */
    EXAMPLE   /* the shipped ocean grid */
} case_kind;

typedef struct recipe {
    case_kind kind;
    int64_t sides[3]; /* 0 past the last axis */
    int64_t parts;
    const char *options;
} recipe;

typedef struct bench_case {
    char name[160];
    toroid_grid *grid;
    toroid_options *options;
    int64_t parts;
    uint8_t *values; /* that a generated grid borrows */
} bench_case;

enum { ENTRIES_PER_ROW = 5 };

/* The same recipe gives the same case, and a larger grid the same pattern in finer cells. */
bench_case case_make(const recipe *from);
void case_free(bench_case *input);
int64_t case_cells(const bench_case *input);

/* Sets options from "name=value name=value". */
toroid_status set_options(toroid_options *options, const char *list, toroid_error *error);

/* Loads each case of the settings' folder in turn, and hands it to `visit`. */
void for_each_case_in_folder(const bench_settings *settings,
                             void (*visit)(const bench_case *input, void *context), void *context);

#endif
