/* A placement as a plan. */
#ifndef TRD_PLACE_REPORT_H
#define TRD_PLACE_REPORT_H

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

/* `placing` is as trd_placing_open left it. Every cost is worked out afresh. */
toroid_status trd_plan_of_placement(const trd_placing *placing, const trd_placement *placement,
                                    const toroid_options *options, toroid_plan **plan,
                                    toroid_error *error);

#endif
