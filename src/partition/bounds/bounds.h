/* The direct bounds: those that need no plan. They depend on the request and the effort alone, so
 * `verify` can work them out again. Each raises search->bound. */
#ifndef TRD_PARTITION_BOUNDS_BOUNDS_H
#define TRD_PARTITION_BOUNDS_BOUNDS_H

#include "partition/search.h"

/* The first stage starts search->bound. It runs before there are prefix sums, to save memory. A
 * graph has no sums, and a single stage of its own. */
typedef enum trd_bound_stage { TRD_BEFORE_SUMS, TRD_WITH_SUMS, TRD_OF_GRAPH } trd_bound_stage;

/* Runs those of a stage whose hypotheses hold, which table.c lists. */
toroid_status trd_direct_bounds(trd_search *search, trd_bound_stage stage, toroid_error *error);

/* These hold for parts of any shape, and leave out the cost per neighbour. */
toroid_status trd_scan_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_heavy_cell_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_entropy_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_speed_class_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_cap_bound(trd_search *search, trd_pool *scratch, toroid_error *error);

/* This too holds for any shape, but counts the neighbours. */
toroid_status trd_neighbour_bound(trd_search *search, trd_pool *scratch, toroid_error *error);

/* For a graph. */
toroid_status trd_graph_weight_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_graph_edge_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_flow_bound(trd_search *search, trd_pool *scratch, toroid_error *error);

/* These hold for boxes, and so for jagged and rectilinear plans. They too leave the neighbours out.
 */
toroid_status trd_side_bound(trd_search *search, trd_pool *scratch, toroid_error *error);
toroid_status trd_price_bound(trd_search *search, trd_pool *scratch, toroid_error *error);

/* Whether every plan of the class has all the land in its parts. */
static inline bool trd_covers_land(const trd_request *request)
{
    return request->method->covers_grid && !request->drop_land;
}

/* For a request on a machine, whichever processors the parts get. */
toroid_status trd_machine_bound(trd_search *search, trd_pool *scratch, toroid_error *error);

typedef struct trd_speeds {
    double total;
    double slowest;
    double fastest;
} trd_speeds;

trd_speeds trd_speeds_of(const trd_request *request);

/* Of the processors with a speed from `low` to `high`. The request must have speeds. */
trd_speeds trd_speeds_between(const trd_request *request, double low, double high);

#endif
