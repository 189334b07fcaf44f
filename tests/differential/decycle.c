#include <math.h>

#include "base/number.h"
#include "support/best_decycling.h"
#include "trial.h"

typedef struct network {
    small_graph left; /* without what has failed */
    toroid_graph *graph;
} network;

static toroid_status solve(const trial *trial, toroid_plan **plan, toroid_error *error)
{
    const network *in = trial->problem;
    return toroid_decycle(in->graph, trial->options, plan, error);
}

static double measure(const trial *trial, const toroid_plan *plan)
{
    const network *in = trial->problem;
    int64_t vertices[MOST_VERTICES];
    int64_t count = 0;
    unsigned removed = 0;
    assert_ok(toroid_decycle_verify(plan, in->graph, NULL, NULL, &error));
    assert_ok(toroid_plan_get_ints(plan, "vertices", vertices, MOST_VERTICES, &count, &error));
    for (int at = 0; at < count; at++) {
        removed |= 1U << vertices[at];
    }
    assert_true(leaves_forest(&in->left, removed) && (removed & in->left.pinned) == 0);
    return __builtin_popcount(removed);
}

static void drop_edges(small_graph *graph, int64_t a, int64_t b)
{
    int64_t kept = 0;
    for (const int64_t *ends = graph->ends; ends < graph->ends + 2 * graph->edges; ends += 2) {
        if (!(ends[0] == a && (b < 0 || ends[1] == b)) &&
            !(ends[1] == a && (b < 0 || ends[0] == b))) {
            graph->ends[2 * kept] = ends[0];
            graph->ends[2 * kept++ + 1] = ends[1];
        }
    }
    graph->edges = kept;
}

/* A small torus or mesh, which the job knows for what it is. */
static void make_topology(trd_random *random, network *in)
{
    const int rows = trd_random_between(random, 2, 4);
    const int columns = trd_random_between(random, 2, rows == 4 ? 3 : 5);
    const int wraps[] = {trd_random_below(random, 2), trd_random_below(random, 2)};
    small_graph *graph = &in->left;
    *graph = (small_graph){.vertices = rows * columns};
    for (int end = 0; end < 2 * graph->vertices; end++) {
        const int vertex = end / 2;
        const int axis = end % 2;
        const int side = axis == 0 ? rows : columns;
        const bool last = (axis == 0 ? vertex / columns : vertex % columns) == side - 1;
        if (!last || (wraps[axis] == 1 && side > 2)) {
            graph->ends[2 * graph->edges] = vertex;
            graph->ends[2 * graph->edges++ + 1] =
                vertex + (axis == 0 ? columns : 1) * (last ? 1 - side : 1);
        }
    }
    char name[32];
    trd_format(name, sizeof name, "torus:%dx%d:%d,%d", rows, columns, wraps[0], wraps[1]);
    assert_ok(toroid_graph_read(name, NULL, &in->graph, &error));
}

static void add_failures(trd_random *random, bool simple, small_graph *left,
                         toroid_options *options)
{
    if (simple && one_in(random, 3)) {
        const int64_t *ends = left->ends + (int64_t)2 * trd_random_below(random, (int)left->edges);
        const double link[] = {(double)ends[0], (double)ends[1]};
        assert_ok(toroid_options_set_list(options, "failed-links", link, 2, &error));
        drop_edges(left, ends[0], ends[1]);
    }
    const int vertex = trd_random_below(random, left->vertices);
    if ((left->pinned >> vertex & 1) == 0 && one_in(random, 3)) {
        assert_ok(toroid_options_set_int(options, "failed", vertex, &error));
        drop_edges(left, vertex, -1);
    }
}

void try_decycle(trd_random *random)
{
    network in = {small_graph_of(trd_random_below(random, INT32_MAX)), NULL};
    const bool topology = one_in(random, 3);
    if (topology) {
        make_topology(random, &in);
        in.left.pinned =
            one_in(random, 3) ? 5U << trd_random_below(random, in.left.vertices - 2) : 0;
    } else {
        assert_ok(toroid_graph_from_edges(in.left.vertices, in.left.edges, in.left.ends, &in.graph,
                                          &error));
    }
    const bool randomised = one_in(random, 5);
    toroid_options *options = options_of("%s", randomised ? "method=random runs=5" : "");
    set_members(options, "keep", in.left.pinned);
    add_failures(random, topology, &in.left, options);
    const int size = best_decycling(&in.left, in.left.pinned);
    const double optimum = size == NO_SET ? HUGE_VAL : size;
    run_trial(&(trial){&in, options, solve, measure, optimum, optimum, !randomised, NULL}, random);
    toroid_options_free(options);
    toroid_graph_free(in.graph);
}
