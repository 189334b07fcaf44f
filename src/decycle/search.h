/* Branch and reduce. */
#ifndef TRD_DECYCLE_SEARCH_H
#define TRD_DECYCLE_SEARCH_H

#include "decycle/components.h"
#include "decycle/packing.h"
#include "decycle/relaxation.h"

typedef struct trd_searcher {
    trd_pool *pool;
    trd_budget budget; /* for the caller to set */
    trd_relaxation relaxation;
    trd_packing packing;
    trd_components components;
    int32_t depth;
    int64_t arcs_held; /* by the graphs on the way down */
    bool too_deep;     /* a search has ended for that reason */
} trd_searcher;

/* For graphs of up to `vertices`. False without memory. */
bool trd_searcher_new(int32_t vertices, trd_pool *pool, trd_searcher *searcher);

/* Applies every rule while the budget lasts, and leaves the components in the searcher. Returns the
 * half-integral bound on what is left. */
int32_t trd_reduce(trd_searcher *searcher, trd_multigraph *graph);

typedef struct trd_finding {
    int32_t size;  /* of the set found, or the limit if there is none */
    int32_t bound; /* at most `size`, and equal to it if the search came to its end */
} trd_finding;

/* Looks for the smallest set of fewer than `limit` vertices in a component that trd_reduce left,
 * and writes their names to `set`. */
trd_finding trd_search(trd_searcher *searcher, const trd_multigraph *graph, int32_t limit,
                       int32_t *set);

#endif
