#include "partition/codes/baseline.h"

#include <string.h>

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

static toroid_status cost_choice(const trd_code *code, const trd_request *request, trd_pool *pool,
                                 trd_baseline *baseline, toroid_error *error)
{
    trd_layout layout = {0};
    trd_loads loads;
    TRD_TRY(code->own_choice(request, pool, &layout, error));
    TRD_TRY(trd_pool_check(pool, "the code's own choice", error));
    if (layout.parts == 0) {
        return TOROID_OK;
    }
    TRD_TRY(trd_loads_of_layout(&request->problem, &layout, pool, &loads, error));
    *baseline = (trd_baseline){
        .name = code->own_choice_name, .cost = loads.cost, .has_grid = layout.kind == TRD_BY_CUTS};
    memcpy(baseline->slabs, layout.cuts.slabs, sizeof baseline->slabs);
    return TOROID_OK;
}

toroid_status trd_cost_own_choice(const trd_request *request, trd_baseline *baseline,
                                  toroid_error *error)
{
    const trd_adjacency *graph = request->problem.grid->adjacency;
    if (graph != NULL) {
        const bool boxes = graph->boxes != NULL;
        *baseline = (trd_baseline){.name = boxes ? "a Morton curve" : "the equal split"};
        return trd_cost_of_painter(request, boxes ? trd_paint_morton : trd_paint_runs,
                                   &baseline->cost, error);
    }
    const trd_code *code = choosing_code(request);
    *baseline = (trd_baseline){0};
    if (code == NULL || (code->own_choice == NULL && code->cost_own_choice == NULL)) {
        return TOROID_OK;
    }
    trd_pool pool = {0};
    const toroid_status status = code->own_choice == NULL
                                     ? code->cost_own_choice(request, &pool, baseline, error)
                                     : cost_choice(code, request, &pool, baseline, error);
    trd_pool_free(&pool);
    return status;
}
