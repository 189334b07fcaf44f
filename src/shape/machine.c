#include "shape/machine.h"

bool trd_machine_make(const trd_shape_request *request, trd_pool *pool, trd_machine *machine)
{
    const trd_topology *topology = &request->topology;
    const int64_t count = topology->nodes - request->busy_count;
    int64_t most_degree = 0;
    for (int axis = 0; axis < topology->axes; axis++) {
        most_degree += (topology->side[axis] > 1) + (topology->side[axis] > 2);
    }
    *machine = (trd_machine){.topology = topology,
                             .node = TRD_NEW(pool, count, int32_t),
                             .index = TRD_NEW(pool, topology->nodes, int32_t),
                             .start = TRD_NEW(pool, count + 1, int32_t),
                             .neighbour = TRD_NEW(pool, count * most_degree, int32_t),
                             .weight = TRD_NEW(pool, count, int32_t)};
    if (pool->failed) {
        return false;
    }
    for (int64_t at = 0; at < request->busy_count; at++) {
        machine->index[request->busy[at]] = -1;
    }
    for (int32_t node = 0; node < topology->nodes; node++) {
        if (machine->index[node] == 0) {
            machine->node[machine->count] = node;
            machine->index[node] = machine->count++;
        }
    }
    int32_t listed = 0;
    for (int32_t at = 0; at < machine->count; at++) {
        int64_t neighbours[2 * TRD_TOPOLOGY_AXES];
        const int degree = trd_neighbours(topology, machine->node[at], neighbours);
        for (int next = 0; next < degree; next++) {
            if (machine->index[neighbours[next]] >= 0) {
                machine->neighbour[listed++] = machine->index[neighbours[next]];
            }
        }
        machine->start[at + 1] = listed;
        machine->weight[at] = request->objective == TRD_MOST_INTERNAL ? 0 : degree;
    }
    return true;
}

/* Along one line, a cuboid either fits everywhere or nowhere on the axes that are already done. */
static void slide(int32_t *line, int64_t stride, int64_t side, int64_t width, bool ring,
                  int32_t *copy)
{
    if (line[0] < 0) {
        return;
    }
    int32_t sum = 0;
    for (int64_t at = 0; at < side; at++) {
        copy[at] = line[at * stride];
        sum += at < width ? copy[at] : 0;
    }
    for (int64_t at = 0; at < side; at++) {
        line[at * stride] = at + width <= side || (ring && width < side) ? sum : -1;
        sum += copy[at + width < side ? at + width : at + width - side] - copy[at];
    }
}

void trd_count_free(const trd_machine *machine, const int64_t *size, int32_t *counts,
                    int32_t *spare)
{
    const trd_topology *topology = machine->topology;
    for (int64_t node = 0; node < topology->nodes; node++) {
        counts[node] = machine->index[node] >= 0;
    }
    int64_t stride = 1;
    for (int axis = topology->axes - 1; axis >= 0; axis--) {
        const int64_t side = topology->side[axis];
        const bool ring = trd_axis_cut(topology, axis) == 2;
        for (int64_t slab = 0; slab < topology->nodes && size[axis] > 1; slab += side * stride) {
            for (int64_t line = slab; line < slab + stride; line++) {
                slide(counts + line, stride, side, size[axis], ring, spare);
            }
        }
        stride *= side;
    }
}
