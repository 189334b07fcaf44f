/* The calls that partition a grid that is distributed over the ranks. */
#include <string.h>

#include "distributed/search.h"
#include "model/reading.h"
#include "partition/problem/placement.h"

typedef struct partition_call {
    trd_collective collective;
    trd_local_block local_block;
    trd_run run;
    toroid_grid shape;   /* of the whole grid, without values */
    trd_request request; /* complete on the root alone */
    toroid_options *options;
    int64_t parts;
    bool rebalancing;
    trd_layout earlier;
    bool holes_expected;
    bool had_phases;
    const toroid_machine *machine; /* on the root; NULL for the plain cost */
} partition_call;

/* Edge weights and sparse matrices are refused by the rank that has them. */
static toroid_status check_offered(const toroid_options *options, toroid_error *error)
{
    static const char why[] = "needs the whole grid in one place, as toroid_partition has it";
    const trd_feature *lacking =
        trd_feature_beyond(trd_features_of_options(options), TRD_DISTRIBUTED_FEATURES);
    const trd_method *method = NULL;
    TRD_TRY(trd_method_of_options(options, &method, error));
    if (method != NULL && !method->distributed) {
        return TRD_REFUSE(error, "--method %s %s", method->name, why);
    }
    if (trd_option_is_set(options, TRD_OPTION_FOR)) {
        return TRD_REFUSE(error, "--for %s", why);
    }
    if (trd_option_is_set(options, TRD_OPTION_CUTOFF)) {
        return TRD_REFUSE(error, "--cutoff %s", why);
    }
    if (lacking != NULL || trd_option_switch(options, TRD_OPTION_EXACT)) {
        return TRD_REFUSE(error, "%s %s", lacking != NULL ? lacking->words : "--exact", why);
    }
    return TOROID_OK;
}

static toroid_status read_request(partition_call *work, int32_t axes, const int64_t *sides,
                                  const toroid_options *options)
{
    toroid_error *error = &work->collective.error;
    if (sides == NULL) {
        return TRD_REFUSE(error, "`sides` is NULL");
    }
    TRD_TRY(trd_geometry_make(axes, sides, &work->shape.geometry, error));
    TRD_TRY(toroid_options_new(&work->options, error));
    TRD_TRY(trd_options_overlay(work->options, options, error));
    if (work->parts == 0 && !trd_option_is_set(options, TRD_OPTION_GRID)) {
        work->parts = work->collective.size;
    }
    return check_offered(work->options, error);
}

static toroid_status check_earlier(partition_call *work)
{
    const trd_geometry *geometry = &work->shape.geometry;
    const trd_boxes boxes = {work->earlier.boxes, work->earlier.parts};
    toroid_error *error = &work->collective.error;
    for (int64_t part = 0; part < boxes.count; part++) {
        for (int axis = 0; axis < geometry->axes; axis++) {
            if (boxes.box[part].high[axis] > geometry->side[axis]) {
                return TRD_REFUSE(error, "box %" PRId64 " of the earlier plan wraps round", part);
            }
        }
    }
    const trd_overlaps shared =
        trd_overlaps_between(geometry->axes, boxes, boxes, &work->collective.pool);
    TRD_TRY(trd_pool_check(&work->collective.pool, "the earlier plan", error));
    if (shared.count > boxes.count || work->earlier.part_of_tile != NULL) {
        return TRD_REJECT(error, "the earlier plan's boxes overlap, or it drops tiles");
    }
    return TOROID_OK;
}

static toroid_status read_earlier(partition_call *work, const toroid_plan *earlier,
                                  const toroid_options *options)
{
    trd_pool *pool = &work->collective.pool;
    toroid_error *error = &work->collective.error;
    trd_geometry *geometry = &work->shape.geometry;
    TRD_TRY(trd_rebalance_options(earlier, options, &work->options, error));
    TRD_TRY(check_offered(work->options, error));
    TRD_TRY(trd_layout_of_plan(earlier, pool, geometry, &work->earlier, error));
    TRD_TRY(trd_rebalance_recast(&work->earlier, geometry, work->options, pool, error));
    work->parts = work->earlier.parts;
    work->holes_expected = trd_number_at(&earlier->root, "problem.holes") == 1;
    work->had_phases = toroid_plan_has(earlier, "phases");
    return work->collective.rank == TRD_ROOT ? check_earlier(work) : TOROID_OK;
}

static uint64_t mix_real(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return trd_mix(hash + bits + 1);
}

/* Of all that a rank needs in order to weigh its cells and find their edges. */
static uint64_t hash_of_problem(const trd_problem *problem)
{
    const trd_weighting *rule = &problem->weighting;
    const double numbers[] = {rule->test, rule->threshold, rule->formula,
                              rule->base, rule->slope,     rule->zero_is_hole};
    uint64_t hash = 0;
    for (int at = 0; at < TRD_COUNT(numbers); at++) {
        hash = mix_real(hash, numbers[at]);
    }
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        hash = mix_real(hash, problem->geometry.side[axis]);
        hash = mix_real(hash, problem->stencil.boundary[axis]);
    }
    return hash;
}

static toroid_status open_local_block(partition_call *work, const toroid_grid *grid,
                                      const int64_t *start)
{
    trd_collective *collective = &work->collective;
    const trd_problem *problem = &work->request.problem;
    if (!trd_same_as_root(collective, hash_of_problem(problem))) {
        return TRD_REFUSE(&collective->error,
                          "the sides of the whole grid, or the options \"periodic\", \"fold\", "
                          "\"cells\", \"weight\" and \"holes\", are not those of rank 0");
    }
    if (grid != NULL) {
        TRD_TRY(trd_check_reading(grid, &problem->geometry, work->options, &collective->error));
    }
    work->local_block = (trd_local_block){.collective = collective,
                                          .whole = problem->geometry,
                                          .stencil = problem->stencil,
                                          .later_phases = work->shape.later_phases};
    trd_run_start(&work->run, work->options);
    return trd_local_block_open(&work->local_block, grid, start, work->options, &work->run);
}

/* Where nothing speaks of holes, a cell that no rank gives is more likely a slip. */
static toroid_status check_cover(const partition_call *work, toroid_error *error)
{
    const trd_local_block *local_block = &work->local_block;
    const trd_weighting *rule = &work->request.problem.weighting;
    int64_t given = 0;
    for (int rank = 0; rank < work->collective.size; rank++) {
        given += trd_box_cells(&local_block->whole, &local_block->box_of[rank]);
    }
    if (given < local_block->whole.cells && given == local_block->stats->count &&
        !work->holes_expected && rule->test == TRD_ANY_VALUE && !rule->zero_is_hole) {
        return TRD_REFUSE(error,
                          "the pieces hold %" PRId64 " of the grid's %" PRId64
                          " cells; with the option \"holes\" or \"cells\", the rest are holes",
                          given, local_block->whole.cells);
    }
    return TOROID_OK;
}

static void put_transfers(trd_field *root, const trd_local_block *local_block,
                          const trd_layout *layout, trd_pool *pool)
{
    const int axes = local_block->whole.axes;
    const trd_overlaps shared =
        trd_overlaps_between(axes, (trd_boxes){local_block->box_of, local_block->collective->size},
                             (trd_boxes){layout->boxes, layout->parts}, pool);
    trd_field *list = trd_put_list(root, "transfers");
    for (int64_t at = 0; at < shared.count; at++) {
        const trd_overlap *transfer = &shared.list[at];
        int32_t size[TRD_AXES];
        for (int axis = 0; axis < axes; axis++) {
            size[axis] = transfer->shared.high[axis] - transfer->shared.low[axis];
        }
        trd_field *record = trd_put_record(list, NULL);
        trd_put_int(record, "from", transfer->first);
        trd_put_int(record, "to", transfer->second);
        trd_put_int32s(record, "start", transfer->shared.low, axes);
        trd_put_int32s(record, "size", size, axes);
    }
}

/* Rank r is processor r and gets part r, so the parts are renumbered, which tiles cannot be. */
static toroid_status use_machine(partition_call *work, toroid_error *error)
{
    if (work->machine->processors != work->collective.size) {
        return TRD_REFUSE(error, "the machine has %d processors, but the communicator %d ranks",
                          work->machine->processors, work->collective.size);
    }
    if (work->request.method->kind == TRD_BY_CUTS) {
        return TRD_REFUSE(error, "--method rectilinear on a machine needs toroid_partition_on; or "
                                 "partition without the machine, and call toroid_mpi_reorder");
    }
    TRD_TRY(
        trd_open_processors(&work->request.problem, work->machine->processors, work->parts, error));
    return trd_use_machine(&work->request, work->machine, error);
}

static toroid_status lead(partition_call *work, toroid_plan **plan)
{
    trd_pool *pool = &work->collective.pool;
    toroid_error *error = &work->collective.error;
    TRD_TRY(check_cover(work, error));
    trd_statistics *stats = work->local_block.stats;
    trd_settle_phases(&work->request.problem, stats + 1, stats);
    TRD_TRY(trd_problem_settle(&work->request.problem, *stats, work->options, error));
    TRD_TRY(trd_request_complete(&work->request, work->parts, work->options, error));
    TRD_TRY(work->machine != NULL ? use_machine(work, error) : TOROID_OK);
    trd_distributed_search search = {.local_block = &work->local_block,
                                     .request = &work->request,
                                     .run = &work->run,
                                     .pool = pool,
                                     .error = error,
                                     .earlier = work->rebalancing ? &work->earlier : NULL};
    trd_outcome outcome;
    TRD_TRY(trd_search_distributed(&search, &outcome));
    TRD_TRY(trd_plan_of_outcome(&work->request, &outcome, plan, error));
    put_transfers(&(*plan)->root, &work->local_block, &outcome.layout, pool);
    return trd_plan_finish(plan, trd_pool_check(pool, "the transfers", error), error);
}

/* Collective. A rank without a piece learns of the phases from the others. */
static toroid_status open_problem(partition_call *work, const toroid_grid *grid)
{
    toroid_grid *shape = &work->shape;
    const int own = grid != NULL ? grid->later_phases : 0;
    MPI_Allreduce(&own, &shape->later_phases, 1, MPI_INT, MPI_MAX, work->collective.comm);
    if (work->had_phases && shape->later_phases == 0) {
        trd_option_clear(work->options, TRD_OPTION_COMBINE);
    }
    for (int phase = 0; phase < shape->later_phases; phase++) {
        shape->phases[phase] = shape;
    }
    return trd_problem_open(shape, work->options, &work->request.problem, &work->collective.error);
}

/* `status` is that of reading this rank's request. */
static toroid_status partition(partition_call *work, toroid_status status, const toroid_grid *grid,
                               const int64_t *start, toroid_plan **plan)
{
    trd_collective *collective = &work->collective;
    if (plan == NULL) {
        return trd_agree(collective, TRD_REFUSE(&collective->error, "`plan` is NULL"));
    }
    TRD_TRY(trd_agree(collective, status));
    TRD_TRY(trd_agree(collective, open_problem(work, grid)));
    TRD_TRY(trd_agree(collective, open_local_block(work, grid, start)));
    TRD_TRY(trd_local_blocks_join(&work->local_block));
    if (collective->rank == TRD_ROOT) {
        status = lead(work, plan);
        trd_dismiss_ranks(&work->local_block);
    } else {
        trd_serve_root(&work->local_block);
    }
    return trd_share_plan(collective, status, plan);
}

toroid_status toroid_mpi_partition(MPI_Comm comm, int32_t axes, const int64_t *sides,
                                   const toroid_grid *piece, const int64_t *start, int64_t parts,
                                   const toroid_options *options, toroid_plan **plan,
                                   toroid_error *error)
{
    partition_call work = {.parts = parts};
    if (plan != NULL) {
        *plan = NULL;
    }
    TRD_TRY(trd_collective_open(comm, &work.collective, error));
    const toroid_status status =
        partition(&work, read_request(&work, axes, sides, options), piece, start, plan);
    toroid_options_free(work.options);
    return trd_collective_close(&work.collective, status, error);
}

toroid_status toroid_mpi_partition_on(MPI_Comm comm, int32_t axes, const int64_t *sides,
                                      const toroid_grid *piece, const int64_t *start,
                                      const toroid_machine *machine, const toroid_options *options,
                                      toroid_plan **plan, toroid_error *error)
{
    partition_call work = {0};
    toroid_machine *nodes = NULL;
    if (plan != NULL) {
        *plan = NULL;
    }
    TRD_TRY(trd_collective_open(comm, &work.collective, error));
    toroid_status status = trd_await_root(&work.collective, machine == NULL)
                               ? trd_machine_of_ranks(&work.collective, options, &nodes)
                               : TOROID_OK;
    work.machine = machine != NULL ? machine : nodes;
    if (status == TOROID_OK) {
        status = partition(&work, read_request(&work, axes, sides, options), piece, start, plan);
    }
    toroid_machine_free(nodes);
    toroid_options_free(work.options);
    return trd_collective_close(&work.collective, status, error);
}

toroid_status toroid_mpi_rebalance(MPI_Comm comm, const toroid_grid *piece, const int64_t *start,
                                   const toroid_plan *earlier, const toroid_options *options,
                                   toroid_plan **plan, toroid_error *error)
{
    partition_call work = {.rebalancing = true};
    if (plan != NULL) {
        *plan = NULL;
    }
    TRD_TRY(trd_collective_open(comm, &work.collective, error));
    const toroid_status status =
        partition(&work, read_earlier(&work, earlier, options), piece, start, plan);
    toroid_options_free(work.options);
    return trd_collective_close(&work.collective, status, error);
}
