/* The stencil's seam edges, gathered by the blocks of the lattice that they join. */
#ifndef TRD_PARTITION_SUMS_SEAMS_H
#define TRD_PARTITION_SUMS_SEAMS_H

#include "partition/sums/prefix_sums.h"

typedef struct trd_seam_link {
    int32_t block;
    int32_t other;
    int way;       /* twice the grid's axis, plus 1 if the edges lead on from `block` */
    double weight; /* in units */
} trd_seam_link;

/* Each link in both directions, ascending by block and way, and then one whose block is -1. The
 * lattice must have fewer than 2^31 blocks. NULL without memory, which is noted in the pool. */
const trd_seam_link *trd_seam_links(const trd_prefix_sums *sums, trd_pool *pool);

#endif
