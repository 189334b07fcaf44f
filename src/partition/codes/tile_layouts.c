/* Walks through the layouts that a code allows, to find the best and to check a plan. */
#include <string.h>

#include "base/arithmetic.h"
#include "partition/codes/tiles.h"
#include "partition/problem/rules.h"

/* A walk through the layouts that the code and the options allow. */
typedef struct walk {
    const trd_problem *problem;
    const toroid_options *options;
    const trd_tile_rules *rules;
    double min_width[TRD_AXES];
    double max_size[TRD_AXES];
    trd_wet_map map;
    trd_cuts cuts;
    int32_t widest[2];
} walk;

static toroid_status check_halo(const trd_code *code, const trd_stencil *stencil,
                                toroid_error *error)
{
    const int32_t *width = stencil->width;
    if (stencil->ghosts && TRD_MIN(width[TRD_Y], width[TRD_X]) < 1) {
        return TRD_REFUSE(error, "%s's halo needs a --stencil of width 1 or more", code->title);
    }
    return width[TRD_Y] == width[TRD_X] || !code->tile_rules->one_halo
               ? TOROID_OK
               : TRD_REFUSE(error, "%s has one halo for both axes, so --stencil takes one width",
                            code->title);
}

static toroid_status open_walk(const trd_problem *problem, const toroid_options *options,
                               trd_pool *pool, walk *way, toroid_error *error)
{
    const trd_code *code = trd_code_of(options);
    if (problem->geometry.axes != 2 || problem->grid->sparse) {
        return TRD_REJECT(error, "%s needs a map of two axes", code->title);
    }
    TRD_TRY(check_halo(code, &problem->stencil, error));
    *way = (walk){problem, options, code->tile_rules, {1, 1}, .max_size = {HUGE_VAL, HUGE_VAL}};
    TRD_TRY(trd_option_per_axis(options, TRD_OPTION_MIN_WIDTH, 2, way->min_width, error));
    TRD_TRY(trd_option_per_axis(options, TRD_OPTION_MAX_SIZE, 2, way->max_size, error));
    way->cuts = trd_roomy_cuts(&problem->geometry, pool);
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    const int32_t reach = (int32_t)trd_option_int(options, TRD_OPTION_LAND_HALO);
    return trd_wet_map_make(problem, reach, false, pool, &way->map, error);
}

/* False if the code or an option forbids so many slabs. */
static bool cut_axis(walk *way, int axis, int32_t slabs)
{
    const trd_list grid = trd_option_list(way->options, TRD_OPTION_GRID);
    int32_t *at = way->cuts.at[axis];
    if ((grid.count == 2 && grid.values[axis] != slabs) ||
        !way->rules->cut(&way->problem->stencil, way->options, axis, slabs, at)) {
        return false;
    }
    int32_t narrowest = INT32_MAX;
    way->cuts.slabs[axis] = slabs;
    way->widest[axis] = 0;
    for (int32_t slab = 0; slab < slabs; slab++) {
        narrowest = TRD_MIN(narrowest, at[slab + 1] - at[slab]);
        way->widest[axis] = TRD_MAX(way->widest[axis], at[slab + 1] - at[slab]);
    }
    return (slabs == 1 || narrowest >= way->min_width[axis]) &&
           way->widest[axis] <= way->max_size[axis];
}

/* The fewest tiles of this size that can hold all that is wet. */
static double fewest_tiles(const walk *way, double height, double width)
{
    const trd_wet_map *map = &way->map;
    const int64_t corners = ((int64_t)map->side[TRD_Y] + 1) * (map->side[TRD_X] + 1);
    return (double)(map->sums != NULL ? map->sums[corners - 1] : map->water) / (height * width);
}

/* With more columns than this, the rows that have been cut leave over `ranks` wet tiles, or more
 * tiles than a plan may have. No rule makes a slab over 2 cells wider than the mean, rounded up. */
static int32_t most_columns(const walk *way, int32_t ranks)
{
    const double side = way->map.side[TRD_X];
    const double mean_width = fewest_tiles(way, way->widest[TRD_Y], 1) / ranks - 3;
    const int32_t limit = TRD_MOST_PARTS / way->cuts.slabs[TRD_Y];
    return (int32_t)fmin(way->map.sums == NULL ? ranks / way->cuts.slabs[TRD_Y] : limit,
                         side / fmax(1, mean_width));
}

static int32_t most_rows(const walk *way, int32_t ranks)
{
    return TRD_MIN(way->map.side[TRD_Y], way->map.sums == NULL ? ranks : TRD_MOST_PARTS);
}

toroid_status trd_mark_tile_counts(const trd_problem *problem, const toroid_options *options,
                                   int32_t most, bool *usable, trd_pool *pool, toroid_error *error)
{
    walk way;
    TRD_TRY(open_walk(problem, options, pool, &way, error));
    for (int32_t rows = 1; rows <= most_rows(&way, most); rows++) {
        for (int32_t columns = cut_axis(&way, TRD_Y, rows) ? most_columns(&way, most) : 0;
             columns > 0; columns--) {
            const int64_t high = TRD_MIN((int64_t)rows * columns, most);
            if (!cut_axis(&way, TRD_X, columns)) {
                continue;
            }
            int64_t low = (int64_t)ceil(fewest_tiles(&way, way.widest[TRD_Y], way.widest[TRD_X]));
            if (low <= high && memchr(usable + low, false, (size_t)(high - low + 1)) != NULL) {
                for (low = trd_least_ranks(way.rules, problem, &way.map, &way.cuts); low <= high;) {
                    usable[low++] = true;
                }
            }
        }
    }
    return TOROID_OK;
}

typedef struct candidate {
    double cost;
    int64_t area; /* of the largest tile, with its halo: the size of the code's arrays */
    int32_t slabs[2];
} candidate;

typedef struct scan {
    walk way;
    const trd_search *search;
    trd_budget budget;
    candidate best;
    double most_area;   /* a layout within this beats any beyond it */
    double bound;       /* the least, over the layouts measured, of what no dealing can avoid */
    int32_t witness[2]; /* a cell of the last wet tile that was too heavy */
} scan;

static int64_t padded_area(const trd_stencil *stencil, const int32_t *widths)
{
    return (widths[TRD_Y] + 2 * (int64_t)stencil->width[TRD_Y]) *
           (widths[TRD_X] + 2 * (int64_t)stencil->width[TRD_X]);
}

static bool is_oversized(const scan *work, int64_t area)
{
    return (double)area > work->most_area;
}

/* The layout at hand cannot win if it costs more. */
static double cost_to_beat(const scan *work)
{
    const int64_t area = padded_area(&work->way.problem->stencil, work->way.widest);
    return is_oversized(work, work->best.area) && !is_oversized(work, area) ? HUGE_VAL
                                                                            : work->best.cost;
}

static bool is_better(const scan *work, const candidate *one, const candidate *other)
{
    if (isfinite(other->cost) && is_oversized(work, one->area) != is_oversized(work, other->area)) {
        return !is_oversized(work, one->area);
    }
    if (one->cost != other->cost || one->area != other->area) {
        return one->cost != other->cost ? one->cost < other->cost : one->area < other->area;
    }
    return trd_tile_count(2, one->slabs) < trd_tile_count(2, other->slabs);
}

/* The table's lattice leaves out an axis that is not cut, and has no other blocks here. */
static double load_of_tile(scan *work, int64_t tile)
{
    const trd_prefix_sums *sums = work->search->sums;
    const trd_box box = trd_tile_box(2, &work->way.cuts, tile);
    trd_box blocks = {{0}, {0}};
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const trd_lattice_axis *along = &sums->axis[axis];
        blocks.low[axis] = box.low[along->source] / along->block;
        blocks.high[axis] = (int32_t)trd_divide_up(box.high[along->source], along->block);
    }
    trd_spend(&work->budget, 64);
    return trd_load(work->search->request, trd_box_content(sums, &blocks), 0);
}

/* Most layouts that cost too much do so where the last one did. */
static bool fails_at_witness(scan *work)
{
    const trd_cuts *cuts = &work->way.cuts;
    int64_t tile = 0;
    for (int axis = 0; axis < 2; axis++) {
        int32_t slab = 0;
        while (cuts->at[axis][slab + 1] <= work->witness[axis]) {
            slab++;
        }
        tile = tile * cuts->slabs[axis] + slab;
    }
    return trd_is_wet_tile(&work->way.map, cuts, tile) &&
           load_of_tile(work, tile) > cost_to_beat(work);
}

/* Visits the tiles that trd_deal_tiles would give a rank. */
static void measure(scan *work, int64_t spare)
{
    const walk *way = &work->way;
    const double limit = cost_to_beat(work);
    candidate next = {0,
                      padded_area(&way->problem->stencil, way->widest),
                      {way->cuts.slabs[TRD_Y], way->cuts.slabs[TRD_X]}};
    double unavoidable = 0;
    for (int64_t tile = 0; tile < trd_tile_count(2, next.slabs); tile++) {
        const bool stays = trd_must_stay(way->rules, way->problem, &way->map, &way->cuts, tile);
        const double load = stays || spare-- > 0 ? load_of_tile(work, tile) : 0;
        next.cost = fmax(next.cost, load);
        unavoidable = stays || way->rules->decides ? fmax(unavoidable, load) : unavoidable;
        if (unavoidable > limit) {
            const trd_box box = trd_tile_box(2, &way->cuts, tile);
            work->witness[TRD_Y] = (box.low[TRD_Y] + box.high[TRD_Y]) / 2;
            work->witness[TRD_X] = (box.low[TRD_X] + box.high[TRD_X]) / 2;
            return;
        }
    }
    work->bound = fmin(work->bound, unavoidable);
    if (is_better(work, &next, &work->best)) {
        work->best = next;
        trd_note_cost(work->search, next.cost);
    }
}

static void try_columns(scan *work, int32_t columns)
{
    walk *way = &work->way;
    const int32_t ranks = work->search->request->parts;
    trd_spend(&work->budget, 4 * (int64_t)columns + way->cuts.slabs[TRD_Y]);
    if (!cut_axis(way, TRD_X, columns) ||
        fewest_tiles(way, way->widest[TRD_Y], way->widest[TRD_X]) > ranks ||
        fails_at_witness(work)) {
        return;
    }
    const int64_t least = trd_least_ranks(way->rules, way->problem, &way->map, &way->cuts);
    trd_spend(&work->budget, trd_tile_count(2, way->cuts.slabs));
    if (least <= ranks) {
        measure(work, ranks - least);
    }
}

/* Takes the layouts whose tiles are nearly square, or the others. False if the work ran out, which
 * it cannot before there is a plan. */
static bool try_layouts(scan *work, bool square)
{
    walk *way = &work->way;
    const int32_t ranks = work->search->request->parts;
    for (int32_t rows = 1; rows <= most_rows(way, ranks); rows++) {
        for (int32_t columns = cut_axis(way, TRD_Y, rows) ? most_columns(way, ranks) : 0;
             (int64_t)rows * columns >= ranks; columns--) {
            const double aspect =
                (double)way->map.side[TRD_X] / columns * rows / way->map.side[TRD_Y];
            if ((aspect > 0.8 && aspect < 1.25) == square) {
                try_columns(work, columns);
            }
            if (!trd_spend(&work->budget, 4) && isfinite(work->best.cost)) {
                return false;
            }
        }
    }
    return true;
}

/* The cost counts no ghosts beyond a closed boundary, but these codes size their arrays as if there
 * were some. So where all cells cost alike, a plan should not need larger arrays than the code's
 * own choice, which NEMO would also warn of. */
static toroid_status limit_area(scan *work, toroid_error *error)
{
    const trd_request *request = work->search->request;
    const trd_problem *problem = &request->problem;
    const trd_code *code = trd_code_of(request->options);
    if (work->search->run->exact || problem->lightest != problem->heaviest ||
        problem->land_weight != problem->heaviest || problem->halo[0] != problem->heaviest) {
        return TOROID_OK;
    }
    trd_pool pool = {0};
    trd_layout own = {0};
    int32_t widest[2] = {0};
    const toroid_status status = code->own_choice(request, &pool, &own, error);
    for (int axis = 0; axis < 2 && status == TOROID_OK && !pool.failed && own.parts > 0; axis++) {
        widest[axis] = (int32_t)trd_divide_up(problem->geometry.side[axis], own.cuts.slabs[axis]);
    }
    work->most_area = widest[0] > 0 ? (double)padded_area(&problem->stencil, widest) : HUGE_VAL;
    trd_pool_close(&pool, work->search->pool);
    return status;
}

/* Each layout that was passed over cannot run on these ranks, or has a tile that must get a rank
 * and is heavier than one that was measured. So no plan costs less than the least, over those that
 * were measured, of the heaviest tile that must get one. */
static toroid_status search_tiles(trd_search *search, toroid_error *error)
{
    const trd_request *request = search->request;
    trd_run *run = search->run;
    const double allowance = run->exact ? HUGE_VAL : trd_by_effort(run, 2e8, 2e9, 2e10);
    scan work = {.search = search,
                 .budget = trd_budget_new(run, allowance),
                 .best.cost = HUGE_VAL,
                 .most_area = HUGE_VAL,
                 .bound = HUGE_VAL};
    walk *way = &work.way;
    TRD_TRY(open_walk(&request->problem, request->options, search->pool, way, error));
    TRD_TRY(limit_area(&work, error));
    const bool finished = try_layouts(&work, true) && try_layouts(&work, false);
    if (!isfinite(work.best.cost)) {
        return TRD_REFUSE(error, "%s has no layout for %" PRId32 " ranks under these options",
                          trd_code_of(request->options)->title, request->parts);
    }
    if (finished) {
        trd_bound_raise(&search->bound, &request->problem, work.bound,
                        "every layout of the code's tiles", true);
    }
    cut_axis(way, TRD_Y, work.best.slabs[TRD_Y]);
    cut_axis(way, TRD_X, work.best.slabs[TRD_X]);
    const trd_layout layout = trd_deal_tiles(way->rules, way->problem, &way->map, &way->cuts,
                                             request->parts, search->pool);
    TRD_TRY(trd_pool_check(search->pool, "the plan", error));
    search->layout = trd_layout_on_lattice(search->sums, &layout, search->pool);
    return trd_pool_check(search->pool, "the plan", error);
}

static bool can_prove(const trd_search *search)
{
    return search->earlier == NULL;
}

/* The ranks follow the tiles, row by row, unless the code has an order of its own. */
static toroid_status check_ranks(const walk *way, const trd_layout *layout, const char *title,
                                 trd_pool *pool, toroid_error *error)
{
    const trd_layout dealt =
        trd_deal_tiles(way->rules, way->problem, &way->map, &way->cuts, layout->parts, pool);
    if (dealt.part_of_tile == NULL) {
        return trd_pool_check(pool, "the tiles", error);
    }
    for (int64_t tile = 0, next = 0; tile < trd_tile_count(2, way->cuts.slabs); tile++) {
        const int32_t part = layout->part_of_tile[tile];
        if (way->rules->decides ? part != dealt.part_of_tile[tile]
                                : part != TRD_NO_PART && part != next++) {
            return TRD_REJECT(error, "%s would not give tile %" PRId64 " the plan's rank", title,
                              tile);
        }
    }
    return TOROID_OK;
}

static toroid_status check_tiles(const trd_request *request, const trd_layout *layout,
                                 trd_pool *pool, toroid_error *error)
{
    const char *title = trd_code_of(request->options)->title;
    walk way;
    TRD_TRY(open_walk(&request->problem, request->options, pool, &way, error));
    for (int axis = 0; axis < 2; axis++) {
        const int32_t slabs = layout->cuts.slabs[axis];
        const size_t bytes = ((size_t)slabs + 1) * sizeof(int32_t);
        if (!cut_axis(&way, axis, slabs) ||
            memcmp(way.cuts.at[axis], layout->cuts.at[axis], bytes) != 0) {
            return TRD_REJECT(error, "%s would not cut %c into these %" PRId32 " slabs", title,
                              "yx"[axis], slabs);
        }
    }
    if (layout->parts != request->parts) {
        return TRD_REJECT(error, "%s needs a tile for each of the %" PRId32 " ranks", title,
                          request->parts);
    }
    TRD_TRY(trd_check_cuts(request, layout, pool, error));
    return layout->part_of_tile != NULL ? check_ranks(&way, layout, title, pool, error) : TOROID_OK;
}

enum {
    FEATURES = TRD_HOLES | TRD_PERIODIC_AXES | TRD_EDGE_WEIGHTS | TRD_FOLD | TRD_GHOSTS |
               TRD_LAND_WEIGHT | TRD_PROCESS_GRID | TRD_EQUAL_TILES | TRD_DROP_LAND |
               TRD_MIN_WIDTH | TRD_MAX_SIZE
};

const trd_method trd_code_tiles_method = {
    .name = "rectilinear",
    .kind = TRD_BY_CUTS,
    .covers_grid = true,
    .exhaustive = true,
    .supports = FEATURES,
    .proves = FEATURES,
    .search = search_tiles,
    .can_prove = can_prove,
    .check = check_tiles,
};
