#include "model/particles.h"

#include <math.h>

#include "base/arithmetic.h"

/* Cuts lie between bins, so finer bins give lighter plans; a search takes 20 bytes for each. */
enum { BINS_PER_PARTICLE = 512, FEWEST_BINS = 1 << 12, MOST_BINS = 1 << 24, MOST_ALONG = 1 << 14 };

static double bins_along(double scale, double fineness)
{
    return scale > 0 ? TRD_CLAMP(floor(fineness / scale), 1, MOST_ALONG) : 1;
}

/* The greatest fineness that makes no more than `most` bins in all. */
static double finest_bins(int axes, const double *scale, double most)
{
    double low = -400;
    double high = 400;
    for (int step = 0; step < 40; step++) {
        const double middle = (low + high) / 2;
        double bins = 1;
        for (int axis = 0; axis < axes; axis++) {
            bins *= bins_along(scale[axis], exp2(middle));
        }
        *(bins <= most ? &low : &high) = middle;
    }
    return exp2(low);
}

/* A rough share of the cost that is lost: to cuts that are rounded, to the part of the cutoff that
 * whole bins leave out, and to the usual counts of slabs that do not divide the axis. */
static double waste_of(int32_t bins, double reach)
{
    static const int32_t usual_slabs[] = {2, 3, 4, 5, 6, 8, 10, 12, 16};
    double uneven = 0;
    for (int at = 0; at < TRD_COUNT(usual_slabs); at++) {
        uneven += (double)(trd_divide_up(bins, usual_slabs[at]) * usual_slabs[at] - bins);
    }
    const double left_out = 1 - floor(bins * reach) / (bins * reach);
    return (4 + uneven / (2 * TRD_COUNT(usual_slabs))) / bins + left_out / 8;
}

/* Where the particles are spread evenly, equal slabs are nearly the best, and need few bins. So an
 * axis along which they crowd gets more of the bins. */
void trd_choose_bins(int axes, const double *reach, const double *crowding, int64_t count,
                     int32_t *bins)
{
    double scale[TRD_AXES] = {0};
    for (int axis = 0; axis < axes; axis++) {
        scale[axis] = reach[axis] / sqrt(crowding[axis]);
    }
    const double most = TRD_CLAMP((double)count * BINS_PER_PARTICLE, FEWEST_BINS, MOST_BINS);
    const double fineness = finest_bins(axes, scale, most);
    for (int axis = 0; axis < axes; axis++) {
        const int32_t finest = bins[axis] = (int32_t)bins_along(scale[axis], fineness);
        for (int32_t fewer = finest - 1; fewer > finest / 2; fewer--) {
            if (waste_of(fewer, reach[axis]) < waste_of(bins[axis], reach[axis])) {
                bins[axis] = fewer;
            }
        }
    }
}
