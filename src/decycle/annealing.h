/* Simulated annealing of a forest. */
#ifndef TRD_DECYCLE_ANNEALING_H
#define TRD_DECYCLE_ANNEALING_H

#include "base/run.h"
#include "decycle/multigraph.h"

/* A multigraph that no longer changes, packed for speed. */
typedef struct trd_frozen {
    trd_network network;
    int32_t *pairs; /* where, after a vertex's single edges, its pairs start */
} trd_frozen;

/* False without memory. */
bool trd_freeze(const trd_multigraph *graph, trd_pool *pool, trd_frozen *frozen);

/* One run of the annealer. */
typedef struct trd_attempt {
    uint8_t *set; /* the start, and afterwards the best that was seen */
    int32_t size;
    double hot;
    double work;
} trd_attempt;

/* Makes the attempts as tasks; each ends on reaching `goal`. `stream` keeps their random numbers
 * apart from those of other calls. Returns the place of the best. */
int trd_anneal_forests(const trd_frozen *graph, trd_attempt *attempts, int count, int32_t goal,
                       uint64_t stream, trd_run *run, trd_pool *pool);

#endif
