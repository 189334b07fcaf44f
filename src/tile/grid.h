/* A 2-D grid of processors, whose rows and columns each have one share of the matrix.
 *
 * With shares r and c such that r_i c_j is at most the speed in cell (i, j), the grid does
 * (sum of r)(sum of c) work in a unit of time. Speeds are taken as areas, so that a perfect balance
 * has a throughput of 1. */
#ifndef TRD_TILE_GRID_H
#define TRD_TILE_GRID_H

#include "tile/tree.h"

typedef struct trd_tile_grid {
    trd_tile_shape shape;
    int32_t *rank;  /* in each cell, row-major */
    double *shares; /* of the rows, then of the columns */
    double throughput;
} trd_tile_grid;

trd_tile_grid trd_tile_grid_new(trd_tile_shape shape, trd_pool *pool);

bool trd_tile_grid_can_enumerate(trd_tile_shape shape);

/* Both leave `grid` no worse. The second is true if it has proven it the best. */
void trd_tile_grid_anneal(const trd_tile_problem *problem, trd_run *run, trd_tile_grid *grid,
                          trd_pool *pool);
bool trd_tile_grid_exact(const trd_tile_problem *problem, trd_run *run, trd_tile_grid *grid,
                         trd_pool *pool);

/* Scales the shares of the rows, and those of the columns, to add up to 1. */
void trd_tile_grid_normalise(trd_tile_grid *grid);

/* By processor. */
void trd_tile_grid_zones(const trd_tile_problem *problem, const trd_tile_grid *grid,
                         trd_tile_zone *zones);

#endif
