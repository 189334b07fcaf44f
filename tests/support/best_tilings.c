#include "support/best_tilings.h"

#include <math.h>

#include "base/random.h"
#include "tile/problem.h"

sample with_areas(sample made)
{
    double total = 0;
    for (int at = 0; at < made.count; at++) {
        total += made.speed[at];
    }
    for (int at = 0; at < made.count; at++) {
        made.area[at] = made.speed[at] / total;
    }
    return made;
}

sample sample_of(int seed, int count)
{
    trd_random random = trd_random_new((uint64_t)seed, 0);
    const int family = trd_random_below(&random, 5);
    sample made = {.count = count};
    for (int at = 0; at < count; at++) {
        const double u = trd_random_real(&random);
        const double choices[] = {0.01 + u, pow(4, floor(3 * u)), 1 + u / 10, pow(1e6, u),
                                  at == 0 ? count * pow(100, u) : 0.5 + u};
        made.speed[at] = choices[family];
    }
    return with_areas(made);
}

double combine(int objective, double a, double b)
{
    return objective == TRD_TILE_SUM ? a + b : fmax(a, b);
}

static double area_in(const sample *input, unsigned set)
{
    double area = 0;
    for (int at = 0; at < input->count; at++) {
        area += (set >> at & 1) != 0 ? input->area[at] : 0;
    }
    return area;
}

double best_recursive(const sample *input, int objective, unsigned set, double width, double height)
{
    double best = (set & (set - 1)) == 0 ? width + height : HUGE_VAL;
    for (unsigned half = (set - 1) & set; half > (set ^ half); half = (half - 1) & set) {
        const double a = area_in(input, half);
        const double b = area_in(input, set ^ half);
        for (int turn = 0; turn < 2; turn++) {
            const double side = turn == 1 ? width : height;
            best = fmin(best,
                        combine(objective, best_recursive(input, objective, half, a / side, side),
                                best_recursive(input, objective, set ^ half, b / side, side)));
        }
    }
    return best;
}

double best_columns(const sample *input, int objective, unsigned set, double height)
{
    double best = set == 0 ? 0 : HUGE_VAL;
    for (unsigned column = set; column > (set ^ column); column = (column - 1) & set) {
        const double width = area_in(input, column) / height;
        double cost = best_columns(input, objective, set ^ column, height);
        for (int at = 0; at < input->count; at++) {
            if ((column >> at & 1) != 0) {
                cost = combine(objective, cost, width + input->area[at] / width);
            }
        }
        best = fmin(best, cost);
    }
    return best;
}

/* With two rows, of shares 1 and t, the throughput is greatest where some column is tight in both.
 */
static double two_row_throughput(const double *cells, int columns)
{
    double best = 0;
    for (int tight = 0; tight < columns; tight++) {
        const double t = cells[columns + tight] / cells[tight];
        double widths = 0;
        for (int column = 0; column < columns; column++) {
            widths += fmin(cells[column], cells[columns + column] / t);
        }
        best = fmax(best, (1 + t) * widths);
    }
    return best;
}

double best_arrangement(double *cells, int count, int fixed)
{
    double best = fixed == count ? two_row_throughput(cells, count / 2) : 0;
    for (int at = fixed; at < count; at++) {
        const double held = cells[fixed];
        cells[fixed] = cells[at];
        cells[at] = held;
        best = fmax(best, best_arrangement(cells, count, fixed + 1));
        cells[at] = cells[fixed];
        cells[fixed] = held;
    }
    return best;
}
