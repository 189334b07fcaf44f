/* A decycling plan, read back against its graph. */
#ifndef TRD_DECYCLE_SAVED_H
#define TRD_DECYCLE_SAVED_H

#include "decycle/forest.h"
#include "plan/plan.h"

/* Starts as {0}. */
typedef struct trd_saved_set {
    trd_pool pool;
    toroid_options *options;
    trd_network network;
    uint8_t *set;
    int32_t size;
} trd_saved_set;

/* Rejects a plan of another graph, and one that removes a vertex that it may not. Close it even
 * after a failure. */
toroid_status trd_open_saved_set(const toroid_plan *plan, const toroid_graph *graph,
                                 trd_saved_set *saved, toroid_error *error);
void trd_close_saved_set(trd_saved_set *saved);

/* Puts "problem". */
void trd_put_network(trd_field *root, const trd_network *network);

#endif
