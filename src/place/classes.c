#include "place/classes.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"

static bool are_all(trd_list speeds, double speed)
{
    for (int64_t at = 0; at < speeds.count; at++) {
        if (speeds.values[at] != speed) {
            return false;
        }
    }
    return true;
}

static bool are_equal(trd_list speeds)
{
    return speeds.count == 0 || are_all(speeds, speeds.values[0]);
}

static bool are_one_list(trd_list a, trd_list b)
{
    bool same = a.count == b.count;
    for (int64_t at = 0; at < a.count && same; at++) {
        same = a.values[at] == b.values[at];
    }
    return same;
}

static int by_speed(const void *first, const void *second)
{
    return TRD_COMPARE(*(const double *)first, *(const double *)second);
}

/* -1 if no processor has that speed. */
static int32_t class_of_speed(const trd_classes *classes, double speed)
{
    const double *found =
        bsearch(&speed, classes->speed, (size_t)classes->count, sizeof speed, by_speed);
    return found != NULL ? (int32_t)(found - classes->speed) : -1;
}

/* A counting sort. `first` has room for classes + 2 numbers, which start as 0. */
static void group_by_class(const int32_t *class_of, int32_t count, int32_t classes, int32_t *first,
                           int32_t *member)
{
    for (int32_t at = 0; at < count; at++) {
        first[class_of[at] + 2]++;
    }
    for (int32_t class_id = 0; class_id < classes; class_id++) {
        first[class_id + 2] += first[class_id + 1];
    }
    for (int32_t at = 0; at < count; at++) {
        member[first[class_of[at] + 1]++] = at;
    }
}

static void classify_processors(trd_list speeds, int32_t processors, trd_classes *classes)
{
    const int64_t listed = speeds.count + (speeds.count < processors); /* with a 0 for the rest */
    memcpy(classes->speed, speeds.values, (size_t)speeds.count * sizeof *classes->speed);
    qsort(classes->speed, (size_t)listed, sizeof *classes->speed, by_speed);
    for (int64_t at = 0; at < listed; at++) {
        if (at == 0 || classes->speed[at] != classes->speed[classes->count - 1]) {
            classes->speed[classes->count++] = classes->speed[at];
        }
    }
    for (int32_t at = 0; at < processors; at++) {
        classes->of_processor[at] =
            class_of_speed(classes, at < speeds.count ? speeds.values[at] : 0);
    }
    group_by_class(classes->of_processor, processors, classes->count, classes->first,
                   classes->member);
}

static toroid_status classify_ranks(trd_list speeds, int32_t ranks, trd_pool *pool,
                                    trd_classes *classes, toroid_error *error)
{
    int32_t *taken = TRD_NEW(pool, classes->count, int32_t);
    TRD_TRY(trd_pool_check(pool, "the speeds", error));
    for (int32_t rank = 0; rank < ranks; rank++) {
        const int32_t own = class_of_speed(classes, speeds.values[rank]);
        const int32_t room = own >= 0 ? trd_class_size(classes, own) : 0;
        if (room == 0 || taken[own]++ == room) {
            return TRD_REFUSE(error,
                              "no processor is left for part %d, which was made for speed %s: "
                              "\"speeds\" lists %d of that speed; partition with this machine's",
                              rank, trd_format_real(speeds.values[rank]).text, room);
        }
        classes->of_rank[rank] = own;
    }
    return TOROID_OK;
}

toroid_status trd_classes_of_speeds(trd_list of_rank, int32_t ranks, trd_list of_processor,
                                    int32_t processors, trd_pool *pool, trd_classes *classes,
                                    toroid_error *error)
{
    *classes = (trd_classes){0};
    if (are_equal(of_rank) && are_equal(of_processor)) {
        return TOROID_OK;
    }
    of_processor = of_processor.count > 0 ? of_processor : of_rank;
    /* The options that made a partition may be used again to place it. */
    if (of_processor.count != processors && !are_one_list(of_rank, of_processor)) {
        return TRD_REFUSE(error,
                          "\"speeds\" lists %" PRId64 " speeds, but the machine has %d processors; "
                          "give one for each, and for each slot of a node",
                          of_processor.count, processors);
    }
    *classes = (trd_classes){.of_rank = TRD_NEW(pool, ranks, int32_t),
                             .of_processor = TRD_NEW(pool, processors, int32_t),
                             .first = TRD_NEW(pool, of_processor.count + 3, int32_t),
                             .member = TRD_NEW(pool, processors, int32_t),
                             .speed = TRD_NEW(pool, of_processor.count + 1, double)};
    TRD_TRY(trd_pool_check(pool, "the speeds", error));
    classify_processors(of_processor, processors, classes);
    return classify_ranks(of_rank.count > 0 ? of_rank : of_processor, ranks, pool, classes, error);
}

bool trd_classes_fix_all(const trd_classes *classes, int32_t ranks)
{
    bool fixed = classes->count > 0;
    for (int32_t rank = 0; rank < ranks && fixed; rank++) {
        fixed = trd_class_size(classes, classes->of_rank[rank]) == 1;
    }
    return fixed;
}

int32_t *trd_ranks_by_class(const trd_classes *classes, int32_t ranks, trd_pool *pool)
{
    int32_t *sorted = TRD_NEW(pool, ranks, int32_t);
    int32_t *first = TRD_NEW(pool, classes->count + 2, int32_t);
    if (pool->failed) {
        return NULL;
    }
    for (int32_t rank = 0; rank < ranks; rank++) {
        sorted[rank] = rank;
    }
    if (classes->count > 0) {
        group_by_class(classes->of_rank, ranks, classes->count, first, sorted);
    }
    trd_pool_release(pool, first);
    return sorted;
}
