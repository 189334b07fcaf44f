#include "partition/sums/seams.h"

#include <stdlib.h>

typedef struct seam_sums {
    const trd_table *table;
    trd_tally along[TRD_AXES];
} seam_sums;

static void add_span(void *context, const trd_edge_span *span)
{
    seam_sums *sums = context;
    const trd_problem *problem = &sums->table->request->problem;
    for (int64_t at = 0; span->seam && at < span->count; at++) {
        const int64_t from = span->first + at;
        const int64_t to = span->other + at;
        const int32_t block = (int32_t)trd_block_of_cell(sums->table, from);
        const int32_t other = (int32_t)trd_block_of_cell(sums->table, to);
        if (block != other && (!problem->has_holes || (trd_problem_weight(problem, from) >= 0 &&
                                                       trd_problem_weight(problem, to) >= 0))) {
            trd_tally_add(&sums->along[span->axis], block, other, 1,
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

const trd_seam_link *trd_seam_links(const trd_table *table, trd_pool *pool)
{
    const trd_stencil *stencil = &table->request->problem.stencil;
    seam_sums sums = {.table = table};
    int64_t count = 0;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        sums.along[axis].pool = pool;
        trd_visit_edges(stencil, axis, add_span, &sums);
        count += 2 * sums.along[axis].used;
    }
    trd_seam_link *links = TRD_NEW(pool, count + 1, trd_seam_link);
    if (pool->failed) {
        return NULL;
    }
    trd_seam_link *next = links;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        for (int64_t at = 0; at < sums.along[axis].slots; at++) {
            const trd_pair *pair = &sums.along[axis].pairs[at];
            if (pair->count > 0) {
                *next++ = (trd_seam_link){pair->first, pair->second, 2 * axis + 1, pair->sum};
                *next++ = (trd_seam_link){pair->second, pair->first, 2 * axis, pair->sum};
            }
        }
        trd_pool_release(pool, sums.along[axis].pairs);
    }
    qsort(links, (size_t)count, sizeof *links, compare_links);
    next->block = -1;
    return links;
}
