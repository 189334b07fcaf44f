#include "partition/methods/rectilinear/exact/branch.h"

#include <math.h>

/* Measures a range by the load that may change sides in it, and a little by its length, so that
 * ranges over nothing are halved too. */
typedef struct ruler {
    trd_axis_scan scan;
    double per_block;
} ruler;

static double mark_at(const ruler *scale, int32_t at)
{
    const trd_prefix prefix = trd_prefix_at(&scale->scan, at);
    return prefix.weight + scale->per_block * at;
}

static void open_ruler(const trd_search_node *node, int axis, ruler *scale)
{
    const trd_prefix_sums *sums = node->subproblem->context->sums;
    const trd_box whole = trd_whole_box(&sums->lattice);
    const double load =
        node->limit * node->subproblem->regions[node->subproblem->region_count - 1].speed;
    trd_scan_open(&scale->scan, sums, &whole, axis);
    scale->per_block = (load + 1) / sums->lattice.side[axis] / 20;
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
bool trd_choose_branch(trd_search_node *node, trd_cut_branch *branch)
{
    const trd_subproblem *subproblem = node->subproblem;
    double most = -1;
    for (int axis = 0; axis < trd_free_axes(subproblem); axis++) {
        ruler scale;
        open_ruler(node, axis, &scale);
        const trd_range *range = &node->range[subproblem->first[axis]];
        const double *conflict_weight = &node->conflict_weight[subproblem->first[axis]];
        int32_t best = -1;
        for (int32_t cut = 0; cut < subproblem->slabs[axis]; cut++) {
            if (range[cut].low < range[cut].high) {
                const double span =
                    mark_at(&scale, range[cut].high) - mark_at(&scale, range[cut].low);
                const double conflicts = 1 + conflict_weight[cut] +
                                         (cut == 0 ? conflict_weight[subproblem->slabs[axis]] : 0);
                const double score = span * subproblem->slabs[axis] * conflicts * conflicts;
                best = score > most ? cut : best;
                most = fmax(most, score);
            }
        }
        if (best >= 0) {
            const int32_t middle = middle_of(&scale, range[best]);
            *branch = (trd_cut_branch){
                axis, best, {{range[best].low, middle}, {middle + 1, range[best].high}}};
        }
    }
    trd_spend(&node->budget, (2 * subproblem->cuts + 10) * subproblem->context->prefix_work);
    return most >= 0;
}
