/* What the odd rings of a mesh cost. */
#ifndef TRD_DECYCLE_WALLS_H
#define TRD_DECYCLE_WALLS_H

#include "decycle/network.h"

/* Every decycling set holds both ends of at least this many edges. 0 for any graph but a mesh. */
int64_t trd_least_inner_edges(const trd_network *network);

#endif
