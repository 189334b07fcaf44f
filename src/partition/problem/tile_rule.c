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
