/* A coarse grid as a problem for the serial search. Each block is a cell, and the edges between two
 * blocks are one edge, so a plan costs there what it costs on the real grid. With ghosts or land it
 * costs about that: ghosts are priced as edges, and land in blocks of its own by their mean size.
 */
#include <math.h>

#include "distributed/search.h"
#include "partition_on_machine.h"

/* Borrows the sums. A grid of single cells needs no edge weights, and is solved as it is. */
typedef struct coarse_problem {
    toroid_grid grid;
    toroid_grid edges[TRD_AXES];
    toroid_grid phases[TRD_MOST_PHASES - 1];
    toroid_options *options;
    bool is_real;
    double halo[TRD_AXES]; /* for a grid without edge weights */
    double land_weight;    /* of a block that boxes may leave out; negative if that is free */
} coarse_problem;

static toroid_grid channel_of(const trd_geometry *geometry, const double *sums)
{
    toroid_grid grid = {.geometry = *geometry};
    trd_grid_use_values(&grid, sums, TOROID_DOUBLE);
    for (int axis = 0; axis < geometry->axes; axis++) {
        grid.values.stride[axis] *= TRD_BLOCK_EDGES + geometry->axes;
    }
    return grid;
}

/* The weight of a block's edges to the next along an axis. */
static double weight_of_edges(const trd_problem *problem, const trd_box *block, int axis,
                              const double *sums)
{
    const double volume = (double)trd_box_cells(&problem->geometry, block);
    const double face = volume / (block->high[axis] - block->low[axis]);
    const double edges = problem->counts_land ? face : sums[TRD_BLOCK_EDGES + axis];
    if (!problem->stencil.ghosts) {
        return edges * problem->halo[axis];
    }
    const double cells = problem->counts_land ? volume : fmax(sums[TRD_BLOCK_CELLS], 1);
    const double mean = sums[TRD_BLOCK_WEIGHT] / cells / problem->phases.count;
    return edges * problem->stencil.width[axis] * trd_ghost_price(problem, mean);
}

/* Turns counts of edges into weights, and takes their mean. Two slabs have one edge between them,
 * even on a ring. */
static void weigh_edges(const trd_problem *problem, const trd_coarse_grid *coarse, int axis,
                        coarse_problem *made)
{
    const trd_geometry *geometry = &made->grid.geometry;
    const int64_t channels = TRD_BLOCK_EDGES + geometry->axes;
    double *edges = coarse->block_sums + TRD_BLOCK_EDGES + axis;
    made->halo[axis] = 0;
    for (int64_t block = geometry->cells - 1; block >= 0; block--) {
        const trd_box box = trd_tile_box(geometry->axes, &coarse->lattice, block);
        edges[block * channels] =
            weight_of_edges(problem, &box, axis, coarse->block_sums + block * channels);
        made->halo[axis] += edges[block * channels] / (double)geometry->cells;
        if (geometry->side[axis] == 2 && box.low[axis] == 0 &&
            trd_is_ring(&problem->stencil, axis)) {
            edges[block * channels] += edges[(block + geometry->stride[axis]) * channels];
        }
    }
    made->edges[axis] = channel_of(geometry, edges);
}

/* Adds its land to each block's weight, `times` over. */
static void add_land(const trd_problem *problem, const trd_cuts *lattice, int times, double *sums)
{
    const int axes = problem->geometry.axes;
    const int64_t blocks = trd_tile_count(axes, lattice->slabs);
    for (int64_t block = 0; block < blocks && problem->land_weight > 0; block++) {
        const trd_box box = trd_tile_box(axes, lattice, block);
        double *own = sums + block * (TRD_BLOCK_EDGES + axes);
        const double holes = (double)trd_box_cells(&problem->geometry, &box) - own[TRD_BLOCK_CELLS];
        own[TRD_BLOCK_WEIGHT] += times * problem->land_weight * holes;
    }
}

/* Blocks of land alone are holes, unless they have a weight and every plan covers them. */
static void mark_holes(const trd_request *request, const trd_coarse_grid *coarse,
                       coarse_problem *made)
{
    const trd_problem *problem = &request->problem;
    const bool priced = problem->counts_land && !made->is_real;
    const int64_t blocks = priced && request->method->covers_grid ? 0 : made->grid.geometry.cells;
    double holes = 0;
    double weight = 0;
    for (int64_t block = 0; block < blocks; block++) {
        const double *sums =
            coarse->block_sums + block * (TRD_BLOCK_EDGES + problem->geometry.axes);
        if (sums[TRD_BLOCK_CELLS] == 0) {
            made->grid.absent[block] = TRD_MASKED;
            weight += sums[TRD_BLOCK_WEIGHT] / problem->phases.count;
            holes++;
        }
    }
    made->land_weight = priced && holes > 0 ? weight / holes : -1;
}

/* Replaces the summed weights with those of each phase. */
static toroid_status add_phases(const trd_distributed_search *search, const trd_coarse_grid *coarse,
                                trd_pool *pool, coarse_problem *made)
{
    const trd_problem *problem = &search->request->problem;
    const trd_geometry geometry = made->grid.geometry;
    for (int phase = 0; phase < problem->phases.listed; phase++) {
        const trd_local_block alone = trd_local_block_of_phase(search->local_block, phase);
        double *sums = NULL;
        TRD_TRY(trd_ask_blocks(&alone, &coarse->lattice, pool, &sums));
        add_land(problem, &coarse->lattice, !made->is_real, sums);
        const toroid_grid weights = channel_of(&geometry, sums + TRD_BLOCK_WEIGHT);
        if (phase == 0) {
            made->grid.values = weights.values;
        } else {
            made->phases[phase - 1] = weights;
            made->grid.phases[made->grid.later_phases++] = &made->phases[phase - 1];
        }
    }
    return TOROID_OK;
}

static toroid_status make_grid(const trd_distributed_search *search, const trd_coarse_grid *coarse,
                               trd_pool *pool, coarse_problem *made)
{
    const trd_problem *problem = &search->request->problem;
    const int axes = problem->geometry.axes;
    int64_t sides[TRD_AXES] = {0};
    for (int axis = 0; axis < axes; axis++) {
        sides[axis] = coarse->lattice.slabs[axis];
        made->halo[axis] = problem->halo[axis];
    }
    trd_geometry geometry;
    TRD_TRY(trd_geometry_make(axes, sides, &geometry, search->error));
    made->is_real = geometry.cells == problem->geometry.cells;
    made->grid = channel_of(&geometry, coarse->block_sums + TRD_BLOCK_WEIGHT);
    made->grid.absent = TRD_NEW(pool, geometry.cells, uint8_t);
    TRD_TRY(trd_pool_check(pool, "the coarse grid", search->error));
    add_land(problem, &coarse->lattice, made->is_real ? 0 : problem->phases.count,
             coarse->block_sums);
    mark_holes(search->request, coarse, made);
    for (int axis = 0; axis < axes && !made->is_real; axis++) {
        weigh_edges(problem, coarse, axis, made);
        /* A land weight cannot go with edge weights, so their mean stands in. */
        made->grid.edges[axis] = made->land_weight < 0 ? &made->edges[axis] : NULL;
    }
    return add_phases(search, coarse, pool, made);
}

static toroid_status set_per_axis(toroid_options *options, trd_option_id id, int axes,
                                  const int32_t *numbers, toroid_error *error)
{
    double values[TRD_AXES];
    for (int axis = 0; axis < axes; axis++) {
        values[axis] = numbers[axis];
    }
    return trd_option_set_list(options, id, values, axes, error);
}

/* The caller's callback hears of the real grid alone, since a coarse bound does not hold for it. */
static int poll_real_run(const toroid_progress *progress, void *run)
{
    (void)progress;
    return trd_run_poll(run);
}

static toroid_status make_options(const trd_distributed_search *search,
                                  const trd_coarse_grid *coarse, const trd_layout *start,
                                  coarse_problem *made)
{
    static const trd_option_id spent[] = {TRD_OPTION_CELLS,  TRD_OPTION_WEIGHT,
                                          TRD_OPTION_HOLES,  TRD_OPTION_BLOCK,
                                          TRD_OPTION_NO_CUT, TRD_OPTION_TIME_LIMIT};
    const trd_problem *problem = &search->request->problem;
    const int axes = problem->geometry.axes;
    toroid_error *error = search->error;
    TRD_TRY(toroid_options_new(&made->options, error));
    TRD_TRY(trd_options_overlay(made->options, search->request->options, error));
    for (int at = 0; at < TRD_COUNT(spent); at++) {
        trd_option_clear(made->options, spent[at]);
    }
    if (!made->is_real) {
        TRD_TRY(trd_option_set(made->options, TRD_OPTION_FOLD, "none", error));
        trd_option_clear(made->options, TRD_OPTION_STENCIL);
        trd_option_clear(made->options, TRD_OPTION_GHOST_WEIGHT);
        trd_option_clear(made->options, TRD_OPTION_LAND_WEIGHT);
    }
    if (made->land_weight >= 0) {
        TRD_TRY(
            trd_option_set_real(made->options, TRD_OPTION_LAND_WEIGHT, made->land_weight, error));
    }
    toroid_options_set_progress(made->options, poll_real_run, search->run);
    if (start != NULL && start->kind == TRD_BY_CUTS) {
        TRD_TRY(set_per_axis(made->options, TRD_OPTION_GRID, axes, start->cuts.slabs, error));
    }
    if (search->earlier == NULL) {
        TRD_TRY(trd_option_set_real(made->options, TRD_OPTION_MOVE_COST, 0, error));
    }
    TRD_TRY(trd_option_set_list(made->options, TRD_OPTION_HALO, made->halo, axes, error));
    return set_per_axis(made->options, TRD_OPTION_MIN_WIDTH, axes, coarse->min_width, error);
}

/* From a position on the grid to the nearest on the lattice, or back. */
static int32_t carry(const trd_cuts *lattice, int axis, int32_t position, bool to_grid)
{
    const int32_t *at = lattice->at[axis];
    if (to_grid) {
        return at[position];
    }
    const trd_cuts line = {{lattice->slabs[axis]}, {lattice->at[axis]}};
    const int32_t below = (int32_t)trd_tile_of(1, &line, &position);
    return below + (at[below + 1] - position < position - at[below]);
}

static trd_layout carry_layout(int axes, const trd_cuts *lattice, const trd_layout *layout,
                               bool to_grid, trd_pool *pool)
{
    if (layout->kind == TRD_BY_CUTS) {
        const trd_cuts cuts = trd_cuts_new(axes, layout->cuts.slabs, pool);
        for (int axis = 0; axis < axes && !pool->failed; axis++) {
            for (int32_t cut = 0; cut <= cuts.slabs[axis]; cut++) {
                cuts.at[axis][cut] = carry(lattice, axis, layout->cuts.at[axis][cut], to_grid);
            }
        }
        return pool->failed ? (trd_layout){0} : trd_layout_of_cuts(axes, &cuts, NULL, pool);
    }
    trd_box *boxes = TRD_NEW(pool, layout->parts, trd_box);
    for (int32_t part = 0; part < layout->parts && boxes != NULL; part++) {
        for (int axis = 0; axis < axes; axis++) {
            boxes[part].low[axis] = carry(lattice, axis, layout->boxes[part].low[axis], to_grid);
            boxes[part].high[axis] = carry(lattice, axis, layout->boxes[part].high[axis], to_grid);
        }
    }
    return (trd_layout){.kind = TRD_BY_BOXES, .parts = layout->parts, .boxes = boxes};
}

/* Gives each box the number of its processor. */
static toroid_status solve_on_machine(const trd_distributed_search *search, trd_request *request,
                                      const toroid_options *options, trd_run *run, trd_pool *pool,
                                      trd_outcome *outcome)
{
    const int32_t parts = search->request->parts;
    TRD_TRY(trd_solve_on_machine(request, search->request->problem.machine, parts, options,
                                 trd_place_loads, run, pool, outcome, search->error));
    trd_box *boxes = TRD_NEW(pool, parts, trd_box);
    for (int32_t part = 0; part < parts && boxes != NULL; part++) {
        boxes[request->problem.processor[part]] = outcome->layout.boxes[part];
    }
    outcome->layout.boxes = boxes;
    return trd_pool_check(pool, "the plan", search->error);
}

static toroid_status solve(trd_distributed_search *search, const trd_coarse_grid *coarse,
                           const trd_layout *start, trd_pool *pool, coarse_problem *made,
                           trd_layout *layout)
{
    const int axes = search->local_block->whole.axes;
    toroid_error *error = search->error;
    TRD_TRY(make_grid(search, coarse, pool, made));
    TRD_TRY(make_options(search, coarse, start, made));
    trd_run run;
    trd_request request;
    trd_outcome outcome;
    trd_run_start(&run, made->options);
    run.deadline = search->run->deadline;
    TRD_TRY(trd_problem_make(&made->grid, made->options, &run, &request.problem, error));
    const trd_layout from =
        start != NULL ? carry_layout(axes, &coarse->lattice, start, false, pool) : (trd_layout){0};
    TRD_TRY(trd_pool_check(pool, "the earlier plan", error));
    if (search->request->problem.machine != NULL) {
        TRD_TRY(solve_on_machine(search, &request, made->options, &run, pool, &outcome));
    } else {
        TRD_TRY(trd_request_complete(&request, search->request->parts, made->options, error));
        TRD_TRY(trd_solve_partition(&request, start != NULL ? &from : NULL, &run, pool, &outcome,
                                    error));
    }
    *layout = carry_layout(axes, &coarse->lattice, &outcome.layout, true, pool);
    /* Only the real problem's bound holds. A lattice near given cuts has dropped its constraints,
     * which lowers the bound, but also keeps to their process grid, which may raise it. */
    if (made->is_real && request.has_grid == search->request->has_grid &&
        request.may_be_empty == search->request->may_be_empty &&
        outcome.bound.value > search->bound.value) {
        search->bound = outcome.bound;
        search->bound.from_search = true;
    }
    return trd_pool_check(pool, "the plan", error);
}

toroid_status trd_solve_coarse(trd_distributed_search *search, const trd_coarse_grid *coarse,
                               const trd_layout *start, trd_pool *pool, trd_layout *layout)
{
    coarse_problem made = {0};
    const toroid_status status = solve(search, coarse, start, pool, &made, layout);
    toroid_options_free(made.options);
    return status;
}
