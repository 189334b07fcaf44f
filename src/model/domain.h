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

/* The same for points of `axes` coordinates, from the options "bins" and "periodic". Without the
 * first, each axis has one bin. */
toroid_status trd_domain_of_points(const toroid_options *options, trd_list ranges, int axes,
                                   trd_domain *domain, toroid_error *error);

/* The distance of a coordinate from the low end, in bins: at most their number. A periodic axis
 * wraps any coordinate. -1 for one that is outside or not finite. */
double trd_domain_place(const trd_domain *domain, int axis, double coordinate);

/* Bins are equal and hold their lower edge. An open axis's last bin holds its upper edge too. -1
 * as above. */
int32_t trd_domain_bin(const trd_domain *domain, int axis, double coordinate);

/* The row-major cell of a point, or a message that names the coordinate at fault. */
toroid_status trd_domain_cell(const trd_domain *domain, const double *point, int64_t *cell,
                              toroid_error *error);

#endif
