/* Bounds on the costliest sends of SUMMA's steps, on a grid of p rows and q columns.
 *
 * The cost is the integral, over levels z, of R + V: the R columns whose step has a send of z or
 * more along a row, and the V rows whose step has one along a column. Call those marked, and a send
 * below z cheap. At each level the bound takes the least R + V that the machine allows. */
#include <string.h>

#include "place/bounds/bounds.h"

enum { MOST_LEVEL_STEPS = 1 << 24 };

/* A flat broadcast's root needs so many cheap sends to leave unmarked: */
enum { ITS_COLUMN, ITS_ROW, EITHER, BOTH, NEEDS };

typedef struct levels {
    const trd_placing *placing;
    trd_chain chain;
    int32_t groups;    /* of processors; each has the same thresholds */
    double *threshold; /* groups x NEEDS: the cost of the last send that is needed */
} levels;

static void set_thresholds(const trd_placing *placing, const double *nearest, double *threshold)
{
    const int32_t p = placing->rows;
    const int32_t q = placing->columns;
    const int32_t needed[NEEDS] = {q - 1, p - 1, TRD_MIN(p, q) - 1, p + q - 2};
    for (int need = 0; need < NEEDS; need++) {
        const bool flat = placing->broadcast == TRD_FLAT;
        threshold[need] = needed[need] > 0 ? nearest[flat ? needed[need] - 1 : 0] : 0;
    }
}

static void find_thresholds(levels *l, trd_pool *pool)
{
    const trd_placing *placing = l->placing;
    const toroid_machine *machine = placing->machine;
    const int32_t count = placing->rows + placing->columns - 2;
    l->groups = machine->sites <= TRD_MOST_SITES_APART ? machine->sites : 1;
    l->threshold = TRD_NEW(pool, (int64_t)l->groups * NEEDS, double);
    double *sorted = TRD_NEW(pool, l->groups, double);
    double *nearest = l->groups > 1 ? TRD_NEW(pool, count, double)
                                    : trd_nearest_anywhere(machine, true, count, pool);
    for (int32_t group = 0; group < l->groups && !pool->failed; group++) {
        if (l->groups > 1) {
            trd_nearest_to_site(machine, true, group, count, sorted, nearest);
        }
        set_thresholds(placing, nearest, l->threshold + (int64_t)group * NEEDS);
    }
}

typedef struct demands {
    int64_t lacking[NEEDS]; /* the ranks that must be on processors with too few cheap sends */
    /* An unmarked column ties each row into one piece of the chain, and an unmarked row each
     * column.
     */
    bool all_columns;
    bool all_rows;
    bool all_of_one;
} demands;

static demands demands_at(const levels *l, double level)
{
    const trd_placing *placing = l->placing;
    demands d = {.all_of_one = true};
    for (int need = 0; need < NEEDS; need++) {
        d.lacking[need] = placing->ranks - placing->processors;
        for (int64_t group = 0; group < l->groups; group++) {
            const bool lacks = l->threshold[group * NEEDS + need] >= level;
            d.lacking[need] += lacks ? placing->processors / l->groups : 0;
        }
    }
    int32_t rows = 0;
    int32_t columns = 0;
    for (int32_t at = 1, size = 1; at <= l->chain.size; at++, size++) {
        if (at == l->chain.size || l->chain.link[at] >= level) {
            rows += size / placing->columns;
            columns += size / placing->rows;
            d.all_of_one &= size < placing->ranks;
            size = 0;
        }
    }
    d.all_columns = rows < placing->rows;
    d.all_rows = columns < placing->columns;
    return d;
}

static bool allows(const demands *d, int64_t p, int64_t q, int64_t r, int64_t v)
{
    return r * p >= d->lacking[ITS_COLUMN] && v * q >= d->lacking[ITS_ROW] &&
           r * v >= d->lacking[EITHER] && p * q - (q - r) * (p - v) >= d->lacking[BOTH] &&
           (r == q || !d->all_columns) && (v == p || !d->all_rows) &&
           (r == q || v == p || !d->all_of_one);
}

/* More marks never break a rule, so the least v only falls as r rises. */
static int32_t fewest_marks(const demands *d, int32_t p, int32_t q)
{
    int32_t fewest = p + q;
    for (int32_t r = 0, v = p; r <= q; r++) {
        for (; v >= 0 && allows(d, p, q, r, v); v--) {
            fewest = TRD_MIN(fewest, r + v);
        }
    }
    return fewest;
}

static double level_bound(const trd_placing *placing, trd_pool *pool)
{
    levels l = {.placing = placing, .chain = trd_machine_chain(placing->machine, pool)};
    find_thresholds(&l, pool);
    const int64_t thresholds = (int64_t)l.groups * NEEDS;
    double *level = TRD_NEW(pool, thresholds + l.chain.size, double);
    if (pool->failed) {
        return 0;
    }
    memcpy(level, l.threshold, (size_t)thresholds * sizeof *level);
    memcpy(level + thresholds, l.chain.link, (size_t)l.chain.size * sizeof *level);
    const int64_t count = trd_pick_levels(level, thresholds + l.chain.size,
                                          TRD_MAX(16, MOST_LEVEL_STEPS / l.chain.size));
    double sum = 0;
    for (int64_t at = 0; at < count; at++) {
        const demands d = demands_at(&l, level[at]);
        sum += (level[at] - (at > 0 ? level[at - 1] : 0)) *
               fewest_marks(&d, placing->rows, placing->columns);
    }
    return trd_safe_bound(placing, sum, placing->whole ? 0 : 1e-11 * sum);
}

trd_place_bound trd_bottleneck_bound(const trd_placing *placing, double sum, trd_pool *pool)
{
    trd_place_bound bound = {level_bound(placing, pool), "cheap partners at each level of cost"};
    /* A step's costliest send is at least its mean one, and no step has more sends than this. */
    const double sends = placing->ranks - TRD_MIN(placing->rows, placing->columns);
    trd_raise_bound(&bound, trd_safe_bound(placing, sum / sends, 1e-14 * sum / sends),
                    "the mean send, from a bound on the sum");
    return bound;
}
