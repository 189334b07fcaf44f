#include "model/domain.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"

toroid_status trd_domain_make(const trd_geometry *geometry, trd_list ranges, trd_domain *domain,
                              toroid_error *error)
{
    const int axes = geometry->axes;
    if (ranges.count != 2 && ranges.count != 2 * (int64_t)axes) {
        return TRD_REFUSE(error,
                          "--domain needs one LOW:HIGH for all axes, or one for each of the %d, "
                          "but has %" PRId64 " numbers",
                          axes, ranges.count);
    }
    *domain = (trd_domain){.axes = axes};
    for (int axis = 0; axis < axes; axis++) {
        const double *range = ranges.values + (ranges.count == 2 ? 0 : 2 * axis);
        if (!(range[0] < range[1]) || !isfinite((range[1] - range[0]) * geometry->side[axis])) {
            return TRD_REFUSE(error, "--domain: axis %d runs from %s to %s, which is %s", axis,
                              trd_format_real(range[0]).text, trd_format_real(range[1]).text,
                              range[0] < range[1] ? "too wide" : "empty");
        }
        domain->bins[axis] = geometry->side[axis];
        domain->periodic[axis] = geometry->periodic[axis];
        domain->low[axis] = range[0];
        domain->high[axis] = range[1];
    }
    return TOROID_OK;
}

toroid_status trd_domain_of_points(const toroid_options *options, trd_list ranges, int axes,
                                   trd_domain *domain, toroid_error *error)
{
    const trd_list bins = trd_option_list(options, TRD_OPTION_BINS);
    const trd_list periodic = trd_option_list(options, TRD_OPTION_PERIODIC);
    if (axes < 1 || axes > TRD_AXES) {
        return TRD_REFUSE(error, "a point has 1 to %d coordinates, not %d", TRD_AXES, axes);
    }
    if (bins.count != 0 && bins.count != axes) {
        return TRD_REFUSE(error,
                          "the points have %d coordinates, but --bins gives %" PRId64 " sides",
                          axes, bins.count);
    }
    if (periodic.count != 0 && periodic.count != axes) {
        return TRD_REFUSE(error, "--periodic needs one 0 or 1 for each of the %d axes", axes);
    }
    int64_t sides[TRD_AXES];
    for (int axis = 0; axis < axes; axis++) {
        sides[axis] = bins.count > 0 ? (int64_t)bins.values[axis] : 1;
    }
    trd_geometry geometry;
    TRD_TRY(trd_geometry_make(axes, sides, &geometry, error));
    for (int axis = 0; axis < periodic.count; axis++) {
        geometry.periodic[axis] = periodic.values[axis] != 0;
    }
    return trd_domain_make(&geometry, ranges, domain, error);
}

double trd_domain_place(const trd_domain *domain, int axis, double coordinate)
{
    const double width = domain->high[axis] - domain->low[axis];
    double offset = coordinate - domain->low[axis];
    if (!isfinite(offset)) {
        return -1;
    }
    if (domain->periodic[axis] && (offset < 0 || coordinate >= domain->high[axis])) {
        offset = fmod(offset, width);
        offset += offset < 0 ? width : 0;
    } else if (offset < 0 || coordinate > domain->high[axis]) {
        return -1;
    }
    /* Multiplying first keeps whole coordinates exact. Rounding may reach the upper edge. */
    return fmin(offset * domain->bins[axis] / width, domain->bins[axis]);
}

int32_t trd_domain_bin(const trd_domain *domain, int axis, double coordinate)
{
    const int32_t bin = (int32_t)trd_domain_place(domain, axis, coordinate);
    return TRD_MIN(bin, domain->bins[axis] - 1);
}

toroid_status trd_domain_cell(const trd_domain *domain, const double *point, int64_t *cell,
                              toroid_error *error)
{
    *cell = 0;
    for (int axis = 0; axis < domain->axes; axis++) {
        const int32_t bin = trd_domain_bin(domain, axis, point[axis]);
        if (bin < 0 && !isfinite(point[axis])) {
            return TRD_REFUSE(error, "coordinate %d is %s", axis,
                              trd_format_real(point[axis]).text);
        }
        if (bin < 0) {
            return TRD_REFUSE(error,
                              "coordinate %d is %s, outside the domain's %s:%s; widen --domain, or "
                              "wrap the axis with --periodic",
                              axis, trd_format_real(point[axis]).text,
                              trd_format_real(domain->low[axis]).text,
                              trd_format_real(domain->high[axis]).text);
        }
        *cell = *cell * domain->bins[axis] + bin;
    }
    return TOROID_OK;
}
