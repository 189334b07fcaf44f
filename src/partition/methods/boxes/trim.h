/* The searches cut regions that cover the lattice. Where land costs something, a part takes only
 * the box round its region's cells. Here too a box pays for being wider than "max-size". */
#ifndef TRD_PARTITION_METHODS_BOXES_TRIM_H
#define TRD_PARTITION_METHODS_BOXES_TRIM_H

#include "partition/sums/scan.h"

/* Whether a part's content may be other than that of its region. */
static inline bool trd_reshapes(const trd_request *request)
{
    return (request->features & TRD_MAX_SIZE) ||
           ((request->features & (TRD_GHOSTS | TRD_LAND_WEIGHT)) && request->problem.has_holes &&
            !request->method->covers_grid);
}

/* Trims a box to its cells where that pays at this speed, and returns its content. One that is
 * still too wide gets a halo that outweighs any valid box. */
trd_content trd_trim(const trd_prefix_sums *sums, double speed, trd_box *box);

/* The content that `parts` boxes would have of the region between two prefixes. It is exact for
 * one. More are taken to cover ever less of the land. */
trd_content trd_trimmed_between(const trd_axis_scan *scan, const trd_prefix *low,
                                const trd_prefix *high, int32_t parts);

/* The same for so many boxes that they cover no land. */
trd_content trd_cells_between(const trd_axis_scan *scan, const trd_prefix *low,
                              const trd_prefix *high);

/* The fewest boxes of "max-size" that have room for its cells; 0 without that limit. */
double trd_boxes_to_hold(const trd_axis_scan *scan, const trd_prefix *low, const trd_prefix *high);

#endif
