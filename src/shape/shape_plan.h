/* A shape's plan: its common fields, and the set of nodes read back from it. */
#ifndef TRD_SHAPE_SHAPE_PLAN_H
#define TRD_SHAPE_SHAPE_PLAN_H

#include "plan/plan.h"
#include "shape/request.h"

/* Puts "problem", with "topology", "sides", "periodic" and "nodes", and returns it. */
trd_field *trd_put_topology(trd_field *parent, const char *name, const trd_topology *topology);

/* "fewest-external", "most-internal" or "widest-bisection". */
const char *trd_objective_name(const trd_shape_request *request);

/* `widest` counts only for a request of a box. */
void trd_put_shape(trd_field *root, const trd_shape_request *request, const trd_shape *shape,
                   const trd_widest *widest);

/* How far `most` lies above `least`, as a share of it; infinite if that is 0. */
double trd_edge_gap(int64_t least, int64_t most);

/* The whole number at `path`, or TOROID_BAD_PLAN. */
toroid_status trd_read_whole(const trd_field *parent, const char *path, int64_t *value,
                             toroid_error *error);

/* Reads the request and the set, and rejects a set that does not meet it. The shape's edges are
 * counted afresh, and its bound is left 0. `box` receives the plan's "box", if it must have one. */
toroid_status trd_read_shape(const toroid_plan *plan, trd_pool *pool, trd_shape_request *request,
                             trd_shape *shape, trd_cuboid *box, toroid_error *error);

typedef struct trd_profile_columns {
    int64_t rows;
    bool internal; /* the counts are of internal edges */
    int64_t *size;
    int64_t *edges;
    int64_t *bound;
} trd_profile_columns;

/* The columns point into the profile. */
toroid_status trd_read_profile(const toroid_plan *profile, trd_profile_columns *table,
                               toroid_error *error);

#endif
