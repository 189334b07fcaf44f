/* Checks a placement by making its plan again, and comparing the two. */
#include <string.h>

#include "base/number.h"
#include "place/report.h"
#include "place/shapes.h"
#include "plan/compare.h"
#include "plan/inputs.h"

/* What a check has made, to be freed at its end. */
typedef struct check {
    const toroid_options *given;
    trd_pool pool;
    toroid_options *options;
    toroid_machine *machine;
    toroid_pattern *pattern;
    toroid_plan *again;
} check;

static toroid_status read_pattern(const toroid_plan *plan, check *c, toroid_error *error)
{
    const char *source = trd_text_at(&plan->root, "inputs.1.path");
    if (*source == '\0' || strcmp(source, "-") == 0) {
        return TRD_REFUSE(error, "the plan's traffic came from no file, so it must be given again");
    }
    char beside[PATH_MAX];
    return toroid_pattern_read(trd_find_input(plan, "inputs.1", beside), c->options, &c->pattern,
                               error);
}

static toroid_status read_placement(const trd_field *root, const trd_placing *placing,
                                    trd_pool *pool, trd_placement *placement, toroid_error *error)
{
    const trd_field *list = trd_field_of_kind(root, "processor_of_rank", TRD_FIELD_INTS);
    if (list == NULL || list->count != placing->ranks) {
        return TRD_REJECT(error, "\"processor_of_rank\" must list %d processors", placing->ranks);
    }
    placement->where = TRD_NEW(pool, placing->ranks, int32_t);
    uint8_t *used = TRD_NEW(pool, placing->processors, uint8_t);
    TRD_TRY(trd_pool_check(pool, "the placement", error));
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        const int64_t processor = list->ints[rank];
        const bool exists = processor >= 0 && processor < placing->processors;
        if (!exists || used[processor]) {
            return TRD_REJECT(error, "rank %d is on processor %" PRId64 ", which %s", rank,
                              processor, exists ? "an earlier rank has" : "does not exist");
        }
        if (!trd_may_run_on(&placing->classes, rank, (int32_t)processor)) {
            return TRD_REJECT(error, "rank %d is on processor %" PRId64 ", which has another speed",
                              rank, processor);
        }
        used[processor] = 1;
        placement->where[rank] = (int32_t)processor;
    }
    placement->rows = placing->rows;
    if (trd_shape_is_open(placing)) {
        const double rows = trd_number_at(root, "grid.0");
        if (!(rows >= 1 && rows <= placing->ranks) || placing->ranks % (int32_t)rows != 0 ||
            !trd_summa_fits(placing, (int32_t)rows)) {
            return TRD_REJECT(error, "\"grid\" is no shape for %d ranks", placing->ranks);
        }
        placement->rows = (int32_t)rows;
    }
    return TOROID_OK;
}

static toroid_status compare_claims(const toroid_plan *plan, const toroid_plan *again,
                                    toroid_error *error)
{
    static const char *const claims[] = {
        "cost",          "gap",           "optimal",
        "objective",     "default_order", "costs",
        "worse",         "time",          "default_costs",
        "ranks",         "grid",          "default_grid",
        "pattern.kind",  "processors",    "pattern.broadcast",
        "inputs.0.hash", "speed_of_rank", "default_processor_of_rank"};
    if (strcmp(trd_text_at(&plan->root, "inputs.1.hash"),
               trd_text_at(&again->root, "inputs.1.hash")) != 0) {
        return TRD_REJECT(error,
                          "the plan was made for other traffic or speeds: the hashes differ");
    }
    for (int at = 0; at < TRD_COUNT(claims); at++) {
        TRD_TRY(trd_compare_claim(plan, again, claims[at], error));
    }
    return TOROID_OK;
}

static toroid_status check_bound(const trd_field *root, const trd_placing *placing, double cost,
                                 check *c, bool *checked, toroid_error *error)
{
    const double claimed = trd_number_at(root, "lower_bound");
    const double slack = trd_goal_is_whole(placing) ? 1 : 1 + 1e-12;
    if (claimed > cost * slack) {
        return TRD_REJECT(error, "the lower bound, %s, exceeds the plan's own cost, %s",
                          trd_format_real(claimed).text, trd_format_real(cost).text);
    }
    trd_run run;
    trd_run_start(&run, c->options);
    const trd_shape_choices shapes = trd_bound_shapes(placing, &run, &c->pool);
    TRD_TRY(trd_pool_check(&c->pool, "the bounds", error));
    const double bound = trd_least_bound(&shapes).value;
    *checked = claimed <= bound * (1 + 1e-12);
    if (!*checked && trd_number_at(root, "search.bound_from_search") != 1) {
        return TRD_REJECT(error, "the plan claims a lower bound of %s, but it works out at %s",
                          trd_format_real(claimed).text, trd_format_real(bound).text);
    }
    return TOROID_OK;
}

static toroid_status verify(const toroid_plan *plan, const toroid_machine *machine,
                            const toroid_pattern *pattern, check *c, bool *checked,
                            toroid_error *error)
{
    const trd_field *root = &plan->root;
    trd_placement placement = {.bound = trd_number_at(root, "lower_bound"), .bound_method = ""};
    if (isnan(placement.bound) || isnan(trd_number_at(root, "cost"))) {
        return TRD_REJECT(error, "the plan has no \"cost\" or no \"lower_bound\"");
    }
    TRD_TRY(trd_plan_options(plan, &c->options, error));
    TRD_TRY(toroid_options_set(c->options, "time-limit", NULL, error));
    if (trd_option_is_set(c->given, "threads")) {
        TRD_TRY(toroid_options_set_int(c->options, "threads", trd_option_int(c->given, "threads"),
                                       error));
    }
    if (machine == NULL) {
        TRD_TRY(trd_machine_of_plan(plan, &c->machine, error));
        machine = c->machine;
    }
    if (pattern == NULL) {
        TRD_TRY(read_pattern(plan, c, error));
        pattern = c->pattern;
    }
    /* A plan that names no speeds is among all placements, whatever its pattern has. */
    toroid_pattern as_placed = *pattern;
    if (trd_field_at(root, "speed_of_rank") == NULL) {
        as_placed.speeds.count = 0;
    }
    trd_placing placing;
    TRD_TRY(trd_placing_open(machine, &as_placed, c->options, &c->pool, &placing, error));
    TRD_TRY(read_placement(root, &placing, &c->pool, &placement, error));
    TRD_TRY(trd_machine_check_plan(machine, plan, placement.where, placing.ranks, error));
    TRD_TRY(trd_plan_of_placement(&placing, &placement, c->options, &c->again, error));
    TRD_TRY(compare_claims(plan, c->again, error));
    return check_bound(root, &placing, trd_number_at(&c->again->root, "cost"), c, checked, error);
}

toroid_status toroid_place_verify(const toroid_plan *plan, const toroid_machine *machine,
                                  const toroid_pattern *pattern, const toroid_options *options,
                                  toroid_plan **report, toroid_error *error)
{
    if (report != NULL) {
        *report = NULL;
    }
    TRD_TRY(trd_plan_expect(plan, "place", error));
    check c = {.given = options};
    bool checked = false;
    toroid_status status = verify(plan, machine, pattern, &c, &checked, error);
    if (status == TOROID_OK && report != NULL) {
        status = trd_plan_new("verify", report, error);
    }
    if (status == TOROID_OK && report != NULL) {
        trd_put_real(&(*report)->root, "cost", trd_number_at(&c.again->root, "cost"));
        trd_put_real(&(*report)->root, "lower_bound", trd_number_at(&plan->root, "lower_bound"));
        trd_put_bool(&(*report)->root, "bound_checked", checked);
        status = trd_plan_finish(report, TOROID_OK, error);
    }
    toroid_plan_free(c.again);
    toroid_pattern_free(c.pattern);
    toroid_machine_free(c.machine);
    toroid_options_free(c.options);
    trd_pool_free(&c.pool);
    return status;
}
