/* The steps of the entropy bound, whose proof is in entropy.c. */
#ifndef TRD_PARTITION_BOUNDS_ENTROPY_H
#define TRD_PARTITION_BOUNDS_ENTROPY_H

#include "partition/search.h"

enum { TRD_MOST_FIELD_SHARES = 64 };

/* Per cell, in a unit that makes the mean part weigh 1. */
typedef struct trd_mass_field {
    const trd_request *request;
    trd_run *run;
    trd_pool *pool;
    int64_t shares;    /* fixed by the grid, so that sums round alike on any number of threads */
    double edge_scale; /* from an edge's weight to h */
    float *mass;       /* t; negative for a hole */
    float *gain;       /* what the runs add up for each cell; NULL if nothing is wanted */
} trd_mass_field;

/* Returns the sum of S over the runs along an axis, and adds ln r to each cell's gain. */
double trd_split_runs(const trd_mass_field *field, int axis);

/* Adds ln rho + z / t to each cell's gain. */
void trd_price_runs(const trd_mass_field *field, int axis);

#endif
