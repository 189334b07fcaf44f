/* Finds again a file that a plan was made from. */
#ifndef TRD_IO_FIND_INPUT_H
#define TRD_IO_FIND_INPUT_H

#include <limits.h>

#include "model/plan.h"

/* `record` is the place in the plan of a "path" and an "absolute_path". The result is one of
 * those, or is written to `beside`. */
const char *trd_find_input(const toroid_plan *plan, const char *record, char beside[PATH_MAX]);

#endif
