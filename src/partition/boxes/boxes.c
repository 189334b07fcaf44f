/* The method "boxes". */
#include "partition/boxes/tree.h"

toroid_status trd_search_boxes(trd_search *search, toroid_error *error)
{
    const int32_t parts = search->request->parts;
    const trd_estimator estimator = trd_estimator_new(search->table, search->pool);
    const trd_region whole = {trd_whole_box(&search->table->lattice), 0, parts};
    trd_node *nodes = TRD_NEW(search->pool, parts, trd_node);
    trd_box *boxes = TRD_NEW(search->pool, parts, trd_box);
    TRD_TRY(trd_pool_check(search->pool, "the boxes", error));
    trd_greedy_tree(&estimator, &whole, nodes);
    trd_tree_boxes(&whole, nodes, boxes);
    search->layout = (trd_layout){.kind = TRD_BY_BOXES, .parts = parts, .boxes = boxes};
    return TOROID_OK;
}
