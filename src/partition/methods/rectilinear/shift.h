/* Moves all the cuts of one axis at once, to the best of a few nearby positions for each.
 *
 * The largest load is a poor guide, since most moves leave it as it is. The guide here is the
 * penalty: the sum, over the tiles, of multiplier x (load - level)^2 where the load is above the
 * level. It is a sum over slabs, so a shortest path finds its least value, and nothing assumes that
 * a load grows with its tile. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_SHIFT_H
#define TRD_PARTITION_METHODS_RECTILINEAR_SHIFT_H

#include "partition/methods/rectilinear/tiling.h"

typedef struct trd_shifter trd_shifter;

/* Running out of memory is noted in the pool. */
trd_shifter *trd_shifter_new(trd_tiling *tiling, trd_random *random, trd_pool *pool);

/* Takes a measured tiling, and leaves one. `multiplier` has a number per tile; `reach` is about how
 * far a cut may go, as a share of a slab's width. False if no cut moved. */
bool trd_shift(trd_shifter *shifter, int axis, const double *multiplier, double level,
               double reach);

#endif
