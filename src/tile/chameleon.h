/* The form in which a tile plan is exported. */
#ifndef TRD_TILE_CHAMELEON_H
#define TRD_TILE_CHAMELEON_H

#include "plan/export.h"

toroid_status trd_export_chameleon(trd_export *job, toroid_error *error);

#endif
