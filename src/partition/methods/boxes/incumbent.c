#include "partition/methods/boxes/incumbent.h"

#include <math.h>
#include <string.h>

trd_contest trd_contest_new(trd_search *search)
{
    const trd_request *request = search->request;
    return (trd_contest){search,
                         trd_estimator_new(search->table, request->problem.speed, search->pool),
                         TRD_NEW(search->pool, request->parts, trd_box), HUGE_VAL, HUGE_VAL};
}

/* A search may work past the end of a ring; a plan's boxes start before it. False if the box is
 * too narrow, or wraps where it may not. */
static bool settle(const trd_table *table, trd_box *box)
{
    bool valid = true;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        const int32_t side = table->lattice.side[axis];
        const int32_t back = box->high[axis] - box->low[axis] == side ? box->low[axis]
                             : box->low[axis] >= side                 ? side
                                                                      : 0;
        box->low[axis] -= back;
        box->high[axis] -= back;
        valid &= trd_wide_enough(table, axis, box->low[axis], box->high[axis]) &&
                 (box->high[axis] <= side || table->axis[axis].wraps);
    }
    return valid;
}

bool trd_loads_of_boxes(const trd_table *table, const trd_box *boxes, trd_pool *pool,
                        trd_loads *loads)
{
    const trd_request *request = table->request;
    const trd_layout layout = {
        .kind = TRD_BY_BOXES, .parts = request->parts, .boxes = (trd_box *)boxes};
    const trd_layout real = trd_layout_on_grid(table, &layout, pool);
    return !pool->failed &&
           trd_loads_of_layout(&request->problem, &real, pool, loads, NULL) == TOROID_OK;
}

double trd_cell_rate(const trd_contest *contest)
{
    const trd_search *search = contest->search;
    const double cost = isfinite(contest->cost) ? contest->cost : 2 * search->bound.value;
    return fmax(cost, 1) / search->request->max_cells;
}

static double cost_of(const trd_contest *contest, trd_box *boxes, trd_pool *scratch)
{
    const trd_table *table = contest->search->table;
    const trd_request *request = table->request;
    double cost = 0;
    for (int32_t part = 0; part < request->parts; part++) {
        if (!settle(table, &boxes[part])) {
            return HUGE_VAL;
        }
        const trd_content content = trd_box_content(table, &boxes[part]);
        if (!trd_within_cap(request, content)) {
            return HUGE_VAL;
        }
        cost = trd_cost_with(cost, trd_load(request, content, part));
    }
    if (request->problem.neighbour_cost == 0 || cost >= contest->value) {
        return cost;
    }
    trd_loads loads;
    return trd_loads_of_boxes(table, boxes, scratch, &loads) ? loads.cost * request->problem.scale
                                                             : HUGE_VAL;
}

static void judge(trd_contest *contest, const trd_box *boxes, double cost)
{
    const trd_search *search = contest->search;
    const double moved = search->earlier != NULL
                             ? trd_weight_moved(search->table, search->earlier->boxes, boxes)
                             : 0;
    const double value = trd_objective_value(search->objective, cost, moved);
    if (value < contest->value) {
        memcpy(contest->best, boxes, (size_t)search->request->parts * sizeof *boxes);
        contest->cost = cost;
        contest->value = value;
        trd_note_cost(search, cost);
    }
}

void trd_enter(trd_contest *contest, trd_box *boxes, int last_axis)
{
    const trd_search *search = contest->search;
    trd_pool scratch = {0};
    const double cost = trd_fill_spare_parts(&contest->estimator, last_axis, &scratch, boxes)
                            ? cost_of(contest, boxes, &scratch)
                            : HUGE_VAL;
    if (cost < contest->value) {
        judge(contest, boxes, cost);
    }
    if (cost < contest->value && search->earlier != NULL && contest->estimator.speed == NULL) {
        trd_match_parts(search->table, search->earlier->boxes, &scratch, boxes);
        judge(contest, boxes, cost);
    }
    trd_pool_close(&scratch, search->pool);
}
