/* Searches a SUMMA placement by its predicted time. The objectives of toroid_place add up all the
 * steps, so none sees that one uplink carries a whole step while the others rest. */
#ifndef TRD_PLACE_PREDICT_POLISH_H
#define TRD_PLACE_PREDICT_POLISH_H

#include "place/placing.h"

/* Improves `where`, and returns its time. `placing` has its shape and traffic. Running out of
 * memory is noted in the pool. */
double trd_polish_summa(const trd_placing *placing, trd_run *run, int32_t *where, trd_pool *pool);

#endif
