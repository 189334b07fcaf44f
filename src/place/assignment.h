/* The linear assignment problem, by shortest augmenting paths. */
#ifndef TRD_PLACE_ASSIGNMENT_H
#define TRD_PLACE_ASSIGNMENT_H

#include "base/run.h"

typedef struct trd_assignment {
    double *cost;    /* rows x columns, for the caller to fill; infinite for a barred pair */
    double *price;   /* per column; never above 0 */
    double *least;   /* per row: the least of cost - price */
    int32_t *row_of; /* per column; -1 if it is free */

    double *distance;
    int32_t *via;
    int32_t *queue;
} trd_assignment;

/* With room for so many. Notes a lack of memory in `pool`. */
trd_assignment trd_assignment_new(int32_t rows, int32_t columns, trd_pool *pool);

/* Gives each row a column of its own; a finite way must exist. Returns the sum of `least` and
 * `price`, which no assignment is below, whatever the prices; one that uses the pair (r, c) costs
 * at least cost - least[r] - price[c] more. It is the optimum unless the run was stopped. */
double trd_assign(trd_assignment *a, int32_t rows, int32_t columns, trd_budget *budget);

#endif
