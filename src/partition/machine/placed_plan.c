#include "partition/machine/placed_plan.h"

#include <string.h>

#include "partition/methods/rectilinear/land.h"

void trd_open_placed_request(const trd_machine_solver *solve, const trd_placed_plan *plan,
                             int32_t parts, trd_pool *pool, trd_placed_request *own)
{
    *own = (trd_placed_request){*solve->request, solve->sums, solve->links};
    own->sums.request = &own->request;
    own->links.processor = plan->processor;
    trd_place_parts(&own->request.problem, plan->processor, parts, pool);
}

/* A step may break a rule that it does not know of, and then its plan is dropped. */
static toroid_status measure(const trd_machine_solver *solve, trd_placed_plan *plan,
                             toroid_error *error)
{
    trd_placed_request own;
    trd_open_placed_request(solve, plan, plan->layout.parts, solve->pool, &own);
    TRD_TRY(trd_pool_check(solve->pool, "a plan on the machine", error));
    toroid_status status =
        trd_loads_of_layout(&own.request.problem, &plan->layout, solve->pool, &plan->loads, error);
    if (status == TOROID_OK) {
        status = trd_check_rules(&own.request, &plan->layout, &plan->loads, error);
    }
    plan->loads.cost = status == TOROID_OK ? plan->loads.cost : HUGE_VAL;
    return status == TOROID_BAD_PLAN ? TOROID_OK : status;
}

/* A tile that has come to hold only land gives up its processor. */
static void drop_dry_tiles(const trd_machine_solver *solve, trd_placed_plan *plan)
{
    const trd_layout tiles = trd_layout_on_lattice(&solve->sums, &plan->layout, solve->pool);
    const int axes = solve->sums.lattice.axes;
    const int64_t count = trd_tile_count(axes, tiles.cuts.slabs);
    int32_t *part_of_tile = TRD_NEW(solve->pool, count, int32_t);
    int32_t *processor = TRD_NEW(solve->pool, tiles.parts, int32_t);
    if (solve->pool->failed || plan->processor == NULL) {
        return;
    }
    for (int32_t tile = 0, parts = 0; tile < count; tile++) {
        const int32_t part = trd_part_of_tile(&tiles, tile);
        const bool wet = part != TRD_NO_PART && trd_is_wet(solve->wet, &tiles.boxes[part]);
        part_of_tile[tile] = wet ? parts : TRD_NO_PART;
        if (wet) {
            processor[parts++] = plan->processor[part];
        }
    }
    plan->layout = trd_layout_of_cuts(solve->request->problem.geometry.axes, &plan->layout.cuts,
                                      part_of_tile, solve->pool);
    plan->processor = processor;
}

toroid_status trd_offer_placed(trd_machine_solver *solve, trd_placed_plan other,
                               trd_placed_plan *plan, toroid_error *error)
{
    if (solve->wet != NULL && !solve->pool->failed) {
        drop_dry_tiles(solve, &other);
    }
    TRD_TRY(measure(solve, &other, error));
    *plan = other.loads.cost < plan->loads.cost ? other : *plan;
    solve->best = other.loads.cost < solve->best.loads.cost ? other : solve->best;
    trd_run_note_cost(solve->run, solve->best.loads.cost);
    return TOROID_OK;
}

double trd_machine_work(const trd_machine_solver *solve, double share)
{
    const double parts = solve->request->parts;
    const double usual = TRD_CLAMP(4e7, 2400 * parts, 3000 * parts * parts);
    return share * usual * trd_by_effort(solve->run, 0.1, 1, 10);
}

static int32_t *copy_processors(const int32_t *processor, int32_t parts, trd_pool *pool)
{
    int32_t *copy = TRD_NEW(pool, parts, int32_t);
    return copy != NULL ? memcpy(copy, processor, (size_t)parts * sizeof *copy) : NULL;
}

static toroid_status swap_processors(trd_machine_solver *solve, trd_placed_plan *plan,
                                     toroid_error *error)
{
    trd_pool scratch = {0};
    trd_placed_plan other = *plan;
    trd_budget budget = trd_budget_new(solve->run, trd_machine_work(solve, 0.08));
    other.processor = copy_processors(plan->processor, plan->layout.parts, solve->pool);
    TRD_TRY(trd_pool_check(solve->pool, "the processors", error));
    trd_swap_processors(&solve->request->problem, &plan->loads, solve->all.order, &budget,
                        &solve->random, other.processor, &scratch);
    trd_pool_close(&scratch, solve->pool);
    return trd_offer_placed(solve, other, plan, error);
}

/* Moves the cuts to the faces of the boxes. A slab of land alone has no box to hold its cuts, so
 * they may no longer divide the axis, and then this is false. */
static bool read_cuts(const trd_geometry *lattice, trd_layout *tiles)
{
    const int axes = lattice->axes;
    const int64_t count = trd_tile_count(axes, tiles->cuts.slabs);
    bool ordered = true;
    int64_t stride = 1;
    for (int axis = axes - 1; axis >= 0; stride *= tiles->cuts.slabs[axis--]) {
        int32_t *at = tiles->cuts.at[axis];
        for (int64_t tile = 0; tile < count; tile++) {
            const int32_t part = trd_part_of_tile(tiles, tile);
            const int64_t slab = tile / stride % tiles->cuts.slabs[axis];
            if (part != TRD_NO_PART) {
                at[slab] = tiles->boxes[part].low[axis];
                at[slab + 1] = tiles->boxes[part].high[axis];
            }
        }
        ordered &= at[tiles->cuts.slabs[axis]] == at[0] + lattice->side[axis];
        for (int32_t slab = 0; slab < tiles->cuts.slabs[axis]; slab++) {
            ordered &= at[slab] < at[slab + 1];
        }
    }
    return ordered;
}

static bool may_slide(const trd_machine_solver *solve, const trd_layout *layout)
{
    const trd_geometry *geometry = &solve->request->problem.geometry;
    bool may = layout->kind != TRD_BY_OWNERS &&
               !(solve->request->features & (TRD_SYMMETRIC | TRD_EQUAL_TILES));
    for (int64_t at = 0; may && at < (int64_t)layout->parts * geometry->axes; at++) {
        may = layout->boxes[at / geometry->axes].high[at % geometry->axes] <=
              geometry->side[at % geometry->axes];
    }
    return may;
}

static toroid_status slide_borders(trd_machine_solver *solve, double share, trd_placed_plan *plan,
                                   toroid_error *error)
{
    if (!may_slide(solve, &plan->layout)) {
        return TOROID_OK;
    }
    trd_pool scratch = {0};
    trd_placed_request own;
    trd_placed_plan other = *plan;
    trd_budget budget = trd_budget_new(solve->run, trd_machine_work(solve, share));
    trd_open_placed_request(solve, plan, plan->layout.parts, &scratch, &own);
    trd_layout moved = trd_layout_on_lattice(&own.sums, &plan->layout, &scratch);
    if (!scratch.failed) {
        trd_slide_borders(&own.sums, &own.links, &plan->loads, &budget, &solve->random, moved.boxes,
                          &scratch);
        if (moved.kind != TRD_BY_CUTS || read_cuts(&own.sums.lattice, &moved)) {
            other.layout = trd_layout_on_grid(&own.sums, &moved, solve->pool);
        }
    }
    trd_pool_close(&scratch, solve->pool);
    return trd_offer_placed(solve, other, plan, error);
}

void trd_divide_by_factor(trd_request *request, double factor, trd_pool *pool)
{
    trd_problem *problem = &request->problem;
    double *speed = factor != 1 ? TRD_NEW(pool, request->parts, double) : NULL;
    for (int32_t part = 0; part < request->parts && speed != NULL; part++) {
        speed[part] = factor * trd_speed_of(problem, part);
    }
    if (speed != NULL) {
        problem->speed = speed;
        problem->whole = problem->integral = false;
        problem->neighbour_cost /= factor;
        request->features |= TRD_SPEEDS;
    }
}

toroid_status trd_anneal_free_parts(trd_machine_solver *solve, const trd_placed_plan *start,
                                    toroid_error *error)
{
    trd_pool scratch = {0};
    trd_placed_request own;
    trd_placed_plan other = *start;
    trd_open_placed_request(solve, start, start->layout.parts, &scratch, &own);
    trd_divide_by_factor(&own.request, own.links.cheapest, &scratch);
    own.links.fixed /= own.links.cheapest;
    own.links.slope /= own.links.cheapest;
    const trd_layout first = trd_layout_on_lattice(&own.sums, &start->layout, &scratch);
    trd_search search = {.request = &own.request,
                         .sums = &own.sums,
                         .run = solve->run,
                         .pool = &scratch,
                         .start = &first,
                         .links = &own.links};
    toroid_status status = trd_pool_check(&scratch, "the free parts", error);
    status = status == TOROID_OK ? own.request.method->search(&search, error) : status;
    if (status == TOROID_OK) {
        other.layout = trd_layout_on_grid(&own.sums, &search.layout, solve->pool);
    }
    trd_pool_free(&scratch);
    trd_run_forget(solve->run);
    trd_placed_plan ignored = trd_no_placed_plan();
    return status == TOROID_OK          ? trd_offer_placed(solve, other, &ignored, error)
           : status == TOROID_BAD_INPUT ? TOROID_OK
                                        : status;
}

toroid_status trd_improve_placed(trd_machine_solver *solve, trd_placed_plan *plan, int rounds,
                                 double share, toroid_error *error)
{
    for (int round = 0; round < rounds && plan->processor != NULL && !solve->run->stopped;
         round++) {
        TRD_TRY(swap_processors(solve, plan, error));
        TRD_TRY(solve->run->stopped ? TOROID_OK : slide_borders(solve, share, plan, error));
    }
    return TOROID_OK;
}

toroid_status trd_place_layout(trd_machine_solver *solve, const trd_layout *layout,
                               const trd_loads *loads, const int32_t *usual, trd_placed_plan *plan,
                               toroid_error *error)
{
    trd_placed_plan other = {*layout, copy_processors(usual, layout->parts, solve->pool), {0}};
    trd_placed_request own;
    TRD_TRY(trd_pool_check(solve->pool, "the processors", error));
    trd_open_placed_request(solve, &other, layout->parts, solve->pool, &own);
    TRD_TRY(trd_pool_check(solve->pool, "the processors", error));
    TRD_TRY(solve->place(&own.request.problem, loads, solve->run, other.processor, error));
    return trd_offer_placed(solve, other, plan, error);
}

toroid_status trd_place_quickly(trd_machine_solver *solve, const trd_layout *layout,
                                const trd_loads *loads, const int32_t *usual, trd_placed_plan *plan,
                                toroid_error *error)
{
    const trd_effort effort = solve->run->effort;
    solve->run->effort = TRD_FAST;
    const toroid_status status = trd_place_layout(solve, layout, loads, usual, plan, error);
    solve->run->effort = effort;
    return status;
}
