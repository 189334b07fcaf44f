#include "shape/nodes.h"

#include <stdlib.h>

#include "base/arithmetic.h"

int64_t trd_volume(int axes, const int64_t *size)
{
    int64_t volume = 1;
    for (int axis = 0; axis < axes; axis++) {
        volume *= size[axis];
    }
    return volume;
}

void trd_node_position(const trd_topology *topology, int64_t node, int64_t *position)
{
    for (int axis = topology->axes - 1; axis >= 0; axis--) {
        position[axis] = node % topology->side[axis];
        node /= topology->side[axis];
    }
}

int64_t trd_node_at(const trd_topology *topology, const int64_t *position)
{
    int64_t node = 0;
    for (int axis = 0; axis < topology->axes; axis++) {
        node = node * topology->side[axis] + position[axis] % topology->side[axis];
    }
    return node;
}

bool trd_next_position(int axes, const int64_t *size, int64_t *position)
{
    for (int axis = axes - 1; axis >= 0; axis--) {
        if (++position[axis] < size[axis]) {
            return true;
        }
        position[axis] = 0;
    }
    return false;
}

static bool absorb(trd_cuboid *cuboid, const trd_cuboid *other)
{
    int along = -1;
    for (int axis = 0; axis < TRD_TOPOLOGY_AXES; axis++) {
        if (cuboid->start[axis] != other->start[axis] || cuboid->size[axis] != other->size[axis]) {
            if (along >= 0) {
                return false;
            }
            along = axis;
        }
    }
    if (along < 0 || (cuboid->start[along] + cuboid->size[along] != other->start[along] &&
                      other->start[along] + other->size[along] != cuboid->start[along])) {
        return false;
    }
    cuboid->start[along] = TRD_MIN(cuboid->start[along], other->start[along]);
    cuboid->size[along] += other->size[along];
    return true;
}

void trd_add_cuboid(trd_cuboids *cuboids, const trd_lattice *lattice, const trd_cuboid *cuboid)
{
    if (trd_volume(lattice->axes, cuboid->size) == 0) {
        return;
    }
    trd_cuboid placed = {{0}, {0}};
    for (int axis = 0; axis < TRD_TOPOLOGY_AXES; axis++) {
        placed.size[axis] = 1;
    }
    for (int axis = 0; axis < lattice->axes; axis++) {
        placed.start[lattice->origin[axis]] = cuboid->start[axis];
        placed.size[lattice->origin[axis]] = cuboid->size[axis];
    }
    for (int64_t at = cuboids->count - 1; at >= 0; at--) {
        if (absorb(&placed, &cuboids->items[at])) {
            cuboids->items[at] = cuboids->items[--cuboids->count];
            at = cuboids->count;
        }
    }
    trd_cuboid *items = trd_pool_grow(cuboids->pool, cuboids->items, &cuboids->capacity,
                                      cuboids->count + 1, sizeof *items);
    if (items != NULL) {
        cuboids->items = items;
        items[cuboids->count++] = placed;
    }
}

/* How many positions along `axis` lie in b, and also in a once that is moved on by `shift`. */
static int64_t shared(const trd_cuboid *a, const trd_cuboid *b, int axis, int64_t shift)
{
    const int64_t low = TRD_MAX(a->start[axis] + shift, b->start[axis]);
    const int64_t high =
        TRD_MIN(a->start[axis] + shift + a->size[axis], b->start[axis] + b->size[axis]);
    return TRD_MAX(high - low, 0);
}

bool trd_cuboids_overlap(int axes, const trd_cuboid *a, const trd_cuboid *b)
{
    int axis = 0;
    while (axis < axes && shared(a, b, axis, 0) > 0) {
        axis++;
    }
    return axis == axes;
}

/* The edges that lead forward along some axis from a node of a to a node of b. */
static int64_t edges_between(const trd_topology *topology, const trd_cuboid *a, const trd_cuboid *b)
{
    int64_t edges = 0;
    int64_t common = 1;
    for (int axis = 0; axis < topology->axes && (edges > 0 || common > 0); axis++) {
        int64_t steps = shared(a, b, axis, 1);
        if (trd_axis_cut(topology, axis) == 2) {
            steps += shared(a, b, axis, 1 - topology->side[axis]);
        }
        const int64_t both = shared(a, b, axis, 0);
        edges = edges * both + common * steps;
        common *= both;
    }
    return edges;
}

static int64_t degree_sum(const trd_topology *topology, const trd_cuboid *cuboid)
{
    const int64_t volume = trd_volume(topology->axes, cuboid->size);
    int64_t sum = 2 * volume * topology->axes;
    for (int axis = 0; axis < topology->axes; axis++) {
        if (trd_axis_cut(topology, axis) < 2) {
            const int walls = (cuboid->start[axis] == 0) +
                              (cuboid->start[axis] + cuboid->size[axis] == topology->side[axis]);
            sum -= volume / cuboid->size[axis] * walls;
        }
    }
    return sum;
}

trd_edges trd_cuboid_edges(const trd_topology *topology, const trd_cuboids *cuboids)
{
    trd_edges edges = {0, 0};
    for (int64_t a = 0; a < cuboids->count; a++) {
        edges.external += degree_sum(topology, &cuboids->items[a]);
        for (int64_t b = 0; b < cuboids->count; b++) {
            edges.internal += edges_between(topology, &cuboids->items[a], &cuboids->items[b]);
        }
    }
    edges.external -= 2 * edges.internal;
    return edges;
}

static int compare_nodes(const void *a, const void *b)
{
    const int64_t left = *(const int64_t *)a;
    const int64_t right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

void trd_sort_nodes(int64_t *nodes, int64_t count)
{
    qsort(nodes, (size_t)count, sizeof *nodes, compare_nodes);
}

bool trd_holds_node(const int64_t *nodes, int64_t count, int64_t node)
{
    return count > 0 && bsearch(&node, nodes, (size_t)count, sizeof *nodes, compare_nodes) != NULL;
}

void trd_list_nodes(const trd_topology *topology, const trd_cuboid *cuboids, int64_t count,
                    int64_t *nodes)
{
    int64_t listed = 0;
    for (int64_t at = 0; at < count; at++) {
        int64_t offset[TRD_TOPOLOGY_AXES] = {0};
        int64_t position[TRD_TOPOLOGY_AXES] = {0};
        do {
            for (int axis = 0; axis < topology->axes; axis++) {
                position[axis] = cuboids[at].start[axis] + offset[axis];
            }
            nodes[listed++] = trd_node_at(topology, position);
        } while (trd_next_position(topology->axes, cuboids[at].size, offset));
    }
    trd_sort_nodes(nodes, listed);
}

int trd_neighbours(const trd_topology *topology, int64_t node, int64_t *neighbours)
{
    int count = 0;
    int64_t stride = 1;
    for (int axis = topology->axes - 1; axis >= 0; axis--) {
        const int64_t last = topology->side[axis] - 1;
        const int64_t position = node / stride % (last + 1);
        const bool ring = trd_axis_cut(topology, axis) == 2;
        if (position < last || ring) {
            neighbours[count++] = node + (position < last ? 1 : -last) * stride;
        }
        if (position > 0 || ring) {
            neighbours[count++] = node - (position > 0 ? 1 : -last) * stride;
        }
        stride *= last + 1;
    }
    return count;
}

trd_edges trd_node_edges(const trd_topology *topology, const int64_t *nodes, int64_t count)
{
    trd_edges edges = {0, 0};
    for (int64_t at = 0; at < count; at++) {
        int64_t neighbours[2 * TRD_TOPOLOGY_AXES];
        const int degree = trd_neighbours(topology, nodes[at], neighbours);
        for (int next = 0; next < degree; next++) {
            const bool inside = trd_holds_node(nodes, count, neighbours[next]);
            edges.internal += inside && neighbours[next] > nodes[at];
            edges.external += !inside;
        }
    }
    return edges;
}
