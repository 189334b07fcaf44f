#include "isoperimetry/lattice.h"

static void copy_axis(trd_lattice *to, int at, const trd_lattice *from, int axis)
{
    to->origin[at] = from->origin[axis];
    to->side[at] = from->side[axis];
    to->first[at] = from->first[axis];
    to->last[at] = from->last[axis];
}

trd_lattice trd_lattice_of(const trd_topology *topology, trd_objective objective)
{
    trd_lattice lattice = {.nodes = topology->nodes};
    for (int axis = 0; axis < topology->axes; axis++) {
        const int cut = trd_axis_cut(topology, axis);
        if (cut == 0) {
            continue;
        }
        int at = lattice.axes++;
        for (; at > 0 && lattice.side[at - 1] < topology->side[axis]; at--) {
            copy_axis(&lattice, at, &lattice, at - 1);
        }
        lattice.origin[at] = axis;
        lattice.side[at] = topology->side[axis];
        lattice.first[at] = (uint8_t)(objective == TRD_MOST_INTERNAL ? 1 : cut);
        lattice.last[at] = (uint8_t)(objective == TRD_MOST_INTERNAL ? cut - 1 : cut);
    }
    return lattice;
}

int64_t trd_lattice_full_cost(const trd_lattice *lattice)
{
    int64_t cost = 0;
    for (int axis = 0; axis < lattice->axes; axis++) {
        cost += lattice->nodes / lattice->side[axis] * (lattice->first[axis] - lattice->last[axis]);
    }
    return cost;
}

trd_lattice trd_lattice_mirrored(const trd_lattice *lattice)
{
    trd_lattice mirrored = *lattice;
    for (int axis = 0; axis < lattice->axes; axis++) {
        mirrored.first[axis] = lattice->last[axis];
        mirrored.last[axis] = lattice->first[axis];
    }
    return mirrored;
}

trd_lattice trd_lattice_reversed(const trd_lattice *lattice)
{
    trd_lattice reversed = *lattice;
    for (int axis = 0; axis < lattice->axes; axis++) {
        copy_axis(&reversed, axis, lattice, lattice->axes - 1 - axis);
    }
    return reversed;
}
