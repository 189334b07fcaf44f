/* Read a placement as the list of its processors, with the ranks in the order of the search. Every
 * rule here holds for the least list among those that the symmetries of the pattern and of the
 * machine turn into each other, so the rules may be used together. A shift or a transpose may
 * take a rank out of its class, so with classes only the twins within each class remain. */
#include <string.h>

#include "place/exact/exact.h"

/* The heaviest rank, and then always the one that exchanges most with those before it. */
static void order_by_traffic(const trd_traffic *traffic, int32_t *order, double *pull)
{
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            pull[rank] += 1e-3 * trd_exchanged(traffic, at);
        }
    }
    for (int32_t placed = 0; placed < traffic->ranks; placed++) {
        int32_t best = placed;
        for (int32_t at = placed; at < traffic->ranks; at++) {
            best = pull[order[at]] > pull[order[best]] ? at : best;
        }
        const int32_t rank = order[best];
        order[best] = order[placed];
        order[placed] = rank;
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            pull[traffic->partner[at]] += trd_exchanged(traffic, at);
        }
    }
}

/* The first row and the first column, which give every step a cost, and then the rest. */
static void order_summa(const trd_placing *placing, int32_t *order)
{
    int32_t placed = placing->columns;
    for (int32_t row = 1; row < placing->rows; row++) {
        order[placed++] = row * placing->columns;
    }
    for (int32_t rank = placing->columns; rank < placing->ranks; rank++) {
        if (rank % placing->columns != 0) {
            order[placed++] = rank;
        }
    }
}

static bool all_axes_wrap(const trd_topology *topology)
{
    bool wrap = true;
    for (int axis = 0; axis < topology->axes; axis++) {
        wrap &= topology->periodic[axis] || topology->side[axis] <= 2;
    }
    return wrap;
}

/* A shift can bring any rank of SUMMA, or of a periodic stencil, to the front. With flat broadcasts
 * the other rows and columns may be sorted too, and a square grid transposed. */
static void order_processors(const trd_placing *placing, trd_symmetry *s)
{
    const toroid_pattern *pattern = placing->pattern;
    const bool shifts = placing->classes.count == 0 &&
                        (pattern->kind == TRD_SUMMA ||
                         (pattern->kind == TRD_STENCIL && all_axes_wrap(&pattern->grid)));
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        s->after[rank] = shifts && rank != s->order[0] ? s->order[0] : -1;
    }
    if (shifts && pattern->kind == TRD_SUMMA && placing->broadcast == TRD_FLAT) {
        for (int32_t column = 1; column < placing->columns; column++) {
            s->after[column] = column - 1;
        }
        for (int32_t rank = placing->columns; rank < placing->ranks; rank += placing->columns) {
            const bool transposes = rank == placing->columns && placing->rows == placing->columns;
            s->after[rank] = transposes ? 1 : rank - placing->columns;
        }
    }
    for (int32_t at = placing->ranks - 1; at > 0; at--) {
        const int32_t rank = s->order[at];
        if (s->after[rank] >= 0) {
            s->followers[s->after[rank]] += 1 + s->followers[rank];
        }
    }
}

/* Whether swapping the two is allowed, and changes no cost. */
static bool are_twins(const trd_placing *placing, int32_t a, int32_t b)
{
    const toroid_machine *machine = placing->machine;
    if (trd_processor_class(&placing->classes, a) != trd_processor_class(&placing->classes, b)) {
        return false;
    }
    if (machine->kind == TRD_MACHINE_TREE) {
        const trd_tree *tree = &machine->tree;
        const trd_vertex *leaf = tree->vertex + tree->level_start[tree->levels];
        return leaf[tree->position[a]].parent == leaf[tree->position[b]].parent;
    }
    if (machine->kind == TRD_MACHINE_TORUS) {
        return a / machine->slots == b / machine->slots;
    }
    bool alike = trd_distance(machine, a, b) == trd_distance(machine, b, a);
    for (int32_t other = 0; other < machine->processors && alike; other++) {
        alike = other == a || other == b ||
                (trd_distance(machine, a, other) == trd_distance(machine, b, other) &&
                 trd_distance(machine, other, a) == trd_distance(machine, other, b));
    }
    return alike;
}

trd_symmetry trd_symmetry_of(const trd_placing *placing, trd_pool *pool)
{
    const toroid_machine *machine = placing->machine;
    trd_symmetry s = {.order = trd_identity(placing->ranks, pool),
                      .after = TRD_NEW(pool, placing->ranks, int32_t),
                      .followers = TRD_NEW(pool, placing->ranks, int32_t),
                      .twin = TRD_NEW(pool, placing->processors, int32_t)};
    double *pull = TRD_NEW(pool, placing->ranks, double);
    if (pool->failed) {
        return s;
    }
    if (placing->rows > 0) {
        order_summa(placing, s.order);
    } else {
        order_by_traffic(&placing->traffic, s.order, pull);
    }
    order_processors(placing, &s);
    for (int32_t processor = 0; processor < placing->processors; processor++) {
        int32_t twin = processor - 1;
        while (twin >= 0 && !are_twins(placing, twin, processor)) {
            twin--;
        }
        s.twin[processor] = twin;
    }
    /* A shift of the torus keeps every distance, and every route. */
    s.first_is_fixed = placing->classes.count == 0 && machine->kind == TRD_MACHINE_TORUS &&
                       all_axes_wrap(&machine->torus.topology);
    return s;
}
