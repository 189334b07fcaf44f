/* A saved plan, set up again on its grid. */
#ifndef TRD_PARTITION_SAVED_H
#define TRD_PARTITION_SAVED_H

#include "partition/problem/request.h"

/* Starts as {0}. */
typedef struct trd_saved {
    trd_pool pool;
    toroid_options *options;
    trd_run run;
    trd_request request;
    trd_layout layout;
} trd_saved;

/* Takes the threads and the callback from `options`, and all else from the plan. Rejects a grid
 * that is not the plan's. Close `saved` whatever the result. */
toroid_status trd_saved_open(const toroid_plan *plan, const toroid_grid *grid,
                             const toroid_options *options, trd_saved *saved, toroid_error *error);
void trd_saved_close(trd_saved *saved);

#endif
