/* The exchanges of a plan's parts. Each list takes time in proportion to the part's own exchanges
 * and its neighbours', beside a descent of the tree of boxes. */
#ifndef TRD_PARTITION_OUTPUT_HALO_H
#define TRD_PARTITION_OUTPUT_HALO_H

#include "partition/output/box_tree.h"
#include "partition/problem/stencil.h"
#include "toroid/halo.h"

struct toroid_halo {
    trd_pool pool; /* of one that toroid_halo_new made, which it owns too */
    trd_stencil stencil;
    trd_layout layout;
    trd_box_tree tree;
};

toroid_status trd_halo_make(const toroid_plan *plan, const toroid_options *options, trd_pool *pool,
                            toroid_halo *halo, toroid_error *error);

/* Ascending by part, from, source and start. Running out of memory is noted in the pool. */
typedef struct trd_exchanges {
    toroid_exchange *rows;
    int64_t count;
    int64_t capacity;
} trd_exchanges;

trd_exchanges trd_halo_receives(const toroid_halo *halo, int32_t part, trd_pool *pool);
trd_exchanges trd_halo_sends(const toroid_halo *halo, int32_t part, trd_pool *pool);

/* The exchanges that would fill the part's own box from the boxes of `other`, which is a plan for a
 * grid of the same sides. */
trd_exchanges trd_box_from_other_plan(const toroid_halo *halo, int32_t part,
                                      const toroid_halo *other, trd_pool *pool);

#endif
