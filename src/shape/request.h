/* What a call of the shape job asks for, checked; and the ways of meeting it. */
#ifndef TRD_SHAPE_REQUEST_H
#define TRD_SHAPE_REQUEST_H

#include "shape/best.h"

/* The most nodes that a plan lists, and that a topology with busy nodes may have. */
enum { TRD_MOST_LISTED = 1 << 20 };

typedef enum trd_shape_method { TRD_BEST, TRD_CUBISH, TRD_HALVING, TRD_FLAT } trd_shape_method;

typedef struct trd_shape_request {
    const char *name; /* the topology, as it was written */
    trd_topology topology;
    int64_t size;
    trd_objective objective;
    trd_shape_method method;
    bool complement;
    bool box;
    bool count_only;
    int64_t *busy; /* ascending, each once */
    int64_t busy_count;
} trd_shape_request;

/* Reads all but the size. */
toroid_status trd_read_shape_request(const char *topology, const toroid_options *options,
                                     trd_pool *pool, trd_shape_request *request,
                                     toroid_error *error);
toroid_status trd_set_shape_size(trd_shape_request *request, int64_t size, toroid_error *error);

/* The construction that the method names, unless its hypotheses fail. */
toroid_status trd_construct_shape(const trd_shape_request *request, trd_cuboids *cuboids,
                                  toroid_error *error);

/* Turns the best shape with every node free into one that avoids the busy nodes. */
void trd_avoid_busy_nodes(const trd_shape_request *request, trd_run *run, trd_pool *pool,
                          trd_shape *shape);

/* Whether some nodes are busy, and the others few enough for a search of all their sets. */
bool trd_can_search_free_nodes(const trd_shape_request *request);

typedef struct trd_widest {
    trd_cuboid cuboid;
    trd_bisection bisection;
} trd_widest;

/* The bound of `shape` is on the bisection of every cuboid that fits. */
toroid_status trd_widest_cuboid(const trd_shape_request *request, trd_run *run, trd_pool *pool,
                                trd_shape *shape, trd_widest *widest, toroid_error *error);

/* The bisection of a cuboid's own edges. Only where it spans a ring does it keep the ring. */
trd_bisection trd_cuboid_bisection(const trd_topology *topology, const int64_t *size, trd_run *run,
                                   trd_pool *pool);
bool trd_can_search_bisection(const trd_topology *topology, const int64_t *size,
                              const trd_run *run);

#endif
