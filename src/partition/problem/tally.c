#include "partition/problem/tally.h"

#include <stdlib.h>

#include "base/arithmetic.h"

static trd_pair *slot_of(const trd_tally *tally, int32_t first, int32_t second)
{
    const uint64_t mask = (uint64_t)tally->slots - 1;
    uint64_t at = trd_mix((uint64_t)(uint32_t)first << 32 | (uint32_t)second) & mask;
    while (tally->pairs[at].count > 0 &&
           (tally->pairs[at].first != first || tally->pairs[at].second != second)) {
        at = (at + 1) & mask;
    }
    return &tally->pairs[at];
}

static bool grow(trd_tally *tally)
{
    trd_tally larger = *tally;
    larger.slots = TRD_MAX(256, 4 * tally->slots);
    larger.pairs = tally->pool->failed ? NULL : TRD_NEW(tally->pool, larger.slots, trd_pair);
    if (larger.pairs == NULL) {
        return false;
    }
    for (int64_t at = 0; at < tally->slots; at++) {
        const trd_pair *pair = &tally->pairs[at];
        if (pair->count > 0) {
            *slot_of(&larger, pair->first, pair->second) = *pair;
        }
    }
    trd_pool_release(tally->pool, tally->pairs);
    *tally = larger;
    return true;
}

void trd_tally_add(trd_tally *tally, int32_t first, int32_t second, int64_t count, double sum)
{
    if (count == 0 || (2 * tally->used >= tally->slots && !grow(tally))) {
        return;
    }
    trd_pair *pair = slot_of(tally, first, second);
    tally->used += pair->count == 0;
    *pair = (trd_pair){first, second, pair->count + count, pair->sum + sum};
}

static int compare_pairs(const void *left, const void *right)
{
    const trd_pair *a = left;
    const trd_pair *b = right;
    return a->first != b->first ? TRD_COMPARE(a->first, b->first)
                                : TRD_COMPARE(a->second, b->second);
}

void trd_tally_sort(trd_tally *tally)
{
    for (int64_t at = 0, kept = 0; at < tally->slots; at++) {
        if (tally->pairs[at].count > 0) {
            tally->pairs[kept++] = tally->pairs[at];
        }
    }
    if (tally->used > 1) {
        qsort(tally->pairs, (size_t)tally->used, sizeof *tally->pairs, compare_pairs);
    }
}
