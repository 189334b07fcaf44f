/* What a rank works out on its own local block when the root asks. None of it can fail. */
#ifndef TRD_MPI_DISTRIBUTED_REPLIES_H
#define TRD_MPI_DISTRIBUTED_REPLIES_H

#include "distributed/local_block.h"
#include "partition/bounds/summed.h"

enum { TRD_OF_CELLS = -1 };

/* Asks for the cells in a box, or for the edges that lead on from them along an axis. */
typedef struct trd_query {
    trd_box box;
    int32_t axis; /* or TRD_OF_CELLS */
} trd_query;

typedef struct trd_amount {
    int64_t count;
    double weight; /* of cells; 0 for edges */
    trd_box hull;  /* the least box round the cells, if there are any */
} trd_amount;

void trd_amount_add(trd_amount *sum, const trd_amount *more);

trd_amount trd_reply_to_query(const trd_local_block *local_block, const trd_query *query);

/* A block's sums: then come, per axis, the edges that lead on into the next block. */
enum { TRD_BLOCK_WEIGHT, TRD_BLOCK_CELLS, TRD_BLOCK_EDGES };

/* `lattice` holds, for each axis in turn, the number of blocks that meet the local block and then
 * their ends. `sums` starts at 0, and receives those of each block, row-major. */
void trd_sum_blocks(const trd_local_block *local_block, const int32_t *lattice, double *sums);

trd_entropy_sums trd_local_entropy_sums(const trd_local_block *local_block, int degree);

#endif
