#include "partition/codes/baseline.h"

#include <string.h>

#include "base/arithmetic.h"
#include "model/adjacency.h"
#include "partition/codes/code.h"
#include "partition/methods/graph_baselines.h"

static const trd_code *choosing_code(const trd_request *request)
{
    const trd_code *code = trd_code_of(request->options);
    for (int at = 0; code == NULL && request->tiles != TRD_TILES_UNEQUAL && trd_code_at(at); at++) {
        code = trd_code_at(at)->tiles == request->tiles ? trd_code_at(at) : NULL;
    }
    return code;
}

/* Halves the longest side, and shares the parts out to match. No part is left without a cell. */
static void bisect(const trd_geometry *geometry, trd_box box, int32_t parts, trd_box *boxes)
{
    if (parts == 1) {
        *boxes = box;
        return;
    }
    int axis = 0;
    for (int other = 1; other < geometry->axes; other++) {
        axis = box.high[other] - box.low[other] > box.high[axis] - box.low[axis] ? other : axis;
    }
    const int64_t side = box.high[axis] - box.low[axis];
    const int64_t layer = trd_box_cells(geometry, &box) / side;
    const int64_t width = TRD_MAX(1, (side * (parts / 2) + parts / 2) / parts);
    const int32_t first =
        (int32_t)TRD_MAX(TRD_MIN(parts / 2, width * layer), parts - (side - width) * layer);
    trd_box rest = box;
    box.high[axis] = rest.low[axis] = (int32_t)(box.low[axis] + width);
    bisect(geometry, box, first, boxes);
    bisect(geometry, rest, parts - first, boxes + first);
}

static toroid_status choose(const trd_request *request, bool has_equal_split, trd_pool *pool,
                            trd_baseline *baseline, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_code *code = choosing_code(request);
    const bool is_map = geometry->axes == 2 && !request->problem.grid->sparse;
    const char *name = NULL;
    trd_layout layout = {0};
    if (code != NULL && code->cost_own_choice != NULL) {
        return code->cost_own_choice(request, pool, baseline, error);
    }
    if (code != NULL && code->own_choice != NULL && (is_map || code->tile_rules == NULL)) {
        TRD_TRY(code->own_choice(request, pool, &layout, error));
        name = code->own_choice_name;
    }
    if (layout.parts == 0 && !has_equal_split && !request->problem.grid->sparse) {
        layout = (trd_layout){.kind = TRD_BY_BOXES,
                              .parts = request->parts,
                              .boxes = TRD_NEW(pool, request->parts, trd_box)};
        TRD_TRY(trd_pool_check(pool, "the baseline", error));
        bisect(geometry, trd_whole_box(geometry), layout.parts, layout.boxes);
        name = "equal boxes by bisection";
    }
    TRD_TRY(trd_pool_check(pool, "the baseline", error));
    if (layout.parts == 0) {
        return TOROID_OK;
    }
    trd_loads loads;
    TRD_TRY(trd_loads_of_layout(&request->problem, &layout, pool, &loads, error));
    *baseline =
        (trd_baseline){.name = name, .cost = loads.cost, .has_grid = layout.kind == TRD_BY_CUTS};
    memcpy(baseline->slabs, layout.cuts.slabs, sizeof baseline->slabs);
    return TOROID_OK;
}

toroid_status trd_cost_baseline(const trd_request *request, bool has_equal_split,
                                trd_baseline *baseline, toroid_error *error)
{
    const trd_adjacency *graph = request->problem.grid->adjacency;
    if (graph != NULL) {
        const bool boxes = graph->boxes != NULL;
        *baseline = (trd_baseline){.name = boxes ? "a Morton curve" : "the equal split"};
        return trd_cost_of_painter(request, boxes ? trd_paint_morton : trd_paint_runs,
                                   &baseline->cost, error);
    }
    trd_pool pool = {0};
    *baseline = (trd_baseline){0};
    const toroid_status status = choose(request, has_equal_split, &pool, baseline, error);
    trd_pool_free(&pool);
    return status;
}
