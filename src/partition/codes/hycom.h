/* The parts of HYCOM's row that have files of their own. Its tiles lie in strips of rows. With the
 * Arctic fold, those of the top strip are of one width, and no strip has more tiles. */
#ifndef TRD_PARTITION_CODES_HYCOM_H
#define TRD_PARTITION_CODES_HYCOM_H

#include "partition/codes/ocean.h"

enum { TRD_HYCOM_HALO = 6 };

/* Whether the top strip under the fold may have so many tiles. */
static inline bool trd_fits_arctic(int32_t side, int32_t tiles)
{
    return tiles == 1 || (tiles > 0 && tiles % 2 == 0 && side % tiles == 0);
}

/* In patch_input.c. */

/* For qsort: HYCOM numbers its tiles strip by strip. */
int trd_compare_hycom_tiles(const void *left, const void *right);

/* What keeps HYCOM from running these tiles in this order, or NULL. */
const char *trd_fault_of_patches(const trd_stencil *stencil, const trd_layout *layout);

toroid_status trd_write_patch_input(trd_export *job, toroid_error *error);

/* In water_shares.c. */

/* Strips with equal shares of water, each with as many tiles, as HYCOM's partit aims for. */
toroid_status trd_share_water(const trd_request *request, trd_pool *pool, trd_layout *layout,
                              toroid_error *error);

/* A heuristic, which raises no bound. */
toroid_status trd_search_arctic(trd_search *search, toroid_error *error);

#endif
