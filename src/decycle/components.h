/* Cutting a multigraph's bridges, which lie on no cycle, and listing the components. */
#ifndef TRD_DECYCLE_COMPONENTS_H
#define TRD_DECYCLE_COMPONENTS_H

#include "decycle/multigraph.h"

typedef struct trd_components {
    int32_t count;
    int32_t *members; /* the vertices, a component after another */
    int32_t *end;     /* of each component among them */
    int32_t *place;   /* room for each vertex, free for the caller's use */
    struct trd_dfs_state *descent;
} trd_components;

/* For graphs of up to `vertices`. False without memory. */
bool trd_components_new(int32_t vertices, trd_pool *pool, trd_components *components);

/* True if it cut a bridge. */
bool trd_find_components(trd_components *components, trd_multigraph *graph);

/* The components as graphs of their own, smallest first; NULL without memory. */
trd_multigraph *trd_split(trd_components *components, const trd_multigraph *graph, trd_pool *pool);

#endif
