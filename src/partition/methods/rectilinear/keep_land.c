#include "partition/methods/rectilinear/keep_land.h"

#include "partition/bounds/bounds.h"
#include "partition/methods/rectilinear/exact/exact.h"
#include "partition/methods/rectilinear/rectilinear.h"

bool trd_keep_land(trd_request *request)
{
    const int64_t tiles = request->has_grid
                              ? trd_tile_count(request->problem.geometry.axes, request->slabs)
                              : request->parts;
    const bool enough = tiles <= request->parts;
    request->parts = enough ? (int32_t)tiles : request->parts;
    request->drop_land = false;
    request->features &= ~(trd_features)TRD_DROP_LAND;
    return enough;
}

/* The bounds steer branch and bound, so the same plan takes the same bounds. */
toroid_status trd_cuts_keeping_land(const trd_search *search, double cost, trd_cuts *cuts,
                                    toroid_error *error)
{
    trd_request request = *search->request;
    *cuts = (trd_cuts){0};
    if (!trd_keep_land(&request) || request.parts > search->sums->lattice.cells ||
        trd_run_poll(search->run)) {
        return TOROID_OK;
    }
    trd_prefix_sums sums = *search->sums;
    sums.request = &request;
    trd_search kept = {.request = &request,
                       .run = search->run,
                       .pool = search->pool,
                       .objective = search->objective,
                       .bound = {0, "no load is negative", false},
                       .narrower = true};
    const bool branches = trd_branching_seeks_plans(&kept);
    TRD_TRY(branches ? trd_direct_bounds(&kept, TRD_BEFORE_SUMS, error) : TOROID_OK);
    kept.sums = &sums;
    TRD_TRY(branches ? trd_direct_bounds(&kept, TRD_WITH_SUMS, error) : TOROID_OK);
    if (kept.bound.value >= cost) {
        return TOROID_OK;
    }
    const toroid_status status =
        (branches ? trd_search_and_prove_rectilinear : trd_search_rectilinear)(&kept, error);
    *cuts = status == TOROID_OK ? kept.layout.cuts : *cuts;
    return status == TOROID_BAD_INPUT || status == TOROID_STOPPED ? TOROID_OK : status;
}
