/* Eigenvalues of symmetric matrices, rounded alike on every machine, which LAPACK's are not. */
#ifndef TRD_PLACE_BOUNDS_EIGEN_H
#define TRD_PLACE_BOUNDS_EIGEN_H

#include "base/run.h"

/* The order - 1 eigenvalues, ascending, of `matrix` on the vectors whose entries add up to 0. The
 * entries must be at most 1 in size, and are overwritten. The method is backward stable. Returns
 * NULL without memory, or if the run is stopped. */
double *trd_projected_eigenvalues(double *matrix, int32_t order, trd_run *run, trd_pool *pool);

#endif
