#include "partition/methods/rectilinear/exact/branch.h"

#include <math.h>

/* Measures a range by the load that may change sides in it, and a little by its length, so that
 * ranges over nothing are halved too. */
typedef struct ruler {
    trd_lane lane;
    double per_block;
} ruler;

static double mark_at(const ruler *scale, int32_t at)
{
    const trd_plane plane = trd_plane_at(&scale->lane, at);
    return plane.weight + scale->per_block * at;
}

static void open_ruler(const trd_node *node, int axis, ruler *scale)
{
    const trd_table *table = node->frame->setting->table;
    const trd_box whole = trd_whole_box(&table->lattice);
    const double load = node->limit * node->frame->regions[node->frame->region_count - 1].speed;
    trd_lane_open(&scale->lane, table, &whole, axis);
    scale->per_block = (load + 1) / table->lattice.side[axis] / 20;
}

/* The last position of the lower half. */
static int32_t middle_of(const ruler *scale, trd_range range)
{
    const double middle = (mark_at(scale, range.low) + mark_at(scale, range.high)) / 2;
    while (range.high - range.low > 1) {
        const int32_t at = range.low + (range.high - range.low) / 2;
        *(mark_at(scale, at) <= middle ? &range.low : &range.high) = at;
    }
    return range.low;
}

/* Takes the range that is widest for its slabs, and favours cuts that have refuted nodes before
 * (Boussemart, Hemery, Lecoutre and Sais 2004): the trouble is most often in a few tiles. */
bool trd_choose_branch(trd_node *node, trd_branch *branch)
{
    const trd_frame *frame = node->frame;
    double most = -1;
    for (int axis = 0; axis < trd_free_axes(frame); axis++) {
        ruler scale;
        open_ruler(node, axis, &scale);
        const trd_range *range = &node->range[frame->first[axis]];
        const double *blame = &node->blame[frame->first[axis]];
        int32_t best = -1;
        for (int32_t cut = 0; cut < frame->slabs[axis]; cut++) {
            if (range[cut].low < range[cut].high) {
                const double span =
                    mark_at(&scale, range[cut].high) - mark_at(&scale, range[cut].low);
                const double blamed = 1 + blame[cut] + (cut == 0 ? blame[frame->slabs[axis]] : 0);
                const double score = span * frame->slabs[axis] * blamed * blamed;
                best = score > most ? cut : best;
                most = fmax(most, score);
            }
        }
        if (best >= 0) {
            const int32_t middle = middle_of(&scale, range[best]);
            *branch = (trd_branch){
                axis, best, {{range[best].low, middle}, {middle + 1, range[best].high}}};
        }
    }
    trd_spend(&node->budget, (2 * frame->cuts + 10) * frame->setting->plane_work);
    return most >= 0;
}
