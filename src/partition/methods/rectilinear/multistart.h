/* Shares the work among process grids and starts: many get a little, and the best get more. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_MULTISTART_H
#define TRD_PARTITION_METHODS_RECTILINEAR_MULTISTART_H

#include "partition/methods/rectilinear/tiling.h"

/* `best` takes part if it has cuts, and is replaced by the best trial, which need not be valid. It
 * stays as it is if no process grid fits. Running out of memory is noted in the pool. */
void trd_run_multistart(const trd_tiling_context *context, trd_candidate *best, trd_pool *pool);

#endif
