/* A bound for parts with unequal caps. Under a cost T, part p weighs at most T x its speed, and at
 * most its cap times the heaviest cell. The parts hold the whole weight W. So for any set F of
 * parts, the others hold at least W less the caps of F times the heaviest cell, and T is at least
 * that over their speeds. The best F is that of the parts which are full at T, found by raising T
 * until it settles. Halos and land only add to a load.
 *
 * The other bounds take the largest cap for every part, which allows more plans. */
#include <math.h>

#include "partition/bounds/bounds.h"

enum { MOST_ROUNDS = 64 };

toroid_status trd_cap_bound(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    (void)scratch;
    (void)error;
    const trd_request *request = search->request;
    const trd_problem *problem = &request->problem;
    if (request->caps == NULL) {
        return TOROID_OK;
    }
    const trd_box whole = trd_whole_box(&search->sums->lattice);
    const double weight = trd_weight_of_cells(search->sums, &whole);
    const double heaviest = trd_in_units(problem, problem->heaviest);
    /* Covers the rounding of the sums. */
    const double above = 1 + 0x1p-52 * (request->parts + 4);
    double bound = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double held = 0;
        double speed = 0;
        for (int32_t part = 0; part < request->parts; part++) {
            const double most = request->caps[part] * heaviest;
            const bool full = most < bound * trd_speed_of(problem, part);
            held += full ? most : 0;
            speed += full ? 0 : trd_speed_of(problem, part);
        }
        const double next = speed > 0 ? (weight - held * above) / (speed * above) : 0;
        if (next <= bound) {
            break;
        }
        bound = next;
    }
    trd_bound_raise(&search->bound, problem, bound,
                    "the weight that the parts at their caps leave to the others", false);
    return TOROID_OK;
}
