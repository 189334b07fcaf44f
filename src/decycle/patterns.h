/* Periodic sets for a mesh, repaired at the seams. Each fills in a set and returns its size. */
#ifndef TRD_DECYCLE_PATTERNS_H
#define TRD_DECYCLE_PATTERNS_H

#include "decycle/network.h"

/* The patterns that suit a mesh are numbered from 0, the most promising first. */
int trd_pattern_count(const trd_mesh *mesh);
int32_t trd_lay_pattern(const trd_network *network, int pattern, uint8_t *set, trd_pool *pool);

/* Whether the pattern meets odd rings with one slanting wall, not a flat wall across each. */
bool trd_pattern_slants(const trd_mesh *mesh, int pattern);

/* Repeats the set of a smaller mesh of the same axes. */
int32_t trd_lay_copies(const trd_network *network, const trd_mesh *tile, const uint8_t *tile_set,
                       uint8_t *set, trd_pool *pool);

#endif
