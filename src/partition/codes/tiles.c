#include "partition/codes/tiles.h"

#include "base/arithmetic.h"

static uint8_t *mark_water(const trd_problem *problem, bool wet_top, trd_pool *pool, int64_t *water)
{
    const trd_geometry *geometry = &problem->geometry;
    uint8_t *marks = TRD_NEW(pool, geometry->cells, uint8_t);
    double *weights = TRD_NEW(pool, geometry->row_length, double);
    *water = 0;
    for (int64_t row = 0, cell = 0; row < geometry->rows && !pool->failed; row++) {
        trd_problem_row(problem, row, weights);
        for (int32_t at = 0; at < geometry->row_length; at++, cell++) {
            marks[cell] = weights[at] >= 0 || (wet_top && row == geometry->rows - 1);
            *water += marks[cell];
        }
    }
    return marks;
}

toroid_status trd_wet_map_make(const trd_problem *problem, int32_t reach, bool wet_top,
                               trd_pool *pool, trd_wet_map *map, toroid_error *error)
{
    const int32_t *side = problem->geometry.side;
    const int64_t width = (int64_t)side[TRD_X] + 1;
    *map = (trd_wet_map){{side[TRD_Y], side[TRD_X]}, NULL, problem->existing};
    if (!problem->has_holes) {
        return TOROID_OK;
    }
    uint8_t *marks = mark_water(problem, wet_top, pool, &map->water);
    TRD_TRY(trd_pool_check(pool, "a map of the land", error));
    trd_widen_marks(&problem->stencil, reach, marks, pool);
    map->sums = TRD_NEW(pool, (side[TRD_Y] + 1) * width, int64_t);
    TRD_TRY(trd_pool_check(pool, "a map of the land", error));
    for (int64_t y = 0; y < side[TRD_Y]; y++) {
        for (int64_t x = 0, in_row = 0; x < side[TRD_X]; x++) {
            in_row += marks[y * side[TRD_X] + x];
            map->sums[(y + 1) * width + x + 1] = map->sums[y * width + x + 1] + in_row;
        }
    }
    trd_pool_release(pool, marks);
    return TOROID_OK;
}

static inline bool is_wet(const trd_wet_map *map, const trd_cuts *cuts, int32_t row, int32_t column)
{
    if (map->sums == NULL) {
        return true;
    }
    const int64_t width = (int64_t)map->side[TRD_X] + 1;
    const int64_t *low = map->sums + cuts->at[TRD_Y][row] * width;
    const int64_t *high = map->sums + cuts->at[TRD_Y][row + 1] * width;
    const int32_t *x = cuts->at[TRD_X] + column;
    return high[x[1]] - low[x[1]] > high[x[0]] - low[x[0]];
}

bool trd_is_wet_tile(const trd_wet_map *map, const trd_cuts *cuts, int64_t tile)
{
    const int32_t columns = cuts->slabs[TRD_X];
    return is_wet(map, cuts, (int32_t)(tile / columns), (int32_t)(tile % columns));
}

int64_t trd_count_wet_tiles(const trd_wet_map *map, const trd_cuts *cuts)
{
    int64_t count = 0;
    for (int32_t row = 0; row < cuts->slabs[TRD_Y]; row++) {
        for (int32_t column = 0; column < cuts->slabs[TRD_X]; column++) {
            count += is_wet(map, cuts, row, column);
        }
    }
    return count;
}

trd_cuts trd_roomy_cuts(const trd_geometry *geometry, trd_pool *pool)
{
    const int32_t most[] = {TRD_MIN(geometry->side[TRD_Y], TRD_MOST_PARTS),
                            TRD_MIN(geometry->side[TRD_X], TRD_MOST_PARTS)};
    return trd_cuts_new(2, most, pool);
}

/* A land tile that stays for the sake of the one across the fold. */
static bool faces_water(const trd_tile_rules *rules, const trd_problem *problem,
                        const trd_wet_map *map, const trd_cuts *cuts, int64_t tile)
{
    const int32_t top = cuts->slabs[TRD_Y] - 1;
    const int64_t column = tile - (int64_t)top * cuts->slabs[TRD_X];
    return rules->keeps_mirrors && column >= 0 && trd_has_fold(&problem->stencil) &&
           !is_wet(map, cuts, top, (int32_t)column) &&
           is_wet(map, cuts, top, (int32_t)(cuts->slabs[TRD_X] - 1 - column));
}

bool trd_must_stay(const trd_tile_rules *rules, const trd_problem *problem, const trd_wet_map *map,
                   const trd_cuts *cuts, int64_t tile)
{
    return trd_is_wet_tile(map, cuts, tile) || faces_water(rules, problem, map, cuts, tile);
}

int64_t trd_least_ranks(const trd_tile_rules *rules, const trd_problem *problem,
                        const trd_wet_map *map, const trd_cuts *cuts)
{
    const int64_t tiles = trd_tile_count(2, cuts->slabs);
    int64_t count = trd_count_wet_tiles(map, cuts);
    for (int64_t tile = tiles - cuts->slabs[TRD_X]; tile < tiles; tile++) {
        count += faces_water(rules, problem, map, cuts, tile);
    }
    return count;
}

trd_layout trd_deal_tiles(const trd_tile_rules *rules, const trd_problem *problem,
                          const trd_wet_map *map, const trd_cuts *cuts, int32_t ranks,
                          trd_pool *pool)
{
    const int64_t tiles = trd_tile_count(2, cuts->slabs);
    int32_t *part_of_tile = TRD_NEW(pool, tiles, int32_t);
    if (part_of_tile == NULL) {
        return (trd_layout){0};
    }
    int32_t last = (int32_t)trd_least_ranks(rules, problem, map, cuts);
    int32_t spare = ranks - last;
    int32_t next = 0;
    for (int64_t tile = 0; tile < tiles; tile++) {
        if (trd_must_stay(rules, problem, map, cuts, tile)) {
            part_of_tile[tile] = next++;
        } else {
            part_of_tile[tile] = spare-- <= 0 ? TRD_NO_PART : rules->decides ? last++ : next++;
        }
    }
    return trd_layout_of_cuts(2, cuts, part_of_tile, pool);
}
