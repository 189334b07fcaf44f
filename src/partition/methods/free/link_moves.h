/* Moves on a machine, where a border's price depends on its two parts. So a move also changes the
 * loads of third parts, and there is only one group. */
#ifndef TRD_PARTITION_METHODS_FREE_LINK_MOVES_H
#define TRD_PARTITION_METHODS_FREE_LINK_MOVES_H

#include "partition/methods/free/moves.h"

/* Adds what the move does to the halos to its two changes, and returns what it does to third parts.
 * With `charge`, those pay. */
double trd_count_links(trd_free_state *state, trd_move *step, bool charge);

/* The largest factor on a border of the node. Its temperature rises by as much, or the costly
 * borders would be frozen. */
double trd_costliest_border(const trd_free_state *state, int32_t node);

#endif
