#include "partition/methods/rectilinear/exact/subproblem.h"

#include <math.h>

/* A copy of the problem in which every edge weighs one unit. */
static toroid_status make_links(const trd_search *search, trd_pool *pool, trd_setting *setting,
                                toroid_error *error)
{
    toroid_grid *grid = TRD_NEW(pool, 1, toroid_grid);
    trd_request *request = TRD_NEW(pool, 1, trd_request);
    trd_table *table = TRD_NEW(pool, 1, trd_table);
    TRD_TRY(trd_pool_check(pool, "the table of neighbours", error));
    *request = *search->request;
    trd_problem *problem = &request->problem;
    *grid = *problem->grid;
    problem->grid = grid;
    problem->most_load += (double)problem->existing / problem->scale;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        grid->edges[axis] = NULL;
        problem->halo[axis] = 1 / problem->scale;
    }
    setting->links = table;
    return trd_table_make(request, search->run, pool, table, error);
}

toroid_status trd_setting_make(const trd_search *search, trd_pruning pruning, trd_pool *pool,
                               trd_setting *setting, toroid_error *error)
{
    const trd_table *table = search->table;
    const trd_problem *problem = &search->request->problem;
    const int64_t corners = INT64_C(1) << TRD_MAX(1, table->lattice.axes - 1);
    const bool quick = table->lattice.axes <= 3 && !search->request->wrap;
    const int64_t per_corner = table->sparse != NULL ? 8 : (table->detailed ? 3 : 2) + 2 * !quick;
    *setting = (trd_setting){.table = table,
                             .neighbour_cost = trd_neighbour_load(problem),
                             .pruning = pruning,
                             .plane_work = corners * per_corner};
    if (setting->neighbour_cost == 0 || !problem->has_holes) {
        return TOROID_OK;
    }
    setting->links = table;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        if (table->axis[axis].halo == 0) {
            return make_links(search, pool, setting, error);
        }
    }
    return TOROID_OK;
}

static void describe_tile(const trd_frame *frame, trd_region *region)
{
    const trd_table *table = frame->setting->table;
    const trd_problem *problem = &table->request->problem;
    int32_t tile = 0;
    int neighbours = 0;
    for (int axis = 0; axis < frame->axes; axis++) {
        const int32_t slabs = frame->slabs[axis];
        const int32_t slab = TRD_MAX(0, region->slab[axis]);
        tile = tile * slabs + slab;
        neighbours +=
            table->axis[axis].ring ? TRD_MIN(slabs - 1, 2) : (slab > 0) + (slab < slabs - 1);
    }
    region->tiles = 1;
    region->speed = region->slowest = trd_speed_of(problem, tile);
    region->latency =
        problem->has_holes ? 0 : region->speed * frame->setting->neighbour_cost * neighbours;
}

/* Adds up the regions that lie side by side along `axis`, which come before this one. Without
 * holes, a cut across the axis severs one edge of each line of cells, wherever it lies. What
 * rounds gives way to the side on which the region holds more. */
static void merge_slabs(const trd_frame *frame, int axis, trd_region *region)
{
    const trd_table *table = frame->setting->table;
    const trd_problem *problem = &table->request->problem;
    const int32_t slabs = frame->slabs[axis];
    region->slowest = HUGE_VAL;
    for (int32_t back = 1; back <= slabs; back++) {
        const trd_region *piece = region - back * frame->stride[axis];
        region->tiles += piece->tiles;
        region->speed += piece->speed;
        region->slowest = fmin(region->slowest, piece->slowest);
        region->latency += piece->latency;
        region->inner_halo = piece->inner_halo;
    }
    if (problem->speed != NULL) {
        region->speed *= 1 + 0x1p-52 * slabs;
        region->latency *= 1 - 0x1p-52 * slabs;
    }
    if (!problem->has_holes && frame->setting->pruning != TRD_NO_FACES) {
        const trd_table_axis *along = &table->axis[axis];
        const double cuts = slabs - !along->ring;
        region->inner_halo += 2 * cuts * along->halo / along->length * (1 - 0x1p-48);
    }
}

static void describe_region(const trd_frame *frame, int64_t index)
{
    trd_region *region = &frame->regions[index];
    int merged = -1;
    for (int axis = 0; axis < frame->axes; axis++) {
        const int32_t place = (int32_t)(index / frame->stride[axis] % frame->places[axis]);
        region->slab[axis] = place == frame->places[axis] - 1 ? TRD_ALL_SLABS : place;
        merged = place == frame->slabs[axis] ? axis : merged;
    }
    if (merged < 0) {
        describe_tile(frame, region);
    } else {
        merge_slabs(frame, merged, region);
    }
    region->most_cells = region->tiles * frame->setting->table->request->max_cells;
}

trd_frame trd_frame_new(const trd_setting *setting, const int32_t *slabs, trd_pool *pool)
{
    const trd_table *table = setting->table;
    trd_frame frame = {.setting = setting,
                       .axes = table->lattice.axes,
                       .symmetric = table->request->symmetric && table->lattice.axes == 2,
                       .region_count = 1};
    for (int axis = frame.axes - 1; axis >= 0; axis--) {
        frame.slabs[axis] = slabs[axis];
        frame.wraps[axis] = table->axis[axis].wraps && slabs[axis] > 1 &&
                            (!frame.symmetric || table->axis[1 - axis].wraps);
        frame.places[axis] = slabs[axis] + (slabs[axis] > 1);
        frame.stride[axis] = frame.region_count;
        frame.region_count *= frame.places[axis];
    }
    for (int axis = 0; axis < trd_free_axes(&frame); axis++) {
        frame.first[axis] = frame.cuts;
        frame.cuts += slabs[axis] + 1;
    }
    frame.regions = TRD_NEW(pool, frame.region_count, trd_region);
    for (int64_t index = 0; index < frame.region_count && frame.regions != NULL; index++) {
        describe_region(&frame, index);
    }
    return frame;
}
