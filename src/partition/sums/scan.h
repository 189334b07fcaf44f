/* The one way in which solvers get a box's load.
 *
 * An axis scan fixes a box along all axes but one. Its prefix at a position sums up all that lies
 * before that, so two prefixes give the box between them, and a search along the axis moves only
 * one. Positions are on the lattice; where a box may wrap, they run on to twice the side. */
#ifndef TRD_PARTITION_SUMS_SCAN_H
#define TRD_PARTITION_SUMS_SCAN_H

#include <assert.h>

#include "partition/problem/load.h"
#include "partition/sums/cell_sums.h"

/* With ghosts, `side_halo` + `face` is the price of those of a box that ends at the position, and
 * `side_halo` - `face` is what a box that starts there has less. */
typedef struct trd_prefix {
    int32_t at;
    double weight;    /* of the cells before the position */
    double side_halo; /* of the edges that leave the scan sideways before it */
    double face;      /* of the edges that cross it */
    double cells;
} trd_prefix;

typedef struct trd_axis_scan trd_axis_scan;
typedef trd_prefix (*trd_prefix_fn)(const trd_axis_scan *scan, int32_t at);

struct trd_axis_scan {
    trd_prefix_fn prefix;
    const trd_prefix_sums *sums;
    int axis;
    int32_t side;
    int32_t faceless; /* a box of this width has no faces across the axis */
    trd_box box;
    bool folded; /* its boxes may have edges across a fold */

    /* What the quick ways of finding a prefix work out beforehand. */
    int64_t step;
    int64_t corner[4];
    int side_halo_channel[2];
    int64_t has_side_halo[2];
    double area;
    double side_halo_per_cell;
    trd_cell_range inner[TRD_AXES];
    trd_cell_range grown[TRD_AXES];
};

/* The box's own ends along `axis` are ignored. */
void trd_scan_open(trd_axis_scan *scan, const trd_prefix_sums *sums, const trd_box *box, int axis);

static inline trd_prefix trd_prefix_at(const trd_axis_scan *scan, int32_t at)
{
    assert(at >= 0 && at - scan->side <= scan->side);
    return scan->prefix(scan, at);
}

/* The part of a box's halo that the prefixes leave out. */
double trd_scan_fold_halo(const trd_axis_scan *scan, int32_t low, int32_t high);

/* Every box's content comes from here. One that spans the whole axis has no edges across it, even
 * on a ring, but it has its own images as ghosts. */
static inline trd_content trd_between(const trd_axis_scan *scan, const trd_prefix *low,
                                      const trd_prefix *high)
{
    const double faces = high->at - low->at < scan->faceless ? low->face + high->face : 0;
    const double fold = scan->folded ? trd_scan_fold_halo(scan, low->at, high->at) : 0;
    return (trd_content){high->weight - low->weight,
                         high->side_halo - low->side_halo + faces + fold, high->cells - low->cells};
}

trd_content trd_box_content(const trd_prefix_sums *sums, const trd_box *box);

/* The cost of boxes, without neighbours. A box without volume stands for a spare part. */
double trd_cost_of_boxes(const trd_prefix_sums *sums, const trd_box *boxes, int32_t parts);

/* The weight of a box without that of its land. */
double trd_weight_of_cells(const trd_prefix_sums *sums, const trd_box *box);

/* The weight of the cells that lie in both boxes. */
double trd_shared_weight(const trd_prefix_sums *sums, const trd_box *a, const trd_box *b);

/* A fast path for loops over many pairs of prefixes: the load of the box between two prefixes,
 * unless it spans the whole axis, is the high one's end term less the low one's start term.
 * This leaves out the edges across a fold. */
static inline double trd_end_term(const trd_prefix *prefix, double slowness)
{
    return prefix->weight * slowness + prefix->side_halo + prefix->face;
}

static inline double trd_start_term(const trd_prefix *prefix, double slowness)
{
    return prefix->weight * slowness + prefix->side_halo - prefix->face;
}

/* The limit of the load of a box that starts at its position, as its width goes to 0. */
static inline double trd_empty_load(const trd_prefix *prefix)
{
    return 2 * prefix->face;
}

#endif
