/* The best cuts of a chain of layers into stages, each of which has work. */
#ifndef TRD_PARTITION_METHODS_CHAIN_H
#define TRD_PARTITION_METHODS_CHAIN_H

#include "partition/search.h"

/* For a grid without holes, of which one open axis has all the cells. Stage i goes to processor i.
 * Unless it is stopped, it raises the bound to the least cost of any such plan. */
toroid_status trd_search_chain(trd_search *search, toroid_error *error);

/* How many of the cells from `first` up to `end` weigh more than 0. */
int64_t trd_layers_with_work(const trd_problem *problem, int64_t first, int64_t end);

#endif
