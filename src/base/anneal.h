/* The one schedule for simulated annealing: the temperature falls geometrically as a budget is
 * spent.
 *
 *     trd_anneal anneal = trd_anneal_new(&budget, hot, cold);
 *     while (trd_anneal_spend(&anneal, work_of_a_move)) {
 *         if (trd_anneal_accepts(&anneal, &random, rise_in_cost)) { ... }
 *     }
 */
#ifndef TRD_BASE_ANNEAL_H
#define TRD_BASE_ANNEAL_H

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/run.h"

enum { TRD_ANNEAL_STAGES = 256 };

typedef struct trd_anneal {
    double temperature;
    trd_budget *budget;
    int64_t work;       /* what the budget held at the start */
    int64_t stage_work; /* spent at each temperature */
    int64_t stage_end;  /* what the budget holds when the temperature next falls */
    double factor;
} trd_anneal;

/* Cools from `hot` to `cold` over what is left of a finite budget. With hot = 0 it is a descent
 * that accepts ties. */
static inline trd_anneal trd_anneal_new(trd_budget *budget, double hot, double cold)
{
    const int64_t work = TRD_MAX(budget->left, 1);
    const int64_t stage_work = trd_divide_up(work, TRD_ANNEAL_STAGES);
    const double factor = hot > 0 ? pow(cold / hot, (double)stage_work / (double)work) : 0;
    return (trd_anneal){hot, budget, work, stage_work, work - stage_work, factor};
}

/* trd_spend, which also lowers the temperature. */
static inline bool trd_anneal_spend(trd_anneal *anneal, int64_t work)
{
    if (!trd_spend(anneal->budget, work)) {
        return false;
    }
    while (anneal->budget->left <= anneal->stage_end) {
        anneal->stage_end -= anneal->stage_work;
        anneal->temperature *= anneal->factor;
    }
    return true;
}

/* From 0 at the start to 1 at the end. */
static inline double trd_anneal_progress(const trd_anneal *anneal)
{
    return 1 - (double)TRD_MAX(anneal->budget->left, 0) / (double)anneal->work;
}

/* -ln u for a uniform u, to within 0.01: a float's bits, read as a whole number, are nearly its
 * logarithm, and a parabola makes up the rest. Between 0 and 17. */
static inline double trd_exponential_of(uint32_t random_bits)
{
    const float u = (float)((random_bits >> 8) + 1);
    uint32_t bits = 0;
    memcpy(&bits, &u, sizeof bits);
    const double fraction = (double)(bits & 0x7fffffU) * 0x1p-23;
    const double log2_u = (double)bits * 0x1p-23 - 127 + 0.3466 * fraction * (1 - fraction);
    return (24 - log2_u) * 0.6931471805599453;
}

/* The largest rise in cost that the next move may make. Drawing it first lets a search give up on a
 * move before it has worked out the whole rise. */
static inline double trd_anneal_allowance(const trd_anneal *anneal, trd_random *random)
{
    return anneal->temperature * trd_exponential_of((uint32_t)trd_random_bits(random));
}

/* True with probability exp(-rise / temperature). Plain cases draw no number. */
static inline bool trd_anneal_accepts(const trd_anneal *anneal, trd_random *random, double rise)
{
    return rise <= 0 ||
           (rise < 17 * anneal->temperature && rise < trd_anneal_allowance(anneal, random));
}

#endif
