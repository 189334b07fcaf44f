/* The placement that a running program should take. This needs no MPI. */
#ifndef TRD_PLACE_PREDICT_RECOMMEND_H
#define TRD_PLACE_PREDICT_RECOMMEND_H

#include "toroid/place.h"

/* The plan that toroid_mpi_reorder describes. */
toroid_status trd_recommend(const toroid_machine *machine, const toroid_pattern *pattern,
                            const toroid_options *options, toroid_plan **plan, toroid_error *error);

#endif
