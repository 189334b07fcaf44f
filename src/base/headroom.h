/* How much memory is left. An allocation that succeeds proves little: the system may promise more
 * than it has, and kill the process once the pages are used. */
#ifndef TRD_BASE_HEADROOM_H
#define TRD_BASE_HEADROOM_H

#include <stdbool.h>

#include "base/error.h"

/* The least limit, in bytes, on the control groups that the file `membership` lists and on those
 * above them, which are mounted at `root`. Infinite if there is none. */
double trd_group_memory_limit(const char *membership, const char *root);

/* Whether `bytes` more fit beside what the process holds, within the computer's memory and the
 * limits of `ulimit -v` and of a container or batch job. Small sizes fit without a look. */
bool trd_memory_fits(double bytes);

/* For a job to call before it starts, with a size that it is sure to need. */
toroid_status trd_check_memory(double bytes, const char *purpose, toroid_error *error);

void trd_explain_memory(double bytes, const char *purpose, toroid_error *error);

#endif
