/* Holds a plan's claims against a plan that was worked out again. */
#ifndef TRD_PLAN_COMPARE_H
#define TRD_PLAN_COMPARE_H

#include "plan/plan.h"

/* Rejects, naming the place, if the field `name` of `plan` says anything that `truth` denies. Whole
 * numbers must be equal, and others within 1e-9. A field that either lacks is no claim, so that
 * releases can add fields. */
toroid_status trd_compare_claim(const toroid_plan *plan, const toroid_plan *truth, const char *name,
                                toroid_error *error);

#endif
