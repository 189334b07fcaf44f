/* The set is tested for cycles. A bound above the quick ones is held against that of a fresh plan,
 * made without the exact search. */
#include <math.h>

#include "base/arithmetic.h"
#include "decycle/methods.h"
#include "decycle/saved.h"
#include "plan/compare.h"
#include "toroid/decycle.h"

static toroid_status work_bound_out(trd_saved_set *saved, int64_t claimed, trd_run *run,
                                    trd_decycling *fresh, toroid_error *error)
{
    *fresh = (trd_decycling){&saved->network, run, &saved->pool, .size = saved->size};
    trd_bound_by_counting(fresh);
    trd_bound_by_blocks(fresh);
    TRD_TRY(trd_pool_check(&saved->pool, "the bound", error));
    if (claimed <= fresh->bound) {
        return TOROID_OK;
    }
    int method = 0;
    TRD_TRY(trd_option_choice(saved->options, "decycle", "method", &method, error));
    return trd_decycle_network(fresh, (trd_decycling_method)TRD_MAX(method, 0), 1, error);
}

static toroid_status check_bound(const toroid_plan *plan, trd_saved_set *saved, int64_t claimed,
                                 const toroid_options *given, bool *checked, toroid_error *error)
{
    /* A search that was stopped has taken its own way, and may have come to another bound. */
    const bool searched = trd_option_switch(saved->options, "exact") ||
                          trd_number_at(&plan->root, "search.stopped") == 1;
    TRD_TRY(toroid_options_set(saved->options, "exact", NULL, error));
    TRD_TRY(toroid_options_set(saved->options, "time-limit", NULL, error));
    if (trd_option_is_set(given, "threads")) {
        TRD_TRY(toroid_options_set_int(saved->options, "threads", trd_option_int(given, "threads"),
                                       error));
    }
    trd_run run;
    trd_run_start(&run, saved->options);
    trd_decycling fresh;
    const toroid_status status = work_bound_out(saved, claimed, &run, &fresh, error);
    TRD_TRY(status == TOROID_BAD_INPUT ? TOROID_BAD_PLAN : status);
    *checked = claimed <= fresh.bound;
    if (claimed > fresh.size) {
        return TRD_REJECT(error,
                          "\"lower_bound\" is %" PRId64 ", which is false: %d can be reached",
                          claimed, fresh.size);
    }
    if (!*checked && !searched) {
        return TRD_REJECT(error, "\"lower_bound\" is %" PRId64 ", but only %d can be proven",
                          claimed, fresh.bound);
    }
    return TOROID_OK;
}

static toroid_status audit(const toroid_plan *plan, trd_saved_set *saved,
                           const toroid_options *given, toroid_plan **report, toroid_error *error)
{
    const trd_survivors survivors = trd_inspect(&saved->network, saved->set, &saved->pool);
    TRD_TRY(trd_pool_check(&saved->pool, "the check for cycles", error));
    if (survivors.cycle_length > 0) {
        return TRD_REJECT(error, "a cycle is left: %s",
                          trd_cycle_text(&saved->network, &survivors, &saved->pool));
    }
    const trd_field *bound = trd_field_of_kind(&plan->root, "lower_bound", TRD_FIELD_INT);
    if (bound == NULL || bound->whole < 0 || bound->whole > saved->size) {
        return TRD_REJECT(error, "\"lower_bound\" must be a whole number from 0 to the size, %d",
                          saved->size);
    }
    if (isnan(trd_number_at(&plan->root, "cost")) ||
        trd_field_of_kind(&plan->root, "optimal", TRD_FIELD_BOOL) == NULL) {
        return TRD_REJECT(error, "the plan lacks \"cost\" or \"optimal\"");
    }
    TRD_TRY(trd_plan_new("verify", report, error));
    trd_field *root = &(*report)->root;
    trd_put_claims(root, saved->size, (double)bound->whole, true,
                   trd_text_at(&plan->root, "bound_method"));
    trd_put_network(root, &saved->network);
    trd_put_int(root, "trees", survivors.trees);
    if (toroid_plan_has(plan, "random")) {
        trd_put_int(trd_put_record(root, "random"), "least", saved->size);
    }
    TRD_TRY(trd_pool_check(&(*report)->pool, "the report", error));
    static const char *const claims[] = {"cost",    "optimal",      "gap",   "trees",
                                         "problem", "bossard_cost", "random"};
    for (int at = 0; at < TRD_COUNT(claims); at++) {
        TRD_TRY(trd_compare_claim(plan, *report, claims[at], error));
    }
    bool checked = false;
    TRD_TRY(check_bound(plan, saved, bound->whole, given, &checked, error));
    trd_put_bool(root, "bound_checked", checked);
    return TOROID_OK;
}

toroid_status toroid_decycle_verify(const toroid_plan *plan, const toroid_graph *graph,
                                    const toroid_options *options, toroid_plan **report,
                                    toroid_error *error)
{
    trd_saved_set saved = {0};
    toroid_plan *made = NULL;
    toroid_status status = trd_open_saved_set(plan, graph, &saved, error);
    status = status == TOROID_OK ? audit(plan, &saved, options, &made, error) : status;
    trd_close_saved_set(&saved);
    status = trd_plan_finish(&made, status, error);
    if (report != NULL) {
        *report = made;
    } else {
        toroid_plan_free(made);
    }
    return status;
}
