/* Gives each part without a box a piece of one of the heaviest. */
#include <math.h>
#include <stdlib.h>

#include "partition/methods/boxes/incumbent.h"

typedef struct donor {
    double load;
    int32_t part;
} donor;

static int heaviest_first(const void *left, const void *right)
{
    const donor *a = left;
    const donor *b = right;
    return a->load != b->load ? TRD_COMPARE(b->load, a->load) : TRD_COMPARE(a->part, b->part);
}

static bool is_spare(const trd_prefix_sums *sums, const trd_box *box)
{
    const trd_request *request = sums->request;
    return trd_box_cells(&sums->lattice, box) == 0 ||
           (request->problem.has_holes && !request->may_be_empty &&
            trd_box_content(sums, box).cells == 0);
}

/* The balanced cut can leave a side without a cell or too narrow, where another would do. */
static trd_split any_split(const trd_split_span *span)
{
    trd_split split = trd_balanced_split(span, 1);
    for (int32_t at = span->first_cut; at <= span->last_cut && split.parts == 0; at++) {
        split = trd_split_at(span, at, 1);
    }
    return split;
}

static bool give_piece(const trd_estimator *all, int last_axis, int32_t from, int32_t to,
                       trd_box *boxes)
{
    const trd_prefix_sums *sums = all->sums;
    const double speed[] = {trd_speed_of(&sums->request->problem, from),
                            trd_speed_of(&sums->request->problem, to)};
    const double speed_sum[] = {0, speed[0], speed[0] + speed[1]};
    trd_estimator pair = *all;
    pair.speed = speed;
    pair.speed_sum = speed_sum;
    const double *caps = sums->request->caps;
    const double largest = sums->request->max_cells;
    const double cap_sum[] = {0, caps != NULL ? caps[from] / largest : 1,
                              caps != NULL ? (caps[from] + caps[to]) / largest : 2};
    pair.cap_sum = cap_sum;
    const trd_box_region region = {boxes[from], 0, 2};
    trd_split best = {.estimate = {HUGE_VAL, HUGE_VAL}};
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        trd_split_span span;
        if ((axis == last_axis || !trd_wants_jagged(sums->request)) &&
            trd_split_span_open(&span, &pair, &region, axis)) {
            const trd_split split = any_split(&span);
            best = trd_split_estimate(&split) < trd_split_estimate(&best) ? split : best;
        }
    }
    if (best.parts > 0) {
        boxes[from] = trd_side_of(&region, &best, 0).box;
        boxes[to] = trd_side_of(&region, &best, 1).box;
    }
    return best.parts > 0;
}

bool trd_fill_spare_parts(const trd_estimator *estimator, int last_axis, trd_pool *scratch,
                          trd_box *boxes)
{
    const trd_prefix_sums *sums = estimator->sums;
    const int32_t parts = sums->request->parts;
    int32_t *spare = TRD_NEW(scratch, parts, int32_t);
    donor *donors = TRD_NEW(scratch, parts, donor);
    if (scratch->failed) {
        return false;
    }
    int32_t spares = 0;
    int32_t count = 0;
    for (int32_t part = 0; part < parts; part++) {
        if (is_spare(sums, &boxes[part])) {
            spare[spares++] = part;
        } else {
            donors[count++].part = part;
        }
    }
    /* In a round, each box gives at most once. */
    for (int32_t givers = 0; spares > 0 && count > givers;) {
        givers = count;
        for (int32_t at = 0; at < givers; at++) {
            const trd_box_region region = {boxes[donors[at].part], donors[at].part, 1};
            donors[at].load = trd_whole_load(estimator, &region);
        }
        qsort(donors, (size_t)givers, sizeof *donors, heaviest_first);
        for (int32_t at = 0; at < givers && spares > 0; at++) {
            if (give_piece(estimator, last_axis, donors[at].part, spare[spares - 1], boxes)) {
                donors[count++].part = spare[--spares];
            }
        }
    }
    return spares == 0;
}
