/* Keeps the best of the layouts that a search comes upon. */
#include <string.h>

#include "distributed/search.h"

static toroid_status keep(trd_distributed_search *search, const trd_layout *layout)
{
    const int axes = search->local_block->whole.axes;
    trd_layout copy = *layout;
    copy.boxes = TRD_NEW(search->pool, layout->parts, trd_box);
    if (layout->kind == TRD_BY_CUTS) {
        copy.cuts = trd_cuts_new(axes, layout->cuts.slabs, search->pool);
    }
    TRD_TRY(trd_pool_check(search->pool, "the best plan", search->error));
    memcpy(copy.boxes, layout->boxes, (size_t)layout->parts * sizeof *copy.boxes);
    if (layout->kind == TRD_BY_CUTS) {
        trd_cuts_copy(axes, &copy.cuts, &layout->cuts);
    }
    search->best = copy;
    return TOROID_OK;
}

toroid_status trd_offer_layout(trd_distributed_search *search, const trd_layout *layout,
                               trd_pool *pool, trd_measured_plan *measured)
{
    const trd_request *request = search->request;
    TRD_TRY(trd_measure_layout(search, layout, pool, measured));
    const double value = trd_objective_value(trd_rebalancing_objective(request),
                                             measured->loads.cost, measured->moves.weight);
    if (!measured->covers || value >= search->value) {
        return TOROID_OK;
    }
    toroid_error broken;
    const toroid_status status = trd_check_rules(request, layout, &measured->loads, &broken);
    if (status != TOROID_OK) {
        return status == TOROID_BAD_PLAN ? TOROID_OK
                                         : TRD_FAIL(search->error, status, "%s", broken.message);
    }
    search->value = value;
    trd_run_note_cost(search->run, measured->loads.cost);
    return keep(search, layout);
}

/* An axis stays whole if it would become too narrow. An open end of the grid has no halo, so a box
 * leaves it only if the land costs more than one. */
static trd_box trimmed(const trd_request *request, trd_box box, const trd_box *hull)
{
    const trd_problem *problem = &request->problem;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        const int32_t side = problem->geometry.side[axis];
        const int32_t block = request->block[axis];
        const double halo = problem->geometry.periodic[axis] ? 0 : problem->mean_edge[axis];
        int32_t low = hull->low[axis] - hull->low[axis] % block;
        int32_t high = (int32_t)TRD_MIN(trd_divide_up(hull->high[axis], block) * block, side);
        low = box.low[axis] == 0 && problem->land_weight * low < halo ? 0 : low;
        high = box.high[axis] == side && problem->land_weight * (side - high) < halo ? side : high;
        if (high - low >= request->min_width[axis]) {
            box.low[axis] = TRD_MAX(low, box.low[axis]);
            box.high[axis] = TRD_MIN(high, box.high[axis]);
        }
    }
    return box;
}

toroid_status trd_offer_trimmed(trd_distributed_search *search, const trd_layout *layout,
                                trd_pool *pool, trd_measured_plan *measured)
{
    const trd_request *request = search->request;
    TRD_TRY(trd_offer_layout(search, layout, pool, measured));
    if (!request->problem.counts_land || !request->problem.has_holes ||
        request->method->covers_grid) {
        return TOROID_OK;
    }
    trd_layout smaller = *layout;
    smaller.boxes = TRD_NEW(pool, layout->parts, trd_box);
    TRD_TRY(trd_pool_check(pool, "the boxes", search->error));
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_amount *content = &measured->contents[part];
        const trd_box *box = &layout->boxes[part];
        smaller.boxes[part] = content->count > 0 ? trimmed(request, *box, &content->hull) : *box;
    }
    trd_measured_plan other;
    TRD_TRY(trd_offer_layout(search, &smaller, pool, &other));
    if (other.loads.cost <= measured->loads.cost) {
        *measured = other;
    }
    return TOROID_OK;
}
