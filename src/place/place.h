/* The search for a placement, for callers inside the library. */
#ifndef TRD_PLACE_PLACE_H
#define TRD_PLACE_PLACE_H

#include "place/placing.h"

typedef struct trd_placement {
    int32_t rows; /* of its SUMMA grid */
    int32_t *where;
    double bound;
    const char *bound_method;
    bool bound_from_search;
    bool stopped;
    int64_t nodes; /* of branch and bound */
} trd_placement;

/* `placing` is as trd_placing_open left it. The placement's memory is in `pool`. */
toroid_status trd_solve_placement(const trd_placing *placing, const toroid_options *options,
                                  trd_pool *pool, trd_placement *placement, toroid_error *error);

/* The same as a step of another job, whose effort and clock it shares. */
toroid_status trd_solve_placement_in(const trd_placing *placing, trd_run *run, trd_pool *pool,
                                     trd_placement *placement, toroid_error *error);

/* Whether branch and bound may raise the bound. */
bool trd_place_can_prove(const trd_placing *placing, bool exact);

#endif
