/* Tori, meshes and hypercubes as machines. */
#include "machine/build.h"

/* An axis takes less than one bit more than its share of the 26 that number the sites. */
static void pack_coordinates(trd_torus *torus, int32_t sites)
{
    const trd_topology *topology = &torus->topology;
    int bits = 0;
    for (int axis = topology->axes - 1; axis >= 0; axis--) {
        torus->shift[axis] = bits;
        for (; torus->mask[axis] < topology->side[axis] - 1; bits++) {
            torus->mask[axis] = 2 * torus->mask[axis] + 1;
        }
    }
    for (int32_t site = 1; site < sites; site++) {
        uint64_t code = torus->code[site - 1];
        int axis = topology->axes - 1;
        for (; trd_torus_coordinate(torus, site - 1, axis) == topology->side[axis] - 1; axis--) {
            code &= ~((uint64_t)torus->mask[axis] << torus->shift[axis]);
        }
        torus->code[site] = code + ((uint64_t)1 << torus->shift[axis]);
    }
}

toroid_status trd_make_torus(toroid_machine *machine, const trd_topology *topology,
                             toroid_error *error)
{
    TRD_TRY(trd_set_sites(machine, topology->nodes, trd_slots_option(machine), error));
    trd_torus *torus = &machine->torus;
    machine->kind = TRD_MACHINE_TORUS;
    torus->topology = *topology;
    torus->code = TRD_NEW(&machine->pool, machine->sites, uint64_t);
    TRD_TRY(trd_pool_check(&machine->pool, "the coordinates of the nodes", error));
    pack_coordinates(torus, machine->sites);
    for (int axis = 0; axis < topology->axes; axis++) {
        const int32_t side = (int32_t)topology->side[axis];
        const bool wraps = topology->periodic[axis] && side > 2;
        torus->round[axis] = wraps ? side : 2 * side;
        torus->bandwidth[axis] = 1;
        machine->longest_route += wraps ? side / 2 : side - 1;
    }
    machine->links = machine->sites > 1 ? trd_torus_link(torus, machine->sites, 0, false) : 0;
    return trd_read_bandwidths(machine, topology->axes, "axis", torus->bandwidth, error);
}
