/* For a least width that leaves few plans among holes: as many jagged boxes with a cell as a greedy
 * pass can cut, of which the lightest are then joined. */
#include <stdlib.h>

#include "partition/methods/boxes/incumbent.h"

/* With more boxes than this for each part, the width is not what makes a plan hard to find. */
enum { MOST_PER_PART = 4 };

typedef struct packing {
    const trd_prefix_sums *sums;
    int first_axis;
    trd_box *boxes;
    int64_t count;
    int64_t room;
} packing;

typedef struct pair {
    double weight;
    int64_t first;
} pair;

static bool has_cell(const trd_prefix_sums *sums, trd_box box, int axis, int32_t low, int32_t high)
{
    box.low[axis] = low;
    box.high[axis] = high;
    return trd_box_content(sums, &box).cells > 0;
}

/* A slab ends as soon as it is wide enough and has a cell, if the rest can be such a slab too. */
static void pack(packing *work, trd_box box, int level)
{
    const trd_prefix_sums *sums = work->sums;
    if (level == sums->lattice.axes || level == TRD_AXES) {
        work->boxes[work->count++] = box;
        return;
    }
    const int axis = (work->first_axis + level) % sums->lattice.axes;
    const int32_t side = sums->lattice.side[axis];
    const int32_t last = trd_last_start(sums, axis, side);
    for (int32_t low = 0; low < side && work->count < work->room; low = box.high[axis]) {
        int32_t high = trd_first_end(sums, axis, low);
        while (high <= last && !has_cell(sums, box, axis, low, high)) {
            high++;
        }
        box.low[axis] = low;
        box.high[axis] = high <= last && has_cell(sums, box, axis, high, side) ? high : side;
        pack(work, box, level + 1);
    }
}

static int lightest_first(const void *left, const void *right)
{
    const pair *a = left;
    const pair *b = right;
    return a->weight != b->weight ? TRD_COMPARE(a->weight, b->weight)
                                  : TRD_COMPARE(a->first, b->first);
}

/* Joins boxes that follow each other along `axis`, the lightest first and each at most once. */
static void join_pairs(packing *work, int axis, pair *pairs, bool *joined)
{
    trd_box *boxes = work->boxes;
    int64_t count = 0;
    for (int64_t at = 0; at < work->count; at++) {
        joined[at] = false;
        if (at > 0 && boxes[at].low[axis] > 0) {
            trd_box both = boxes[at - 1];
            both.high[axis] = boxes[at].high[axis];
            pairs[count++] = (pair){trd_box_content(work->sums, &both).weight, at - 1};
        }
    }
    qsort(pairs, (size_t)count, sizeof *pairs, lightest_first);
    int64_t surplus = work->count - work->sums->request->parts;
    for (int64_t at = 0; at < (count + 3) / 4 && surplus > 0; at++) {
        const int64_t first = pairs[at].first;
        if (!joined[first] && !joined[first + 1]) {
            joined[first] = joined[first + 1] = true;
            boxes[first].high[axis] = boxes[first + 1].high[axis];
            surplus--;
        }
    }
    int64_t kept = 0;
    for (int64_t at = 0; at < work->count; at += 1 + joined[at]) {
        boxes[kept++] = boxes[at];
    }
    work->count = kept;
}

void trd_offer_narrowest_boxes(trd_incumbent *incumbent)
{
    const trd_prefix_sums *sums = incumbent->search->sums;
    const int axes = sums->lattice.axes;
    const int32_t parts = sums->request->parts;
    const int64_t room = MOST_PER_PART * (int64_t)parts;
    trd_pool scratch = {0};
    trd_box *boxes = TRD_NEW(&scratch, room, trd_box);
    pair *pairs = TRD_NEW(&scratch, room, pair);
    bool *joined = TRD_NEW(&scratch, room, bool);
    for (int first_axis = 0; first_axis < axes && !scratch.failed; first_axis++) {
        const int last_axis = (first_axis + axes - 1) % axes;
        packing work = {sums, first_axis, boxes, 0, room};
        pack(&work, trd_whole_box(&sums->lattice), 0);
        for (int64_t before = room; parts < work.count && work.count < before;) {
            before = work.count;
            join_pairs(&work, last_axis, pairs, joined);
        }
        if (work.count == parts) {
            trd_offer_boxes(incumbent, boxes, last_axis);
        }
    }
    trd_pool_close(&scratch, incumbent->search->pool);
}
