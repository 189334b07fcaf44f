/* The one way in which solvers get a box's load.
 *
 * A lane is a box that is open along one axis. A plane across it sums up all that lies before it,
 * so two planes give the box between them, and a search along the axis moves only one. Positions
 * are on the table's lattice; where a box may wrap, they run on to twice the side. */
#ifndef TRD_PARTITION_SUMS_SCAN_H
#define TRD_PARTITION_SUMS_SCAN_H

#include <assert.h>

#include "partition/problem/load.h"
#include "partition/sums/prefix_sums.h"

typedef struct trd_plane {
    int32_t at;
    double weight; /* of the cells before the plane */
    double rim;    /* of the edges that leave the lane sideways before the plane */
    double face;   /* of the edges that cross the plane */
    double cells;
} trd_plane;

typedef struct trd_lane trd_lane;
typedef trd_plane (*trd_plane_fn)(const trd_lane *lane, int32_t at);

struct trd_lane {
    trd_plane_fn plane;
    const trd_table *table;
    int axis;
    int32_t side;
    trd_box box;

    /* What the quick ways of finding a plane work out beforehand. */
    int64_t step;
    int64_t corner[4];
    int rim_channel[2];
    int64_t has_rim[2];
    double area;
    double rim_per_cell;
};

/* The box's own ends along `axis` are ignored. */
void trd_lane_open(trd_lane *lane, const trd_table *table, const trd_box *box, int axis);

static inline trd_plane trd_plane_at(const trd_lane *lane, int32_t at)
{
    assert(at >= 0 && at - lane->side <= lane->side);
    return lane->plane(lane, at);
}

/* Every box's content comes from here. One that spans the whole axis has no faces across it, even
 * on a ring. */
static inline trd_content trd_between(const trd_lane *lane, const trd_plane *low,
                                      const trd_plane *high)
{
    const double faces = high->at - low->at < lane->side ? low->face + high->face : 0;
    return (trd_content){high->weight - low->weight, high->rim - low->rim + faces,
                         high->cells - low->cells};
}

trd_content trd_box_content(const trd_table *table, const trd_box *box);

/* The cost of boxes, without neighbours. A box without volume stands for a spare part. */
double trd_cost_of_boxes(const trd_table *table, const trd_box *boxes, int32_t parts);

/* The weight of the cells that lie in both boxes. */
double trd_shared_weight(const trd_table *table, const trd_box *a, const trd_box *b);

/* A fast path for loops over many pairs of planes: the load of the box between two planes, unless
 * it spans the whole axis, is the high one's end term less the low one's start term. */
static inline double trd_end_term(const trd_plane *plane, double slowness)
{
    return plane->weight * slowness + plane->rim + plane->face;
}

static inline double trd_start_term(const trd_plane *plane, double slowness)
{
    return plane->weight * slowness + plane->rim - plane->face;
}

/* The limit of the load of a box that starts at the plane, as its width goes to 0. */
static inline double trd_empty_load(const trd_plane *plane)
{
    return 2 * plane->face;
}

#endif
