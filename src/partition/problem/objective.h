/* What a search minimises: the cost, which is the largest load or combines those of the
 * phases, and when rebalancing the price of
 * the weight that changes its part. */
#ifndef TRD_PARTITION_PROBLEM_OBJECTIVE_H
#define TRD_PARTITION_PROBLEM_OBJECTIVE_H

#include "base/arithmetic.h"
#include "partition/problem/request.h"

typedef struct trd_partition_objective {
    double move_price; /* per unit of weight; 0 unless rebalancing */
    bool phases_add;
} trd_partition_objective;

static inline trd_partition_objective trd_rebalancing_objective(const trd_request *request)
{
    return (trd_partition_objective){request->move_cost / request->parts,
                                     request->problem.phases.add};
}

/* The cost of some parts and one more. That of no part is 0. */
static inline double trd_cost_with(double cost, double load)
{
    return TRD_MAX(cost, load);
}

/* The cost of some phases and one more. That of no phase is 0. */
static inline double trd_cost_with_phase(bool phases_add, double cost, double largest_load)
{
    return phases_add ? cost + largest_load : TRD_MAX(cost, largest_load);
}

static inline double trd_objective_value(trd_partition_objective objective, double cost,
                                         double moved)
{
    return cost + objective.move_price * moved;
}

#endif
