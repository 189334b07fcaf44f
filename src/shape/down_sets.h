/* The exact search over the down-sets of a lattice. */
#ifndef TRD_SHAPE_DOWN_SETS_H
#define TRD_SHAPE_DOWN_SETS_H

#include "base/run.h"
#include "isoperimetry/layers.h"
#include "shape/nodes.h"

typedef struct trd_descent {
    int64_t bound;       /* no down-set costs less; the search raises it */
    int64_t cost;        /* of a known one; the search lowers it only to the bound */
    int64_t offset;      /* added to the lattice's cost to give those two */
    bool complement;     /* the answer is what the down-set leaves out */
    trd_cuboids *better; /* is emptied and filled if the cost falls */
} trd_descent;

/* The layers must have two axes or more and reach `size`, which is at least 1. */
void trd_search_down_sets(const trd_layers *layers, int64_t size, trd_budget *budget,
                          trd_descent *descent);

#endif
