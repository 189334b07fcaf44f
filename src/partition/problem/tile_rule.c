/* The rules are those of mpp_basesplit in NEMO 4.2 (src/OCE/LBC/mppini.F90) and of
 * mpp_compute_extent in FMS (mpp/include/mpp_domains_define.inc). */
#include "partition/problem/tile_rule.h"

#include "base/arithmetic.h"

static void spread_evenly(int32_t side, int32_t slabs, int32_t *at)
{
    for (int32_t slab = 0; slab <= slabs; slab++) {
        at[slab] = (int32_t)((int64_t)slab * side / slabs);
    }
}

static void wider_first(int32_t side, int32_t slabs, int32_t *at)
{
    for (int32_t slab = 0; slab <= slabs; slab++) {
        at[slab] = slab * (side / slabs) + TRD_MIN(slab, side % slabs);
    }
}

/* Takes a slab from each end in turn, as wide as the mean of what is left, rounded up. */
static void mirrored(int32_t side, int32_t slabs, int32_t *at)
{
    at[0] = 0;
    at[slabs] = side;
    for (int32_t low = 0, high = slabs; high - low >= 2; low++, high--) {
        const int32_t width = (int32_t)trd_divide_up(at[high] - at[low], high - low);
        at[low + 1] = at[low] + width;
        at[high - 1] = at[high] - width;
    }
}

/* An odd side has no mirrored split into an even number of slabs. FMS also forgoes one of an even
 * side into an odd number of narrow slabs, where the middle slab could come out empty. */
static bool fms_mirrors(int32_t side, int32_t slabs)
{
    return side % 2 == slabs % 2 || (slabs % 2 == 1 && slabs < side / 2);
}

bool trd_equal_cuts(trd_tile_rule rule, int32_t side, int32_t slabs, int32_t *at)
{
    if (slabs < 1 || slabs > side) {
        return false;
    }
    if (rule == TRD_TILES_UNEQUAL) {
        spread_evenly(side, slabs, at);
    } else if (rule == TRD_TILES_FMS && fms_mirrors(side, slabs)) {
        mirrored(side, slabs, at);
    } else {
        wider_first(side, slabs, at);
    }
    return true;
}

/* The last slab keeps at least `least` rows, and those before it give up the rest. */
static bool narrow_last(int32_t side, int32_t slabs, int32_t least, int32_t *at)
{
    const int32_t wide = (int32_t)trd_divide_up(side, slabs);
    const int32_t last = TRD_MAX(least, side - (slabs - 1) * wide);
    at[0] = 0;
    if (slabs > 1) {
        wider_first(side - last, slabs - 1, at);
    }
    at[slabs] = side;
    return wide >= least;
}

static bool is_mirrored(int32_t slabs, const int32_t *at)
{
    bool same = true;
    for (int32_t cut = 0; cut <= slabs; cut++) {
        same &= at[cut] == at[slabs] - at[slabs - cut];
    }
    return same;
}

bool trd_rule_cuts(trd_tile_rule rule, const trd_stencil *stencil, int axis, int32_t slabs,
                   int32_t *at)
{
    const int32_t side = stencil->geometry.side[axis];
    if (!trd_equal_cuts(rule, side, slabs, at)) {
        return false;
    }
    if (rule == TRD_TILES_NEMO && trd_folds(stencil, axis)) {
        return narrow_last(side, slabs, stencil->boundary[axis] == TRD_FOLD_T ? 2 : 1, at);
    }
    return rule != TRD_TILES_FMS || !trd_has_fold(stencil) || trd_folds(stencil, axis) ||
           is_mirrored(slabs, at);
}
