/* In ordinary units no sum reaches 2^52, even round a ring, so each of the at most 64 terms of a
 * weighted load is off by at most half a unit. The grain of the finer problem is twice what that
 * adds up to, over the slowest speed. So rounding cannot make a plan look better than itself; and a
 * bound is too high by at most half a grain, and by the grain that trd_bound_above adds. */
#include "partition/methods/rectilinear/exact/finer.h"

#include <math.h>

#include "partition/bounds/bounds.h"

enum { FINER = 256, GRAIN = 64, MOST_PARTS = 4096 };

/* With more parts, two grains would be more than 1e-9 of a load. */
bool trd_needs_finer_units(const trd_request *request)
{
    const trd_problem *problem = &request->problem;
    return !problem->whole_weights && !problem->grid->sparse && request->parts <= MOST_PARTS &&
           problem->existing >= 4 * (int64_t)GRAIN * request->parts &&
           (double)problem->existing > 1e-10 * problem->total * problem->scale;
}

toroid_status trd_to_finer_units(const trd_search *search, trd_pool *pool, trd_search *fine,
                                 toroid_error *error)
{
    trd_request *request = TRD_NEW(pool, 1, trd_request);
    trd_prefix_sums *sums = TRD_NEW(pool, 1, trd_prefix_sums);
    TRD_TRY(trd_pool_check(pool, "the table of sums", error));
    *request = *search->request;
    request->problem.scale *= FINER;
    request->problem.grain = FINER * GRAIN / fmin(1, trd_speeds_of(request).slowest);
    *fine = *search;
    fine->request = request;
    fine->sums = sums;
    fine->bound.value *= FINER;
    return trd_prefix_sums_make(request, search->run, pool, sums, error);
}

void trd_from_finer_units(const trd_search *fine, trd_search *search)
{
    const double bound = (fine->bound.value - 2 * fine->request->problem.grain) / FINER;
    search->layout = fine->layout;
    search->nodes = fine->nodes;
    trd_bound_raise(&search->bound, &search->request->problem, bound, fine->bound.method,
                    fine->bound.from_search);
}
