/* How few jagged boxes can cover the lattice if none may cost more than a threshold.
 *
 * It is cut into strips along the first axis of an order, each strip along the second, and
 * so on. This is a heuristic: it takes a larger box to be no cheaper, which the halo can belie. */
#ifndef TRD_PARTITION_METHODS_BOXES_STRIPS_H
#define TRD_PARTITION_METHODS_BOXES_STRIPS_H

#include "partition/methods/boxes/split.h"

/* The furthest that some number of boxes can cover, and the number before their last strip. */
typedef struct trd_reach {
    int32_t end;
    int32_t from; /* -1 if fewer boxes reach as far */
} trd_reach;

typedef struct trd_strips {
    const trd_estimator *estimator;
    trd_budget *budget;
    int order[TRD_AXES];
    double threshold;
    double starts; /* of the strips that could start within one strip's width, how many to try */

    int32_t most; /* beyond this number of boxes, counting stops */
    double mean_speed;
    trd_reach *reach[TRD_AXES];
    trd_prefix *prefixes[TRD_AXES];
    trd_box *boxes; /* while the boxes are written out */
} trd_strips;

/* The caller then sets `order`, `threshold` and `starts`. Running out of memory is noted in the
 * pool. */
trd_strips trd_strips_new(const trd_estimator *estimator, trd_budget *budget, trd_pool *pool);

/* The number of boxes, with the last counted by how full it is; infinite if it is far more than the
 * parts, or if the budget ran out. If it is no more than the parts, `boxes` receives the box of
 * each, and one without volume for each spare part. */
double trd_count_strips(trd_strips *strips, const trd_box *root, trd_box *boxes);

#endif
