#include "distributed/overlaps.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/compare.h"

bool trd_intersect(int axes, const trd_box *a, const trd_box *b, trd_box *shared)
{
    *shared = (trd_box){0};
    for (int axis = 0; axis < axes; axis++) {
        shared->low[axis] = TRD_MAX(a->low[axis], b->low[axis]);
        shared->high[axis] = TRD_MIN(a->high[axis], b->high[axis]);
        if (shared->low[axis] >= shared->high[axis]) {
            return false;
        }
    }
    return true;
}

/* A key holds where a box starts along the swept axis, above its number. */
static int64_t *sorted_keys(trd_boxes boxes, int axis, trd_pool *pool)
{
    int64_t *keys = TRD_NEW(pool, boxes.count, int64_t);
    if (keys != NULL) {
        for (int64_t at = 0; at < boxes.count; at++) {
            keys[at] = (int64_t)boxes.box[at].low[axis] << 32 | at;
        }
        qsort(keys, (size_t)boxes.count, sizeof *keys, trd_compare_int64);
    }
    return keys;
}

/* A plane across this axis meets the fewest boxes. */
static int thinnest_axis(int axes, trd_boxes boxes)
{
    int best = 0;
    double fewest = (double)boxes.count;
    for (int axis = 0; axis < axes; axis++) {
        double widths = 0;
        int32_t end = 1;
        for (int64_t at = 0; at < boxes.count; at++) {
            widths += boxes.box[at].high[axis] - boxes.box[at].low[axis];
            end = TRD_MAX(end, boxes.box[at].high[axis]);
        }
        if (widths / end < fewest) {
            fewest = widths / end;
            best = axis;
        }
    }
    return best;
}

static void add_overlap(trd_overlaps *found, const trd_overlap *overlap, trd_pool *pool)
{
    trd_overlap *list =
        trd_pool_grow(pool, found->list, &found->capacity, found->count + 1, sizeof *list);
    if (list != NULL) {
        found->list = list;
        list[found->count++] = *overlap;
    }
}

static int compare_overlaps(const void *left, const void *right)
{
    const trd_overlap *a = left;
    const trd_overlap *b = right;
    return a->first != b->first ? TRD_COMPARE(a->first, b->first)
                                : TRD_COMPARE(a->second, b->second);
}

/* Of two boxes that meet, one starts within the other. So each box in turn is held against those of
 * the other list that start from there to its end. */
trd_overlaps trd_overlaps_between(int axes, trd_boxes first, trd_boxes second, trd_pool *pool)
{
    const int axis = thinnest_axis(axes, first);
    const trd_boxes lists[] = {first, second};
    int64_t *keys[] = {sorted_keys(first, axis, pool), sorted_keys(second, axis, pool)};
    int64_t next[] = {0, 0};
    trd_overlaps found = {0};
    if (keys[0] == NULL || keys[1] == NULL) {
        return found;
    }
    while (!pool->failed && next[0] < first.count && next[1] < second.count) {
        const int own = keys[1][next[1]] < keys[0][next[0]];
        const int32_t number = (int32_t)(keys[own][next[own]++] & INT32_MAX);
        const trd_box *box = &lists[own].box[number];
        for (int64_t at = next[!own];
             at < lists[!own].count && keys[!own][at] >> 32 < box->high[axis]; at++) {
            const int32_t other = (int32_t)(keys[!own][at] & INT32_MAX);
            trd_overlap overlap = {.first = own ? other : number, .second = own ? number : other};
            if (trd_intersect(axes, box, &lists[!own].box[other], &overlap.shared)) {
                add_overlap(&found, &overlap, pool);
            }
        }
    }
    trd_pool_release(pool, keys[0]);
    trd_pool_release(pool, keys[1]);
    if (found.count > 0) {
        qsort(found.list, (size_t)found.count, sizeof *found.list, compare_overlaps);
    }
    return found;
}
