/* The bound for a grid in which one block outweighs a fair share.
 *
 * Follow the rays from a block along each axis, forward and back, on a ring for less than half of
 * it, so that no two rays share a block or a face. The block's part holds some first j blocks of
 * each ray and not the next: so it pays for their weights, and, unless the ray has ended, for the
 * face after them. Its load is at least the block's weight plus each ray's cheapest choice of j. */
#include <math.h>

#include "partition/bounds/bounds.h"

enum { MOST_SCANNED = 1 << 22 };

/* `start` is the position at which the ray leaves its block. */
static double cheapest_end(const trd_axis_scan *scan, int32_t start, int direction, double fastest)
{
    const int32_t side = scan->side;
    const bool ring = scan->sums->axis[scan->axis].ring;
    const int32_t length = ring ? (side - 1) / 2 : direction > 0 ? side - start : start;
    start += ring && direction < 0 ? side : 0;
    const trd_prefix first = trd_prefix_at(scan, start);
    double cheapest = HUGE_VAL;
    for (int32_t held = 0; held <= length; held++) {
        const trd_prefix prefix = trd_prefix_at(scan, start + direction * held);
        const double weight = fabs(prefix.weight - first.weight) / fastest;
        cheapest = fmin(cheapest, weight + (held < length ? prefix.face : 0));
        if (weight >= cheapest) {
            break;
        }
    }
    return cheapest;
}

/* Looking at every block can take longer than a fast search. No block gives more than its weight
 * and its own faces, since a ray may end at once. */
static bool is_worth_scanning(const trd_prefix_sums *sums, double fastest, double known)
{
    const trd_problem *problem = &sums->request->problem;
    double per_cell = trd_in_units(problem, problem->heaviest) / fastest;
    double cells = sums->depth;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        per_cell += 2 * sums->axis[axis].halo;
        cells *= sums->axis[axis].block;
    }
    return sums->lattice.cells < problem->geometry.cells && sums->lattice.cells <= MOST_SCANNED &&
           (problem->has_edge_weights || problem->grid->sparse || per_cell * cells > known);
}

/* Any block gives a sound bound, so on a large lattice that of the heaviest cell will do. */
static trd_box heavy_block(const trd_prefix_sums *sums, bool scanned)
{
    const trd_problem *problem = &sums->request->problem;
    const trd_geometry *lattice = &sums->lattice;
    int64_t heaviest = trd_block_of_cell(sums, problem->heaviest_cell);
    double most = 0;
    for (int64_t block = 0; block < lattice->cells && scanned; block++) {
        const trd_box box = trd_box_of_block(lattice, block);
        const double weight = trd_box_content(sums, &box).weight;
        heaviest = weight > most ? block : heaviest;
        most = fmax(most, weight);
    }
    return trd_box_of_block(lattice, heaviest);
}

toroid_status trd_heavy_cell_bound(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    (void)scratch;
    (void)error;
    const trd_prefix_sums *sums = search->sums;
    const double fastest = trd_speeds_of(search->request).fastest;
    const trd_box block = heavy_block(sums, is_worth_scanning(sums, fastest, search->bound.value));
    double load = trd_box_content(sums, &block).weight / fastest;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        trd_axis_scan scan;
        trd_scan_open(&scan, sums, &block, axis);
        load += cheapest_end(&scan, block.high[axis], 1, fastest) +
                cheapest_end(&scan, block.low[axis], -1, fastest);
    }
    trd_bound_raise(&search->bound, &search->request->problem, load,
                    "the heaviest cell, and the cheapest way to cut it off", false);
    const trd_problem *problem = &search->request->problem;
    const bool by_cells = !problem->grid->sparse && sums->lattice.cells == problem->geometry.cells;
    trd_records *records =
        by_cells ? trd_offer_evidence(search->evidence, "heavy-cell", load / problem->scale) : NULL;
    if (records != NULL) {
        trd_record_real(records, "cell", (double)problem->heaviest_cell);
    }
    return TOROID_OK;
}
