/* Checks a plan by making it again from its layout, and comparing the two. */
#include <math.h>

#include "base/number.h"
#include "partition/outcome.h"
#include "partition/saved.h"
#include "plan/compare.h"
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
    static const char *const claims[] = {"cost",    "gap",   "optimal",  "method",
                                         "problem", "grid",  "cuts",     "part_of_tile",
                                         "boxes",   "parts", "heaviest", "equal_split"};
    toroid_plan *again = NULL;
    toroid_status status = trd_plan_of_outcome(request, outcome, &again, error);
    for (int at = 0; at < TRD_COUNT(claims) && status == TOROID_OK; at++) {
        const char *name = claims[at];
        status =
            toroid_plan_has(plan, name) && !toroid_plan_has(again, name)
                ? TRD_REJECT(error, "the plan has \"%s\", which does not go with the rest", name)
                : trd_compare_claim(plan, again, name, error);
    }
    toroid_plan_free(again);
    return status;
}

static bool is_whole_below(double number, double limit)
{
    return number >= 0 && number < limit && number == floor(number);
}

typedef struct amount {
    double cells;
    double weight;
} amount;

/* Adds a move to what its part has received. False if no rebalancing could have made it. */
static bool receive(const trd_field *move, const trd_loads *loads, amount *received, amount *total)
{
    const double from = trd_number_at(move, "from");
    const double to = trd_number_at(move, "to");
    const amount moved = {trd_number_at(move, "cells"), trd_number_at(move, "weight")};
    if (!is_whole_below(from, loads->count) || !is_whole_below(to, loads->count) || from == to ||
        !is_whole_below(moved.cells - 1, HUGE_VAL) || !(moved.weight >= 0)) {
        return false;
    }
    const trd_part *part = &loads->parts[(int32_t)to];
    amount *sum = &received[(int32_t)to];
    *sum = (amount){sum->cells + moved.cells, sum->weight + moved.weight};
    *total = (amount){total->cells + moved.cells, total->weight + moved.weight};
    /* A matrix's "cells" are its entries, of which one place may hold several. */
    return sum->cells <= fmax((double)part->cells, part->weight) &&
           sum->weight <= part->weight * (1 + 1e-9);
}

/* The earlier plan is not at hand, so the moves can only be held against each other and the parts.
 */
static toroid_status check_moves(const trd_field *rebalance, const trd_loads *loads, trd_pool *pool,
                                 toroid_error *error)
{
    const trd_field *moves = trd_field_of_kind(rebalance, "moves", TRD_FIELD_LIST);
    amount *received = TRD_NEW(pool, loads->count, amount);
    amount total = {0, 0};
    TRD_TRY(trd_pool_check(pool, "the moves", error));
    for (int64_t at = 0; moves != NULL && at < moves->count; at++) {
        if (!receive(moves->items[at], loads, received, &total)) {
            return TRD_REJECT(
                error, "move %" PRId64 " is malformed, or brings a part more than it holds", at);
        }
    }
    if (trd_number_at(rebalance, "moved_cells") != total.cells ||
        !(fabs(trd_number_at(rebalance, "moved_weight") - total.weight) <= 1e-9 * total.weight)) {
        return TRD_REJECT(error,
                          "\"moved_cells\" and \"moved_weight\" are not the sums of the moves");
    }
    return TOROID_OK;
}

/* A scored plan may have empty parts, so no other may pass for one. */
static toroid_status check_scored(const trd_field *root, const trd_request *request,
                                  toroid_error *error)
{
    if (request->method->kind == TRD_BY_BOXES ||
        trd_number_at(root, "search.bound_from_search") == 1) {
        return TRD_REJECT(
            error, "the plan says that it is \"scored\", but only a search gives such a plan");
    }
    return TOROID_OK;
}

static toroid_status verify(const toroid_plan *plan, trd_saved *saved, toroid_plan **report,
                            toroid_error *error)
{
    trd_outcome outcome = {.layout = saved->layout,
                           .scored = trd_number_at(&plan->root, "scored") == 1};
    const trd_field *rebalance = trd_field_at(&plan->root, "rebalance");
    bool checked = false;
    TRD_TRY(outcome.scored ? check_scored(&plan->root, &saved->request, error) : TOROID_OK);
    TRD_TRY(trd_outcome_of_layout(&saved->request, &saved->run, &saved->pool, &outcome, error));
    TRD_TRY(adopt_bound(&plan->root, &outcome, &checked, error));
    TRD_TRY(compare_claims(plan, &saved->request, &outcome, error));
    TRD_TRY(rebalance != NULL ? check_moves(rebalance, &outcome.loads, &saved->pool, error)
                              : TOROID_OK);
    if (report == NULL) {
        return TOROID_OK;
    }
    TRD_TRY(trd_plan_new("verify", report, error));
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
