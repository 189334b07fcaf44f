/* The cuts that may divide a region between the groups of its processors, with estimates of the
 * loads that they lead to. cut_levels.c searches among them. */
#ifndef TRD_PARTITION_MACHINE_LEVEL_CUTS_H
#define TRD_PARTITION_MACHINE_LEVEL_CUTS_H

#include "partition/machine/steps.h"
#include "partition/methods/boxes/split.h"

enum { TRD_LEVEL_SHARES = 9, TRD_LEVEL_CUTS = 2 * TRD_LEVEL_SHARES * TRD_AXES };

typedef struct trd_level_region {
    trd_box box;
    int32_t first; /* its place among the processors */
    int32_t parts;
    float surcharge[TRD_AXES][2]; /* on each face: the factor, less the cheapest */
} trd_level_region;

typedef struct trd_level_cut {
    int32_t axis;
    int32_t at;
    int32_t parts;      /* on the low side; 0 if there is no cut */
    double estimate[2]; /* of the mean load on each side */
} trd_level_cut;

typedef struct trd_level_cutter {
    const trd_prefix_sums *sums;
    const trd_levels *levels;
    trd_estimator estimator;
    double cheapest;
    double surcharge[TRD_MOST_LEVELS];
    double cell_rate; /* a part that fills "max-cells" counts as this heavy per cell */
    trd_budget *budget;
    trd_random *random;
} trd_level_cutter;

static inline int trd_dividing_level(const trd_levels *levels, int32_t first, int32_t parts)
{
    int level = 0;
    while (level + 1 < levels->count &&
           levels->group[level][first] == levels->group[level][first + parts - 1]) {
        level++;
    }
    return level;
}

static inline double trd_shared_speed(const trd_level_cutter *work, int32_t first, int32_t parts)
{
    const double *sum = work->estimator.speed_sum;
    return sum != NULL ? fmax(sum[first + parts] - sum[first], 1e-12) : parts;
}

static inline bool trd_fills_ring(const trd_level_cutter *work, const trd_box *box, int axis)
{
    return work->sums->axis[axis].ring &&
           box->high[axis] - box->low[axis] == work->sums->lattice.side[axis];
}

static inline double trd_estimate_of(const trd_level_cut *by)
{
    return TRD_MAX(by->estimate[0], by->estimate[1]);
}

/* On the two faces across an axis. A fold is taken to lead to the farthest processors. */
double trd_surcharge_across(const trd_level_cutter *work, const trd_level_region *of, int axis);

/* The best first, after each estimate has been off by up to the share `noise`. Returns how many. */
int trd_list_level_cuts(const trd_level_cutter *work, const trd_level_region *of, int most_shares,
                        double noise, trd_level_cut *cuts);

/* Moves a cut to where its sides balance, now that their loads have been `found`. */
trd_level_cut trd_rebalance_cut(const trd_level_cutter *work, const trd_level_region *of,
                                trd_level_cut old, const double found[2]);

#endif
