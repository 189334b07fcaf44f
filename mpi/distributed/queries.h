/* How the root learns about the grid. It alone searches, and asks the other ranks, which serve it
 * until it dismisses them. Their replies are added in the order of the ranks, so sums repeat. */
#ifndef TRD_MPI_DISTRIBUTED_QUERIES_H
#define TRD_MPI_DISTRIBUTED_QUERIES_H

#include "distributed/replies.h"
#include "partition/problem/layout.h"

/* For every rank but the root. */
void trd_serve_root(const trd_local_block *local_block);

/* The rest is for the root. The ranks weigh their cells by the phase that its block has. */
void trd_dismiss_ranks(const trd_local_block *local_block);

/* What lies in each box. `axis` has an entry for each, as in trd_query; NULL asks for the cells. */
toroid_status trd_ask_amounts(const trd_local_block *local_block, trd_boxes boxes,
                              const int32_t *axis, trd_pool *pool, trd_amount **amounts);

/* The sums of each block between the cuts, row-major, as trd_sum_blocks has them. */
toroid_status trd_ask_blocks(const trd_local_block *local_block, const trd_cuts *lattice,
                             trd_pool *pool, double **sums);

toroid_status trd_ask_entropy_sums(const trd_local_block *local_block, int degree,
                                   trd_entropy_sums *entropy_sums);

#endif
