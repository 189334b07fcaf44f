/* What the user would run without toroid, and what the summary measures the gain against. */
#ifndef TRD_PARTITION_CODES_BASELINE_H
#define TRD_PARTITION_CODES_BASELINE_H

#include "partition/problem/request.h"

typedef struct trd_baseline {
    const char *name; /* NULL where no code makes a choice of its own */
    double cost;
    bool has_grid;
    int32_t slabs[TRD_AXES];
} trd_baseline;

/* The own choice of the code that the option "for" or "tiles" names, at the request's cost. For a
 * list of boxes it is AMReX's, and for any other graph the equal split. */
toroid_status trd_cost_own_choice(const trd_request *request, trd_baseline *baseline,
                                  toroid_error *error);

#endif
