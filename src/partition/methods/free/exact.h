/* Branch and bound over all free plans of a tiny grid. */
#ifndef TRD_PARTITION_METHODS_FREE_EXACT_H
#define TRD_PARTITION_METHODS_FREE_EXACT_H

#include "partition/methods/free/state.h"

/* In nodes. Up to the first, a search can be expected to end; up to the second, it may still find
 * a plan that meets a tight bound. */
enum { TRD_MOST_PROVEN = 64, TRD_MOST_ENUMERATED = 256 };

/* Whether so few blocks hold a cell that the search may run. */
bool trd_free_can_enumerate(const trd_search *search);
bool trd_free_can_prove(const trd_search *search);

/* Spends up to `work` on improving the best plan and raising search->bound. The bound becomes
 * infinite if no plan is valid. Running out of memory is noted in search->pool. */
void trd_free_enumerate(trd_search *search, const trd_cell_graph *graph, trd_free_best *best,
                        double work);

#endif
