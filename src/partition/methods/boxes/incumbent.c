#include "partition/methods/boxes/incumbent.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "partition/methods/boxes/speeds.h"
#include "partition/problem/rules.h"

trd_incumbent trd_incumbent_new(trd_search *search)
{
    const trd_request *request = search->request;
    return (trd_incumbent){search,
                           trd_estimator_new(search->sums, request->problem.speed, search->pool),
                           TRD_NEW(search->pool, request->parts, trd_box),
                           HUGE_VAL,
                           HUGE_VAL,
                           0};
}

/* A look-up takes longer with ghosts or land, and in a table that no cache holds. Fast effort has
 * no look-ups to spare for the second, and thorough effort has the time. */
static double slowness_of_look_up(const trd_search *search)
{
    const trd_prefix_sums *sums = search->sums;
    const bool uncached = sums->detailed && sums->lattice.cells > 1 << 23;
    return sums->cells != NULL ? 2 : uncached ? trd_by_effort(search->run, 1, 4, 1) : 1;
}

/* The size grows more slowly than the parts and the cells, so a large job gets a narrower search.
 * It is 35 for 64 parts of 13,000 cells, and 1,300 for 20,000 parts of nine million. */
double trd_work_for(const trd_search *search, double rate)
{
    const double parts = search->request->parts;
    const double cells = fmax((double)search->request->problem.existing, 1e4);
    const double size = fmax(pow(fmax(parts, 64) * sqrt(cells), 0.4), parts / 16);
    return rate * size / slowness_of_look_up(search);
}

int trd_root_count(const trd_search *search)
{
    return search->request->wrap ? (int)trd_by_effort(search->run, 2, 4, 16) : 1;
}

trd_box trd_root_box(const trd_search *search, int index)
{
    const trd_prefix_sums *sums = search->sums;
    trd_box root = trd_whole_box(&sums->lattice);
    trd_random random = trd_random_new(search->run->seed, (uint64_t)index);
    for (int axis = 0; axis < sums->lattice.axes && index > 0; axis++) {
        if (sums->axis[axis].wraps) {
            root.low[axis] = trd_random_below(&random, sums->lattice.side[axis]);
            root.high[axis] += root.low[axis];
        }
    }
    return root;
}

/* A search may work past the end of a ring; a plan's boxes start before it. False if the box is
 * too narrow or too wide, or wraps where it may not. */
static bool settle(const trd_prefix_sums *sums, trd_box *box)
{
    bool valid = true;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const int32_t side = sums->lattice.side[axis];
        const int32_t back = box->high[axis] - box->low[axis] == side ? box->low[axis]
                             : box->low[axis] >= side                 ? side
                                                                      : 0;
        box->low[axis] -= back;
        box->high[axis] -= back;
        valid &= trd_wide_enough(sums, axis, box->low[axis], box->high[axis]) &&
                 trd_oversize(sums, axis, box->low[axis], box->high[axis]) == 0 &&
                 (box->high[axis] <= side || sums->axis[axis].wraps);
    }
    return valid;
}

bool trd_loads_of_boxes(const trd_prefix_sums *sums, const trd_box *boxes, trd_pool *pool,
                        trd_loads *loads)
{
    const trd_request *request = sums->request;
    const trd_layout layout = {
        .kind = TRD_BY_BOXES, .parts = request->parts, .boxes = (trd_box *)boxes};
    const trd_layout real = trd_layout_on_grid(sums, &layout, pool);
    return !pool->failed &&
           trd_loads_of_layout(&request->problem, &real, pool, loads, NULL) == TOROID_OK;
}

double trd_cell_rate(const trd_incumbent *incumbent)
{
    const trd_search *search = incumbent->search;
    const double cost = isfinite(incumbent->cost) ? incumbent->cost : 2 * search->bound.value;
    return fmax(cost, 1) / search->request->max_cells;
}

/* Infinite if the boxes break a rule, and perhaps if they cost more than the best plan's value. */
static double cost_of(const trd_incumbent *incumbent, trd_box *boxes, trd_pool *scratch,
                      int32_t *idle)
{
    const trd_prefix_sums *sums = incumbent->search->sums;
    const trd_request *request = sums->request;
    double cost = 0;
    for (int32_t part = 0; part < request->parts; part++) {
        if (incumbent->estimator.reshapes) {
            trd_trim(sums, trd_speed_of(&request->problem, part), &boxes[part]);
        }
        if (!settle(sums, &boxes[part])) {
            return HUGE_VAL;
        }
        const trd_content content = trd_box_content(sums, &boxes[part]);
        cost = trd_cost_with(cost, trd_load(request, content, part));
        *idle += content.weight == 0;
        if (!trd_within_cap(request, content, part) || cost > incumbent->value) {
            return HUGE_VAL;
        }
    }
    const trd_layout layout = {.kind = TRD_BY_BOXES, .parts = request->parts, .boxes = boxes};
    const int strips = trd_strips_axis(sums);
    if ((strips >= 0 && !trd_is_jagged(&sums->lattice, &layout, strips, scratch)) ||
        (request->method->admits != NULL &&
         !request->method->admits(&sums->lattice, &layout, scratch))) {
        return HUGE_VAL;
    }
    if (request->problem.neighbour_cost == 0) {
        return cost;
    }
    trd_loads loads;
    return trd_loads_of_boxes(sums, boxes, scratch, &loads) ? loads.cost * request->problem.scale
                                                            : HUGE_VAL;
}

static void judge(trd_incumbent *incumbent, const trd_box *boxes, double cost, int32_t idle)
{
    const trd_search *search = incumbent->search;
    const double moved =
        search->earlier != NULL ? trd_weight_moved(search->sums, search->earlier->boxes, boxes) : 0;
    const double value = trd_objective_value(search->objective, cost, moved);
    if (value < incumbent->value || (value == incumbent->value && idle < incumbent->idle)) {
        memcpy(incumbent->best, boxes, (size_t)search->request->parts * sizeof *boxes);
        incumbent->cost = cost;
        incumbent->value = value;
        incumbent->idle = idle;
        trd_note_cost(search, cost);
    }
}

static double offer_as_numbered(trd_incumbent *incumbent, trd_box *boxes, trd_pool *scratch)
{
    int32_t idle = 0;
    const double cost = cost_of(incumbent, boxes, scratch, &idle);
    if (isfinite(cost)) {
        judge(incumbent, boxes, cost, idle);
    }
    return cost;
}

void trd_offer_boxes(trd_incumbent *incumbent, trd_box *boxes, int last_axis)
{
    const trd_search *search = incumbent->search;
    const bool has_speeds = incumbent->estimator.speed != NULL;
    trd_pool scratch = {0};
    if (trd_fill_spare_parts(&incumbent->estimator, last_axis, &scratch, boxes)) {
        const double cost = offer_as_numbered(incumbent, boxes, &scratch);
        if (search->earlier == NULL && has_speeds) {
            trd_match_speeds(search->sums, &scratch, boxes);
            offer_as_numbered(incumbent, boxes, &scratch);
        } else if (search->earlier != NULL && cost < incumbent->value && !has_speeds &&
                   search->request->caps == NULL) {
            trd_match_parts(search->sums, search->earlier->boxes, &scratch, boxes);
            offer_as_numbered(incumbent, boxes, &scratch);
        }
    }
    trd_pool_close(&scratch, search->pool);
}
