/* No export may drop a cell. These check, on the grid itself, that a plan leaves out only holes. */
#ifndef TRD_PARTITION_OUTPUT_LAND_H
#define TRD_PARTITION_OUTPUT_LAND_H

#include "partition/output/forms.h"

/* Rejects a plan that gives some cell to no part, and refuses one with a cell within `halo` of a
 * dropped tile. `owners`, unless NULL, receives the owner of each cell, TRD_NO_PART for a hole. */
toroid_status trd_check_land(trd_export *job, int32_t halo, const int32_t **owners,
                             toroid_error *error);

/* The same without a halo, for the forms that merely restate the boxes. It does nothing where those
 * fill the grid, or where the grid is no longer to be had. */
toroid_status trd_check_land_if_possible(trd_export *job, toroid_error *error);

#endif
