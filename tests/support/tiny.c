#include "support/tiny.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool one_in(trd_random *random, int chances)
{
    return trd_random_below(random, chances) == 0;
}

static void choose_sides(trd_random *random, int most_cells, tiny *problem)
{
    static const int axes[] = {1, 2, 2, 2, 2, 3, 3, 4};
    problem->axes = axes[trd_random_below(random, TRD_COUNT(axes))];
    const int longest = (int)fmin(most_cells, 1.8 * pow(most_cells, 1.0 / problem->axes));
    do {
        problem->cells = 1;
        for (int axis = 0; axis < problem->axes; axis++) {
            problem->side[axis] = trd_random_between(random, 1, longest);
            problem->periodic[axis] = one_in(random, 2);
            problem->cells *= (int)problem->side[axis];
        }
    } while (problem->cells > most_cells ||
             (3 * problem->cells < most_cells && !one_in(random, 8)));
}

static void choose_fold(trd_random *random, int most_cells, tiny *problem)
{
    problem->axes = 2;
    problem->fold = one_in(random, 2) ? 'F' : 'T';
    do {
        problem->side[0] = trd_random_between(random, problem->fold == 'T' ? 2 : 1, 16);
        problem->side[1] = 2 * (int64_t)trd_random_between(random, 1, 8);
        problem->cells = (int)(problem->side[0] * problem->side[1]);
    } while (problem->cells > most_cells);
    problem->periodic[1] = true;
}

static double random_weight(trd_random *random, int kind)
{
    switch (kind) {
    case 0:
        return 3;
    case 1:
        return 0.1 * trd_random_below(random, 8);
    case 2:
        return one_in(random, 6) ? trd_random_below(random, 100) : 1;
    case 3:
        return 5 * trd_random_real(random);
    default:
        return trd_random_below(random, 10);
    }
}

static void choose_weights(trd_random *random, tiny *problem)
{
    const int kind = trd_random_below(random, 6);
    problem->holes = one_in(random, 3);
    for (int cell = 0; cell < problem->cells; cell++) {
        problem->weight[cell] =
            problem->holes && one_in(random, 4) ? 0 : random_weight(random, kind);
    }
    if (problem->holes) {
        problem->weight[trd_random_below(random, problem->cells)] = 3;
    }
    for (int cell = 0; cell < problem->cells; cell++) {
        problem->existing += tiny_exists(problem, cell);
    }
    const bool per_axis = one_in(random, 3);
    const double scale = one_in(random, 2) ? 1 : kind == 1 || kind == 3 ? 0.3 : 4;
    double halo = scale * trd_random_below(random, 4);
    for (int axis = 0; axis < problem->axes; axis++) {
        halo = per_axis ? scale * trd_random_below(random, 4) : halo;
        for (int cell = 0; cell < problem->cells; cell++) {
            problem->edge[axis][cell] =
                halo + (problem->has_edges ? scale * trd_random_below(random, 4) : 0);
        }
    }
}

static void choose_ghosts(trd_random *random, tiny *problem)
{
    problem->has_edges = false;
    problem->ghosts = !one_in(random, 5);
    problem->corners = one_in(random, 2);
    problem->counts_land = !problem->ghosts || one_in(random, 2);
    problem->land_weight = problem->counts_land ? 0.5 * trd_random_below(random, 9) : 0;
    problem->ghost_weight =
        problem->ghosts && one_in(random, 2) ? 0.25 * trd_random_below(random, 9) : 0;
    const int widest = problem->axes <= 2 && one_in(random, 3) ? 7 : problem->axes <= 3 ? 2 : 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        problem->width[axis] = one_in(random, 8) ? 0 : trd_random_between(random, 1, widest);
        for (int cell = 0; cell < problem->cells; cell++) {
            problem->edge[axis][cell] = problem->edge[problem->ghosts ? 0 : axis][0];
        }
    }
}

static void choose_phases(trd_random *random, tiny *problem)
{
    problem->later_phases = one_in(random, 3) ? 2 : 1;
    problem->phases_add = one_in(random, 2);
    for (int phase = 0; phase < problem->later_phases; phase++) {
        const int kind = trd_random_below(random, 6);
        for (int cell = 0; cell < problem->cells; cell++) {
            problem->phase[phase][cell] = one_in(random, 2) ? 0 : random_weight(random, kind);
        }
    }
    problem->existing = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        problem->existing += tiny_exists(problem, cell);
    }
}

static void choose_caps(trd_random *random, tiny *problem)
{
    problem->has_caps = true;
    problem->max_cells = 0;
    for (int part = 0; part < TINY_PARTS; part++) {
        problem->cap[part] =
            trd_random_between(random, 1, 3 * problem->existing / problem->parts + 1);
    }
}

tiny tiny_random(trd_random *random, int most_cells, int most_parts, unsigned features)
{
    tiny problem = {.has_edges = (features & TINY_EDGES) && one_in(random, 3),
                    .has_speeds = (features & TINY_SPEEDS) && one_in(random, 3),
                    .wrap = one_in(random, 3)};
    (features & TINY_FOLD ? choose_fold : choose_sides)(random, most_cells, &problem);
    choose_weights(random, &problem);
    if (features & TINY_PHASES) {
        choose_phases(random, &problem);
    }
    problem.parts = trd_random_between(random, 1, TRD_MIN(most_parts, problem.existing));
    for (int part = 0; part < TINY_PARTS; part++) {
        problem.speed[part] = problem.has_speeds ? 0.5 * trd_random_between(random, 1, 6) : 1;
    }
    if ((features & TINY_NEIGHBOURS) && one_in(random, 3)) {
        problem.neighbour_cost = trd_random_between(random, 1, 6);
    }
    const bool limited = (features & TINY_LIMITS) && one_in(random, 3);
    for (int axis = 0; axis < problem.axes; axis++) {
        const int side = (int)problem.side[axis];
        problem.min_width[axis] = limited && side > 1 && one_in(random, 3) ? 2 : 1;
        problem.block[axis] =
            limited && one_in(random, 3) ? trd_random_between(random, 1, side) : 1;
    }
    if (limited && one_in(random, 2)) {
        problem.max_cells = problem.existing / problem.parts + trd_random_between(random, 1, 3);
    }
    if (features & TINY_GHOSTS) {
        choose_ghosts(random, &problem);
    }
    for (int axis = 0; axis < problem.axes && (features & TINY_MAX_SIZE); axis++) {
        const int side = (int)problem.side[axis];
        problem.max_size[axis] =
            one_in(random, 2) ? side : trd_random_between(random, (side + 1) / 2, side);
    }
    if (features & TINY_CAPS) {
        choose_caps(random, &problem);
    }
    return problem;
}

bool tiny_exists(const tiny *problem, int cell)
{
    return !problem->holes || problem->weight[cell] > 0 || problem->phase[0][cell] > 0 ||
           problem->phase[1][cell] > 0;
}

static int stride_of(const tiny *problem, int axis)
{
    int stride = 1;
    for (int later = axis + 1; later < problem->axes; later++) {
        stride *= (int)problem->side[later];
    }
    return stride;
}

int tiny_coordinate(const tiny *problem, int cell, int axis)
{
    return cell / stride_of(problem, axis) % (int)problem->side[axis];
}

int tiny_cell_at(const tiny *problem, char fold, const int *position)
{
    int place[TINY_AXES] = {0};
    memcpy(place, position, (size_t)problem->axes * sizeof *place);
    const int y = problem->axes - 2;
    if (fold != 0 && place[y] >= problem->side[y]) {
        const int rows = (int)problem->side[y];
        const int columns = (int)problem->side[y + 1];
        const int k = place[y] - (rows - 1);
        place[y] = fold == 'F' ? rows - k : rows - 1 - k;
        place[y + 1] = fold == 'F' ? columns - 1 - place[y + 1] : columns - place[y + 1];
    }
    int cell = 0;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int side = (int)problem->side[axis];
        if (!problem->periodic[axis] && (place[axis] < 0 || place[axis] >= side)) {
            return -1;
        }
        cell = cell * side + (place[axis] % side + side) % side;
    }
    return cell;
}

/* As tiny_next, but either end may be a hole. An F fold pairs the cells of the last row, and the
 * edge of a pair leads on from its first. */
static int next_place(const tiny *problem, int cell, int axis)
{
    const int side = (int)problem->side[axis];
    const bool last = tiny_coordinate(problem, cell, axis) == side - 1;
    if (last && axis == 0 && problem->fold != 0) {
        const int above = tiny_cell_at(problem, problem->fold,
                                       (int[TINY_AXES]){side, tiny_coordinate(problem, cell, 1)});
        return problem->fold == 'T' || above > cell ? above : -1;
    }
    if (last && !(problem->periodic[axis] && side > 2)) {
        return -1;
    }
    return cell + stride_of(problem, axis) * (last ? 1 - side : 1);
}

int tiny_next(const tiny *problem, int cell, int axis)
{
    const int next = next_place(problem, cell, axis);
    return next >= 0 && tiny_exists(problem, cell) && tiny_exists(problem, next) ? next : -1;
}

typedef struct account {
    const tiny *problem;
    const double *weight;
    const int32_t *owner; /* -1 for a hole that is in no part, or does not count */
    double load[TINY_PARTS];
    uint64_t neighbours[TINY_PARTS];
    uint64_t reached_by[TINY_CELLS];
} account;

static bool counts(const tiny *problem, int cell)
{
    return cell >= 0 && (problem->counts_land || tiny_exists(problem, cell));
}

static double weight_of(const account *all, int cell)
{
    return tiny_exists(all->problem, cell) ? all->weight[cell] : all->problem->land_weight;
}

static void charge(account *all, int part, int other, double price)
{
    if (part >= 0) {
        all->load[part] += price;
    }
    if (part >= 0 && other >= 0 && other != part) {
        all->neighbours[part] |= UINT64_C(1) << other;
        all->neighbours[other] |= UINT64_C(1) << part;
    }
}

static void charge_edges(account *all, int cell)
{
    const tiny *problem = all->problem;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int next = next_place(problem, cell, axis);
        if (counts(problem, cell) && counts(problem, next) &&
            all->owner[next] != all->owner[cell]) {
            charge(all, all->owner[cell], all->owner[next], problem->edge[axis][cell]);
            charge(all, all->owner[next], all->owner[cell], problem->edge[axis][cell]);
        }
    }
}

/* Goes through the positions round a box. With `once`, the box is one cell of a free part. */
static void charge_ghosts(account *all, int part, const tiny_box *box, bool once)
{
    const tiny *problem = all->problem;
    int positions = 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        positions *= box->width[axis] + 2 * problem->width[axis];
    }
    for (int index = 0; index < positions; index++) {
        int place[TINY_AXES] = {0};
        int outside = 0;
        for (int axis = 0, rest = index; axis < problem->axes; axis++) {
            const int length = box->width[axis] + 2 * problem->width[axis];
            const int offset = rest % length - problem->width[axis];
            rest /= length;
            place[axis] = box->low[axis] + offset;
            outside += offset < 0 || offset >= box->width[axis];
        }
        const bool ghost = outside == 1 || (outside > 1 && problem->corners);
        const int cell = ghost ? tiny_cell_at(problem, problem->fold, place) : -1;
        if (counts(problem, cell) &&
            !(once && (all->owner[cell] == part || all->reached_by[cell] >> part & 1))) {
            all->reached_by[cell] |= UINT64_C(1) << part;
            charge(all, part, all->owner[cell],
                   problem->edge[0][0] + problem->ghost_weight * weight_of(all, cell));
        }
    }
}

/* Without `boxes` the parts are free, and hold no land. */
static double phase_cost(const tiny *problem, const double *weight, const int32_t *painted,
                         const tiny_box *boxes, int parts, bool may_be_empty)
{
    int32_t owner[TINY_CELLS];
    account all = {.problem = problem, .weight = weight, .owner = owner};
    int cells[TINY_PARTS] = {0};
    for (int cell = 0; cell < problem->cells; cell++) {
        const bool held = boxes != NULL ? counts(problem, cell) : tiny_exists(problem, cell);
        const int part = owner[cell] = held ? painted[cell] : -1;
        if (part >= 0) {
            all.load[part] += weight_of(&all, cell) / problem->speed[part];
            cells[part] += tiny_exists(problem, cell);
        }
    }
    for (int cell = 0; cell < problem->cells; cell++) {
        if (!problem->ghosts) {
            charge_edges(&all, cell);
        } else if (boxes == NULL && owner[cell] >= 0) {
            tiny_box alone = {.width = {1, 1, 1, 1}};
            for (int axis = 0; axis < problem->axes; axis++) {
                alone.low[axis] = tiny_coordinate(problem, cell, axis);
            }
            charge_ghosts(&all, owner[cell], &alone, true);
        }
    }
    for (int part = 0; part < parts && problem->ghosts && boxes != NULL; part++) {
        charge_ghosts(&all, part, &boxes[part], false);
    }
    double cost = 0;
    for (int part = 0; part < parts; part++) {
        if ((cells[part] == 0 && !may_be_empty) ||
            (problem->has_caps && cells[part] > problem->cap[part]) ||
            (problem->max_cells > 0 && cells[part] > problem->max_cells)) {
            return HUGE_VAL;
        }
        cost = fmax(cost, all.load[part] +
                              problem->neighbour_cost * __builtin_popcountll(all.neighbours[part]));
    }
    return cost;
}

static double cost_of(const tiny *problem, const int32_t *owner, const tiny_box *boxes, int parts,
                      bool may_be_empty)
{
    double cost = phase_cost(problem, problem->weight, owner, boxes, parts, may_be_empty);
    for (int phase = 0; phase < problem->later_phases && isfinite(cost); phase++) {
        const double own =
            phase_cost(problem, problem->phase[phase], owner, boxes, parts, may_be_empty);
        cost = problem->phases_add ? cost + own : fmax(cost, own);
    }
    return cost;
}

double tiny_cost(const tiny *problem, const int32_t *owner, int parts, bool may_be_empty)
{
    return cost_of(problem, owner, NULL, parts, may_be_empty);
}

double tiny_cost_of_boxes(const tiny *problem, const tiny_box *boxes, int parts, bool may_be_empty)
{
    int32_t owner[TINY_CELLS] = {0};
    for (int cell = 0; cell < problem->cells; cell++) {
        owner[cell] = -1;
        for (int part = 0; part < parts; part++) {
            bool inside = true;
            for (int axis = 0; axis < problem->axes && inside; axis++) {
                const int side = (int)problem->side[axis];
                const int width = boxes[part].width[axis];
                inside =
                    (tiny_coordinate(problem, cell, axis) - boxes[part].low[axis] + side) % side <
                    width;
                if (problem->max_size[axis] > 0 && width > problem->max_size[axis]) {
                    return HUGE_VAL;
                }
            }
            owner[cell] = inside ? part : owner[cell];
        }
    }
    return cost_of(problem, owner, boxes, parts, may_be_empty);
}

static void set_ghost_options(const tiny *problem, toroid_options *options)
{
    char stencil[64];
    int used = snprintf(stencil, sizeof stencil, "%s", problem->corners ? "box" : "star");
    for (int axis = 0; axis < problem->axes; axis++) {
        used += snprintf(stencil + used, sizeof stencil - (size_t)used, "%c%d",
                         axis == 0 ? ':' : ',', problem->width[axis]);
    }
    if (problem->ghosts) {
        assert_ok(toroid_options_set(options, "stencil", stencil, &error));
        assert_ok(toroid_options_set_real(options, "ghost-weight", problem->ghost_weight, &error));
    }
    if (problem->counts_land) {
        assert_ok(toroid_options_set_real(options, "land-weight", problem->land_weight, &error));
    }
}

static void add_phases(const tiny *problem, tiny_input *input)
{
    for (int phase = 0; phase < problem->later_phases; phase++) {
        assert_ok(toroid_grid_borrow(problem->phase[phase], TOROID_DOUBLE, problem->axes,
                                     problem->side, NULL, &input->phases[phase], &error));
        assert_ok(toroid_grid_add_phase(input->grid, input->phases[phase], &error));
        assert_ok(toroid_options_set(input->options, "combine", problem->phases_add ? "sum" : "max",
                                     &error));
    }
}

static void set_axis_options(const tiny *problem, toroid_options *options)
{
    static const char *const names[] = {"periodic", "halo", "min-width", "block", "max-size"};
    double lists[5][TINY_AXES];
    bool needed[] = {true, true, false, false, problem->max_size[0] > 0};
    for (int axis = 0; axis < problem->axes; axis++) {
        lists[0][axis] = problem->periodic[axis];
        lists[1][axis] = problem->edge[axis][0];
        lists[2][axis] = problem->min_width[axis];
        lists[3][axis] = problem->block[axis];
        lists[4][axis] = problem->max_size[axis];
        needed[2] |= problem->min_width[axis] > 1;
        needed[3] |= problem->block[axis] > 1;
    }
    for (int at = 0; at < TRD_COUNT(names); at++) {
        if (needed[at]) {
            assert_ok(
                toroid_options_set_list(options, names[at], lists[at], problem->axes, &error));
        }
    }
}

tiny_input tiny_open(const tiny *problem, const char *more)
{
    tiny_input input = {.options =
                            options_of("holes=%d wrap=%d neighbour-cost=%g %s", problem->holes,
                                       problem->wrap, problem->neighbour_cost, more)};
    assert_ok(toroid_grid_borrow(problem->weight, TOROID_DOUBLE, problem->axes, problem->side, NULL,
                                 &input.grid, &error));
    for (int axis = 0; axis < problem->axes && problem->has_edges; axis++) {
        assert_ok(toroid_grid_borrow(problem->edge[axis], TOROID_DOUBLE, problem->axes,
                                     problem->side, NULL, &input.edges[axis], &error));
        assert_ok(toroid_grid_set_edge_weights(input.grid, axis, input.edges[axis], &error));
    }
    add_phases(problem, &input);
    set_axis_options(problem, input.options);
    set_ghost_options(problem, input.options);
    if (problem->strips > 0) {
        assert_ok(toroid_options_set_int(input.options, "strips", problem->strips - 1, &error));
    }
    if (problem->fold != 0) {
        assert_ok(toroid_options_set(input.options, "fold", (char[]){problem->fold, '\0'}, &error));
    }
    if (problem->has_speeds) {
        assert_ok(toroid_options_set_list(input.options, "speeds", problem->speed, problem->parts,
                                          &error));
    }
    if (problem->has_caps) {
        assert_ok(toroid_options_set_list(input.options, "max-cells", problem->cap, problem->parts,
                                          &error));
    }
    if (problem->max_cells > 0) {
        assert_ok(toroid_options_set_int(input.options, "max-cells", problem->max_cells, &error));
    }
    return input;
}

void tiny_close(tiny_input *input)
{
    toroid_grid_free(input->grid);
    for (int axis = 0; axis < TINY_AXES; axis++) {
        toroid_grid_free(input->edges[axis]);
    }
    for (int phase = 0; phase < TINY_LATER_PHASES; phase++) {
        toroid_grid_free(input->phases[phase]);
    }
    toroid_options_free(input->options);
}

static double cost_of_plan_boxes(const tiny *problem, const toroid_plan *plan, int parts)
{
    tiny_box boxes[TINY_PARTS] = {0};
    int64_t starts[TINY_PARTS * TINY_AXES];
    int64_t sizes[TINY_PARTS * TINY_AXES];
    assert_ok(toroid_plan_get_ints(plan, "boxes.*.start", starts, TRD_COUNT(starts), NULL, &error));
    assert_ok(toroid_plan_get_ints(plan, "boxes.*.size", sizes, TRD_COUNT(sizes), NULL, &error));
    for (int at = 0; at < parts * problem->axes; at++) {
        boxes[at / problem->axes].low[at % problem->axes] = (int)starts[at];
        boxes[at / problem->axes].width[at % problem->axes] = (int)sizes[at];
    }
    return tiny_cost_of_boxes(problem, boxes, parts, true);
}

double tiny_check(const tiny *problem, const tiny_input *input, const toroid_plan *plan,
                  double optimum)
{
    int32_t owner[TINY_CELLS];
    int64_t parts = 0;
    assert_ok(toroid_partition_owners(plan, input->grid, owner, problem->cells, &error));
    assert_ok(toroid_plan_get_length(plan, "parts", &parts, &error));
    assert_ok(toroid_partition_verify(plan, input->grid, NULL, NULL, &error));
    const double cost = number_in(plan, "cost");
    const double bound = number_in(plan, "lower_bound");
    const double found = toroid_plan_has(plan, "boxes")
                             ? cost_of_plan_boxes(problem, plan, (int)parts)
                             : tiny_cost(problem, owner, (int)parts, true);
    const bool optimal = number_in(plan, "optimal") != 0;
    const double rounding = 1e-13 * cost;
    if (fabs(cost - found) > rounding || cost < optimum - rounding || bound > optimum + rounding ||
        (optimal && cost > optimum * (1 + 1e-9))) {
        char *json = NULL;
        assert_ok(toroid_plan_to_json(plan, &json, &error));
        print_error("%.900s\n", json);
        toroid_text_free(json);
        fail_msg("cost %.17g (really %.17g), bound %.17g, optimum %.17g", cost, found, bound,
                 optimum);
    }
    return cost;
}
