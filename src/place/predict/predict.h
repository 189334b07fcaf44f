/* How long a placement takes to communicate. It decides between placements that were found for
 * different objectives, so only its ratios matter. */
#ifndef TRD_PLACE_PREDICT_PREDICT_H
#define TRD_PLACE_PREDICT_PREDICT_H

#include "place/placing.h"

/* `placing` has its shape and traffic. Running out of memory is noted in the pool. */
double trd_predict_time(const trd_placing *placing, const int32_t *where, trd_pool *pool);

#endif
