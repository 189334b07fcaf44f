/* Parts on the processors of a machine. A cut edge, or the "halo" of a ghost, weighs its usual
 * price times the cost from the processor of the part that pays to that of its neighbour. What a
 * part pays without a neighbour, for its own images or for land that no part holds, stays as it is.
 */
#ifndef TRD_PARTITION_PROBLEM_PLACEMENT_H
#define TRD_PARTITION_PROBLEM_PLACEMENT_H

#include "machine/machine.h"
#include "partition/problem/request.h"

/* Takes the problem's speeds for those of the processors, and puts part r on processor r. This
 * comes before the request is completed. */
toroid_status trd_open_processors(trd_problem *problem, int32_t processors, int64_t parts,
                                  toroid_error *error);

/* Borrows `processor`. Running out of memory is noted in the pool. */
void trd_place_parts(trd_problem *problem, const int32_t *processor, int32_t parts, trd_pool *pool);

/* The default order: the first `parts` processors, but without speeds only those of the fastest
 * kinds of core that hold all parts. NULL without memory. */
int32_t *trd_default_processors(const trd_problem *problem, int32_t parts, trd_pool *pool);

/* The loads of a layout that runs in that order, if the problem has a machine. The layout may have
 * other parts than the problem has placed, but no more than there are processors. */
toroid_status trd_loads_in_default_order(const trd_problem *problem, const trd_layout *layout,
                                         trd_pool *pool, trd_loads *loads, toroid_error *error);

/* Opens the processors and places the parts of a saved plan, if it was made for a machine. */
toroid_status trd_read_placement(const toroid_plan *plan, int32_t parts, trd_pool *pool,
                                 trd_problem *problem, toroid_error *error);

/* Makes a completed request pay for the machine's links, or refuses what cannot go with them. */
toroid_status trd_use_machine(trd_request *request, const toroid_machine *machine,
                              toroid_error *error);

static inline int32_t trd_processor_of(const trd_problem *problem, int32_t part)
{
    return problem->processor != NULL ? problem->processor[part] : part;
}

/* The share of a border's traffic that the cost of its link multiplies. */
static inline double trd_linked_traffic(const trd_problem *problem, const trd_border *border)
{
    return problem->stencil.ghosts ? problem->halo[0] * (double)border->edges : border->traffic;
}

/* For the reference cost: prices the borders in a part's halo. */
void trd_charge_links(const trd_problem *problem, int32_t number, trd_part *part);

/* Puts the fields that a placement has too. */
void trd_put_placement(trd_field *root, const trd_problem *problem, int32_t parts);

#endif
