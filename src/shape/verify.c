/* The edges are counted from the plan's own nodes. The bound is held against that of a fresh plan
 * for the same request, made without the exact search. */
#include <math.h>
#include <string.h>

#include "plan/audit.h"
#include "shape/shape_plan.h"
#include "toroid/shape.h"

typedef struct saved_shape {
    const trd_field *root;
    trd_shape_request request;
    trd_shape shape;
    trd_cuboid box;

    const char *value_name; /* of the count that the objective is about */
    const char *bound_name;
    bool maximises;
    int64_t value;
    int64_t bound;
} saved_shape;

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

static toroid_status check_problem(const saved_shape *check, toroid_error *error)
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

static toroid_status check_claims(saved_shape *check, toroid_error *error)
{
    const trd_field *root = check->root;
    const bool maximises = check->request.box || check->request.objective == TRD_MOST_INTERNAL;
    check->value_name = check->request.box ? "bisection" : maximises ? "internal_edges" : "cost";
    check->bound_name = maximises ? "upper_bound" : "lower_bound";
    check->maximises = maximises;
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

static toroid_status check_bisection(trd_audit *audit, const saved_shape *check,
                                     toroid_error *error)
{
    const trd_topology *topology = &check->request.topology;
    trd_run run;
    trd_run_start(&run, audit->options);
    const trd_bisection found = trd_cuboid_bisection(topology, check->box.size, &run, &audit->pool);
    TRD_TRY(trd_pool_check(&audit->pool, "the bisection", error));
    int64_t most = 0;
    TRD_TRY(trd_read_whole(check->root, "bisection_at_most", &most, error));
    if (most < check->value || most > check->bound) {
        return TRD_REJECT(error,
                          "\"bisection_at_most\" must lie from \"bisection\" to \"upper_bound\"");
    }
    const bool not_repeated =
        audit->run.exact && trd_can_search_bisection(topology, check->box.size, &audit->run);
    const trd_count_claim low = {"a bisection", false, check->value, found.least, found.most};
    const trd_count_claim high = {"a \"bisection_at_most\"", true, most, found.most, found.least};
    TRD_TRY(trd_audit_count(audit, low, not_repeated, error));
    return trd_audit_count(audit, high, not_repeated, error);
}

/* With busy nodes, the shape without them is searched as if the run were not exact. */
static toroid_status check_search(const trd_audit *audit, const trd_shape_request *request,
                                  bool *not_repeated, toroid_error *error)
{
    const bool busy = request->busy_count > 0;
    const trd_run run = {.effort = audit->run.effort, .exact = audit->run.exact && !busy};
    const bool down_sets =
        trd_can_search_down_sets(&request->topology, request->objective, request->size, &run);
    const bool free_nodes = trd_can_search_free_nodes(request);
    *not_repeated = audit->run.exact && (request->box || (busy ? free_nodes : down_sets));
    return trd_audit_search(audit, !request->box && (down_sets || free_nodes), error);
}

static toroid_status check_bound(trd_audit *audit, const saved_shape *check, toroid_error *error)
{
    const trd_shape_request *request = &check->request;
    trd_count_claim claim = {check->maximises ? "an upper bound" : "a lower bound",
                             check->maximises, .claimed = check->bound};
    bool not_repeated = false;
    TRD_TRY(check_search(audit, request, &not_repeated, error));
    TRD_TRY(request->box ? check_bisection(audit, check, error) : TOROID_OK);
    trd_option_clear(audit->options, TRD_OPTION_METHOD);
    trd_option_clear(audit->options, TRD_OPTION_COMPLEMENT);
    TRD_TRY(toroid_shape(request->name, request->size, audit->options, &audit->fresh, error));
    TRD_TRY(trd_read_whole(&audit->fresh->root, check->bound_name, &claim.proven, error));
    TRD_TRY(trd_read_whole(&audit->fresh->root, check->value_name, &claim.reached, error));
    return trd_audit_count(audit, claim, not_repeated, error);
}

static toroid_status verify(trd_audit *audit, toroid_error *error)
{
    saved_shape check = {.root = &audit->plan->root};
    TRD_TRY(
        trd_read_shape(audit->plan, &audit->pool, &check.request, &check.shape, &check.box, error));
    TRD_TRY(check_problem(&check, error));
    TRD_TRY(check_claims(&check, error));
    trd_field *report = &audit->report->root;
    trd_put_int(report, "internal_edges", check.shape.edges.internal);
    trd_put_int(report, "external_edges", check.shape.edges.external);
    if (check.request.box || !check.maximises) {
        trd_put_int(report, check.value_name, check.value);
    }
    trd_put_int(report, check.bound_name, check.bound);
    trd_put_real(report, "gap", trd_number_at(check.root, "gap"));
    trd_put_bool(report, "optimal", check.value == check.bound);
    return check_bound(audit, &check, error);
}

toroid_status toroid_shape_verify(const toroid_plan *plan, const toroid_options *options,
                                  toroid_plan **report, toroid_error *error)
{
    trd_audit audit;
    const toroid_status status = trd_audit_open(&audit, plan, "shape", options, error);
    return trd_audit_close(&audit, status == TOROID_OK ? verify(&audit, error) : status, report,
                           error);
}
