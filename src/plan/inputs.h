/* Notes in a plan the files that it was made from, and finds them again. */
#ifndef TRD_PLAN_INPUTS_H
#define TRD_PLAN_INPUTS_H

#include <limits.h>

#include "plan/plan.h"

/* Adds a record to the plan's list of inputs. `path` and `description` may be NULL. */
void trd_put_input(trd_field *inputs, const char *role, uint64_t hash, const char *path,
                   const char *description);

/* `record` is the place in the plan of a "path" and an "absolute_path". The result is one of
 * those, or is written to `beside`. */
const char *trd_find_input(const toroid_plan *plan, const char *record, char beside[PATH_MAX]);

#endif
