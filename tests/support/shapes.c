#include "support/shapes.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "support/check.h"

typedef struct walk {
    int nodes;
    int degree[MOST_ORACLE_NODES];
    int neighbour[MOST_ORACLE_NODES][2 * TRD_TOPOLOGY_AXES];
    bool before[MOST_ORACLE_NODES][2 * TRD_TOPOLOGY_AXES]; /* one step back, without wrapping */
    bool inside[MOST_ORACLE_NODES];
    uint64_t busy;
    bool down_sets;
    best_sets best;
} walk;

trd_topology topology_of(const char *text)
{
    trd_topology topology;
    assert_ok(trd_topology_parse(text, &topology, &error));
    return topology;
}

static void join(walk *sets, int from, int to, bool wraps)
{
    sets->neighbour[from][sets->degree[from]++] = to;
    sets->before[to][sets->degree[to]] = !wraps;
    sets->neighbour[to][sets->degree[to]++] = from;
}

static void visit(walk *sets, int from, int size, int internal, int external)
{
    sets->best.fewest_external[size] = TRD_MIN(sets->best.fewest_external[size], external);
    sets->best.most_internal[size] = TRD_MAX(sets->best.most_internal[size], internal);
    for (int node = from; node < sets->nodes; node++) {
        bool allowed = sets->down_sets || (sets->busy >> node & 1) == 0;
        int joined = 0;
        for (int at = 0; at < sets->degree[node] && allowed; at++) {
            const bool inside = sets->inside[sets->neighbour[node][at]];
            joined += inside;
            allowed = inside || !sets->down_sets || !sets->before[node][at];
        }
        if (allowed) {
            sets->inside[node] = true;
            visit(sets, node + 1, size + 1, internal + joined,
                  external + sets->degree[node] - 2 * joined);
            sets->inside[node] = false;
        }
    }
}

static best_sets best_of(const trd_topology *topology, uint64_t busy, bool down_sets)
{
    assert_true(topology->nodes <= (down_sets ? MOST_ORACLE_NODES : 64));
    walk sets = {.nodes = (int)topology->nodes, .busy = busy, .down_sets = down_sets};
    int stride = 1;
    for (int axis = topology->axes - 1; axis >= 0; axis--) {
        const int side = (int)topology->side[axis];
        for (int node = 0; node < sets.nodes; node++) {
            if (node / stride % side < side - 1) {
                join(&sets, node, node + stride, false);
            } else if (side > 2 && topology->periodic[axis]) {
                join(&sets, node, node - (side - 1) * stride, true);
            }
        }
        stride *= side;
    }
    for (int size = 0; size <= sets.nodes; size++) {
        sets.best.fewest_external[size] = INT32_MAX;
    }
    visit(&sets, 0, 0, 0, 0);
    return sets.best;
}

best_sets best_of_all_sets(const trd_topology *topology, uint64_t busy)
{
    return best_of(topology, busy, false);
}

best_sets best_of_down_sets(const trd_topology *topology)
{
    return best_of(topology, 0, true);
}

static void extend(const char *sides, const char *wraps, int axes, int least_side, int most_nodes,
                   void (*check)(const char *text))
{
    char more_sides[128];
    char more_wraps[128];
    if (axes == 0) {
        snprintf(more_sides, sizeof more_sides, "torus:%.60s:%.50s", sides, wraps);
        check(more_sides);
        return;
    }
    for (int side = least_side; side <= most_nodes; side++) {
        for (int wrap = 0; wrap <= (side > 2); wrap++) {
            snprintf(more_sides, sizeof more_sides, "%.100s%d%s", sides, side, axes > 1 ? "x" : "");
            snprintf(more_wraps, sizeof more_wraps, "%.100s%d%s", wraps, wrap, axes > 1 ? "," : "");
            extend(more_sides, more_wraps, axes - 1, side, most_nodes / side, check);
        }
    }
}

void for_each_topology(int axes, int least_side, int most_nodes, void (*check)(const char *text))
{
    extend("", "", axes, least_side, most_nodes, check);
}

toroid_plan *verified_shape(const char *topology, int64_t size, toroid_options *options)
{
    toroid_plan *plan = NULL;
    assert_ok(toroid_shape(topology, size, options, &plan, &error));
    assert_ok(toroid_shape_verify(plan, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}
