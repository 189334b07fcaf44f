/* A plane through a partitioned grid, sampled no finer than a picture can show. */
#ifndef TRD_PARTITION_OUTPUT_SLICE_H
#define TRD_PARTITION_OUTPUT_SLICE_H

#include "partition/problem/layout.h"
#include "partition/problem/problem.h"

/* One direction of a slice. Each sample stands for `step` cells; the last may have fewer. */
typedef struct trd_ruler {
    int axis; /* -1 for the height of a grid of one axis */
    int32_t cells;
    int32_t step;
    int32_t samples;
} trd_ruler;

typedef struct trd_slice {
    trd_ruler down;
    trd_ruler across;
    int64_t first;  /* the cell at its origin, which fixes the other axes */
    double *weight; /* per sample: the mean, or TRD_HOLE; for a sparse matrix, the entries */
    int32_t *owner; /* per sample; a dropped tile has a number of its own below TRD_NO_PART */
} trd_slice;

trd_ruler trd_ruler_new(const trd_geometry *geometry, int axis, double most_samples);

static inline bool trd_slice_shows(const trd_slice *slice, int axis)
{
    return axis == slice->down.axis || axis == slice->across.axis;
}

static inline int64_t trd_slice_samples(const trd_slice *slice)
{
    return (int64_t)slice->down.samples * slice->across.samples;
}

/* Fills in the weights and owners of a slice whose rulers and first cell are set. */
toroid_status trd_slice_sample(trd_slice *slice, const trd_problem *problem,
                               const trd_layout *layout, trd_pool *pool, toroid_error *error);

#endif
