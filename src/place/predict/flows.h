/* The time that SUMMA's broadcasts take on a machine with links. */
#ifndef TRD_PLACE_PREDICT_FLOWS_H
#define TRD_PLACE_PREDICT_FLOWS_H

#include "place/predict/predict.h"

/* A broadcast in every row, or in every column. Members are `along` ranks apart. */
typedef struct trd_sweep {
    int32_t length;
    int32_t along;
    int32_t root;
} trd_sweep;

/* Gives a placing's rows + columns sweeps in their order, or NULL if the pool fails. */
trd_sweep *trd_sweeps_of(const trd_placing *placing, trd_pool *pool);

/* Infinite if the pool fails. */
double trd_flow_time(const trd_placing *placing, const int32_t *where, trd_pool *pool);

#endif
