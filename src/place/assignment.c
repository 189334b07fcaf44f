#include "place/assignment.h"

#include <math.h>

#include "base/arithmetic.h"

trd_assignment trd_assignment_new(int32_t rows, int32_t columns, trd_pool *pool)
{
    return (trd_assignment){.cost = TRD_NEW(pool, (int64_t)rows * columns, double),
                            .price = TRD_NEW(pool, columns, double),
                            .least = TRD_NEW(pool, rows, double),
                            .row_of = TRD_NEW(pool, columns, int32_t),
                            .distance = TRD_NEW(pool, columns, double),
                            .via = TRD_NEW(pool, columns, int32_t),
                            .queue = TRD_NEW(pool, columns, int32_t)};
}

/* Dijkstra's search from a new row to a free column. Returns the columns that it settled. */
static int32_t augment(trd_assignment *a, int32_t new_row, int32_t columns)
{
    for (int32_t column = 0; column < columns; column++) {
        a->queue[column] = column;
        a->distance[column] = HUGE_VAL;
    }
    int32_t settled = 0;
    int32_t last = -1;
    for (int32_t row = new_row; row >= 0; row = a->row_of[last]) {
        const double *cost = a->cost + (int64_t)row * columns;
        const double offset = last < 0 ? 0 : a->distance[last] - (cost[last] - a->price[last]);
        int32_t nearest = settled;
        double least = HUGE_VAL;
        for (int32_t at = settled; at < columns; at++) {
            const int32_t column = a->queue[at];
            const double through = offset + cost[column] - a->price[column];
            if (through < a->distance[column]) {
                a->distance[column] = through;
                a->via[column] = last;
            }
            if (a->distance[column] < least ||
                (a->distance[column] == least && a->row_of[column] < 0)) {
                least = a->distance[column];
                nearest = at;
            }
        }
        last = a->queue[nearest];
        a->queue[nearest] = a->queue[settled];
        a->queue[settled++] = last;
    }
    for (int32_t at = 0; at < settled; at++) {
        a->price[a->queue[at]] -= TRD_MAX(0, a->distance[last] - a->distance[a->queue[at]]);
    }
    for (int32_t column = last; column >= 0; column = a->via[column]) {
        a->row_of[column] = a->via[column] >= 0 ? a->row_of[a->via[column]] : new_row;
    }
    return settled;
}

double trd_assign(trd_assignment *a, int32_t rows, int32_t columns, trd_budget *budget)
{
    for (int32_t column = 0; column < columns; column++) {
        a->price[column] = 0;
        a->row_of[column] = -1;
    }
    for (int32_t row = 0; row < rows && !budget->run->stopped; row++) {
        trd_spend(budget, 2 * (int64_t)columns * (1 + augment(a, row, columns)));
    }
    double sum = 0;
    for (int32_t row = 0; row < rows; row++) {
        const double *cost = a->cost + (int64_t)row * columns;
        double least = HUGE_VAL;
        for (int32_t column = 0; column < columns; column++) {
            least = TRD_MIN(least, cost[column] - a->price[column]);
        }
        a->least[row] = least;
        sum += least;
    }
    for (int32_t column = 0; column < columns; column++) {
        sum += a->price[column];
    }
    return sum;
}
