/* The search for parts and their processors together. */
#ifndef TRD_PARTITION_MACHINE_SEARCH_H
#define TRD_PARTITION_MACHINE_SEARCH_H

#include "partition/outcome.h"

/* Finds processors for the parts with these loads, each of the speed that it has in `problem`.
 * That is another job, so the caller supplies it. */
typedef toroid_status (*trd_place_fn)(const trd_problem *problem, const trd_loads *loads,
                                      trd_run *run, int32_t *processor, toroid_error *error);

/* Completes a request whose `problem` has been made, and leaves the processors in that problem. The
 * outcome is no worse than the plain plan as `place` places it. `parts` may be 0. */
toroid_status trd_solve_on_machine(trd_request *request, const toroid_machine *machine,
                                   int64_t parts, const toroid_options *options, trd_place_fn place,
                                   trd_run *run, trd_pool *pool, trd_outcome *outcome,
                                   toroid_error *error);

#endif
