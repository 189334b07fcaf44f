/* Checks a plan by making it again from its layout, and comparing the two. */
#include <math.h>

#include "base/number.h"
#include "model/plan_compare.h"
#include "partition/outcome.h"
#include "partition/saved.h"
#include "toroid/partition.h"

/* Puts the plan's own bound in place of the one worked out here, unless it is false. */
static toroid_status adopt_bound(const trd_field *root, trd_outcome *outcome, bool *checked,
                                 toroid_error *error)
{
    const double claimed = trd_number_at(root, "lower_bound");
    const double slack = 1 + 1e-12;
    if (isnan(claimed) || isnan(trd_number_at(root, "cost"))) {
        return TRD_REJECT(error, "the plan has no \"cost\" or no \"lower_bound\"");
    }
    if (claimed > outcome->loads.cost * slack) {
        return TRD_REJECT(error, "the lower bound, %s, exceeds the plan's own cost, %s",
                          trd_format_real(claimed).text, trd_format_real(outcome->loads.cost).text);
    }
    *checked = claimed <= outcome->bound.value * slack;
    if (!*checked && !outcome->stopped && trd_number_at(root, "search.bound_from_search") != 1) {
        return TRD_REJECT(error, "the plan claims a lower bound of %s, but it works out at %s",
                          trd_format_real(claimed).text,
                          trd_format_real(outcome->bound.value).text);
    }
    outcome->bound.value = claimed;
    return TOROID_OK;
}

static toroid_status compare_claims(const toroid_plan *plan, const trd_request *request,
                                    const trd_outcome *outcome, toroid_error *error)
{
    static const char *const claims[] = {"cost", "gap",   "optimal", "method",   "problem",
                                         "grid", "boxes", "parts",   "heaviest", "equal_split"};
    toroid_plan *again = NULL;
    toroid_status status = trd_plan_of_outcome(request, outcome, &again, error);
    for (int at = 0; at < TRD_COUNT(claims) && status == TOROID_OK; at++) {
        status = trd_compare_claim(plan, again, claims[at], error);
    }
    toroid_plan_free(again);
    return status;
}

static toroid_status verify(const toroid_plan *plan, trd_saved *saved, toroid_plan **report,
                            toroid_error *error)
{
    trd_outcome outcome = {.layout = saved->layout,
                           .scored = trd_number_at(&plan->root, "scored") == 1};
    bool checked = false;
    TRD_TRY(trd_outcome_of_layout(&saved->request, &saved->run, &saved->pool, &outcome, error));
    TRD_TRY(adopt_bound(&plan->root, &outcome, &checked, error));
    TRD_TRY(compare_claims(plan, &saved->request, &outcome, error));
    if (report == NULL) {
        return TOROID_OK;
    }
    TRD_TRY(trd_plan_new(NULL, report, error));
    trd_put_real(&(*report)->root, "cost", outcome.loads.cost);
    trd_put_real(&(*report)->root, "lower_bound", outcome.bound.value);
    trd_put_bool(&(*report)->root, "bound_checked", checked);
    return trd_plan_finish(report, TOROID_OK, error);
}

toroid_status toroid_partition_verify(const toroid_plan *plan, const toroid_grid *grid,
                                      const toroid_options *options, toroid_plan **report,
                                      toroid_error *error)
{
    if (report != NULL) {
        *report = NULL;
    }
    trd_saved saved = {0};
    toroid_status status = trd_saved_open(plan, grid, options, &saved, error);
    if (status == TOROID_OK) {
        status = verify(plan, &saved, report, error);
    }
    trd_saved_close(&saved);
    return status;
}
