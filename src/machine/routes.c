/* The links that a message crosses. */
#include <math.h>

#include "machine/machine.h"

static int torus_route(const trd_torus *torus, int32_t from, int32_t to, int64_t *links)
{
    int count = 0;
    int32_t site = from;
    int32_t stride = (int32_t)torus->topology.nodes;
    for (int axis = 0; axis < torus->topology.axes; axis++) {
        const int32_t side = (int32_t)torus->topology.side[axis];
        const int32_t round = torus->round[axis];
        const int32_t goal = trd_torus_coordinate(torus, to, axis);
        int32_t at = trd_torus_coordinate(torus, from, axis);
        const bool down = 2 * (goal >= at ? goal - at : goal - at + round) > round;
        stride /= side;
        while (at != goal) {
            links[count++] = trd_torus_link(torus, site, axis, down);
            const int32_t above = at == side - 1 ? 0 : at + 1;
            const int32_t below = at == 0 ? side - 1 : at - 1;
            const int32_t next = down ? below : above;
            site += (next - at) * stride;
            at = next;
        }
    }
    return count;
}

static int tree_route(const trd_tree *tree, int32_t from, int32_t to, int64_t *links)
{
    int64_t descent[TRD_TREE_LEVELS];
    int count = 0;
    int32_t up = tree->level_start[tree->levels] + tree->position[from];
    int32_t down = tree->level_start[tree->levels] + tree->position[to];
    for (int level = tree->levels - 1; up != down; level--) {
        if (isfinite(tree->bandwidth[level])) {
            links[count] = trd_tree_link(up, false);
            descent[count++] = trd_tree_link(down, true);
        }
        up = tree->vertex[up].parent;
        down = tree->vertex[down].parent;
    }
    for (int at = 0; at < count; at++) {
        links[count + at] = descent[count - 1 - at];
    }
    return 2 * count;
}

int trd_route(const toroid_machine *machine, int32_t from, int32_t to, int64_t *links)
{
    switch (machine->kind) {
    case TRD_MACHINE_TORUS:
        return torus_route(&machine->torus, from / machine->slots, to / machine->slots, links);
    case TRD_MACHINE_TREE:
        return tree_route(&machine->tree, from, to, links);
    default:
        return 0;
    }
}

double trd_link_bandwidth(const toroid_machine *machine, int64_t link)
{
    if (machine->kind == TRD_MACHINE_TORUS) {
        return machine->torus.bandwidth[link / 2 % machine->torus.topology.axes];
    }
    const trd_tree *tree = &machine->tree;
    int level = 0;
    while (level + 1 < tree->levels && link / 2 >= tree->level_start[level + 2]) {
        level++;
    }
    return tree->bandwidth[level];
}
