/* Searches by swaps: annealing, for any objective that can price one, and tabu search. */
#ifndef TRD_PLACE_SEARCH_SWAPS_H
#define TRD_PLACE_SEARCH_SWAPS_H

#include "base/random.h"
#include "place/search/regions.h"

/* What the tasks of a search share. */
typedef struct trd_annealing {
    const trd_placing *placing;
    trd_regions regions;
    bool local;       /* the traffic is sparse, so a rank is best tried beside a partner */
    int32_t *nearest; /* on a machine of plain costs: a few processors near each */

    /* For the sum on a small machine, scaled to suit floats. Each may be NULL. */
    float *distance; /* processors x processors: the mean of both ways */
    float *flow;     /* (ranks + 1) x width, if the traffic is dense; the last row is empty */
    int32_t width;   /* of one layer */
    int layers;      /* a second holds the differences between the two ways, if they count */
} trd_annealing;

/* Notes a lack of memory in `pool`. */
void trd_prepare_moves(trd_annealing *annealing, trd_pool *pool);
void trd_prepare_sum(trd_annealing *annealing, trd_pool *pool);

/* Spare processors hold ranks beyond the last, which send nothing. Of the two ranks in a swap, only
 * the second may be such a one. */
typedef struct trd_swaps trd_swaps;
struct trd_swaps {
    const trd_annealing *annealing;
    int32_t *where;
    int32_t *rank_at;
    int64_t work; /* for the objective to add to */
    /* Where the objective that is annealed stands in for the true one: the best placement by the
     * true one. Else NULL. */
    int32_t *best;

    void *state;
    double (*rise)(trd_swaps *swaps, int32_t a, int32_t b);
    /* Follow `rise`, and may be NULL. The ranks have changed places before `keep`. */
    void (*keep)(trd_swaps *swaps, int32_t a, int32_t b);
    void (*drop)(trd_swaps *swaps);
};

static inline void trd_exchange(int32_t *values, int32_t a, int32_t b)
{
    const int32_t kept = values[a];
    values[a] = values[b];
    values[b] = kept;
}

/* Extends `where` to `padded`, with the ranks beyond the last, and fills in its inverse. */
void trd_pad_placement(const trd_placing *placing, const int32_t *where, int32_t *padded,
                       int32_t *rank_at);

/* Each sets the objective up for `swaps->where`, and notes a lack of memory in `pool`. */
void trd_price_sum(trd_swaps *swaps, trd_pool *pool);
void trd_price_bottleneck(trd_swaps *swaps, trd_pool *pool);
void trd_price_congestion(trd_swaps *swaps, trd_pool *pool);

/* Anneals `where` with all of a finite budget, from the temperature at which a share `heat` of the
 * uphill moves is taken. The result may be worse than the start. */
void trd_anneal_swaps(const trd_annealing *annealing, trd_goal goal, double heat,
                      trd_random *random, trd_budget *budget, int32_t *where, trd_pool *pool);

/* For the sum, on two processors or more. Each step is quadratic in them. */
void trd_search_with_tabus(const trd_placing *placing, trd_random *random, trd_budget *budget,
                           int32_t *where, trd_pool *pool);

#endif
