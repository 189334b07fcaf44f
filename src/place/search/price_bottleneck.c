/* What a swap adds to the costliest sends of SUMMA's steps.
 *
 * Most swaps change no maximum, so the annealing also counts each root's own costliest send, at a
 * weight that is low enough not to lead it away from the true cost. */
#include <string.h>

#include "place/search/swaps.h"

/* The broadcasts along rows, or those along columns. */
typedef struct direction {
    int32_t length; /* of a line; also the number of steps */
    int32_t lines;
    int32_t along; /* from one member's rank to the next */
    int32_t across;
    double *of_root; /* steps x lines: the costliest send of that broadcast */
    double *of_step;
} direction;

typedef struct change {
    double *value;
    double was;
} change;

typedef struct costliest {
    direction way[2];
    change *log;
    int64_t logged;
    double rise;      /* of the true cost */
    double root_rise; /* of the means over the roots of each step */
    double above_best;
} costliest;

static void set(costliest *d, double *value, double to)
{
    d->log[d->logged++] = (change){value, *value};
    *value = to;
}

static double broadcast_cost(trd_swaps *swaps, const direction *way, int32_t line, int32_t root)
{
    const trd_placing *placing = swaps->annealing->placing;
    const int32_t *member = swaps->where + (int64_t)line * way->across;
    const int32_t length = way->length;
    double most = 0;
    for (int32_t position = 1; position < length; position++) {
        const int64_t from = root + trd_broadcast_sender(placing->broadcast, position);
        const int64_t to = root + position;
        const double cost = trd_distance(
            placing->machine, member[(from < length ? from : from - length) * way->along],
            member[(to < length ? to : to - length) * way->along]);
        most = TRD_MAX(most, cost);
    }
    swaps->work += 3 * (int64_t)length;
    return most;
}

static void set_root(costliest *d, const direction *way, int32_t line, int32_t root, double cost)
{
    double *roots = way->of_root + (int64_t)root * way->lines;
    const double was = roots[line];
    if (cost == was) {
        return;
    }
    set(d, &roots[line], cost);
    d->root_rise += (cost - was) / way->lines;
    if (cost > way->of_step[root] || was == way->of_step[root]) {
        for (int32_t other = 0; other < way->lines; other++) {
            cost = TRD_MAX(cost, roots[other]);
        }
        d->rise += cost - way->of_step[root];
        set(d, &way->of_step[root], cost);
    }
}

/* After `rank` has left the processor `left`. With `alone`, no other rank of its line has moved. */
static void update_line(trd_swaps *swaps, const direction *way, int32_t rank, int32_t left,
                        bool alone)
{
    const trd_placing *placing = swaps->annealing->placing;
    const int32_t line = rank / way->across % way->lines;
    for (int32_t root = 0; root < way->length; root++) {
        const int32_t sender = line * way->across + root * way->along;
        double cost = way->of_root[(int64_t)root * way->lines + line];
        if (!alone || sender == rank || placing->broadcast != TRD_FLAT) {
            cost = broadcast_cost(swaps, way, line, root);
        } else {
            const int32_t from = swaps->where[sender];
            const double now = trd_distance(placing->machine, from, swaps->where[rank]);
            if (now >= cost) {
                cost = now;
            } else if (trd_distance(placing->machine, from, left) == cost) {
                cost = broadcast_cost(swaps, way, line, root);
            }
        }
        set_root(swaps->state, way, line, root, cost);
    }
    swaps->work += 10 * (int64_t)way->length;
}

static double rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    costliest *d = swaps->state;
    const bool spare = b >= swaps->annealing->placing->ranks;
    d->logged = 0;
    d->rise = d->root_rise = 0;
    trd_exchange(swaps->where, a, b);
    for (const direction *way = d->way; way < d->way + 2; way++) {
        const bool together =
            !spare && a / way->across % way->lines == b / way->across % way->lines;
        update_line(swaps, way, a, swaps->where[b], !together);
        if (!spare && !together) {
            update_line(swaps, way, b, swaps->where[a], true);
        }
    }
    trd_exchange(swaps->where, a, b);
    return d->rise + 0.25 * d->root_rise;
}

static void note_best(trd_swaps *swaps)
{
    memcpy(swaps->best, swaps->where,
           (size_t)swaps->annealing->placing->ranks * sizeof *swaps->best);
}

static void keep(trd_swaps *swaps, int32_t a, int32_t b)
{
    (void)a;
    (void)b;
    costliest *d = swaps->state;
    d->above_best += d->rise;
    if (d->above_best < 0) {
        d->above_best = 0;
        note_best(swaps);
    }
}

static void drop(trd_swaps *swaps)
{
    costliest *d = swaps->state;
    for (; d->logged > 0; d->logged--) {
        *d->log[d->logged - 1].value = d->log[d->logged - 1].was;
    }
}

void trd_price_bottleneck(trd_swaps *swaps, trd_pool *pool)
{
    const trd_placing *placing = swaps->annealing->placing;
    const int32_t rows = placing->rows;
    const int32_t columns = placing->columns;
    const costliest made = {
        .way = {{columns, rows, 1, columns, TRD_NEW(pool, placing->ranks, double),
                 TRD_NEW(pool, columns, double)},
                {rows, columns, columns, 1, TRD_NEW(pool, placing->ranks, double),
                 TRD_NEW(pool, rows, double)}},
        .log = TRD_NEW(pool, 4 * ((int64_t)rows + columns), change)};
    costliest *d = swaps->state = TRD_NEW(pool, 1, costliest);
    swaps->best = TRD_NEW(pool, placing->ranks, int32_t);
    if (pool->failed) {
        return;
    }
    *d = made;
    for (const direction *way = d->way; way < d->way + 2; way++) {
        for (int32_t line = 0; line < way->lines; line++) {
            d->logged = 0;
            update_line(swaps, way, line * way->across, 0, false);
        }
    }
    note_best(swaps);
    swaps->rise = rise;
    swaps->keep = keep;
    swaps->drop = drop;
}
