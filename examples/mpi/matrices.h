/* The matrices that the examples multiply. Their entries are small whole numbers, so that every
 * order of summing gives the same product. */
#ifndef MATRICES_H
#define MATRICES_H

#include <stdint.h>

typedef enum matrix { A, B } matrix;

static inline double entry_of(matrix which, int row, int column)
{
    uint64_t bits = ((uint64_t)row << 32 | (uint64_t)column << 1 | which) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
    return (double)(bits >> 58) - 32;
}

/* An entry of the serial result. */
static inline double entry_of_product(int order, int row, int column)
{
    double sum = 0;
    for (int k = 0; k < order; k++) {
        sum += entry_of(A, row, k) * entry_of(B, k, column);
    }
    return sum;
}

/* A part of a matrix, stored row-major. */
typedef struct block {
    int row;
    int column;
    int rows;
    int columns;
} block;

void fill_block(matrix which, block where, double *values);

/* c += a x b, where `c` has `rows` x `columns` entries, on a host of this relative speed. */
void multiply(int rows, int columns, int inner, const double *a, const double *b, double *c,
              double speed);

/* How many of `values` differ from the serial result. */
int64_t count_wrong(int order, block where, const double *values);

#endif
