/* The checks that a method's row can name, and their parts. */
#ifndef TRD_PARTITION_PROBLEM_RULES_H
#define TRD_PARTITION_PROBLEM_RULES_H

#include "partition/problem/request.h"

/* Each box keeps to "wrap", "min-width" and the blocks. */
toroid_status trd_check_boxes(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                              toroid_error *error);

/* The same, and the boxes cover the grid in strips. */
toroid_status trd_check_jagged(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                               toroid_error *error);

/* The slabs keep to the same, and to "grid", "tiles", "symmetric" and "drop-land". */
toroid_status trd_check_cuts(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                             toroid_error *error);

/* No dropped tile has a cell within the land halo. */
toroid_status trd_check_dropped_tiles(const trd_request *request, const trd_layout *layout,
                                      trd_pool *pool, toroid_error *error);

/* No hole has an owner and no block has two. With "connected", a part has at most one piece in each
 * body of cells that edges join; the cells of one block count as joined. */
toroid_status trd_check_owners(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                               toroid_error *error);

/* Whether boxes that do not overlap cover the grid in strips that divide `axis`, or any if that is
 * -1. False without memory. */
bool trd_is_jagged(const trd_geometry *geometry, const trd_layout *layout, int axis,
                   trd_pool *pool);

#endif
