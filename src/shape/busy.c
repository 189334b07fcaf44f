/* The most compact set of free nodes: the ideal shape if it fits anywhere, else a search. */
#include <math.h>

#include "base/arithmetic.h"
#include "shape/machine.h"

static const char price_method[] = "the cheapest free nodes, with the edges shared out among them";
static const char search_method[] = "a search of all sets of free nodes";

/* Where a node of the ideal shape lands. Along a ring the shape is shifted by `move`; along an open
 * axis, where it needs its wall, a move of 1 mirrors it. */
static int64_t moved_node(const trd_topology *topology, int64_t node, const int64_t *move)
{
    int64_t position[TRD_TOPOLOGY_AXES];
    trd_node_position(topology, node, position);
    for (int axis = 0; axis < topology->axes; axis++) {
        if (trd_axis_cut(topology, axis) == 2) {
            position[axis] += move[axis];
        } else if (move[axis] == 1) {
            position[axis] = topology->side[axis] - 1 - position[axis];
        }
    }
    return trd_node_at(topology, position);
}

static bool place_ideal(const trd_machine *machine, const int64_t *ideal, trd_run *run,
                        trd_pick *pick)
{
    const trd_topology *topology = machine->topology;
    int64_t moves[TRD_TOPOLOGY_AXES] = {0};
    int64_t move[TRD_TOPOLOGY_AXES] = {0};
    for (int axis = 0; axis < topology->axes; axis++) {
        const int cut = trd_axis_cut(topology, axis);
        moves[axis] = cut == 2 ? topology->side[axis] : cut + 1;
    }
    trd_budget budget = trd_budget_new(run, trd_shape_work(run));
    int32_t fitting = 0;
    do {
        fitting = 0;
        while (fitting < pick->size &&
               machine->index[moved_node(topology, ideal[fitting], move)] >= 0) {
            fitting++;
        }
    } while (fitting < pick->size && trd_spend(&budget, (fitting + 1LL) * 4 * topology->axes) &&
             trd_next_position(topology->axes, moves, move));
    for (int32_t at = 0; at < pick->size && fitting == pick->size; at++) {
        pick->inside[machine->index[moved_node(topology, ideal[at], move)]] = true;
    }
    return fitting == pick->size;
}

bool trd_can_search_free_nodes(const trd_shape_request *request)
{
    return request->busy_count > 0 &&
           request->topology.nodes - request->busy_count <= TRD_MOST_SEARCHED;
}

static void prove(const trd_shape_request *request, const trd_machine *machine, trd_run *run,
                  trd_pool *pool, trd_pick *pick, trd_shape *shape)
{
    shape->beyond_search = pick->bound < pick->cost && !trd_can_search_free_nodes(request);
    if (pick->bound < pick->cost && !shape->beyond_search) {
        const int64_t before = pick->bound;
        trd_budget budget = trd_budget_new(run, run->exact ? HUGE_VAL : trd_shape_work(run));
        trd_search_picks(machine, &budget, pool, pick);
        if (pick->bound > before) {
            shape->bound.method = search_method;
            shape->bound_from_search = true;
        }
    }
}

void trd_avoid_busy_nodes(const trd_shape_request *request, trd_run *run, trd_pool *pool,
                          trd_shape *shape)
{
    const int64_t scale = request->objective == TRD_MOST_INTERNAL ? -2 : 1;
    trd_machine machine;
    trd_pick pick = {(int32_t)request->size, TRD_NEW(pool, request->topology.nodes, bool),
                     INT64_MAX, scale * shape->bound.edges};
    shape->nodes = TRD_NEW(pool, request->size, int64_t);
    if (!trd_machine_make(request, pool, &machine)) {
        return;
    }
    trd_list_nodes(&request->topology, shape->cuboids.items, shape->cuboids.count, shape->nodes);
    shape->cuboids.count = 0;
    if (place_ideal(&machine, shape->nodes, run, &pick)) {
        pick.cost = scale * trd_edges_for(request->objective, shape->edges);
    }
    if (pick.cost > pick.bound) {
        trd_bound_pick(&machine, run, pool, &pick);
    }
    if (pick.bound > scale * shape->bound.edges) {
        shape->bound.method = price_method;
        shape->bound_from_search = false;
    }
    trd_run_forget(run);
    trd_improve_pick(&machine, run, pool, &pick);
    if (request->objective == TRD_FEWEST_EXTERNAL) {
        trd_run_note_cost(run, (double)pick.cost);
        trd_run_note_bound(run, (double)pick.bound);
    }
    prove(request, &machine, run, pool, &pick, shape);

    int64_t listed = 0;
    for (int32_t node = 0; node < machine.count; node++) {
        if (pick.inside[node]) {
            shape->nodes[listed++] = machine.node[node];
        }
    }
    shape->edges = trd_node_edges(&request->topology, shape->nodes, listed);
    shape->bound.edges = pick.bound / scale;
}
