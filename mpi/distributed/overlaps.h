/* Where boxes meet. No box here wraps. */
#ifndef TRD_MPI_DISTRIBUTED_OVERLAPS_H
#define TRD_MPI_DISTRIBUTED_OVERLAPS_H

#include "base/memory.h"
#include "model/geometry.h"

/* False if the boxes share no cell. */
bool trd_intersect(int axes, const trd_box *a, const trd_box *b, trd_box *shared);

typedef struct trd_boxes {
    const trd_box *box;
    int64_t count;
} trd_boxes;

typedef struct trd_overlap {
    int32_t first;
    int32_t second;
    trd_box shared;
} trd_overlap;

typedef struct trd_overlaps {
    trd_overlap *list; /* ascending */
    int64_t count;
    int64_t capacity;
} trd_overlaps;

/* Each box of the first list with each of the second that it meets. Running out of memory is noted
 * in the pool. */
trd_overlaps trd_overlaps_between(int axes, trd_boxes first, trd_boxes second, trd_pool *pool);

#endif
