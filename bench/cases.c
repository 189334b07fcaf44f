#include "cases.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WAVES = 24 };

/* A smooth periodic landscape, of mean 0 and variance 1: a sum of waves, each the product of a
 * cosine along every axis. */
typedef struct landscape {
    float *factor[3]; /* per axis: WAVES rows of a value for each position */
} landscape;

static int axes_of(const recipe *from)
{
    return from->sides[2] > 0 ? 3 : 2;
}

/* POSIX fixes erand48's sequence, so every machine draws the same numbers. */
static landscape landscape_new(const recipe *from, unsigned short seed[3])
{
    landscape made = {{NULL}};
    double variance = 0;
    for (int wave = 0; wave < WAVES; wave++) {
        variance += 1.0 / (wave + 3) / (wave + 3) / (1 << axes_of(from));
    }
    for (int axis = 0; axis < axes_of(from); axis++) {
        const int64_t side = from->sides[axis];
        made.factor[axis] = allocate(WAVES * side, sizeof(float));
        for (int wave = 0; wave < WAVES; wave++) {
            const double periods = 1 + floor(erand48(seed) * (2 + wave / 2.0));
            const double phase = erand48(seed);
            const double height = axis == 0 ? 1 / sqrt(variance) / (wave + 3) : 1;
            for (int64_t at = 0; at < side; at++) {
                const double turns = phase + periods * ((double)at + 0.5) / (double)side;
                made.factor[axis][wave * side + at] = (float)(height * cos(2 * M_PI * turns));
            }
        }
    }
    return made;
}

static void landscape_row(const landscape *land, const recipe *from, int64_t row, float *heights)
{
    const int last = axes_of(from) - 1;
    const int64_t length = from->sides[last];
    memset(heights, 0, (size_t)length * sizeof *heights);
    for (int wave = 0; wave < WAVES; wave++) {
        float height = 1;
        int64_t rest = row;
        for (int axis = last - 1; axis >= 0; rest /= from->sides[axis--]) {
            height *= land->factor[axis][wave * from->sides[axis] + rest % from->sides[axis]];
        }
        for (int64_t at = 0; at < length; at++) {
            heights[at] += height * land->factor[last][wave * length + at];
        }
    }
}

static uint8_t weight_at(case_kind kind, float height, double noise)
{
    if (kind == SEA) {
        return height < -0.45F ? 0 : (uint8_t)fmin(1 + 40 * (height + 0.45) + 2 * noise, 75);
    }
    return (uint8_t)fmin(1 + 6 * expf(1.3F * height) * (0.5 + noise), 255);
}

static toroid_status make_grid(const recipe *from, bench_case *made, toroid_error *error)
{
    unsigned short seed[3] = {2003, (unsigned short)from->kind, 1};
    const int axes = axes_of(from);
    const int64_t length = from->sides[axes - 1];
    const int64_t rows = from->sides[0] * (axes == 3 ? from->sides[1] : 1);
    const landscape land = landscape_new(from, seed);
    float *heights = allocate(length, sizeof *heights);
    made->values = allocate(rows * length, 1);
    for (int64_t row = 0; row < rows; row++) {
        landscape_row(&land, from, row, heights);
        for (int64_t at = 0; at < length; at++) {
            made->values[row * length + at] = weight_at(from->kind, heights[at], erand48(seed));
        }
    }
    free(heights);
    for (int axis = 0; axis < COUNT(land.factor); axis++) {
        free(land.factor[axis]);
    }
    return toroid_grid_borrow(made->values, TOROID_UINT8, axes, from->sides, NULL, &made->grid,
                              error);
}

static toroid_status make_matrix(const recipe *from, bench_case *made, toroid_error *error)
{
    unsigned short seed[3] = {2003, MATRIX, 1};
    const int64_t side = from->sides[0];
    const int64_t count = ENTRIES_PER_ROW * side;
    int64_t *row = allocate(count, sizeof *row);
    int64_t *column = allocate(count, sizeof *column);
    for (int64_t entry = 0; entry < count; entry++) {
        const double place = erand48(seed);
        const double other = erand48(seed);
        const bool banded = entry % ENTRIES_PER_ROW < 2;
        row[entry] = (int64_t)((double)side * (banded ? place : place * place));
        column[entry] = banded ? (row[entry] + (int64_t)((double)side * other / 20)) % side
                               : (int64_t)((double)side * other * other * other);
    }
    const toroid_status status =
        toroid_grid_from_entries(side, side, count, row, column, &made->grid, error);
    free(row);
    free(column);
    return status;
}

static toroid_status fill_case(const recipe *from, bench_case *made, toroid_error *error)
{
    TRY(toroid_options_new(&made->options, error));
    TRY(set_options(made->options, from->options, error));
    if (from->kind == EXAMPLE) {
        return toroid_grid_read(BENCH_OCEAN, made->options, &made->grid, error);
    }
    return from->kind == MATRIX ? make_matrix(from, made, error) : make_grid(from, made, error);
}

bench_case case_make(const recipe *from)
{
    static const char *const names[] = {"sea", "clusters", "matrix", "ocean.nc"};
    bench_case made = {.parts = from->parts};
    toroid_error error;
    if (fill_case(from, &made, &error) != TOROID_OK) {
        give_up("%s: %s", names[from->kind], error.message);
    }
    size_t length = (size_t)snprintf(made.name, sizeof made.name, "%s", names[from->kind]);
    for (int32_t axis = 0; axis < toroid_grid_axes(made.grid); axis++) {
        length += (size_t)snprintf(made.name + length, sizeof made.name - length, "%c%" PRId64,
                                   axis == 0 ? ' ' : 'x', toroid_grid_side(made.grid, axis));
    }
    return made;
}

void case_free(bench_case *input)
{
    toroid_grid_free(input->grid);
    toroid_options_free(input->options);
    free(input->values);
}

int64_t case_cells(const bench_case *input)
{
    int64_t cells = 1;
    for (int32_t axis = 0; axis < toroid_grid_axes(input->grid); axis++) {
        cells *= toroid_grid_side(input->grid, axis);
    }
    return cells;
}

toroid_status set_options(toroid_options *options, const char *list, toroid_error *error)
{
    char name[64];
    char value[128];
    for (int used = 0; sscanf(list, " %63[^=]=%127s%n", name, value, &used) == 2; list += used) {
        TRY(toroid_options_set(options, name, value, error));
    }
    return TOROID_OK;
}
