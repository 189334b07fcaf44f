/* What a search minimises: the cost, which is the largest load, and when rebalancing the price of
 * the weight that changes its part. */
#ifndef TRD_PARTITION_PROBLEM_OBJECTIVE_H
#define TRD_PARTITION_PROBLEM_OBJECTIVE_H

#include "base/arithmetic.h"
#include "partition/problem/request.h"

typedef struct trd_partition_objective {
    double move_price; /* per unit of weight; 0 unless rebalancing */
} trd_partition_objective;

static inline trd_partition_objective trd_rebalancing_objective(const trd_request *request)
{
    return (trd_partition_objective){request->move_cost / request->parts};
}

/* The cost of some parts and one more. That of no part is 0. */
static inline double trd_cost_with(double cost, double load)
{
    return TRD_MAX(cost, load);
}

static inline double trd_objective_value(trd_partition_objective objective, double cost,
                                         double moved)
{
    return cost + objective.move_price * moved;
}

#endif
