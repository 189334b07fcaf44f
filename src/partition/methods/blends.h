/* Several phases, for a search that knows one weight. It runs on weighted sums of the phases, and
 * the true cost picks among its plans and, for boxes, those of phase_boxes.h. */
#ifndef TRD_PARTITION_METHODS_BLENDS_H
#define TRD_PARTITION_METHODS_BLENDS_H

#include "partition/search.h"

typedef toroid_status (*trd_search_fn)(trd_search *search, toroid_error *error);

/* With one phase, this is `method` itself. With several it raises no bound. */
toroid_status trd_search_blends(trd_search *search, trd_search_fn method, toroid_error *error);

#endif
