/* A plan with a rank for every tile is a plan that drops land too. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_KEEP_LAND_H
#define TRD_PARTITION_METHODS_RECTILINEAR_KEEP_LAND_H

#include "partition/search.h"

/* The cuts that the request would get without "drop-land", from search->pool. There are none if
 * that has no plan, or if its bound shows that none costs less than `cost`. */
toroid_status trd_cuts_keeping_land(const trd_search *search, double cost, trd_cuts *cuts,
                                    toroid_error *error);

/* Makes a request keep its land. False if its process grid then has more tiles than ranks. */
bool trd_keep_land(trd_request *request);

#endif
