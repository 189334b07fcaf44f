/* A plan with its processors, and the steps that the search on a machine takes with one. Each step
 * keeps what it finds in `solve->best` too, if that is the lightest so far. */
#ifndef TRD_PARTITION_MACHINE_PLACED_PLAN_H
#define TRD_PARTITION_MACHINE_PLACED_PLAN_H

#include "partition/machine/search.h"
#include "partition/machine/steps.h"

/* On the grid. */
typedef struct trd_placed_plan {
    trd_layout layout;
    int32_t *processor;
    trd_loads loads; /* of infinite cost where there is no valid plan */
} trd_placed_plan;

typedef struct trd_machine_solver {
    const trd_request *plain;
    const trd_request *request; /* on the machine */
    trd_place_fn place;
    trd_run *run;
    trd_pool *pool;
    trd_levels all;
    trd_levels chosen; /* of the processors that first plans use */
    trd_link_prices links;
    trd_prefix_sums sums;
    const trd_prefix_sums *wet; /* NULL unless land is dropped */
    trd_random random;
    trd_placed_plan best;
} trd_machine_solver;

static inline trd_placed_plan trd_no_placed_plan(void)
{
    return (trd_placed_plan){.loads.cost = HUGE_VAL};
}

/* The request with a plan's processors, and its table of sums. It points into itself. */
typedef struct trd_placed_request {
    trd_request request;
    trd_prefix_sums sums;
    trd_link_prices links;
} trd_placed_request;

void trd_open_placed_request(const trd_machine_solver *solve, const trd_placed_plan *plan,
                             int32_t parts, trd_pool *pool, trd_placed_request *own);

/* Measures `other`, and takes it in place of `plan` if it is lighter. */
toroid_status trd_offer_placed(trd_machine_solver *solve, trd_placed_plan other,
                               trd_placed_plan *plan, toroid_error *error);

/* A tiny plan needs less than the effort allows, and a large one a few passes at the least. */
double trd_machine_work(const trd_machine_solver *solve, double share);

/* The request as a search that knows one price sees it: weight / s + factor x halo is in
 * proportion to weight / (factor x s) + halo. */
void trd_divide_by_factor(trd_request *request, double factor, trd_pool *pool);

/* The method "free" anneals a plan of any kind, at the prices of the links. */
toroid_status trd_anneal_free_parts(trd_machine_solver *solve, const trd_placed_plan *start,
                                    toroid_error *error);

/* Swaps processors and slides borders in turn. `share` scales the work. */
toroid_status trd_improve_placed(trd_machine_solver *solve, trd_placed_plan *plan, int rounds,
                                 double share, toroid_error *error);

/* Offers a layout as `place` places it. The parts have the speeds of the processors `usual`. */
toroid_status trd_place_layout(trd_machine_solver *solve, const trd_layout *layout,
                               const trd_loads *loads, const int32_t *usual, trd_placed_plan *plan,
                               toroid_error *error);

/* The same, at the least effort. */
toroid_status trd_place_quickly(trd_machine_solver *solve, const trd_layout *layout,
                                const trd_loads *loads, const int32_t *usual, trd_placed_plan *plan,
                                toroid_error *error);

#endif
