#include "partition/sums/seams.h"

#include <stdlib.h>

typedef struct seam_sums {
    const trd_prefix_sums *sums;
    trd_tally along[TRD_AXES];
} seam_sums;

static void add_span(void *context, const trd_edge_span *span)
{
    seam_sums *totals = context;
    const trd_problem *problem = &totals->sums->request->problem;
    for (int64_t at = 0; span->seam && at < span->count; at++) {
        const int64_t from = span->first + at;
        const int64_t to = span->other + at;
        const int32_t block = (int32_t)trd_block_of_cell(totals->sums, from);
        const int32_t other = (int32_t)trd_block_of_cell(totals->sums, to);
        if (block != other && (!problem->has_holes || (trd_problem_weight(problem, from) >= 0 &&
                                                       trd_problem_weight(problem, to) >= 0))) {
            trd_tally_add(&totals->along[span->axis], block, other, 1,
                          trd_in_units(problem, trd_problem_edge(problem, span->axis, from)));
        }
    }
}

static int compare_links(const void *left, const void *right)
{
    const trd_seam_link *a = left;
    const trd_seam_link *b = right;
    return a->block != b->block ? TRD_COMPARE(a->block, b->block)
           : a->way != b->way   ? TRD_COMPARE(a->way, b->way)
                                : TRD_COMPARE(a->other, b->other);
}

const trd_seam_link *trd_seam_links(const trd_prefix_sums *sums, trd_pool *pool)
{
    const trd_stencil *stencil = &sums->request->problem.stencil;
    seam_sums totals = {.sums = sums};
    int64_t count = 0;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        totals.along[axis].pool = pool;
        trd_visit_edges(stencil, axis, add_span, &totals);
        count += 2 * totals.along[axis].used;
    }
    trd_seam_link *links = TRD_NEW(pool, count + 1, trd_seam_link);
    if (pool->failed) {
        return NULL;
    }
    trd_seam_link *next = links;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        for (int64_t at = 0; at < totals.along[axis].slots; at++) {
            const trd_pair *pair = &totals.along[axis].pairs[at];
            if (pair->count > 0) {
                *next++ = (trd_seam_link){pair->first, pair->second, 2 * axis + 1, pair->sum};
                *next++ = (trd_seam_link){pair->second, pair->first, 2 * axis, pair->sum};
            }
        }
        trd_pool_release(pool, totals.along[axis].pairs);
    }
    qsort(links, (size_t)count, sizeof *links, compare_links);
    next->block = -1;
    return links;
}
