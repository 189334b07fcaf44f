/* One rank's box of a grid that is distributed over the ranks. */
#ifndef TRD_MPI_DISTRIBUTED_LOCAL_BLOCK_H
#define TRD_MPI_DISTRIBUTED_LOCAL_BLOCK_H

#include "collective.h"
#include "distributed/overlaps.h"
#include "partition/problem/phases.h"

/* In a cell's marks, bit a says that an edge leads on along axis a. */
enum { TRD_EXISTS_BIT = 7 };

typedef struct trd_local_block {
    trd_collective *collective;
    trd_geometry whole;
    trd_stencil stencil; /* of the whole grid */
    trd_box box;         /* in the whole grid; empty for a rank without cells */
    trd_box *box_of;     /* every rank's */
    trd_problem local;   /* only its grid, geometry, weighting and phases */
    int later_phases;    /* of the whole grid */
    int only_phase;      /* whose weights are summed, plus 1; 0 for those of all the phases */
    /* Of the summed weights, and then of each phase's. On the root, those of the whole grid. */
    trd_statistics stats[1 + TRD_MOST_PHASES];
    uint8_t *marks;
    double *row;
} trd_local_block;

/* Checks and sums up this rank's own input. `local_block` has its collective, `whole`,
 * `stencil` and `later_phases`. */
toroid_status trd_local_block_open(trd_local_block *local_block, const toroid_grid *grid,
                                   const int64_t *start, const toroid_options *options,
                                   trd_run *run);

/* Collective: refuses local blocks that overlap, adds up the statistics, and finds every edge. */
toroid_status trd_local_blocks_join(trd_local_block *local_block);

/* The same block, with the weights of one phase. */
trd_local_block trd_local_block_of_phase(const trd_local_block *local_block, int phase);

/* Walks the rows of the local block that lie in a box:
 *
 *     for (trd_rows rows = trd_rows_in(own, box); rows.length > 0; trd_next_row(&rows)) */
typedef struct trd_rows {
    const trd_geometry *local;
    trd_box box;
    int32_t place[TRD_AXES]; /* of the row's first cell, in the whole grid */
    int64_t cell;            /* its number in the local block */
    int32_t length;
} trd_rows;

trd_rows trd_rows_in(const trd_local_block *local_block, const trd_box *box);
void trd_next_row(trd_rows *rows);

/* With TRD_HOLE where there is no cell. Valid until the next call. */
const double *trd_weights_of_row(const trd_local_block *local_block, const trd_rows *rows);

#endif
