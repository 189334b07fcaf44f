/* Whole chunks of equal work, shared so that the last processor finishes soonest. */
#ifndef TRD_TILE_CHUNKS_H
#define TRD_TILE_CHUNKS_H

#include "tile/problem.h"

/* Fills in how many chunks each takes, and returns the time: the most of taken / speed. */
double trd_tile_share_chunks(const double *speed, int32_t count, int32_t chunks, int32_t *taken,
                             trd_pool *pool);

/* Lays those chunks out so that every trailing part of them is shared in its least time too, as LU
 * and QR need. */
void trd_tile_deal_chunks(const double *speed, int32_t count, int32_t chunks, const int32_t *taken,
                          int32_t *owner, trd_pool *pool);

/* Both steps in one, for any number of chunks. */
void trd_tile_interleave(const double *speed, int32_t count, int32_t chunks, int32_t *owner,
                         trd_pool *pool);

#endif
