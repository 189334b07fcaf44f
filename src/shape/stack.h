/* Shapes that take a few numbers to describe, whatever their size.
 *
 * A stack is some equal layers along one axis, and on top of them a partial layer, which is a stack
 * of one dimension fewer. At any level it may describe the nodes that are left out instead. The
 * cubish polyhedron, the flat shape and the lexicographic order are all stacks. */
#ifndef TRD_SHAPE_STACK_H
#define TRD_SHAPE_STACK_H

#include "base/run.h"
#include "shape/nodes.h"

typedef struct trd_tier {
    int cropped_axis; /* unless `kept` is 0, all from here on lies in its first `kept` positions */
    int64_t kept;
    bool inverted; /* this tier and those after it hold what is left out, from the far corner */
    int axis;
    int64_t size[TRD_TOPOLOGY_AXES]; /* a layer's sides, and along `axis` the full layers */
} trd_tier;

/* Its sizes are in a lattice's axes. With no tiers it is empty. */
typedef struct trd_stack {
    int count;
    trd_tier tiers[TRD_TOPOLOGY_AXES];
    int64_t cost; /* in the lattice */
} trd_stack;

/* All take 0 <= size < nodes. */
void trd_cubish_stack(const trd_lattice *lattice, int64_t size, trd_stack *stack);
/* Full layers across the longest axis; then the same within the partial layer. */
void trd_flat_stack(const trd_lattice *lattice, int64_t size, trd_stack *stack);
/* No worse than those two. It stops at a cost of `enough`. */
void trd_best_stack(const trd_lattice *lattice, int64_t size, int64_t enough, trd_budget *budget,
                    trd_stack *stack);

/* Adds the stack's nodes, or with `complement` all the others. */
void trd_stack_cuboids(const trd_lattice *lattice, const trd_stack *stack, bool complement,
                       trd_cuboids *cuboids);

#endif
