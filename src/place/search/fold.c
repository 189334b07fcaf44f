/* Folds a grid of ranks into a torus or a regular tree.
 *
 * A coordinate of the grid is written in a reflected mixed-radix code, with one digit for each axis
 * of the machine, so that a step along the grid changes one digit by 1. The digits that an axis of
 * the machine receives make up its coordinate. A short search picks the radices, and the order of
 * the digits on both sides. */
#include <math.h>
#include <string.h>

#include "place/search/starts.h"

enum { MOST_AXES = TRD_TREE_LEVELS + 1, STEPS_PER_START = 400 };

typedef struct machine_axis {
    int32_t side;
    int32_t round; /* as in trd_torus; 0 for a level of a tree or the slots of a node */
    double cost;   /* of any step at such a level */
} machine_axis;

typedef struct target {
    const trd_rank_grid *grid;
    int axes;
    machine_axis axis[MOST_AXES];
} target;

typedef struct digit {
    int32_t radix;
    uint16_t grid_key; /* digits with lower keys are less significant */
    uint16_t machine_key;
} digit;

typedef struct folding {
    digit of[TRD_TOPOLOGY_AXES][MOST_AXES];
} folding;

/* False for a machine that is no product of axes. */
static bool find_axes(const toroid_machine *machine, target *t)
{
    const trd_tree *tree = &machine->tree;
    if (machine->kind == TRD_MACHINE_TORUS) {
        for (int axis = 0; axis < machine->torus.topology.axes; axis++) {
            t->axis[t->axes++] = (machine_axis){(int32_t)machine->torus.topology.side[axis],
                                                machine->torus.round[axis], 0};
        }
        t->axis[t->axes] = (machine_axis){machine->slots, 0, machine->slot_cost};
        t->axes += machine->slots > 1;
    }
    for (int level = 0; machine->kind == TRD_MACHINE_TREE && level < tree->levels; level++) {
        const int32_t fan_out = tree->vertex[tree->level_start[level]].children;
        for (int32_t at = tree->level_start[level]; at < tree->level_start[level + 1]; at++) {
            if (tree->vertex[at].children != fan_out) {
                return false;
            }
        }
        t->axis[t->axes++] = (machine_axis){fan_out, 0, tree->cost[level]};
    }
    return t->axes > 0;
}

/* What a digit is worth in the grid's coordinate, and in the machine's. */
static int64_t grid_worth(const target *t, const folding *f, int along, int axis)
{
    int64_t worth = 1;
    for (int other = 0; other < t->axes; other++) {
        const int order = f->of[along][other].grid_key - f->of[along][axis].grid_key;
        worth *= order < 0 || (order == 0 && other < axis) ? f->of[along][other].radix : 1;
    }
    return worth;
}

static bool comes_below(const folding *f, int other, int along, int axis)
{
    const int order = f->of[other][axis].machine_key - f->of[along][axis].machine_key;
    return order < 0 || (order == 0 && other < along);
}

static int32_t machine_worth(const target *t, const folding *f, int along, int axis)
{
    int32_t worth = 1;
    for (int other = 0; other < t->grid->shape.axes; other++) {
        worth *= comes_below(f, other, along, axis) ? f->of[other][axis].radix : 1;
    }
    return worth;
}

static int32_t reflected_digit(int64_t value, int64_t worth, int32_t radix)
{
    const int32_t plain = (int32_t)(value / worth % radix);
    return value / worth / radix % 2 == 0 ? plain : radix - 1 - plain;
}

static double step_cost(const machine_axis *axis, int32_t length)
{
    return axis->round > 0 ? TRD_MIN(length, axis->round - length) : length > 0 ? axis->cost : 0;
}

/* Of the steps between the neighbours on one line, over its length. */
static double neighbour_cost(const target *t, const folding *f, int along)
{
    const int64_t last = t->grid->shape.side[along] - 1;
    double cost = 0;
    double closing = 0;
    for (int axis = 0; axis < t->axes; axis++) {
        const int32_t radix = f->of[along][axis].radix;
        if (radix > 1) {
            const int64_t worth = grid_worth(t, f, along, axis);
            const int32_t stride = machine_worth(t, f, along, axis);
            const int64_t changes = last / worth - last / worth / radix;
            cost += (double)changes * step_cost(&t->axis[axis], stride);
            if (t->axis[axis].round > 0 || closing == 0) {
                closing += step_cost(&t->axis[axis], stride * reflected_digit(last, worth, radix));
            }
        }
    }
    return (cost + (t->grid->shape.periodic[along] && last > 1 ? closing : 0)) / (double)(last + 1);
}

/* Of all the pairs on one line, over its length. */
static double pair_cost(const target *t, const folding *f, int along)
{
    double mean = 0;
    double alike = 1; /* the share of the pairs that agree on the axes so far */
    for (int axis = 0; axis < t->axes; axis++) {
        const int32_t radix = f->of[along][axis].radix;
        const int32_t stride = machine_worth(t, f, along, axis);
        const double share = (t->axis[axis].round > 0 ? 1 : alike) / radix / radix;
        for (int32_t apart = 1; apart < radix; apart++) {
            mean += share * (radix - apart) * step_cost(&t->axis[axis], apart * stride);
        }
        alike /= radix;
    }
    return mean * (double)t->grid->shape.side[along];
}

/* Infinite unless the digits cover the grid and fit the machine. */
static double estimate(const target *t, const folding *f)
{
    const trd_rank_grid *grid = t->grid;
    for (int axis = 0; axis < t->axes; axis++) {
        double used = 1;
        for (int along = 0; along < grid->shape.axes; along++) {
            used *= f->of[along][axis].radix;
        }
        if (used > t->axis[axis].side) {
            return HUGE_VAL;
        }
    }
    double cost = 0;
    for (int along = 0; along < grid->shape.axes; along++) {
        int64_t covered = 1;
        for (int axis = 0; axis < t->axes; axis++) {
            covered *= f->of[along][axis].radix;
        }
        if (covered < grid->shape.side[along]) {
            return HUGE_VAL;
        }
        cost += grid->weight[along] *
                (grid->all_pairs ? pair_cost(t, f, along) : neighbour_cost(t, f, along));
    }
    return cost;
}

/* Each axis of the grid takes the factors that it shares with the machine's, and then any room. */
static void deal(const target *t, trd_random *random, folding *f)
{
    const int grid_axes = t->grid->shape.axes;
    int64_t room[MOST_AXES];
    for (int axis = 0; axis < t->axes; axis++) {
        room[axis] = t->axis[axis].side;
    }
    const int first_along = trd_random_below(random, grid_axes);
    for (int turn = 0; turn < grid_axes; turn++) {
        const int along = (first_along + turn) % grid_axes;
        const int first_axis = trd_random_below(random, t->axes);
        int64_t left = t->grid->shape.side[along];
        for (int step = 0; step < 2 * t->axes; step++) {
            const int axis = (first_axis + step) % t->axes;
            const uint64_t bits = trd_random_bits(random);
            const bool sharing = step < t->axes;
            const int64_t fits = TRD_MAX(1, TRD_MIN(left, room[axis]));
            const int64_t taken = sharing ? trd_common_divisor(left, room[axis]) : fits;
            digit *own = &f->of[along][axis];
            *own = (digit){(int32_t)taken * (sharing ? 1 : own->radix), (uint16_t)bits,
                           (uint16_t)(bits >> 16)};
            room[axis] /= taken;
            left = trd_divide_up(left, taken);
        }
    }
}

static void shift_factor(digit *from, digit *to, int32_t factor)
{
    if (from->radix % factor == 0 && to->radix <= TRD_MOST_PROCESSORS / factor) {
        from->radix /= factor;
        to->radix *= factor;
    }
}

static void change(const target *t, trd_random *random, folding *f)
{
    static const int32_t factors[] = {2, 2, 2, 3, 3, 4, 5, 7};
    digit *line = f->of[trd_random_below(random, t->grid->shape.axes)];
    digit *other_line = f->of[trd_random_below(random, t->grid->shape.axes)];
    const int from = trd_random_below(random, t->axes);
    const int to = trd_random_below(random, t->axes);
    const int kind = trd_random_below(random, 6);
    const int32_t factor = factors[trd_random_below(random, TRD_COUNT(factors))];
    if (kind <= 2) {
        shift_factor(&line[from], &line[to], factor);
    }
    if (kind <= 1) {
        shift_factor(&other_line[to], &other_line[from], factor);
    }
    if (kind == 3) {
        line[to].radix++;
        line[from].radix -= line[from].radix > 1;
    }
    if (kind >= 1) {
        line[to].grid_key = (uint16_t)trd_random_bits(random);
    }
    if (kind >= 4 || kind == 1) {
        line[to].machine_key = (uint16_t)trd_random_bits(random);
    }
}

static bool choose(const target *t, trd_random *random, trd_budget *budget, folding *best)
{
    const size_t bytes = (size_t)t->grid->shape.axes * sizeof best->of[0];
    const int64_t work = 40 + 20 * (int64_t)t->axes * t->grid->shape.axes;
    double least = HUGE_VAL;
    folding now = {0};
    folding next = {0};
    do {
        deal(t, random, &now);
        double cost = estimate(t, &now);
        for (int step = 0; step < STEPS_PER_START && cost < HUGE_VAL && trd_spend(budget, work);
             step++) {
            memcpy(&next, &now, bytes);
            change(t, random, &next);
            const double next_cost = estimate(t, &next);
            if (next_cost <= cost) {
                cost = next_cost;
                memcpy(&now, &next, bytes);
            }
        }
        if (cost < least) {
            least = cost;
            *best = now;
        }
    } while (trd_spend(budget, work));
    return least < HUGE_VAL;
}

/* Adds an axis of the machine to each cell's processor. With `reflect`, the lower digits run back
 * and forth, which keeps the average step and is shorter round a ring. */
static void add_axis(const target *t, const folding *f, int axis, bool reflect, int32_t *processor)
{
    const trd_topology *shape = &t->grid->shape;
    struct {
        int32_t stride, side, worth, radix;
    } digits[TRD_TOPOLOGY_AXES] = {{0}};
    int count = 0;
    for (int along = 0, stride = (int)shape->nodes; along < shape->axes; along++) {
        stride /= (int)shape->side[along];
        int above = 0;
        for (int other = 0; other < shape->axes; other++) {
            above += f->of[other][axis].radix > 1 && comes_below(f, along, other, axis);
        }
        if (f->of[along][axis].radix > 1) {
            digits[above].stride = stride;
            digits[above].side = (int32_t)shape->side[along];
            digits[above].worth = (int32_t)grid_worth(t, f, along, axis);
            digits[above].radix = f->of[along][axis].radix;
            count++;
        }
    }
    for (int32_t cell = 0; cell < shape->nodes; cell++) {
        int32_t place = 0;
        for (int at = 0; at < count; at++) {
            const int32_t radix = digits[at].radix;
            const int32_t value = reflected_digit(cell / digits[at].stride % digits[at].side,
                                                  digits[at].worth, radix);
            place = place * radix + (reflect && place % 2 == 1 ? radix - 1 - value : value);
        }
        processor[cell] = processor[cell] * t->axis[axis].side + place;
    }
}

static void lay_out(const trd_placing *placing, const target *t, const folding *f, bool reflect,
                    int32_t *processor, int32_t *where)
{
    const toroid_machine *machine = placing->machine;
    memset(processor, 0, (size_t)placing->ranks * sizeof *processor);
    for (int axis = 0; axis < t->axes; axis++) {
        add_axis(t, f, axis, reflect, processor);
    }
    for (int32_t cell = 0; cell < placing->ranks; cell++) {
        where[trd_rank_of_cell(t->grid, cell)] = machine->kind == TRD_MACHINE_TREE
                                                     ? machine->tree.order[processor[cell]]
                                                     : processor[cell];
    }
}

bool trd_fold_grid(const trd_placing *placing, const trd_rank_grid *grid, trd_random *random,
                   trd_budget *budget, int32_t *where, trd_pool *pool)
{
    target t = {.grid = grid};
    folding best;
    if (!find_axes(placing->machine, &t) || !choose(&t, random, budget, &best)) {
        return false;
    }
    int32_t *processor = TRD_NEW(pool, placing->ranks, int32_t);
    if (processor == NULL) {
        return false;
    }
    lay_out(placing, &t, &best, false, processor, where);
    const double plain = trd_sum_cost(placing, where);
    lay_out(placing, &t, &best, true, processor, where);
    if (plain <= trd_sum_cost(placing, where)) {
        lay_out(placing, &t, &best, false, processor, where);
    }
    trd_pool_release(pool, processor);
    return true;
}
