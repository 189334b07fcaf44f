#include "partition/codes/baseline.h"

#include <string.h>

#include "base/arithmetic.h"
#include "model/adjacency.h"
#include "partition/codes/code.h"
#include "partition/methods/graph_baselines.h"
#include "partition/problem/cutoff.h"
#include "partition/problem/placement.h"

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

/* A baseline's layout, without parts where it is the equal split. */
typedef struct choice {
    const char *name;
    trd_layout layout;
    int32_t finer[TRD_AXES]; /* 0 unless the cuts are fine ones */
} choice;

static toroid_status choose(const trd_request *request, bool has_equal_split, trd_pool *pool,
                            choice *made, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_code *code = choosing_code(request);
    const bool is_map = geometry->axes == 2 && !request->problem.grid->sparse;
    trd_layout *layout = &made->layout;
    *made = (choice){.name = code != NULL ? code->own_choice_name : NULL};
    if (code != NULL && code->own_fine_cuts != NULL) {
        return code->own_fine_cuts(request, pool, layout, made->finer, error);
    }
    if (code != NULL && code->own_choice != NULL && (is_map || code->tile_rules == NULL)) {
        TRD_TRY(code->own_choice(request, pool, layout, error));
    }
    if (layout->parts == 0 && !has_equal_split && !request->problem.grid->sparse) {
        *layout = (trd_layout){.kind = TRD_BY_BOXES,
                               .parts = request->parts,
                               .boxes = TRD_NEW(pool, request->parts, trd_box)};
        TRD_TRY(trd_pool_check(pool, "the baseline", error));
        bisect(geometry, trd_whole_box(geometry), layout->parts, layout->boxes);
        made->name = "equal boxes by bisection";
    }
    return trd_pool_check(pool, "the baseline", error);
}

static toroid_status cost_choice(const trd_request *request, bool has_equal_split, trd_pool *pool,
                                 trd_baseline *baseline, toroid_error *error)
{
    choice made;
    trd_loads loads;
    TRD_TRY(choose(request, has_equal_split, pool, &made, error));
    if (made.layout.parts == 0) {
        return TOROID_OK;
    }
    TRD_TRY(made.finer[0] > 0
                ? trd_loads_of_fine_cuts(&request->problem, &made.layout, made.finer, pool, &loads,
                                         error)
                : trd_loads_in_default_order(&request->problem, &made.layout, pool, &loads, error));
    *baseline = (trd_baseline){
        .name = made.name, .cost = loads.cost, .has_grid = made.layout.kind == TRD_BY_CUTS};
    memcpy(baseline->slabs, made.layout.cuts.slabs, sizeof baseline->slabs);
    return TOROID_OK;
}

static void move_to_nearest_bins(int axes, const int32_t *finer, trd_cuts *cuts)
{
    for (int axis = 0; axis < axes; axis++) {
        for (int32_t cut = 0; cut <= cuts->slabs[axis]; cut++) {
            cuts->at[axis][cut] = (cuts->at[axis][cut] + finer[axis] / 2) / finer[axis];
        }
    }
}

static trd_cuts equal_cuts(const trd_request *request, const int32_t *slabs, trd_pool *pool)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_cuts cuts = trd_cuts_new(geometry->axes, slabs, pool);
    for (int axis = 0; axis < geometry->axes && !pool->failed; axis++) {
        const int64_t block = request->block[axis];
        int32_t *at = cuts.at[axis];
        trd_equal_cuts(TRD_TILES_UNEQUAL, (int32_t)trd_divide_up(geometry->side[axis], block),
                       slabs[axis], at);
        for (int32_t cut = 0; cut <= slabs[axis]; cut++) {
            at[cut] = (int32_t)TRD_MIN(at[cut] * block, geometry->side[axis]);
        }
    }
    return cuts;
}

toroid_status trd_baseline_layout(const trd_request *request, const int32_t *equal_slabs,
                                  trd_pool *pool, trd_layout *layout, toroid_error *error)
{
    const int axes = request->problem.geometry.axes;
    choice made;
    TRD_TRY(choose(request, equal_slabs != NULL, pool, &made, error));
    *layout = made.layout;
    if (layout->parts == 0 && equal_slabs == NULL) {
        return TRD_REFUSE(error, "--baseline: there is none for %" PRId32 " parts", request->parts);
    }
    if (layout->parts == 0 || made.finer[0] > 0) {
        trd_cuts cuts = layout->parts == 0 ? equal_cuts(request, equal_slabs, pool) : layout->cuts;
        TRD_TRY(trd_pool_check(pool, "the baseline", error));
        if (made.finer[0] > 0) {
            move_to_nearest_bins(axes, made.finer, &cuts);
        }
        *layout = trd_layout_of_cuts(axes, &cuts, NULL, pool);
    }
    return trd_pool_check(pool, "the baseline", error);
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
    const toroid_status status = cost_choice(request, has_equal_split, &pool, baseline, error);
    trd_pool_free(&pool);
    return status;
}
