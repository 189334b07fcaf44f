/* Keeps a file that is about to be written from replacing an input. */
#ifndef TRD_PLAN_OVERWRITE_H
#define TRD_PLAN_OVERWRITE_H

#include "plan/plan.h"
#include "toroid/grid.h"

/* toroid_plan_check_output, but `path` may be the file that the plan was loaded from. */
toroid_status trd_protect_inputs(const toroid_plan *plan, const char *path, toroid_error *error);

/* toroid_plan_check_output, for a call that is given the plan's grid, which may have moved. */
toroid_status trd_protect_grid(const toroid_plan *plan, const toroid_grid *grid, const char *path,
                               toroid_error *error);

#endif
