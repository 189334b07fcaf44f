/* Which moves a team tries. */
#ifndef TRD_PARTITION_METHODS_FREE_SWEEP_H
#define TRD_PARTITION_METHODS_FREE_SWEEP_H

#include "partition/methods/free/moves.h"

/* Sweeps the team's border until about `work` is done. */
void trd_team_work(const trd_arena *arena, trd_team *team, int64_t work);

#endif
