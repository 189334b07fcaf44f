/* Prefix sums for ghosts and for land that has a weight. A box with its ghosts ends anywhere, so
 * this table has a corner at every cell, not only where a cut is allowed. It also holds the rows
 * above a fold. Periodic images need no room: a range that runs on takes whole laps of its axis. */
#ifndef TRD_PARTITION_SUMS_CELL_SUMS_H
#define TRD_PARTITION_SUMS_CELL_SUMS_H

#include "partition/sums/prefix_sums.h"

enum { TRD_NO_CHANNEL = -1 };

typedef struct trd_cell_axis {
    int source;     /* the grid's axis */
    int lattice;    /* the lattice's, or -1 for one that stays whole */
    int32_t length; /* with the rows above a fold */
    int32_t width;  /* of the ghosts */
    bool periodic;
    int64_t step;
} trd_cell_axis;

/* An axis that stays whole and has no ghosts is summed away. */
typedef struct trd_cell_sums {
    int axes;
    trd_cell_axis axis[TRD_AXES];
    int of_lattice[TRD_AXES]; /* the table's axis for each of the lattice's */
    double depth;             /* the product of the sides that are summed away */

    /* The weights, land included, are in channel 0. TRD_NO_CHANNEL counts every position as 1. */
    int channels;
    int cell_channel;
    int price_channel;
    double price_factor; /* from the sum of that channel to the price of ghosts */
    bool wide;
    void *values;
} trd_cell_sums;

/* Needs only the lattice of `sums`. Running out of memory is noted in the pool. */
const trd_cell_sums *trd_cell_sums_new(const trd_prefix_sums *sums, trd_pool *pool);

/* Positions along an axis, as the cells before `high`, less those before `low`, and whole laps. */
typedef struct trd_cell_range {
    int32_t low;
    int32_t high;
    int32_t laps;
} trd_cell_range;

/* `high` may be below `low`, for a sum that is taken away. */
static inline trd_cell_range trd_range_of(const trd_cell_axis *along, int64_t low, int64_t high)
{
    const int64_t length = along->length;
    if (!along->periodic || (TRD_MIN(low, high) >= 0 && TRD_MAX(low, high) <= length)) {
        return (trd_cell_range){(int32_t)TRD_CLAMP(low, 0, length),
                                (int32_t)TRD_CLAMP(high, 0, length), 0};
    }
    const int64_t first = (low % length + length) % length;
    const int64_t last = (high % length + length) % length;
    return (trd_cell_range){(int32_t)first, (int32_t)last,
                            (int32_t)((high - last - (low - first)) / length)};
}

/* The ranges of a box of the lattice, and those that its ghosts widen unless `grown` is NULL. */
void trd_ranges_of_box(const trd_prefix_sums *sums, const trd_box *box, trd_cell_range *inner,
                       trd_cell_range *grown);

static inline int64_t trd_cell_value(const trd_cell_sums *table, int64_t index)
{
    return table->wide ? ((const int64_t *)table->values)[index]
                       : (int64_t)((const uint32_t *)table->values)[index];
}

double trd_any_cell_sum(const trd_cell_sums *table, int channel, const trd_cell_range *ranges);

/* The sum of a channel over a range for each axis. Searches spend most of their time here, and
 * mostly on two axes without laps. */
static inline double trd_cell_sum(const trd_cell_sums *table, int channel,
                                  const trd_cell_range *ranges)
{
    if (table->axes != 2 || (ranges[0].laps | ranges[1].laps) != 0) {
        return trd_any_cell_sum(table, channel, ranges);
    }
    if (channel == TRD_NO_CHANNEL) {
        return table->depth * (ranges[0].high - ranges[0].low) * (ranges[1].high - ranges[1].low);
    }
    const int64_t top = channel + ranges[0].low * table->axis[0].step;
    const int64_t bottom = channel + ranges[0].high * table->axis[0].step;
    const int64_t left = ranges[1].low * table->axis[1].step;
    const int64_t right = ranges[1].high * table->axis[1].step;
    return (double)(trd_cell_value(table, bottom + right) - trd_cell_value(table, bottom + left) -
                    (trd_cell_value(table, top + right) - trd_cell_value(table, top + left)));
}

/* The price of the ghosts of a box, given its ranges. */
double trd_price_of_ghosts(const trd_prefix_sums *sums, const trd_cell_range *inner,
                           const trd_cell_range *grown);

#endif
