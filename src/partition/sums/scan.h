/* The one way in which solvers get a box's load.
 *
 * A lane is a box that is open along one axis. A plane across it sums up all that lies before it,
 * so two planes give the box between them, and a search along the axis moves only one. Positions
 * are on the table's lattice; where a box may wrap, they run on to twice the side. */
#ifndef TRD_PARTITION_SUMS_SCAN_H
#define TRD_PARTITION_SUMS_SCAN_H

#include "partition/sums/prefix_sums.h"

typedef struct trd_content {
    double weight;
    double halo; /* the weight of the edges that leave the box */
    double cells;
} trd_content;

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
    return lane->plane(lane, at);
}

/* A box that spans the whole axis has no faces across it, even on a ring. */
static inline trd_content trd_between(const trd_lane *lane, const trd_plane *low,
                                      const trd_plane *high)
{
    const double faces = high->at - low->at < lane->side ? low->face + high->face : 0;
    return (trd_content){high->weight - low->weight, high->rim - low->rim + faces,
                         high->cells - low->cells};
}

trd_content trd_box_content(const trd_table *table, const trd_box *box);

/* Without the cost per neighbour, which depends on the other parts. */
static inline double trd_load_for(const trd_table *table, trd_content content, int32_t part)
{
    const double *speed = table->request->problem.speed;
    return (speed != NULL ? content.weight / speed[part] : content.weight) + content.halo;
}

#endif
