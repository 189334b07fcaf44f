/* The methods "boxes" and "jagged". */
#ifndef TRD_PARTITION_METHODS_BOXES_BOXES_H
#define TRD_PARTITION_METHODS_BOXES_BOXES_H

#include "partition/search.h"

extern const trd_method trd_boxes_method;
extern const trd_method trd_jagged_method;

/* Also gives other methods their start, and then proves nothing. */
toroid_status trd_search_boxes(trd_search *search, toroid_error *error);

static inline bool trd_wants_jagged(const trd_request *request)
{
    return request->method == &trd_jagged_method;
}

static inline bool trd_must_prove_boxes(const trd_search *search)
{
    return search->run->exact && search->request->method->kind == TRD_BY_BOXES;
}

#endif
