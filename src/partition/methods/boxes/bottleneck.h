/* The search for the lowest threshold at which jagged strips need no more boxes than there are
 * parts. */
#ifndef TRD_PARTITION_METHODS_BOXES_BOTTLENECK_H
#define TRD_PARTITION_METHODS_BOXES_BOTTLENECK_H

#include "partition/methods/boxes/strips.h"

typedef struct trd_bottleneck_search {
    trd_box root;
    int order[TRD_AXES];
    double bound;     /* no threshold below this can do */
    double threshold; /* the next to try */
    double count;     /* of boxes at the last try */
    double cost;      /* of `boxes`; infinite until some threshold has done */
    trd_box *boxes;
} trd_bottleneck_search;

/* One try, with the narrowest search. */
void trd_try_bottleneck(const trd_estimator *estimator, trd_budget *budget, trd_pool *scratch,
                        trd_bottleneck_search *bottleneck);

/* Closes in on the threshold with ever wider searches while the budget lasts, and at last to within
 * the share `tolerance` of it. */
void trd_lower_bottleneck(const trd_estimator *estimator, double tolerance, trd_budget *budget,
                          trd_pool *scratch, trd_bottleneck_search *bottleneck);

#endif
