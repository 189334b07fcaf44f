#include "shape/stack.h"

#include <string.h>

#include "base/arithmetic.h"
#include "isoperimetry/counts.h"

/* With up to FEW_AXES, every set of axes is spanned in turn, and every side is varied by one. */
enum { FEW_AXES = 4, TIER_WORK = 8, GREEDY_WORK = 40 };

/* The nodes still to place, and where. Axes that are used up stay, with a side of 1. */
typedef struct room {
    trd_lattice lattice;
    int64_t size;
    int64_t spent; /* the cost of the tiers below */
} room;

typedef struct choice {
    trd_budget *budget;
    int depth; /* further tiers to choose with care before the rest is made cubish */
    int64_t enough;
    int64_t cost;
    trd_tier tier;
} choice;

/* The room as the tier sees it: cropped and inverted, if it says so. */
static room seen_by(const trd_tier *tier, room space)
{
    trd_lattice *lattice = &space.lattice;
    if (tier->kept > 0) {
        lattice->nodes = lattice->nodes / lattice->side[tier->cropped_axis] * tier->kept;
        lattice->side[tier->cropped_axis] = tier->kept;
        lattice->last[tier->cropped_axis] = 0;
    }
    if (!tier->inverted) {
        return space;
    }
    return (room){trd_lattice_mirrored(lattice), lattice->nodes - space.size,
                  space.spent + trd_lattice_full_cost(lattice)};
}

/* Lays as many full layers as the nodes fill, and gives the room on top. False if they overflow. */
static bool lay(const room *space, trd_tier *tier, room *top)
{
    const trd_lattice *lattice = &space->lattice;
    const int up = tier->axis;
    tier->size[up] = 1;
    const int64_t area = trd_volume(lattice->axes, tier->size);
    if (space->size > area * lattice->side[up]) {
        return false;
    }
    *top = (room){*lattice, space->size % area, space->spent};
    top->lattice.nodes = area;
    top->lattice.first[up] = 0;
    for (int axis = 0; axis < lattice->axes; axis++) {
        top->lattice.side[axis] = tier->size[axis];
        if (tier->size[axis] < lattice->side[axis]) {
            top->lattice.last[axis] = 0;
        }
    }
    const int64_t layers = space->size / area;
    const int64_t in_last_layer = TRD_MAX(0, space->size - area * (lattice->side[up] - 1));
    tier->size[up] = layers;
    top->spent += layers * trd_lattice_full_cost(&top->lattice) +
                  lattice->first[up] * TRD_MIN(area, space->size) -
                  lattice->last[up] * in_last_layer;
    return true;
}

static void cubish_tier(const room *space, trd_tier *tier)
{
    const trd_lattice *lattice = &space->lattice;
    tier->axis = trd_cubish_box(lattice->axes, NULL, lattice->side, space->size, tier->size);
}

static void flat_tier(const room *space, trd_tier *tier)
{
    memcpy(tier->size, space->lattice.side, sizeof tier->size);
    tier->axis = 0;
    while (tier->size[tier->axis] == 1) {
        tier->axis++;
    }
}

/* Places all that is left by one rule, and returns the total cost. `stack` may be NULL. */
static int64_t finish(room space, void (*rule)(const room *, trd_tier *), trd_stack *stack)
{
    while (space.size > 0) {
        trd_tier tier = {0};
        const room below = space;
        rule(&below, &tier);
        lay(&below, &tier, &space);
        if (stack != NULL) {
            stack->tiers[stack->count++] = tier;
        }
    }
    return space.spent;
}

void trd_cubish_stack(const trd_lattice *lattice, int64_t size, trd_stack *stack)
{
    stack->count = 0;
    stack->cost = finish((room){*lattice, size, 0}, cubish_tier, stack);
}

void trd_flat_stack(const trd_lattice *lattice, int64_t size, trd_stack *stack)
{
    stack->count = 0;
    stack->cost = finish((room){*lattice, size, 0}, flat_tier, stack);
}

static int long_axes(const trd_lattice *lattice)
{
    int count = 0;
    for (int axis = 0; axis < lattice->axes; axis++) {
        count += lattice->side[axis] > 1;
    }
    return count;
}

/* Only a full line can cost less than nothing. */
static int64_t least_cost(const room *space)
{
    const trd_lattice *lattice = &space->lattice;
    int64_t cost = space->spent;
    for (int axis = 0; axis < lattice->axes && space->size > 0; axis++) {
        const int full = lattice->first[axis] - lattice->last[axis];
        cost += full * (full < 0 ? space->size / lattice->side[axis]
                                 : trd_divide_up(space->size, lattice->side[axis]));
    }
    return cost;
}

static void choose(const room *space, choice *best);

static bool goes_on(const choice *best)
{
    return best->cost > best->enough && trd_budget_left(best->budget);
}

static void try_tier(const room *space, trd_tier tier, choice *best)
{
    const int axes = space->lattice.axes;
    room top;
    trd_spend(best->budget, (int64_t)TIER_WORK * axes);
    if (!lay(space, &tier, &top) || least_cost(&top) >= best->cost) {
        return;
    }
    trd_spend(best->budget, (int64_t)GREEDY_WORK * axes * long_axes(&top.lattice));
    int64_t cost = finish(top, cubish_tier, NULL);
    if (best->depth > 0 && top.size > 0 && long_axes(&top.lattice) > 1) {
        choice next = {best->budget, best->depth - 1, best->enough, TRD_MIN(cost, best->cost), {0}};
        choose(&top, &next);
        cost = next.cost;
    }
    if (cost < best->cost) {
        best->cost = cost;
        best->tier = tier;
    }
}

/* Tries the layers whose sides, from `axis` on, are within one of the tier's. */
static void try_nearby(const room *space, trd_tier *tier, unsigned spanned, int axis, choice *best)
{
    if (axis == space->lattice.axes) {
        try_tier(space, *tier, best);
        return;
    }
    const int64_t middle = tier->size[axis];
    try_nearby(space, tier, spanned, axis + 1, best);
    if (axis == tier->axis || (spanned >> axis & 1) != 0) {
        return;
    }
    for (int64_t side = middle - 1; side <= middle + 1 && goes_on(best); side += 2) {
        if (side >= 1 && side <= space->lattice.side[axis]) {
            tier->size[axis] = side;
            try_nearby(space, tier, spanned, axis + 1, best);
        }
    }
    tier->size[axis] = middle;
}

static bool repeats_axis(const trd_lattice *lattice, const int64_t *size, int axis)
{
    return axis > 0 && lattice->side[axis] == lattice->side[axis - 1] &&
           lattice->first[axis] == lattice->first[axis - 1] &&
           lattice->last[axis] == lattice->last[axis - 1] && size[axis] == size[axis - 1];
}

/* The cheapest box that spans these axes has its other sides in proportion to their costs. */
static void try_spanning(const room *space, trd_tier tier, unsigned spanned, choice *best)
{
    const trd_lattice *lattice = &space->lattice;
    int64_t limit[TRD_TOPOLOGY_AXES];
    int64_t size = space->size;
    for (int axis = 0; axis < lattice->axes; axis++) {
        limit[axis] = (spanned >> axis & 1) != 0 ? 1 : lattice->side[axis];
        size /= lattice->side[axis] / limit[axis];
    }
    if (size == 0) {
        return;
    }
    trd_spend(best->budget, (int64_t)GREEDY_WORK * lattice->axes);
    trd_cubish_box(lattice->axes, lattice->first, limit, size, tier.size);
    for (int axis = 0; axis < lattice->axes; axis++) {
        tier.size[axis] *= lattice->side[axis] / limit[axis];
    }
    const int varied_from = long_axes(lattice) <= FEW_AXES ? 0 : lattice->axes;
    for (int axis = 0; axis < lattice->axes && goes_on(best); axis++) {
        if (limit[axis] > 1 && !repeats_axis(lattice, tier.size, axis)) {
            tier.axis = axis;
            try_nearby(space, &tier, spanned, varied_from, best);
        }
    }
}

/* The axis of the set `among` whose full lines save the most for each node. */
static int best_to_span(const trd_lattice *lattice, unsigned among)
{
    int best = __builtin_ctz(among);
    for (int axis = best + 1; axis < lattice->axes; axis++) {
        const int64_t saving = lattice->last[axis] * lattice->side[best];
        if ((among >> axis & 1) != 0 && saving >= lattice->last[best] * lattice->side[axis]) {
            best = axis;
        }
    }
    return best;
}

static void try_spans(const room *before, trd_tier tier, choice *best)
{
    const room space = seen_by(&tier, *before);
    const trd_lattice *lattice = &space.lattice;
    unsigned all = 0;
    for (int axis = lattice->axes - 1; axis >= 0; axis--) {
        all = 2 * all + (lattice->side[axis] > 1);
    }
    for (unsigned spanned = 0; spanned != all && goes_on(best);) {
        try_spanning(&space, tier, spanned, best);
        spanned = long_axes(lattice) <= FEW_AXES
                      ? (spanned - all) & all /* the next subset */
                      : spanned | 1U << best_to_span(lattice, all & ~spanned);
    }
}

static void choose(const room *space, choice *best)
{
    const trd_lattice *lattice = &space->lattice;
    try_spans(space, (trd_tier){.inverted = false}, best);
    try_spans(space, (trd_tier){.inverted = true}, best);
    /* A slab with a notch through all its layers can beat one with a partial layer on top. */
    for (int axis = 0; axis < lattice->axes; axis++) {
        const int64_t kept = trd_divide_up(space->size, lattice->nodes / lattice->side[axis]);
        if (kept > 1 && kept < lattice->side[axis] && !repeats_axis(lattice, lattice->side, axis)) {
            try_spans(space, (trd_tier){.cropped_axis = axis, .kept = kept, .inverted = true},
                      best);
        }
    }
}

/* Takes the tier that leads to the least cost, then looks again from there. */
static void build(room space, choice best, trd_stack *stack)
{
    stack->count = 0;
    while (space.size > 0) {
        best.tier = (trd_tier){0};
        cubish_tier(&space, &best.tier);
        best.cost = finish(space, cubish_tier, NULL);
        choose(&space, &best);
        const room below = seen_by(&best.tier, space);
        lay(&below, &best.tier, &space);
        stack->tiers[stack->count++] = best.tier;
    }
    stack->cost = space.spent;
}

void trd_best_stack(const trd_lattice *lattice, int64_t size, int64_t enough, trd_budget *budget,
                    trd_stack *stack)
{
    trd_stack other;
    trd_cubish_stack(lattice, size, stack);
    trd_flat_stack(lattice, size, &other);
    for (int depth = 0;; depth++) {
        if (other.cost < stack->cost) {
            *stack = other;
        }
        if (stack->cost <= enough || depth > lattice->axes - 2 || !trd_budget_left(budget)) {
            return;
        }
        build((room){*lattice, size, 0}, (choice){budget, depth, enough, 0, {0}}, &other);
    }
}

/* Narrows `part` along one axis to `count` positions, `skip` from the corner where tiers start. */
static void narrow(trd_cuboid *part, int axis, bool from_far_corner, int64_t skip, int64_t count)
{
    part->start[axis] += from_far_corner ? part->size[axis] - skip - count : skip;
    part->size[axis] = count;
}

/* What lies beyond a stack of left-out nodes belongs to the set. */
static void crop(trd_cuboid *space, int axis, int64_t kept, bool far, const trd_lattice *lattice,
                 trd_cuboids *cuboids)
{
    trd_cuboid beyond = *space;
    narrow(&beyond, axis, far, kept, space->size[axis] - kept);
    narrow(space, axis, far, 0, kept);
    if (far) {
        trd_add_cuboid(cuboids, lattice, &beyond);
    }
}

void trd_stack_cuboids(const trd_lattice *lattice, const trd_stack *stack, bool complement,
                       trd_cuboids *cuboids)
{
    trd_cuboid space = {{0}, {0}};
    memcpy(space.size, lattice->side, sizeof space.size);
    bool far = complement;
    for (const trd_tier *tier = stack->tiers; tier < stack->tiers + stack->count; tier++) {
        if (tier->kept > 0) {
            crop(&space, tier->cropped_axis, tier->kept, far, lattice, cuboids);
        }
        /* Tiers from the far corner are just those whose nodes are left out. */
        far ^= tier->inverted;
        const int64_t layers = tier->size[tier->axis];
        for (int axis = 0; axis < lattice->axes; axis++) {
            const int64_t used = TRD_MIN(tier->size[axis] + (axis == tier->axis), space.size[axis]);
            crop(&space, axis, used, far, lattice, cuboids);
        }
        trd_cuboid full = space;
        narrow(&full, tier->axis, far, 0, layers);
        narrow(&space, tier->axis, far, layers, space.size[tier->axis] - layers);
        if (!far) {
            trd_add_cuboid(cuboids, lattice, &full);
        }
    }
    if (far) {
        trd_add_cuboid(cuboids, lattice, &space);
    }
}
