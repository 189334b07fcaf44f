/* What the job "place" lends to a partition on a machine. */
#ifndef TRD_PARTITION_ON_MACHINE_H
#define TRD_PARTITION_ON_MACHINE_H

#include "partition/machine/search.h"

/* A trd_place_fn. */
toroid_status trd_place_loads(const trd_problem *problem, const trd_loads *loads, trd_run *run,
                              int32_t *processor, toroid_error *error);

#endif
