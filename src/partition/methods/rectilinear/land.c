#include "partition/methods/rectilinear/land.h"

static uint8_t *mark_wet_cells(const trd_request *request, int32_t reach, trd_pool *pool)
{
    const trd_geometry *geometry = &request->problem.geometry;
    uint8_t *marks = TRD_NEW(pool, geometry->cells, uint8_t);
    double *weights = TRD_NEW(pool, geometry->row_length, double);
    if (pool->failed) {
        return NULL;
    }
    for (int64_t row = 0, cell = 0; row < geometry->rows; row++) {
        trd_problem_row(&request->problem, row, weights);
        for (int32_t at = 0; at < geometry->row_length; at++) {
            marks[cell++] = weights[at] >= 0;
        }
    }
    trd_widen_marks(&request->problem.stencil, reach, marks, pool);
    return marks;
}

toroid_status trd_make_wet_sums(const trd_search *search, int32_t reach,
                                const trd_prefix_sums **wet, toroid_error *error)
{
    const trd_geometry *geometry = &search->request->problem.geometry;
    trd_pool *pool = search->pool;
    toroid_grid *grid = TRD_NEW(pool, 1, toroid_grid);
    trd_request *request = TRD_NEW(pool, 1, trd_request);
    trd_prefix_sums *sums = TRD_NEW(pool, 1, trd_prefix_sums);
    const uint8_t *marks = mark_wet_cells(search->request, reach, pool);
    TRD_TRY(trd_pool_check(pool, "a map of the land", error));
    grid->geometry = *geometry;
    trd_grid_use_values(grid, marks, TOROID_UINT8);
    *request = *search->request;
    request->problem = (trd_problem){.grid = grid,
                                     .geometry = *geometry,
                                     .stencil = trd_stencil_of(geometry),
                                     .existing = geometry->cells,
                                     .total = (double)geometry->cells,
                                     .scale = 1};
    trd_lift_caps(request);
    *wet = sums;
    return trd_prefix_sums_make(request, search->run, pool, sums, error);
}

int32_t *trd_number_wet_tiles(const trd_tiling_context *context, const trd_cuts *cuts,
                              trd_pool *pool)
{
    const int64_t tiles = trd_tile_count(context->axes, cuts->slabs);
    int32_t *part_of_tile = context->wet != NULL ? TRD_NEW(pool, tiles, int32_t) : NULL;
    int32_t parts = 0;
    for (int64_t tile = 0; tile < tiles && part_of_tile != NULL; tile++) {
        const trd_box box = trd_tile_box(context->axes, cuts, tile);
        part_of_tile[tile] = trd_is_wet(context->wet, &box) ? parts++ : TRD_NO_PART;
    }
    return part_of_tile;
}
