#include "draw/ticks.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"

/* Keeps a tick that rounding would push just off the end of its axis. */
#define SLACK 1e-9

double trd_round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double digit = least / power - SLACK;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

trd_ticks trd_linear_ticks(double low, double high, double step)
{
    trd_ticks ticks = {0};
    const double first = ceil(low / step - SLACK);
    while (ticks.count < TRD_MOST_TICKS && first + ticks.count <= high / step + SLACK) {
        ticks.at[ticks.count] = (first + ticks.count) * step + 0.0;
        ticks.count++;
    }
    return ticks;
}

trd_ticks trd_log_ticks(double low, double high, double base, int most)
{
    const double first = log(low) / log(base);
    const double last = log(high) / log(base);
    trd_ticks ticks = trd_linear_ticks(first, last, TRD_MAX(1, ceil((last - first) / most)));
    for (int at = 0; at < ticks.count; at++) {
        ticks.at[at] = pow(base, ticks.at[at]);
    }
    return ticks;
}

trd_digits trd_tick_label(double value)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    trd_digits label;
    const double size = fabs(value);
    const int group = size >= 1e4 && size < 1e15 ? (int)(log10(size) / 3) : 0;
    const double leading = value / pow(1000, group);
    /* A suffix must not round: 16384 is not "16k". */
    if (group > 0 && fabs(leading * 100 - round(leading * 100)) > SLACK) {
        return trd_figure_label(value);
    }
    trd_format(label.text, sizeof label.text, "%.9g%s", leading, suffixes[group]);
    return label;
}

trd_digits trd_figure_label(double value)
{
    trd_digits plain;
    const bool large = fabs(value) >= 1e5 && fabs(value) < 1e15;
    trd_format(plain.text, sizeof plain.text, large ? "%.0f" : "%.6g", value);
    const size_t sign = plain.text[0] == '-';
    const size_t point = sign + strspn(plain.text + sign, "0123456789");
    trd_digits label = {""};
    for (size_t from = 0, to = 0; plain.text[from] != '\0'; from++) {
        if (from > sign && from < point && (point - from) % 3 == 0) {
            label.text[to++] = ',';
        }
        label.text[to++] = plain.text[from];
    }
    return label;
}
