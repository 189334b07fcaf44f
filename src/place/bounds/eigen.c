/* Householder's reduction to three diagonals, then bisection by Sturm's count. */
#include "place/bounds/eigen.h"

#include <math.h>

#include "base/arithmetic.h"

/* Replaces the leading size x size block A by HAH, where H = I - vv' and v'v = 2. */
TRD_VECTORISED static void reflect(double *matrix, int64_t stride, int32_t size, const double *v,
                                   double *restrict w)
{
    for (int32_t column = 0; column < size; column++) {
        w[column] = 0;
    }
    for (int32_t row = 0; row < size; row++) {
        for (int32_t column = 0; column < size; column++) {
            w[column] += matrix[row * stride + column] * v[row];
        }
    }
    double half = 0;
    for (int32_t row = 0; row < size; row++) {
        half += v[row] * w[row] / 2;
    }
    for (int32_t row = 0; row < size; row++) {
        w[row] -= half * v[row];
    }
    for (int32_t row = 0; row < size; row++) {
        const double own = v[row];
        for (int32_t column = 0; column < size; column++) {
            matrix[row * stride + column] -= own * w[column] + w[row] * v[column];
        }
    }
}

/* Reflects the block so that `v` comes to lie along its last axis. Returns the square of its
 * length.
 */
static double turn(double *matrix, int64_t stride, int32_t size, double *v, double *w)
{
    double squares = 0;
    for (int32_t at = 0; at < size; at++) {
        squares += v[at] * v[at];
    }
    if (squares < 1e-60) {
        return 0;
    }
    const double length = sqrt(squares);
    const double scale = 1 / sqrt(squares + length * fabs(v[size - 1]));
    v[size - 1] += copysign(length, v[size - 1]);
    for (int32_t at = 0; at < size; at++) {
        v[at] *= scale;
    }
    reflect(matrix, stride, size, v, w);
    return squares;
}

/* Halves the interval of every eigenvalue at once; `width` is that of the halves. */
TRD_VECTORISED static void bisect(const double *diagonal, const double *squares, int32_t size,
                                  double width, double *restrict low, double *restrict pivot,
                                  double *restrict below)
{
    for (int32_t at = 0; at < size; at++) {
        pivot[at] = 1;
        below[at] = 0;
    }
    for (int32_t row = 0; row < size; row++) {
        for (int32_t at = 0; at < size; at++) {
            const double next = diagonal[row] - (low[at] + width) - squares[row] / pivot[at];
            pivot[at] = fabs(next) < 1e-100 ? -1e-100 : next;
            below[at] += pivot[at] < 0 ? 1 : 0;
        }
    }
    for (int32_t at = 0; at < size; at++) {
        low[at] += below[at] <= at ? width : 0;
    }
}

double *trd_projected_eigenvalues(double *matrix, int32_t order, trd_run *run, trd_pool *pool)
{
    double *values = TRD_NEW(pool, order, double);
    double *diagonal = TRD_NEW(pool, order, double);
    double *squares = TRD_NEW(pool, order, double); /* of the entry left of the diagonal */
    double *v = TRD_NEW(pool, order, double);
    double *w = TRD_NEW(pool, order, double);
    if (pool->failed) {
        return NULL;
    }
    for (int32_t at = 0; at < order; at++) {
        v[at] = 1;
        values[at] = -order;
    }
    turn(matrix, order, order, v, w);
    for (int32_t row = order - 2; row >= 0; row--) {
        if (trd_run_poll(run)) {
            return NULL;
        }
        double *entries = matrix + (int64_t)row * order;
        diagonal[row] = entries[row];
        squares[row] = turn(matrix, order, row, entries, w);
    }
    for (int halvings = 0; halvings < 54; halvings++) {
        bisect(diagonal, squares, order - 1, ldexp(order, -halvings), values, v, w);
    }
    return values;
}
