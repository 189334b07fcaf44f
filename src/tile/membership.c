#include "tile/membership.h"

trd_tile_membership trd_tile_group_by_key(const trd_tile_problem *problem, trd_tile_entry *entries,
                                          int32_t count, trd_pool *pool)
{
    trd_tile_membership groups = {.of_processor = TRD_NEW(pool, problem->count, int32_t),
                                  .first = TRD_NEW(pool, count + 1, int32_t),
                                  .member = TRD_NEW(pool, count, int32_t),
                                  .member_speed = TRD_NEW(pool, count, double),
                                  .speed = TRD_NEW(pool, count, double)};
    if (pool->failed) {
        return groups;
    }
    trd_tile_sort(entries, count);
    for (int32_t at = 0; at < count; at++) {
        const int32_t processor = groups.member[at] = entries[at].index;
        groups.count += at == 0 || entries[at].key != entries[at - 1].key;
        groups.of_processor[processor] = groups.count - 1;
        groups.first[groups.count] = at + 1;
        groups.member_speed[at] = problem->speed[processor];
        groups.speed[groups.count - 1] += problem->speed[processor];
    }
    return groups;
}

trd_tile_membership trd_tile_columns_of(const trd_tile_problem *problem, const trd_tile_zone *zones,
                                        trd_pool *pool)
{
    trd_tile_entry *entries = TRD_NEW(pool, problem->count, trd_tile_entry);
    int32_t count = 0;
    for (int32_t at = 0; at < problem->count && entries != NULL; at++) {
        if (zones[at].count > 0) {
            entries[count++] = (trd_tile_entry){zones[at].boxes[0].x, at};
        }
    }
    return trd_tile_group_by_key(problem, entries, count, pool);
}
