/* Quick ways to a fair plan, for the local search to begin with. Each leaves a measured tiling. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_STARTS_H
#define TRD_PARTITION_METHODS_RECTILINEAR_STARTS_H

#include "partition/methods/rectilinear/tiling.h"

/* Cuts each axis on its own: into equal lengths if `blend` is 0, into equal weights if it is 1. An
 * axis that wraps starts at a random place, unless `random` is NULL. */
void trd_start_blended(trd_tiling *tiling, double blend, trd_random *random);

/* Cuts each axis in turn as well as the others allow, until that gains nothing (Nicol 1994). */
void trd_recut_axes(trd_tiling *tiling, trd_pool *pool);

/* Narrows the slabs that hold heavy tiles, on all axes at once, in ever smaller steps. Like the
 * subgradient method of Balin, An, Yasar and Catalyurek (SGORP), it can follow a diagonal, where
 * moving one axis alone gains nothing. */
void trd_even_out(trd_tiling *tiling, int steps, trd_pool *pool);

/* Spreads cuts like those of `from` over another number of slabs. They still need tidying. */
void trd_resample(int axes, const trd_cuts *from, trd_cuts *to);

#endif
