/* Removing one vertex after another, with the cheap rules in between. */
#ifndef TRD_DECYCLE_GREEDY_H
#define TRD_DECYCLE_GREEDY_H

#include "base/random.h"
#include "decycle/multigraph.h"

typedef enum trd_greed {
    TRD_BY_LOT,   /* with a chance in proportion to the degree */
    TRD_BY_DEGREE /* the highest, with ties broken at random */
} trd_greed;

/* Takes vertices until none is left of a graph to which the cheap rules have been applied. */
void trd_take_greedily(trd_multigraph *graph, trd_greed greed, trd_random *random);

#endif
