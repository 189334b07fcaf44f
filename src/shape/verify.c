/* The edges are counted from the plan's own nodes. The bound is held against that of a fresh plan
 * for the same request, made without the exact search. */
#include <math.h>
#include <string.h>

#include "shape/shape_plan.h"
#include "toroid/shape.h"

typedef struct audit {
    const trd_field *root;
    trd_shape_request request;
    trd_shape shape;
    trd_cuboid box;
    toroid_options *options; /* the plan's, without those that end or prolong a search */
    bool exact;
    toroid_plan *fresh;

    const char *value_name; /* of the count that the objective is about */
    const char *bound_name;
    int64_t sign; /* -1 where more is better */
    int64_t value;
    int64_t bound;
    bool bound_checked;
} audit;

static toroid_status expect_count(const trd_field *root, const char *name, int64_t counted,
                                  toroid_error *error)
{
    int64_t claimed = 0;
    TRD_TRY(trd_read_whole(root, name, &claimed, error));
    if (claimed != counted) {
        return TRD_REJECT(error, "\"%s\" is %" PRId64 ", but it comes to %" PRId64, name, claimed,
                          counted);
    }
    return TOROID_OK;
}

static toroid_status check_problem(const audit *check, toroid_error *error)
{
    const trd_topology *topology = &check->request.topology;
    const trd_field *sides = trd_field_of_kind(check->root, "problem.sides", TRD_FIELD_INTS);
    const trd_field *wraps = trd_field_of_kind(check->root, "problem.periodic", TRD_FIELD_INTS);
    bool same = sides != NULL && wraps != NULL && sides->count == topology->axes &&
                wraps->count == topology->axes;
    for (int axis = 0; axis < topology->axes && same; axis++) {
        same = sides->ints[axis] == topology->side[axis] &&
               wraps->ints[axis] == topology->periodic[axis];
    }
    const char *objective = trd_text_at(check->root, "problem.objective");
    if (!same || strcmp(objective, trd_objective_name(&check->request)) != 0) {
        return TRD_REJECT(error, "\"problem\" does not match the plan's topology and options");
    }
    TRD_TRY(expect_count(check->root, "problem.nodes", topology->nodes, error));
    return expect_count(check->root, "problem.busy", check->request.busy_count, error);
}

static toroid_status check_claims(audit *check, toroid_error *error)
{
    const trd_field *root = check->root;
    const bool maximises = check->request.box || check->request.objective == TRD_MOST_INTERNAL;
    check->value_name = check->request.box ? "bisection" : maximises ? "internal_edges" : "cost";
    check->bound_name = maximises ? "upper_bound" : "lower_bound";
    check->sign = maximises ? -1 : 1;
    TRD_TRY(expect_count(root, "internal_edges", check->shape.edges.internal, error));
    TRD_TRY(expect_count(root, "external_edges", check->shape.edges.external, error));
    if (!maximises) {
        TRD_TRY(expect_count(root, "cost", check->shape.edges.external, error));
    }
    TRD_TRY(trd_read_whole(root, check->value_name, &check->value, error));
    TRD_TRY(trd_read_whole(root, check->bound_name, &check->bound, error));
    const int64_t least = maximises ? check->value : check->bound;
    const int64_t most = maximises ? check->bound : check->value;
    if (least < 0 || least > most) {
        return TRD_REJECT(error, "\"%s\" is %" PRId64 ", which cannot be with \"%s\" at %" PRId64,
                          check->bound_name, check->bound, check->value_name, check->value);
    }
    const trd_field *optimal = trd_field_of_kind(root, "optimal", TRD_FIELD_BOOL);
    if (optimal == NULL || (optimal->whole != 0) != (least == most)) {
        return TRD_REJECT(error, "\"optimal\" must be true just where the bound is met");
    }
    const double gap = trd_edge_gap(least, most);
    const double claimed = trd_number_at(root, "gap");
    if (isinf(gap) ? !isnan(claimed) : !(fabs(claimed - gap) <= 1e-9 * gap)) {
        return TRD_REJECT(error, "\"gap\" does not follow from \"%s\" and \"%s\"",
                          check->value_name, check->bound_name);
    }
    return TOROID_OK;
}

/* `proven` is a bound that holds, and `reached` a count that some set has. */
static toroid_status check_bound(audit *check, const char *name, int64_t sign, int64_t claimed,
                                 int64_t proven, int64_t reached, toroid_error *error)
{
    if (sign * claimed > sign * reached) {
        return TRD_REJECT(error,
                          "\"%s\" is %" PRId64 ", which is false: %" PRId64 " can be reached", name,
                          claimed, reached);
    }
    if (sign * claimed > sign * proven && !check->exact) {
        return TRD_REJECT(error, "\"%s\" is %" PRId64 ", but only %" PRId64 " can be proven", name,
                          claimed, proven);
    }
    check->bound_checked &= sign * claimed <= sign * proven;
    return TOROID_OK;
}

static toroid_status check_bisection(audit *check, trd_pool *pool, toroid_error *error)
{
    trd_run run;
    trd_run_start(&run, check->options);
    const trd_bisection found =
        trd_cuboid_bisection(&check->request.topology, check->box.size, &run, pool);
    TRD_TRY(trd_pool_check(pool, "the bisection", error));
    int64_t at_most = 0;
    TRD_TRY(trd_read_whole(check->root, "bisection_at_most", &at_most, error));
    if (at_most < check->value) {
        return TRD_REJECT(error, "\"bisection_at_most\" is below \"bisection\"");
    }
    TRD_TRY(check_bound(check, "bisection", 1, check->value, found.least, found.most, error));
    return check_bound(check, "bisection_at_most", -1, at_most, found.most, found.least, error);
}

static toroid_status prepare_options(audit *check, const toroid_options *given, toroid_error *error)
{
    const char *dropped[] = {"exact", "time-limit", "method", "complement"};
    check->exact = trd_option_switch(check->options, "exact");
    for (size_t at = 0; at < sizeof dropped / sizeof *dropped; at++) {
        TRD_TRY(toroid_options_set(check->options, dropped[at], NULL, error));
    }
    if (trd_option_is_set(given, "threads")) {
        return toroid_options_set_int(check->options, "threads", trd_option_int(given, "threads"),
                                      error);
    }
    return TOROID_OK;
}

static toroid_status run_audit(audit *check, const toroid_plan *plan, const toroid_options *given,
                               trd_pool *pool, toroid_error *error)
{
    TRD_TRY(trd_read_shape(plan, pool, &check->request, &check->shape, &check->box, error));
    check->root = &plan->root;
    TRD_TRY(check_problem(check, error));
    TRD_TRY(check_claims(check, error));
    TRD_TRY(trd_plan_options(plan, &check->options, error));
    TRD_TRY(prepare_options(check, given, error));
    if (check->request.box) {
        TRD_TRY(check_bisection(check, pool, error));
    }
    TRD_TRY(toroid_shape(check->request.name, check->request.size, check->options, &check->fresh,
                         error));
    int64_t proven = 0;
    int64_t reached = 0;
    TRD_TRY(trd_read_whole(&check->fresh->root, check->bound_name, &proven, error));
    TRD_TRY(trd_read_whole(&check->fresh->root, check->value_name, &reached, error));
    return check_bound(check, check->bound_name, check->sign, check->bound, proven, reached, error);
}

static toroid_status make_report(const audit *check, toroid_plan **report, toroid_error *error)
{
    TRD_TRY(trd_plan_new("verify", report, error));
    trd_field *root = &(*report)->root;
    trd_put_int(root, "internal_edges", check->shape.edges.internal);
    trd_put_int(root, "external_edges", check->shape.edges.external);
    if (check->request.box || check->sign > 0) {
        trd_put_int(root, check->value_name, check->value);
    }
    trd_put_int(root, check->bound_name, check->bound);
    trd_put_bool(root, "bound_checked", check->bound_checked);
    return trd_plan_finish(report, TOROID_OK, error);
}

toroid_status toroid_shape_verify(const toroid_plan *plan, const toroid_options *options,
                                  toroid_plan **report, toroid_error *error)
{
    if (report != NULL) {
        *report = NULL;
    }
    trd_pool pool = {0};
    audit check = {.bound_checked = true};
    toroid_status status = run_audit(&check, plan, options, &pool, error);
    if (status == TOROID_OK && report != NULL) {
        status = make_report(&check, report, error);
    }
    toroid_plan_free(check.fresh);
    toroid_options_free(check.options);
    trd_pool_free(&pool);
    return status;
}
