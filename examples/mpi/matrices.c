#include "matrices.h"

#include "example.h"

#ifndef SIMULATED
#include <cblas.h>
#endif

void fill_block(matrix which, block where, double *values)
{
    if (simulate(0)) {
        return;
    }
    for (int i = 0; i < where.rows; i++) {
        for (int j = 0; j < where.columns; j++) {
            *values++ = entry_of(which, where.row + i, where.column + j);
        }
    }
}

void multiply(int rows, int columns, int inner, const double *a, const double *b, double *c,
              double speed)
{
    simulate(2.0 * rows * columns * inner / speed);
#ifdef SIMULATED
    (void)a, (void)b, (void)c;
#else
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, inner, 1, a, inner, b,
                columns, 1, c, columns);
#endif
}

int64_t count_wrong(int order, block where, const double *values)
{
    int64_t wrong = 0;
    for (int i = 0; i < where.rows; i++) {
        for (int j = 0; j < where.columns; j++) {
            wrong += *values++ != entry_of_product(order, where.row + i, where.column + j);
        }
    }
    return wrong;
}
