/* Where the codes that take only equal tiles put their cuts. */
#ifndef TRD_PARTITION_PROBLEM_TILE_RULE_H
#define TRD_PARTITION_PROBLEM_TILE_RULE_H

#include "partition/problem/stencil.h"

/* In the order of the option "tiles". */
typedef enum trd_tile_rule { TRD_TILES_UNEQUAL, TRD_TILES_NEMO, TRD_TILES_FMS } trd_tile_rule;

/* Fills in at[0] = 0 to at[slabs] = side. The rule says where the remainder goes: spread evenly
 * (TRD_TILES_UNEQUAL), to the first slabs (NEMO), or to both ends (FMS, whose widths can differ by
 * 2). False, with `at` untouched, where the code would refuse the layout. */
bool trd_equal_cuts(trd_tile_rule rule, int32_t side, int32_t slabs, int32_t *at);

/* The same for an axis of a grid that may have a fold. NEMO then takes the remainder of y from the
 * last slab, and FMS refuses slabs of x that are not mirrored. After a refusal, `at` means nothing.
 */
bool trd_rule_cuts(trd_tile_rule rule, const trd_stencil *stencil, int axis, int32_t slabs,
                   int32_t *at);

/* The default of the option "land-halo". NEMO decides for itself which tiles to drop, and keeps any
 * with ocean within 1 cell (mpp_is_ocean): with a smaller halo a plan would give it too few ranks.
 * MOM6's halo is 4 cells wide. */
static inline int32_t trd_default_land_halo(trd_tile_rule rule)
{
    return rule == TRD_TILES_FMS ? 4 : rule == TRD_TILES_NEMO ? 1 : 0;
}

#endif
