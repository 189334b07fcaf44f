/* Reading a plan from an input that is open already. */
#ifndef TRD_PLAN_READ_H
#define TRD_PLAN_READ_H

#include "io/input.h"
#include "toroid/plan.h"

/* `*plan` must start as NULL, and stays so after a failure. */
toroid_status trd_plan_read(trd_input *input, toroid_plan **plan, toroid_error *error);

#endif
