/* The figures are worked out from the plan's own zones and owners. The bound is held against that
 * of a fresh plan for the same problem, made without --exact; one that needs no search is
 * worked out directly. */
#include "plan/audit.h"
#include "tile/search.h"
#include "tile/tile_plan.h"
#include "toroid/tile.h"

static toroid_status verify(trd_audit *audit, toroid_error *error)
{
    static const char *const claims[] = {
        "problem",         "sum",   "max",          "time", "grid", "blocks", "block_cyclic",
        "half_perimeters", "nodes", "factorisation"};
    trd_tile_layout layout;
    const trd_tile_problem *problem = &layout.problem;
    TRD_TRY(trd_tile_read_layout(audit->plan, &audit->pool, &layout, error));
    TRD_TRY(trd_tile_check_layout(&layout, &audit->pool, error));
    const double cost = trd_tile_cost(&layout, &audit->pool);
    TRD_TRY(trd_pool_check(&audit->pool, "the cost", error));
    TRD_TRY(trd_audit_cost(audit, cost, TRD_REAL_COSTS, error));
    TRD_TRY(trd_plan_new(NULL, &audit->again, error));
    trd_tile_put_layout(&audit->again->root, &layout, &audit->pool);
    TRD_TRY(trd_pool_check(&audit->pool, "the figures", error));
    TRD_TRY(trd_audit_fields(audit, claims, TRD_COUNT(claims), error));

    const bool can_prove = trd_tile_can_prove(&trd_tile_top_level(&layout)->problem, &audit->run);
    TRD_TRY(trd_audit_search(audit, can_prove, error));
    if (!trd_tile_has_zones(problem)) {
        const double least = trd_number_at(&audit->again->root, "factorisation.least_time");
        return trd_audit_bound(audit, least, cost, TRD_REAL_COSTS, false, error);
    }
    TRD_TRY(toroid_tile(problem->speed, problem->count, audit->options, &audit->fresh, error));
    const trd_field *fresh = &audit->fresh->root;
    return trd_audit_bound(audit, trd_number_at(fresh, "lower_bound"), trd_number_at(fresh, "cost"),
                           TRD_REAL_COSTS, audit->run.exact && trd_claims_search(audit), error);
}

toroid_status toroid_tile_verify(const toroid_plan *plan, const toroid_options *options,
                                 toroid_plan **report, toroid_error *error)
{
    trd_audit audit;
    const toroid_status status = trd_audit_open(&audit, plan, "tile", options, error);
    return trd_audit_close(&audit, status == TOROID_OK ? verify(&audit, error) : status, report,
                           error);
}
