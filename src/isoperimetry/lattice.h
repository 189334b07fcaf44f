/* The one problem behind both of a shape's objectives.
 *
 * Push the nodes of every line of a set towards coordinate 0, axis after axis, until none moves.
 * Each line ends with the fewest cut edges and the most inner ones that its count allows, and two
 * neighbouring lines end up nested, which is the best for the edges between them. So for either
 * objective some best set is a down-set: with each node it holds all that lie before it.
 *
 * On a down-set, a line along axis a that holds a node costs first[a], less last[a] if it is full.
 * With first = last = the edges that cut the axis, the lines sum to the external edges. With
 * first = 1, and last = 1 on rings alone, they sum to axes x nodes - internal edges. */
#ifndef TRD_ISOPERIMETRY_LATTICE_H
#define TRD_ISOPERIMETRY_LATTICE_H

#include "model/topology.h"

typedef enum trd_objective { TRD_FEWEST_EXTERNAL, TRD_MOST_INTERNAL } trd_objective;

/* A topology without its sides of 1, the longest axis first. */
typedef struct trd_lattice {
    int axes;
    int origin[TRD_TOPOLOGY_AXES]; /* the axis's number in the topology */
    int64_t side[TRD_TOPOLOGY_AXES];
    uint8_t first[TRD_TOPOLOGY_AXES];
    uint8_t last[TRD_TOPOLOGY_AXES];
    int64_t nodes;
} trd_lattice;

/* The edges that it takes to cut a line along `axis` in two: 2 on a ring, 0 on a side of 1. */
static inline int trd_axis_cut(const trd_topology *topology, int axis)
{
    return (topology->side[axis] > 1) + (topology->side[axis] > 2 && topology->periodic[axis]);
}

trd_lattice trd_lattice_of(const trd_topology *topology, trd_objective objective);

/* The cost of the set of all nodes. */
int64_t trd_lattice_full_cost(const trd_lattice *lattice);

/* What a down-set leaves out is a down-set seen from the far corner. The set costs the full cost
 * plus what the rest costs in this mirrored lattice. */
trd_lattice trd_lattice_mirrored(const trd_lattice *lattice);

/* The same lattice with its axes in the opposite order. */
trd_lattice trd_lattice_reversed(const trd_lattice *lattice);

#endif
