/* The bound of a plan that is made across MPI ranks, none of which holds the whole grid. */
#ifndef TRD_PARTITION_BOUNDS_SUMMED_H
#define TRD_PARTITION_BOUNDS_SUMMED_H

#include "partition/search.h"

typedef struct trd_entropy_sums {
    double roots;           /* the sum of each weight to the power 1 / degree */
    int64_t runs[TRD_AXES]; /* of cells in a line, as if no axis wrapped */
} trd_entropy_sums;

/* The degree of the roots; 0 if the bound needs no sums. */
int trd_summed_degree(const trd_request *request);

/* In the user's weights. */
trd_bound trd_summed_bound(const trd_request *request, const trd_entropy_sums *sums);

/* The most that it can come to for a grid in memory, in whatever order ranks add the sums up. */
toroid_status trd_most_summed_bound(const trd_request *request, trd_pool *pool, double *most,
                                    toroid_error *error);

#endif
