/* Taillard's robust tabu search for the sum. It takes the best of all swaps at each step, which on
 * a small machine finds deeper minima than annealing does. */
#include <math.h>
#include <string.h>

#include "place/search/swaps.h"

/* Each table has a row for each rank, those on spare processors too. */
typedef struct tabu {
    int32_t size;
    int32_t ranks;
    const trd_classes *classes;
    int32_t *where;
    double *sent;     /* to each rank */
    double *distance; /* between processors */
    double *cost;     /* of the rank on each processor, with the others where they are */
    int64_t *barred;  /* the step until which the rank may not go back to each processor */
    double *change;   /* two rows */
} tabu;

typedef struct swap {
    int32_t a;
    int32_t b;
    double rise;
} swap;

static void fill_tables(tabu *t, const trd_placing *placing)
{
    const trd_traffic *traffic = &placing->traffic;
    const int64_t n = t->size;
    for (int32_t pair = 0; pair < n * n; pair++) {
        t->distance[pair] = trd_distance(placing->machine, pair / t->size, pair % t->size);
    }
    for (int32_t rank = 0; rank < t->ranks; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            const int32_t there = t->where[traffic->partner[at]];
            t->sent[rank * n + traffic->partner[at]] = traffic->sent[at];
            for (int32_t p = 0; p < n; p++) {
                t->cost[rank * n + p] += traffic->sent[at] * t->distance[p * n + there] +
                                         traffic->received[at] * t->distance[there * n + p];
            }
        }
    }
}

static double rise_of(const tabu *t, int32_t a, int32_t b)
{
    const int64_t n = t->size;
    const int32_t p = t->where[a];
    const int32_t q = t->where[b];
    /* The table puts each of the two on top of the other, so their own traffic is added back. */
    return t->cost[a * n + q] - t->cost[a * n + p] + t->cost[b * n + p] - t->cost[b * n + q] +
           (t->sent[a * n + b] + t->sent[b * n + a]) *
               (t->distance[p * n + q] + t->distance[q * n + p]);
}

/* A barred swap is allowed if it rises by less than `record`. One that has not been made for very
 * long is forced, which leads out of a deep valley. */
static swap choose(const tabu *t, int64_t step, double record)
{
    const int64_t n = t->size;
    swap best = {0, 1, HUGE_VAL};
    for (int32_t a = 0; a < t->ranks; a++) {
        for (int32_t b = a + 1; b < n; b++) {
            if (!trd_may_run_on(t->classes, a, t->where[b])) {
                continue;
            }
            const double rise = rise_of(t, a, b);
            const int64_t own = t->barred[a * n + t->where[b]];
            if (own < step - 5 * n * n) {
                return (swap){a, b, rise};
            }
            if (rise < best.rise && (rise < record || own < step ||
                                     (b < t->ranks && t->barred[b * n + t->where[a]] < step))) {
                best = (swap){a, b, rise};
            }
        }
    }
    /* With every swap barred, rank 0 changes places with rank 1 if it may, and else stays. */
    const int32_t other = trd_may_run_on(t->classes, 0, t->where[1]) ? 1 : 0;
    return isfinite(best.rise) ? best : (swap){0, other, rise_of(t, 0, other)};
}

static void make_swap(tabu *t, int32_t a, int32_t b)
{
    const int64_t n = t->size;
    double *to = t->change;
    double *from = t->change + n;
    for (int32_t p = 0; p < n; p++) {
        to[p] = t->distance[p * n + t->where[b]] - t->distance[p * n + t->where[a]];
        from[p] = t->distance[t->where[b] * n + p] - t->distance[t->where[a] * n + p];
    }
    for (int32_t rank = 0; rank < t->ranks; rank++) {
        const double sent = t->sent[rank * n + a] - t->sent[rank * n + b];
        const double received = t->sent[a * n + rank] - t->sent[b * n + rank];
        for (int32_t p = 0; p < n; p++) {
            t->cost[rank * n + p] += sent * to[p] + received * from[p];
        }
    }
    trd_exchange(t->where, a, b);
}

void trd_search_with_tabus(const trd_placing *placing, trd_random *random, trd_budget *budget,
                           int32_t *where, trd_pool *pool)
{
    const int64_t n = placing->processors;
    tabu t = {.size = placing->processors,
              .ranks = placing->ranks,
              .classes = &placing->classes,
              .where = TRD_NEW(pool, n, int32_t),
              .sent = TRD_NEW(pool, n * n, double),
              .distance = TRD_NEW(pool, n * n, double),
              .cost = TRD_NEW(pool, n * n, double),
              .barred = TRD_NEW(pool, n * n, int64_t),
              .change = TRD_NEW(pool, 2 * n, double)};
    int32_t *rank_at = TRD_NEW(pool, n, int32_t);
    if (pool->failed) {
        return;
    }
    trd_pad_placement(placing, where, t.where, rank_at);
    fill_tables(&t, placing);
    double above_best = 0;
    for (int64_t step = 1; trd_spend(budget, 100 + 3 * n * t.ranks / 2); step++) {
        const swap made = choose(&t, step, -above_best);
        t.barred[made.a * n + t.where[made.a]] = step + 1 + trd_random_below(random, 2 * t.ranks);
        t.barred[made.b * n + t.where[made.b]] = step + 1 + trd_random_below(random, 2 * t.ranks);
        make_swap(&t, made.a, made.b);
        above_best += made.rise;
        if (above_best < 0) {
            above_best = 0;
            memcpy(where, t.where, (size_t)t.ranks * sizeof *where);
        }
    }
}
