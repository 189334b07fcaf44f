#include "partition/methods/rectilinear/path.h"

#include <math.h>
#include <string.h>

typedef struct path {
    int first; /* the choice for the first cut and the last */
    double price;
    double ranks; /* more than the present path's */
} path;

/* The least price + multiplier x ranks, with the first cut fixed. Leaves the path in `from`. */
static double walk(trd_stage *stages, int32_t slabs, int first, double multiplier)
{
    double reached[TRD_CHOICES];
    for (int choice = 0; choice < TRD_CHOICES; choice++) {
        reached[choice] = choice == first ? 0 : HUGE_VAL;
    }
    for (trd_stage *stage = stages; stage < stages + slabs; stage++) {
        double next[TRD_CHOICES] = {0};
        for (int to = 0; to < stage[1].choices; to++) {
            double least = HUGE_VAL;
            int best = 0;
            for (int from = 0; from < stage->choices; from++) {
                const double price =
                    reached[from] + (stage->price[from][to] + multiplier * stage->ranks[from][to]);
                best = price < least ? from : best;
                least = price < least ? price : least;
            }
            next[to] = least;
            stage[1].from[to] = best;
        }
        memcpy(reached, next, sizeof reached);
    }
    return reached[first];
}

static path cheapest(trd_stage *stages, int32_t slabs, double multiplier, trd_budget *budget)
{
    path found = {0};
    double least = HUGE_VAL;
    for (int first = 0; first < stages[0].choices && stages[0].choices > 1; first++) {
        const double price = walk(stages, slabs, first, multiplier);
        found.first = price < least ? first : found.first;
        least = fmin(least, price);
    }
    walk(stages, slabs, found.first, multiplier);
    for (int32_t slab = slabs - 1, to = found.first; slab >= 0; slab--) {
        const int from = stages[slab + 1].from[to];
        found.price += stages[slab].price[from][to] - stages[slab].price[0][0];
        found.ranks += stages[slab].ranks[from][to] - stages[slab].ranks[0][0];
        to = from;
    }
    trd_spend(budget, (int64_t)slabs * stages[0].choices * TRD_CHOICES * TRD_CHOICES);
    return found;
}

/* Closes in on the least multiplier at which the ranks suffice. Each new multiplier is the one at
 * which the nearest paths on either side of the limit cost the same. */
static path cheapest_within(trd_stage *stages, int32_t slabs, double spare, trd_budget *budget)
{
    enum { MOST_STEPS = 8 };
    path over = cheapest(stages, slabs, 0, budget);
    if (over.ranks <= spare) {
        return over;
    }
    double enough = 1e6 * (1 - over.price);
    path within = cheapest(stages, slabs, enough, budget);
    for (int step = 0; step < MOST_STEPS && within.ranks <= spare; step++) {
        const double multiplier = (within.price - over.price) / (over.ranks - within.ranks);
        const path found = cheapest(stages, slabs, multiplier, budget);
        if (found.ranks >= over.ranks || found.ranks <= within.ranks) {
            break;
        }
        enough = found.ranks <= spare ? multiplier : enough;
        *(found.ranks <= spare ? &within : &over) = found;
    }
    return cheapest(stages, slabs, enough, budget);
}

bool trd_cheapest_path(trd_stage *stages, int32_t slabs, double spare, int32_t *at,
                       trd_budget *budget)
{
    const path found = cheapest_within(stages, slabs, spare, budget);
    if (spare >= 0 && found.price > 0) {
        return false;
    }
    bool moved = false;
    for (int32_t cut = slabs, choice = found.first; cut >= 0; cut--) {
        moved |= choice != 0;
        at[cut] = stages[cut].at[choice];
        choice = stages[cut].from[choice];
    }
    return moved;
}
