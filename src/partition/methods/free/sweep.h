/* Which moves a group tries. */
#ifndef TRD_PARTITION_METHODS_FREE_SWEEP_H
#define TRD_PARTITION_METHODS_FREE_SWEEP_H

#include "partition/methods/free/moves.h"

/* Sweeps the group's border until about `work` is done. */
void trd_group_work(const trd_annealing_state *annealing, trd_thread_group *group, int64_t work);

#endif
