/* What the boxes of a new plan share with those of an earlier one. */
#include <stdlib.h>
#include <string.h>

#include "partition/methods/boxes/incumbent.h"

double trd_weight_moved(const trd_prefix_sums *sums, const trd_box *from, const trd_box *to)
{
    const trd_box whole = trd_whole_box(&sums->lattice);
    double moved = trd_box_content(sums, &whole).weight;
    for (int32_t part = 0; part < sums->request->parts; part++) {
        moved -= trd_shared_weight(sums, &from[part], &to[part]);
    }
    return moved;
}

typedef struct pairing {
    double key; /* ascending */
    int32_t part;
    int32_t box;
} pairing;

static int compare_pairings(const void *left, const void *right)
{
    const pairing *a = left;
    const pairing *b = right;
    return a->key != b->key     ? TRD_COMPARE(a->key, b->key)
           : a->part != b->part ? TRD_COMPARE(a->part, b->part)
                                : TRD_COMPARE(a->box, b->box);
}

typedef struct pairings {
    pairing *items;
    int64_t count;
    int64_t capacity;
} pairings;

static void add_pairing(pairings *list, pairing pair, trd_pool *pool)
{
    pairing *items =
        trd_pool_grow(pool, list->items, &list->capacity, list->count + 1, sizeof pair);
    if (items != NULL) {
        list->items = items;
        items[list->count++] = pair;
    }
}

/* Sweeps along the first axis, where each box meets those that start within it. What boxes share
 * only round the end of a ring is missed, which can cost a move but no more. */
static pairings find_overlaps(const trd_prefix_sums *sums, const trd_box *earlier,
                              const trd_box *boxes, trd_pool *pool)
{
    const int32_t parts = sums->request->parts;
    pairings found = {0};
    pairing *starts = TRD_NEW(pool, 2 * (int64_t)parts, pairing);
    if (starts == NULL) {
        return found;
    }
    for (int32_t at = 0; at < parts; at++) {
        starts[at] = (pairing){earlier[at].low[0], at, -1};
        starts[parts + at] = (pairing){boxes[at].low[0], -1, at};
    }
    qsort(starts, 2 * (size_t)parts, sizeof *starts, compare_pairings);
    for (const pairing *one = starts, *end = starts + 2 * (int64_t)parts; one < end; one++) {
        const int32_t high = (one->box < 0 ? earlier[one->part] : boxes[one->box]).high[0];
        for (const pairing *other = one + 1; other < end && other->key < high; other++) {
            pairing pair = {0, TRD_MAX(one->part, other->part), TRD_MAX(one->box, other->box)};
            if ((one->box < 0) != (other->box < 0)) {
                pair.key = -trd_shared_weight(sums, &earlier[pair.part], &boxes[pair.box]);
            }
            if (pair.key < 0) {
                add_pairing(&found, pair, pool);
            }
        }
    }
    return found;
}

void trd_match_parts(const trd_prefix_sums *sums, const trd_box *earlier, trd_pool *scratch,
                     trd_box *boxes)
{
    const int32_t parts = sums->request->parts;
    const pairings overlaps = find_overlaps(sums, earlier, boxes, scratch);
    trd_box *matched = TRD_NEW(scratch, parts, trd_box);
    bool *part_taken = TRD_NEW(scratch, parts, bool);
    bool *box_taken = TRD_NEW(scratch, parts, bool);
    if (scratch->failed || overlaps.items == NULL) {
        return;
    }
    qsort(overlaps.items, (size_t)overlaps.count, sizeof(pairing), compare_pairings);
    for (const pairing *pair = overlaps.items; pair < overlaps.items + overlaps.count; pair++) {
        if (!part_taken[pair->part] && !box_taken[pair->box]) {
            matched[pair->part] = boxes[pair->box];
            part_taken[pair->part] = box_taken[pair->box] = true;
        }
    }
    for (int32_t box = 0, part = 0; box < parts; box++) {
        while (!box_taken[box] && part_taken[part]) {
            part++;
        }
        if (!box_taken[box]) {
            matched[part++] = boxes[box];
        }
    }
    memcpy(boxes, matched, (size_t)parts * sizeof *boxes);
}
