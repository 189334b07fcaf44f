#include "ocean.h"

#include <math.h>
#include <stdlib.h>

enum { FLOPS_TO_TRADE = 12, FLOPS_TO_MIX = 4, MORE_MIXING_IN_SPOT = 10 };

ocean ocean_read(example *run)
{
    toroid_error *error = &run->error;
    toroid_options *options = NULL;
    toroid_grid *map = NULL;
    must(run, toroid_options_new(&options, error));
    must(run, toroid_options_set(options, "cells", "below:0", error));
    must(run, toroid_options_set(options, "weight", "1,0.01", error));
    must(run, toroid_grid_read(text_of(run, "ocean"), options, &map, error));
    ocean sea = {.sides = {toroid_grid_side(map, 0), toroid_grid_side(map, 1)},
                 .mixing = number_of(run, "mixing", 0, 1000),
                 .radius = number_of(run, "radius", 0, 1000),
                 .drift = (double)number_of(run, "drift", 0, 1000000) /
                          number_of(run, "steps", 1, 1000000)};
    if (toroid_grid_axes(map) != 2) {
        give_up("%s is no map: it does not have two axes", text_of(run, "ocean"));
    }
    const int64_t cells = sea.sides[0] * sea.sides[1];
    double *weights = allocate(cells, sizeof *weights);
    must(run, toroid_grid_weights(map, options, weights, cells, error));
    sea.layers = allocate(cells, sizeof *sea.layers);
    for (int64_t cell = 0; cell < cells; cell++) {
        sea.layers[cell] = (int)fmin(fmax(weights[cell], 0), 200);
        sea.deepest = sea.layers[cell] > sea.deepest ? sea.layers[cell] : sea.deepest;
    }
    free(weights);
    toroid_grid_free(map);
    toroid_options_free(options);
    return sea;
}

int layers_at(const ocean *sea, int64_t row, int64_t column)
{
    const int64_t round = sea->sides[1];
    const int64_t wrapped = column < 0 ? column + round : column < round ? column : column - round;
    return row >= 0 && row < sea->sides[0] ? sea->layers[row * round + wrapped] : 0;
}

/* The spot starts on the middle row, two fifths of the way along. */
static bool is_in_spot(const ocean *sea, int64_t row, int64_t column, int step)
{
    const double round = (double)sea->sides[1];
    const double north = (double)row - (double)sea->sides[0] / 2;
    if (fabs(north) >= sea->radius) {
        return false;
    }
    const double east = remainder((double)column - 0.4 * round - sea->drift * step, round);
    return north * north + east * east < (double)sea->radius * sea->radius;
}

static int sweeps_of(const ocean *sea, bool hot)
{
    return hot ? MORE_MIXING_IN_SPOT * sea->mixing : sea->mixing;
}

int32_t *work_in(const ocean *sea, box area, int step)
{
    int32_t *work = allocate(area.size[0] * area.size[1], sizeof *work);
    int32_t *next = work;
    for (int64_t row = area.start[0]; row < area.start[0] + area.size[0]; row++) {
        for (int64_t column = area.start[1]; column < area.start[1] + area.size[1]; column++) {
            const int sweeps = sweeps_of(sea, is_in_spot(sea, row, column, step));
            *next++ = layers_at(sea, row, column) * (FLOPS_TO_TRADE + FLOPS_TO_MIX * sweeps);
        }
    }
    return work;
}

int64_t index_of(const ocean *sea, const field *heat, int64_t row, int64_t column)
{
    const box *own = &heat->own;
    return ((row - own->start[0] + 1) * (own->size[1] + 2) + column - own->start[1] + 1) *
           sea->deepest;
}

field field_new(const ocean *sea, box own)
{
    const int64_t count = (own.size[0] + 2) * (own.size[1] + 2) * sea->deepest;
    const field heat = {own, new_values(count), new_values(count)};
    for (int64_t row = own.start[0]; row < own.start[0] + own.size[0]; row++) {
        for (int64_t column = own.start[1]; column < own.start[1] + own.size[1]; column++) {
            const double surface = 15 + 10 * sin((double)row / 9) * cos((double)column / 7);
            for (int layer = layers_at(sea, row, column); layer-- > 0;) {
                heat.now[index_of(sea, &heat, row, column) + layer] = surface / (1 + layer);
            }
        }
    }
    return heat;
}

void field_free(field *heat)
{
    free_values(heat->now);
    free_values(heat->next);
}

static void advance_column(const ocean *sea, field *heat, int64_t row, int64_t column, bool hot)
{
    static const int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const int layers = layers_at(sea, row, column);
    const double *now = heat->now + index_of(sea, heat, row, column);
    double *next = heat->next + index_of(sea, heat, row, column);
    for (int layer = 0; layer < layers; layer++) {
        next[layer] = now[layer] + (hot && layer == 0);
    }
    for (int side = 0; side < 4; side++) {
        const int64_t other[] = {row + sides[side][0], column + sides[side][1]};
        const int beside = layers_at(sea, other[0], other[1]);
        const double *theirs = heat->now + index_of(sea, heat, other[0], other[1]);
        for (int layer = 0; layer < layers && layer < beside; layer++) {
            next[layer] += 0.2 * (theirs[layer] - now[layer]);
        }
    }
    for (int sweep = sweeps_of(sea, hot); sweep > 0; sweep--) {
        for (int layer = 1; layer < layers; layer++) {
            const double flow = 0.01 * (next[layer - 1] - next[layer]);
            next[layer - 1] -= flow;
            next[layer] += flow;
        }
    }
}

void field_advance(const ocean *sea, field *heat, int step)
{
    const box own = heat->own;
    int32_t *work = work_in(sea, own, step);
    double flops = 0;
    for (int64_t cell = 0; cell < own.size[0] * own.size[1]; cell++) {
        flops += work[cell];
    }
    free(work);
    if (simulate(flops)) {
        return;
    }
    for (int64_t row = own.start[0]; row < own.start[0] + own.size[0]; row++) {
        for (int64_t column = own.start[1]; column < own.start[1] + own.size[1]; column++) {
            advance_column(sea, heat, row, column, is_in_spot(sea, row, column, step));
        }
    }
    *heat = (field){own, heat->next, heat->now};
}
