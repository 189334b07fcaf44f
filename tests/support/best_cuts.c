#include <math.h>
#include <stdio.h>

#include "support/best_parts.h"

enum { MOST_CUTS = 64 };

typedef struct oracle {
    const tiny *problem;
    const ask *asked;
    int slabs[TINY_AXES];
    int32_t at[TINY_AXES][MOST_CUTS];
    bool wet[TINY_CELLS];
    double optimum;
} oracle;

static bool within_halo(const tiny *problem, int a, int b, int halo)
{
    bool within = true;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int from = tiny_coordinate(problem, a, axis);
        const int to = tiny_coordinate(problem, b, axis);
        const int apart = from > to ? from - to : to - from;
        within &= apart <= halo || (problem->periodic[axis] && problem->side[axis] - apart <= halo);
    }
    return within;
}

/* Whether a fold brings cell `b` within the halo of cell `a`. Where none is said, either may. */
static bool across_fold(const tiny *problem, int a, int b, int halo)
{
    const int y = problem->axes - 2;
    if (y < 0 || problem->periodic[y] || !problem->periodic[y + 1] ||
        problem->side[y + 1] % 2 != 0) {
        return false;
    }
    int place[TINY_AXES];
    bool found = false;
    for (int axis = 0; axis < y; axis++) {
        place[axis] = tiny_coordinate(problem, b, axis);
    }
    const int plane = (int)(problem->side[y] * problem->side[y + 1]);
    const bool near = within_halo(problem, a / plane * plane, b / plane * plane, halo);
    const int x = tiny_coordinate(problem, a, y + 1);
    for (place[y] = (int)problem->side[y]; place[y] <= tiny_coordinate(problem, a, y) + halo;
         place[y]++) {
        for (place[y + 1] = x - halo; place[y + 1] <= x + halo; place[y + 1]++) {
            found |= (problem->fold != 'T' && tiny_cell_at(problem, 'F', place) == b) ||
                     (problem->fold != 'F' && tiny_cell_at(problem, 'T', place) == b);
        }
    }
    return near && found;
}

static int tile_of(const oracle *all, int cell)
{
    int tile = 0;
    for (int axis = 0; axis < all->problem->axes; axis++) {
        int slab = all->slabs[axis] - 1;
        for (int cut = 0; cut < all->slabs[axis]; cut++) {
            slab = all->at[axis][cut] <= tiny_coordinate(all->problem, cell, axis) ? cut : slab;
        }
        tile = tile * all->slabs[axis] + slab;
    }
    return tile;
}

double price_of_moves(const tiny *problem, const ask *asked, const int32_t *owner)
{
    double moved = 0;
    for (int cell = 0; cell < problem->cells && asked->earlier != NULL; cell++) {
        const bool moves = tiny_exists(problem, cell) && owner[cell] != asked->earlier[cell];
        moved += moves ? problem->weight[cell] : 0;
    }
    return asked->move_price * moved;
}

static tiny_box box_of_tile(const oracle *all, int tile)
{
    tiny_box box = {0};
    for (int axis = all->problem->axes - 1; axis >= 0; axis--) {
        const int32_t *at = &all->at[axis][tile % all->slabs[axis]];
        box.low[axis] = at[0];
        box.width[axis] = at[1] - at[0];
        tile /= all->slabs[axis];
    }
    return box;
}

static void cost_plan(oracle *all, int tiles)
{
    const tiny *problem = all->problem;
    int32_t owner[TINY_CELLS] = {0};
    bool wet[TINY_CELLS] = {0};
    tiny_box boxes[TINY_CELLS];
    int ranks = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        owner[cell] = tile_of(all, cell);
        wet[owner[cell]] |= all->wet[cell];
    }
    for (int tile = 0; tile < tiles; tile++) {
        if (wet[tile] || !all->asked->drop_land) {
            boxes[ranks++] = box_of_tile(all, tile);
        }
    }
    if (ranks <= problem->parts) {
        const double cost = tiny_cost_of_boxes(problem, boxes, ranks, true);
        all->optimum = fmin(all->optimum, cost + price_of_moves(problem, all->asked, owner));
    }
}

static bool allowed(const oracle *all, int axis)
{
    const tiny *problem = all->problem;
    const ask *asked = all->asked;
    const int slabs = all->slabs[axis];
    const int32_t *at = all->at[axis];
    int32_t ruled[MOST_CUTS] = {0};
    trd_stencil stencil = {.geometry = {.axes = problem->axes}};
    stencil.geometry.side[axis] = (int32_t)problem->side[axis];
    stencil.boundary[0] = problem->fold == 'F'   ? TRD_FOLD_F
                          : problem->fold == 'T' ? TRD_FOLD_T
                                                 : TRD_OPEN;
    bool good = trd_rule_cuts(asked->tiles, &stencil, axis, slabs, ruled) &&
                (at[0] == 0 || (problem->wrap && problem->periodic[axis])) &&
                (at[0] == 0 || slabs > 1 || !problem->ghosts) &&
                (!asked->has_grid || slabs == asked->slabs[axis]) &&
                (!asked->symmetric || slabs == all->slabs[0]);
    for (int cut = 0; cut < slabs; cut++) {
        good &=
            at[cut] % problem->block[axis] == 0 &&
            at[cut + 1] - at[cut] >= problem->min_width[axis] &&
            (problem->max_size[axis] == 0 || at[cut + 1] - at[cut] <= problem->max_size[axis]) &&
            (asked->tiles == TRD_TILES_UNEQUAL || at[cut] == ruled[cut]) &&
            (!asked->symmetric || at[cut] == all->at[0][cut]);
    }
    return good;
}

/* Each set of positions of an axis is a way to cut it. */
static void try_cuts(oracle *all, int axis, int tiles)
{
    const tiny *problem = all->problem;
    if (axis == problem->axes || axis == TINY_AXES) {
        if (all->asked->drop_land || tiles == problem->parts) {
            cost_plan(all, tiles);
        }
        return;
    }
    const int side = (int)problem->side[axis];
    for (unsigned set = 1; set < 1U << side; set++) {
        const int slabs = __builtin_popcount(set);
        if (!all->asked->drop_land && problem->parts % (tiles * slabs) != 0) {
            continue;
        }
        for (int place = 0, cut = 0; place < side; place++) {
            all->at[axis][cut] = place;
            cut += (int)(set >> place & 1);
        }
        all->at[axis][slabs] = all->at[axis][0] + side;
        all->slabs[axis] = slabs;
        if (allowed(all, axis)) {
            try_cuts(all, axis + 1, tiles * slabs);
        }
    }
}

double best_cuts(const tiny *problem, const ask *asked)
{
    oracle all = {.problem = problem, .asked = asked, .optimum = HUGE_VAL};
    for (int cell = 0; cell < problem->cells; cell++) {
        for (int other = 0; other < problem->cells; other++) {
            all.wet[cell] |= tiny_exists(problem, other) &&
                             (within_halo(problem, cell, other, asked->land_halo) ||
                              across_fold(problem, cell, other, asked->land_halo));
        }
    }
    try_cuts(&all, 0, 1);
    return all.optimum;
}

tiny_input open_with(const tiny *problem, const ask *asked)
{
    static const char *const rules[] = {"unequal", "nemo", "fms"};
    char more[200];
    snprintf(more, sizeof more, "method=rectilinear symmetric=%d drop-land=%d tiles=%s threads=1",
             asked->symmetric, asked->drop_land, rules[asked->tiles]);
    const tiny_input input = tiny_open(problem, more);
    double slabs[TINY_AXES];
    for (int axis = 0; axis < TINY_AXES; axis++) {
        slabs[axis] = asked->slabs[axis];
    }
    if (asked->has_grid) {
        assert_ok(toroid_options_set_list(input.options, "grid", slabs, problem->axes, &error));
    }
    if (asked->drop_land) {
        assert_ok(toroid_options_set_int(input.options, "land-halo", asked->land_halo, &error));
    }
    return input;
}

tiny short_sided(trd_random *random, int most_cells, int most_parts, unsigned features)
{
    for (;;) {
        const tiny problem = tiny_random(random, most_cells, most_parts, features);
        int64_t sum = 0;
        for (int axis = 0; axis < problem.axes; axis++) {
            sum += problem.side[axis];
        }
        if (sum <= 13) {
            return problem;
        }
    }
}

void choose_grid(trd_random *random, tiny *problem, ask *asked)
{
    asked->has_grid = true;
    problem->parts = 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int most = (int)TRD_MIN(problem->side[axis], problem->axes > 2 ? 2 : 4);
        asked->slabs[axis] = trd_random_between(random, 1, most);
        problem->parts *= asked->slabs[axis];
    }
    if (problem->max_cells > 0) {
        problem->max_cells = problem->existing / problem->parts + trd_random_between(random, 1, 4);
    }
}

tiny coast(trd_random *random)
{
    return coast_with(random, TINY_ALL);
}

tiny coast_with(trd_random *random, unsigned features)
{
    tiny problem = short_sided(random, 30, 8, features & ~(unsigned)(TINY_SPEEDS | TINY_CAPS));
    const int shore = trd_random_below(random, problem.cells);
    problem.holes = true;
    problem.existing = 0;
    for (int cell = 0; cell < problem.cells; cell++) {
        const bool land = within_halo(&problem, cell, shore, 2);
        problem.weight[cell] = cell == 0 ? 3 : land ? 0 : problem.weight[cell];
        problem.existing += tiny_exists(&problem, cell);
    }
    if (problem.max_cells > 0) {
        problem.max_cells = problem.existing / problem.parts + trd_random_between(random, 1, 2);
    }
    return problem;
}
