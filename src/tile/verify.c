/* The figures are worked out from the plan's own zones and owners. The bound is held against that
 * of a fresh plan for the same problem, made without --exact. */
#include "base/number.h"
#include "plan/compare.h"
#include "tile/tile_plan.h"
#include "toroid/tile.h"

typedef struct audit {
    const toroid_plan *plan;
    trd_tile_layout layout;
    toroid_plan *truth;
    toroid_plan *fresh;
    toroid_options *options;
    double cost;
    double bound;
    bool bound_checked;
} audit;

static toroid_status check_figures(audit *check, trd_pool *pool, toroid_error *error)
{
    static const char *const claims[] = {
        "problem",         "sum",    "max", "time", "gap", "grid", "blocks", "block_cyclic",
        "half_perimeters", "optimal"};
    const double claimed = trd_number_at(&check->plan->root, "cost");
    check->cost = trd_tile_cost(&check->layout);
    check->bound = trd_number_at(&check->plan->root, "lower_bound");
    if (!(fabs(claimed - check->cost) <= 1e-11 * check->cost)) {
        return TRD_REJECT(error, "the plan's \"cost\" is %s, but it works out as %s",
                          trd_format_real(claimed).text, trd_format_real(check->cost).text);
    }
    if (!(check->bound >= 0 && check->bound <= claimed)) {
        return TRD_REJECT(error, "\"lower_bound\" must lie between 0 and the cost");
    }
    TRD_TRY(trd_plan_new(NULL, &check->truth, error));
    trd_put_claims(&check->truth->root, claimed, check->bound, false, "");
    trd_tile_put_layout(&check->truth->root, &check->layout, pool);
    TRD_TRY(trd_plan_finish(&check->truth, trd_pool_check(pool, "the figures", error), error));
    for (int at = 0; at < TRD_COUNT(claims); at++) {
        TRD_TRY(trd_compare_claim(check->plan, check->truth, claims[at], error));
    }
    return TOROID_OK;
}

static toroid_status check_bound(audit *check, const toroid_options *given, toroid_error *error)
{
    const trd_tile_problem *problem = &check->layout.problem;
    TRD_TRY(trd_plan_options(check->plan, &check->options, error));
    const bool exact = trd_option_switch(check->options, "exact");
    TRD_TRY(toroid_options_set(check->options, "exact", NULL, error));
    TRD_TRY(toroid_options_set(check->options, "time-limit", NULL, error));
    if (trd_option_is_set(given, "threads")) {
        TRD_TRY(toroid_options_set_int(check->options, "threads", trd_option_int(given, "threads"),
                                       error));
    }
    TRD_TRY(toroid_tile(problem->speed, problem->count, check->options, &check->fresh, error));
    const double reached = trd_number_at(&check->fresh->root, "cost");
    const double proven = trd_number_at(&check->fresh->root, "lower_bound");
    check->bound_checked = trd_bound_meets(check->bound, proven, false);
    if (!trd_bound_meets(check->bound, reached, false)) {
        return TRD_REJECT(error, "\"lower_bound\" is %.10g, which is false: %.10g can be reached",
                          check->bound, reached);
    }
    const bool searchable = problem->scheme < TRD_TILE_RECTANGLES;
    if (!check->bound_checked && !(exact && searchable)) {
        return TRD_REJECT(error, "\"lower_bound\" is %.10g, but only %.10g can be proven",
                          check->bound, proven);
    }
    return TOROID_OK;
}

static toroid_status run_audit(audit *check, const toroid_options *given, trd_pool *pool,
                               toroid_plan **report, toroid_error *error)
{
    TRD_TRY(trd_tile_read_layout(check->plan, pool, &check->layout, error));
    TRD_TRY(trd_tile_check_layout(&check->layout, pool, error));
    TRD_TRY(check_figures(check, pool, error));
    TRD_TRY(check_bound(check, given, error));
    if (report == NULL) {
        return TOROID_OK;
    }
    TRD_TRY(trd_plan_new("verify", report, error));
    trd_put_real(&(*report)->root, "cost", check->cost);
    trd_put_real(&(*report)->root, "lower_bound", check->bound);
    trd_put_bool(&(*report)->root, "bound_checked", check->bound_checked);
    return trd_plan_finish(report, TOROID_OK, error);
}

toroid_status toroid_tile_verify(const toroid_plan *plan, const toroid_options *options,
                                 toroid_plan **report, toroid_error *error)
{
    if (report != NULL) {
        *report = NULL;
    }
    trd_pool pool = {0};
    audit check = {.plan = plan};
    const toroid_status status = run_audit(&check, options, &pool, report, error);
    toroid_plan_free(check.truth);
    toroid_plan_free(check.fresh);
    toroid_options_free(check.options);
    trd_pool_free(&pool);
    return status;
}
