/* The reference count of ghosts. A box has one at each position round it, whichever cell that
 * stands for. A free part has one for each cell outside it that it reaches, however often. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "partition/problem/loads.h"

typedef struct ghost_count {
    const trd_problem *problem;
    const int32_t *owner;
    trd_part *parts;
    trd_tally *ghosts;
    int32_t part;
    int32_t *counted_for; /* free parts: per cell, the last part that reached it, plus 1 */
} ghost_count;

static void count_ghost(const ghost_count *work, int64_t cell)
{
    const int32_t owner = work->owner[cell];
    if (work->counted_for != NULL) {
        if (owner == work->part || work->counted_for[cell] == work->part + 1) {
            return;
        }
        work->counted_for[cell] = work->part + 1;
    }
    const double price = trd_ghost_price(work->problem, trd_problem_weight(work->problem, cell));
    if (owner == work->part || owner == TRD_NO_PART) {
        work->parts[work->part].halo += price;
    } else {
        trd_tally_add(work->ghosts, work->part, owner, 1, price);
    }
}

static void count_box(const ghost_count *work, const trd_box *box, int axis, int64_t first)
{
    const trd_geometry *geometry = &work->problem->geometry;
    if (axis == TRD_AXES || axis == geometry->axes) {
        count_ghost(work, first);
        return;
    }
    for (int64_t at = box->low[axis]; at < box->high[axis]; at++) {
        count_box(work, box, axis + 1, first + at * geometry->stride[axis]);
    }
}

static void count_image(void *context, const trd_box_image *image)
{
    count_box(context, &image->source, 0, 0);
}

/* Cells of one part that follow each other in a row. */
typedef struct run {
    int64_t first;
    int32_t length;
    int32_t part;
} run;

static int compare_runs(const void *left, const void *right)
{
    const run *a = left;
    const run *b = right;
    return a->part != b->part ? TRD_COMPARE(a->part, b->part) : TRD_COMPARE(a->first, b->first);
}

/* Returns their number, and lists them unless `runs` is NULL. */
static int64_t find_runs(const trd_geometry *geometry, const int32_t *owner, run *runs)
{
    int64_t count = 0;
    for (int64_t first = 0, end = 0; first < geometry->cells; first = end) {
        const int64_t row_end = first - first % geometry->row_length + geometry->row_length;
        while (end < row_end && owner[end] == owner[first]) {
            end++;
        }
        if (owner[first] != TRD_NO_PART && runs != NULL) {
            runs[count] = (run){first, (int32_t)(end - first), owner[first]};
        }
        count += owner[first] != TRD_NO_PART;
    }
    return count;
}

/* A part reaches what its runs do. */
static void count_free_parts(ghost_count *work, trd_pool *pool)
{
    const trd_geometry *geometry = &work->problem->geometry;
    const int64_t count = find_runs(geometry, work->owner, NULL);
    run *runs = TRD_NEW(pool, count, run);
    work->counted_for = TRD_NEW(pool, geometry->cells, int32_t);
    if (pool->failed) {
        return;
    }
    find_runs(geometry, work->owner, runs);
    qsort(runs, (size_t)count, sizeof *runs, compare_runs);
    for (const run *each = runs; each < runs + count; each++) {
        trd_box box = {0};
        for (int axis = 0; axis < geometry->axes; axis++) {
            box.low[axis] = trd_coordinate(geometry, each->first, axis);
            box.high[axis] = box.low[axis] + (axis == geometry->axes - 1 ? each->length : 1);
        }
        work->part = each->part;
        trd_visit_ghosts(&work->problem->stencil, &box, count_image, work);
    }
}

void trd_tally_ghosts(const trd_problem *problem, const trd_layout *layout, const int32_t *owner,
                      trd_part *parts, trd_tally *ghosts)
{
    ghost_count work = {.problem = problem, .owner = owner, .parts = parts, .ghosts = ghosts};
    if (layout->kind == TRD_BY_OWNERS) {
        count_free_parts(&work, ghosts->pool);
        return;
    }
    for (; work.part < layout->parts; work.part++) {
        trd_visit_ghosts(&problem->stencil, &layout->boxes[work.part], count_image, &work);
    }
}
