/* A part that has filled a bay up to a narrow strait cannot shrink, since any retreat lengthens its
 * border by more than it sheds. */
#ifndef TRD_PARTITION_METHODS_FREE_STRAITS_H
#define TRD_PARTITION_METHODS_FREE_STRAITS_H

#include "partition/methods/free/state.h"

/* For each heavy part with a very short border, moves a neighbour to the far end of that part, and
 * leaves the neighbour's old nodes without an owner. The state must have been measured, and its
 * graph have no holes. False if there is no such part; otherwise the plan needs repair. Running out
 * of memory is noted in the state's pool. */
bool trd_split_parts_behind_straits(const trd_free_state *state);

#endif
