/* Picks a position for each cut of an axis, given the price of each slab that they can make. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_PATH_H
#define TRD_PARTITION_METHODS_RECTILINEAR_PATH_H

#include "base/run.h"

enum { TRD_CHOICES = 5 };

/* A cut, and the slab that follows it. Choice 0 is where the cut lies now. */
typedef struct trd_stage {
    int choices;
    int32_t at[TRD_CHOICES];
    /* By the choices for this cut and for the next. */
    double price[TRD_CHOICES][TRD_CHOICES];
    double ranks[TRD_CHOICES][TRD_CHOICES];
    int from[TRD_CHOICES]; /* working room */
} trd_stage;

/* There are slabs + 1 stages, and the last takes the same choice as the first. The path may use
 * `spare` more ranks than the present one; if none does, it uses the fewest. Fills in `at`, and
 * returns false if no cut has moved. */
bool trd_cheapest_path(trd_stage *stages, int32_t slabs, double spare, int32_t *at,
                       trd_budget *budget);

#endif
