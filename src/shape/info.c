/* A topology is a product of rings and lines, so its figures are sums over the axes. */
#include "toroid/shape.h"

#include "base/text.h"
#include "shape/shape_plan.h"

/* The mean distance along an axis between two positions, which may be the same. */
static double mean_steps(int64_t side, bool ring)
{
    const double k = (double)side;
    return ring ? (k - (double)(side % 2) / k) / 4 : (k - 1 / k) / 3;
}

static int64_t edges_along(const trd_topology *topology, int axis)
{
    const bool ring = trd_axis_cut(topology, axis) == 2;
    return topology->nodes - (ring ? 0 : topology->nodes / topology->side[axis]);
}

/* What is left without `axis`, written as a topology. */
static void name_subcube(const trd_topology *topology, int axis, trd_text *name)
{
    int periodic = 0;
    for (int other = 0; other < topology->axes; other++) {
        periodic += other != axis && topology->periodic[other];
    }
    trd_text_put(name, topology->axes == 1 ? "mesh:1" : periodic > 0 ? "torus" : "mesh");
    const bool mixed = periodic > 0 && periodic < topology->axes - 1;
    for (int part = 0; part <= mixed; part++) {
        const char *separator = ":";
        for (int other = 0; other < topology->axes; other++) {
            if (other != axis) {
                trd_text_printf(name, "%s%" PRId64, separator,
                                part == 0 ? topology->side[other] : topology->periodic[other]);
                separator = part == 0 ? "x" : ",";
            }
        }
    }
}

static void put_axes(trd_field *root, const trd_topology *topology, trd_pool *pool)
{
    trd_field *axes = trd_put_list(root, "axes");
    for (int axis = 0; axis < topology->axes; axis++) {
        trd_text name = {.pool = pool};
        name_subcube(topology, axis, &name);
        trd_field *record = trd_put_record(axes, NULL);
        trd_put_bool(record, "ring", trd_axis_cut(topology, axis) == 2);
        trd_put_int(record, "subcubes", topology->side[axis]);
        trd_put_text(record, "subcube", pool->failed ? "" : name.bytes);
        trd_put_int(record, "subcube_nodes", topology->nodes / topology->side[axis]);
        trd_put_int(record, "edges", edges_along(topology, axis));
    }
}

static void put_sums(trd_field *root, const trd_topology *topology)
{
    int64_t edges = 0;
    int64_t least_degree = 0;
    int64_t most_degree = 0;
    int64_t diameter = 0;
    double mean = 0;
    for (int axis = 0; axis < topology->axes; axis++) {
        const int64_t side = topology->side[axis];
        const int cut = trd_axis_cut(topology, axis);
        edges += edges_along(topology, axis);
        least_degree += cut;
        most_degree += side > 2 ? 2 : cut;
        diameter += cut == 2 ? side / 2 : side - 1;
        mean += mean_steps(side, cut == 2);
    }
    const double nodes = (double)topology->nodes;
    trd_put_int(root, "nodes", topology->nodes);
    trd_put_int(root, "edges", edges);
    trd_field *degree = trd_put_record(root, "degree");
    trd_put_int(degree, "least", least_degree);
    trd_put_int(degree, "most", most_degree);
    trd_put_int(root, "diameter", diameter);
    trd_put_real(root, "mean_distance", nodes > 1 ? mean * nodes / (nodes - 1) : 0);
}

toroid_status toroid_info(const char *topology, const toroid_options *options, toroid_plan **info,
                          toroid_error *error)
{
    if (info == NULL) {
        return TRD_REFUSE(error, "there is nowhere to put the facts");
    }
    *info = NULL;
    trd_topology parsed;
    TRD_TRY(trd_topology_parse(topology != NULL ? topology : "", &parsed, error));
    TRD_TRY(trd_plan_new("info", info, error));
    trd_field *root = &(*info)->root;
    trd_pool pool = {0};
    trd_run run;
    trd_run_start(&run, options);
    run.exact = false;
    const trd_bisection found = trd_bisection_of(&parsed, &run, trd_shape_work(&run), &pool);

    trd_put_topology(root, topology, &parsed);
    put_sums(root, &parsed);
    trd_field *bisection = trd_put_record(root, "bisection");
    trd_put_int(bisection, "least", found.least);
    trd_put_int(bisection, "most", found.most);
    trd_put_bool(bisection, "exact", found.least == found.most);
    trd_put_text(bisection, "bound_method", found.method);
    put_axes(root, &parsed, &pool);
    const toroid_status status = trd_pool_check(&pool, "the bisection", error);
    trd_pool_free(&pool);
    return trd_plan_finish(info, status, error);
}
