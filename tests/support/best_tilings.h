/* Seeded speeds, and their best tilings by enumeration. */
#ifndef TESTS_SUPPORT_BEST_TILINGS_H
#define TESTS_SUPPORT_BEST_TILINGS_H

enum { MOST_SPEEDS = 64 };

typedef struct sample {
    int count;
    double speed[MOST_SPEEDS];
    double area[MOST_SPEEDS];
} sample;

sample with_areas(sample made);
/* Spread evenly, of three kinds, nearly equal, over six decades, or with one that dominates. */
sample sample_of(int seed, int count);

/* `objective` is 0 for the sum and 1 for the max; `set` has a bit for each processor. */
double combine(int objective, double a, double b);
double best_recursive(const sample *input, int objective, unsigned set, double width,
                      double height);
double best_columns(const sample *input, int objective, unsigned set, double height);

/* The greatest throughput of a grid of two rows, with the first `fixed` cells left in place. */
double best_arrangement(double *cells, int count, int fixed);

#endif
