#include "shape/shape_plan.h"

#include <math.h>
#include <string.h>

enum { MOST_BOXES = 1 << 14 };

trd_field *trd_put_topology(trd_field *parent, const char *name, const trd_topology *topology)
{
    int64_t periodic[TRD_TOPOLOGY_AXES] = {0};
    for (int axis = 0; axis < topology->axes; axis++) {
        periodic[axis] = topology->periodic[axis];
    }
    trd_field *problem = trd_put_record(parent, "problem");
    trd_put_text(problem, "topology", name);
    trd_put_ints(problem, "sides", topology->side, topology->axes);
    trd_put_ints(problem, "periodic", periodic, topology->axes);
    trd_put_int(problem, "nodes", topology->nodes);
    return problem;
}

const char *trd_objective_name(const trd_shape_request *request)
{
    return request->box                              ? "widest-bisection"
           : request->objective == TRD_MOST_INTERNAL ? "most-internal"
                                                     : "fewest-external";
}

double trd_edge_gap(int64_t least, int64_t most)
{
    return least == most ? 0 : least > 0 ? (double)(most - least) / (double)least : HUGE_VAL;
}

static void put_cuboid(trd_field *record, const trd_cuboid *cuboid, int axes)
{
    trd_put_ints(record, "start", cuboid->start, axes);
    trd_put_ints(record, "size", cuboid->size, axes);
}

/* Counts may pass 2^53, so they are never put as reals. */
static void put_claims(trd_field *root, const trd_shape_request *request, const trd_shape *shape,
                       const trd_widest *widest)
{
    const bool maximises = request->box || request->objective == TRD_MOST_INTERNAL;
    const int64_t bound = shape->bound.edges;
    const int64_t value =
        request->box ? widest->bisection.least : trd_edges_for(request->objective, shape->edges);
    trd_put_int(root, "internal_edges", shape->edges.internal);
    trd_put_int(root, "external_edges", shape->edges.external);
    if (request->box) {
        trd_put_int(root, "bisection", value);
        trd_put_int(root, "bisection_at_most", widest->bisection.most);
    } else if (!maximises) {
        trd_put_int(root, "cost", value);
    }
    trd_put_int(root, maximises ? "upper_bound" : "lower_bound", bound);
    trd_put_real(root, "gap", maximises ? trd_edge_gap(value, bound) : trd_edge_gap(bound, value));
    trd_put_bool(root, "optimal", value == bound);
    trd_put_text(root, "bound_method", shape->bound.method);
}

void trd_put_shape(trd_field *root, const trd_shape_request *request, const trd_shape *shape,
                   const trd_widest *widest)
{
    const trd_topology *topology = &request->topology;
    put_claims(root, request, shape, widest);
    trd_field *problem = trd_put_topology(root, request->name, topology);
    trd_put_int(problem, "size", request->size);
    trd_put_int(problem, "busy", request->busy_count);
    trd_put_text(problem, "objective", trd_objective_name(request));
    if (request->box) {
        put_cuboid(trd_put_record(root, "box"), &widest->cuboid, topology->axes);
    }
    if (shape->nodes != NULL) {
        trd_put_ints(root, "cells", shape->nodes, request->size);
        return;
    }
    trd_field *boxes = trd_put_list(root, "boxes");
    for (int64_t at = 0; at < shape->cuboids.count; at++) {
        put_cuboid(trd_put_record(boxes, NULL), &shape->cuboids.items[at], topology->axes);
    }
    if (!request->count_only && request->size <= TRD_MOST_LISTED) {
        int64_t *cells = trd_put_ints(root, "cells", NULL, request->size);
        if (cells != NULL) {
            trd_list_nodes(topology, shape->cuboids.items, shape->cuboids.count, cells);
        }
    }
}

toroid_status trd_read_whole(const trd_field *parent, const char *path, int64_t *value,
                             toroid_error *error)
{
    const trd_field *field = trd_field_of_kind(parent, path, TRD_FIELD_INT);
    if (field == NULL) {
        return TRD_REJECT(error, "the plan has no whole number \"%s\"", path);
    }
    *value = field->whole;
    return TOROID_OK;
}

static toroid_status read_cuboid(const trd_field *record, const trd_topology *topology,
                                 bool may_wrap, trd_cuboid *cuboid, toroid_error *error)
{
    const trd_field *start = trd_field_of_kind(record, "start", TRD_FIELD_INTS);
    const trd_field *size = trd_field_of_kind(record, "size", TRD_FIELD_INTS);
    if (start == NULL || size == NULL || start->count != topology->axes ||
        size->count != topology->axes) {
        return TRD_REJECT(error, "a box needs a start and a size of %d whole numbers each",
                          topology->axes);
    }
    for (int axis = 0; axis < topology->axes; axis++) {
        const int64_t side = topology->side[axis];
        const int64_t low = cuboid->start[axis] = start->ints[axis];
        const int64_t width = cuboid->size[axis] = size->ints[axis];
        const bool wraps = may_wrap && trd_axis_cut(topology, axis) == 2;
        if (low < 0 || low >= side || width < 1 || width > (wraps ? side : side - low)) {
            return TRD_REJECT(error, "a box is empty or leaves the topology along axis %d", axis);
        }
    }
    return TOROID_OK;
}

static toroid_status read_boxes(const trd_field *boxes, const trd_shape_request *request,
                                trd_cuboids *cuboids, toroid_error *error)
{
    const int axes = request->topology.axes;
    if (boxes->kind != TRD_FIELD_LIST || boxes->count > MOST_BOXES) {
        return TRD_REJECT(error, "\"boxes\" must list 1 to %d boxes", MOST_BOXES);
    }
    cuboids->items = TRD_NEW(cuboids->pool, boxes->count, trd_cuboid);
    TRD_TRY(trd_pool_check(cuboids->pool, "the boxes", error));
    cuboids->count = cuboids->capacity = boxes->count;
    int64_t volume = 0;
    for (int64_t at = 0; at < boxes->count; at++) {
        trd_cuboid *cuboid = &cuboids->items[at];
        TRD_TRY(read_cuboid(boxes->items[at], &request->topology, false, cuboid, error));
        for (int64_t other = 0; other < at; other++) {
            if (trd_cuboids_overlap(axes, cuboid, &cuboids->items[other])) {
                return TRD_REJECT(error, "boxes %" PRId64 " and %" PRId64 " overlap", other, at);
            }
        }
        volume += trd_volume(axes, cuboid->size);
    }
    if (volume != request->size) {
        return TRD_REJECT(error, "the boxes hold %" PRId64 " nodes, not %" PRId64, volume,
                          request->size);
    }
    return TOROID_OK;
}

static toroid_status read_cells(const trd_field *cells, const trd_shape_request *request,
                                trd_pool *pool, int64_t **nodes, toroid_error *error)
{
    if (cells == NULL || cells->kind != TRD_FIELD_INTS || cells->count != request->size) {
        return TRD_REJECT(error, "\"cells\" must list %" PRId64 " nodes", request->size);
    }
    int64_t *sorted = *nodes = TRD_NEW(pool, cells->count, int64_t);
    TRD_TRY(trd_pool_check(pool, "the nodes", error));
    memcpy(sorted, cells->ints, (size_t)cells->count * sizeof *sorted);
    trd_sort_nodes(sorted, cells->count);
    for (int64_t at = 0; at < cells->count; at++) {
        const int64_t node = sorted[at];
        const char *fault = node < 0 || node >= request->topology.nodes ? "is not in the topology"
                            : at > 0 && node == sorted[at - 1]          ? "is listed twice"
                            : trd_holds_node(request->busy, request->busy_count, node) ? "is busy"
                                                                                       : NULL;
        if (fault != NULL) {
            return TRD_REJECT(error, "node %" PRId64 " %s", node, fault);
        }
    }
    return TOROID_OK;
}

/* The cuboids must hold as many nodes as the request asks for. */
static toroid_status check_same_nodes(const trd_shape_request *request, const trd_cuboids *cuboids,
                                      const int64_t *nodes, const char *name, toroid_error *error)
{
    int64_t *listed = TRD_NEW(cuboids->pool, request->size, int64_t);
    TRD_TRY(trd_pool_check(cuboids->pool, "the nodes", error));
    trd_list_nodes(&request->topology, cuboids->items, cuboids->count, listed);
    if (memcmp(listed, nodes, (size_t)request->size * sizeof *nodes) != 0) {
        return TRD_REJECT(error, "\"cells\" and \"%s\" hold different nodes", name);
    }
    return TOROID_OK;
}

static toroid_status read_box(const trd_field *root, const trd_shape_request *request,
                              const trd_shape *shape, trd_cuboid *box, toroid_error *error)
{
    const trd_topology *topology = &request->topology;
    TRD_TRY(read_cuboid(trd_field_at(root, "box"), topology, true, box, error));
    if (trd_volume(topology->axes, box->size) != request->size) {
        return TRD_REJECT(error, "\"box\" does not hold %" PRId64 " nodes", request->size);
    }
    if (shape->nodes != NULL) {
        const trd_cuboids alone = {shape->cuboids.pool, box, 1, 1};
        return check_same_nodes(request, &alone, shape->nodes, "box", error);
    }
    if (shape->cuboids.count != 1 || memcmp(box, shape->cuboids.items, sizeof *box) != 0) {
        return TRD_REJECT(error, "\"boxes\" must hold \"box\" alone");
    }
    return TOROID_OK;
}

static toroid_status read_request(const toroid_plan *plan, trd_pool *pool,
                                  trd_shape_request *request, toroid_error *error)
{
    int64_t size = 0;
    toroid_options *options = NULL;
    TRD_TRY(trd_read_whole(&plan->root, "problem.size", &size, error));
    TRD_TRY(trd_plan_options(plan, &options, error));
    const char *topology = trd_text_at(&plan->root, "problem.topology");
    toroid_status status = trd_read_shape_request(topology, options, pool, request, error);
    toroid_options_free(options);
    status = status == TOROID_OK ? trd_set_shape_size(request, size, error) : status;
    return status == TOROID_BAD_INPUT ? TOROID_BAD_PLAN : status;
}

toroid_status trd_read_shape(const toroid_plan *plan, trd_pool *pool, trd_shape_request *request,
                             trd_shape *shape, trd_cuboid *box, toroid_error *error)
{
    TRD_TRY(trd_plan_expect(plan, "shape", error));
    TRD_TRY(read_request(plan, pool, request, error));
    const trd_field *boxes = trd_field_at(&plan->root, "boxes");
    const trd_field *cells = trd_field_at(&plan->root, "cells");
    *shape = (trd_shape){.cuboids = {.pool = pool}};
    *box = (trd_cuboid){{0}, {0}};
    if (boxes != NULL) {
        TRD_TRY(read_boxes(boxes, request, &shape->cuboids, error));
        shape->edges = trd_cuboid_edges(&request->topology, &shape->cuboids);
    }
    if (cells != NULL || boxes == NULL || request->busy_count > 0) {
        TRD_TRY(read_cells(cells, request, pool, &shape->nodes, error));
        if (boxes != NULL) {
            TRD_TRY(check_same_nodes(request, &shape->cuboids, shape->nodes, "boxes", error));
        }
        shape->edges = trd_node_edges(&request->topology, shape->nodes, request->size);
    }
    return request->box ? read_box(&plan->root, request, shape, box, error) : TOROID_OK;
}
