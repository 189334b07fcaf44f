/* Processors in groups: those of a node, or of a column. */
#ifndef TRD_TILE_MEMBERSHIP_H
#define TRD_TILE_MEMBERSHIP_H

#include "tile/tree.h"

/* A group for each key, in ascending order of the keys. Sorts `entries`, whose indices are
 * processors. The result is of no use if `pool` has failed. */
trd_tile_membership trd_tile_group_by_key(const trd_tile_problem *problem, trd_tile_entry *entries,
                                          int32_t count, trd_pool *pool);

/* The columns from left to right. A processor without a zone is in none. */
trd_tile_membership trd_tile_columns_of(const trd_tile_problem *problem, const trd_tile_zone *zones,
                                        trd_pool *pool);

#endif
