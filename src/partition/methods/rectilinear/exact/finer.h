/* Finer units, for proofs on large grids of real weights.
 *
 * Each cell loses up to a unit to rounding down. Over millions of cells that is more than the 1e-9
 * of the cost that "optimal" allows. In finer units the table's sums are still exact, as integers,
 * but the doubles made from them round; the bound gives way for that, by far less. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_EXACT_FINER_H
#define TRD_PARTITION_METHODS_RECTILINEAR_EXACT_FINER_H

#include "partition/search.h"

bool trd_needs_finer_units(const trd_request *request);

/* A copy of the search, with a request and a table of its own in `pool`. */
toroid_status trd_to_finer_units(const trd_search *search, trd_pool *pool, trd_search *fine,
                                 toroid_error *error);

/* Takes over the copy's plan, bound and count of nodes. */
void trd_from_finer_units(const trd_search *fine, trd_search *search);

#endif
