/* The box of space that a grid spans, and the bin in which a point falls. Counting particles and
 * finding their owners both go through here, so they cannot disagree. */
#ifndef TRD_MODEL_DOMAIN_H
#define TRD_MODEL_DOMAIN_H

#include "base/options.h"
#include "model/geometry.h"

typedef struct trd_domain {
    int axes;
    int32_t bins[TRD_AXES];
    bool periodic[TRD_AXES];
    double low[TRD_AXES];
    double high[TRD_AXES];
} trd_domain;

/* `ranges` is the option "domain": a low and a high for each axis, or one pair for all. The
 * geometry gives the bins and says which axes wrap. */
toroid_status trd_domain_make(const trd_geometry *geometry, trd_list ranges, trd_domain *domain,
                              toroid_error *error);

/* The same from the options "bins", "domain" and "periodic", for points of `axes` coordinates. */
toroid_status trd_domain_from_options(const toroid_options *options, int axes, trd_domain *domain,
                                      toroid_error *error);

/* Bins are equal and hold their lower edge. An open axis's last bin holds its upper edge too; a
 * periodic axis wraps any coordinate. -1 for one that is outside or not finite. */
int32_t trd_domain_bin(const trd_domain *domain, int axis, double coordinate);

/* The row-major cell of a point, or a message that names the coordinate at fault. */
toroid_status trd_domain_cell(const trd_domain *domain, const double *point, int64_t *cell,
                              toroid_error *error);

#endif
