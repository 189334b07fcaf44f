/* Round numbers to mark along an axis, and numbers as a picture shows them. */
#ifndef TRD_DRAW_TICKS_H
#define TRD_DRAW_TICKS_H

#include "base/number.h"

enum { TRD_MOST_TICKS = 24 };

typedef struct trd_ticks {
    int count;
    double at[TRD_MOST_TICKS];
} trd_ticks;

/* The least of 1, 2 or 5 times a power of ten that is at least `least`, which is positive. */
double trd_round_step(double least);

/* The multiples of `step` from `low` to `high`. */
trd_ticks trd_linear_ticks(double low, double high, double step);

/* About `most` powers of `base`, or fewer, from `low` > 0 to `high`. */
trd_ticks trd_log_ticks(double low, double high, double base, int most);

/* "0.25", "4096", "20k", "1.5M". */
trd_digits trd_tick_label(double value);

/* For a cost or a bound: "12,345" for a whole number, otherwise six digits or so. */
trd_digits trd_figure_label(double value);

#endif
