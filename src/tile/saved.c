/* Reads a tile plan back, and hands out the owners of its blocks. */
#include <string.h>

#include "io/grid/array_write.h"
#include "tile/blocks.h"
#include "tile/tile_plan.h"
#include "toroid/tile.h"

static void allocate_level(trd_tile_layout *layout, trd_pool *pool)
{
    if (trd_tile_has_zones(&layout->problem)) {
        layout->zones = TRD_NEW(pool, layout->problem.count, trd_tile_zone);
    }
    if (layout->problem.blocks.rows > 0) {
        layout->owners = TRD_NEW(pool, trd_tile_block_count(&layout->problem), int32_t);
    }
}

toroid_status trd_tile_allocate_layout(trd_tile_layout *layout, trd_pool *pool, toroid_error *error)
{
    allocate_level(layout, pool);
    layout->nodes = layout->problem.nodes != NULL ? TRD_NEW(pool, 1, trd_tile_layout) : NULL;
    if (layout->nodes != NULL) {
        layout->nodes->problem = *layout->problem.nodes;
        allocate_level(layout->nodes, pool);
    }
    return trd_pool_check(pool, "the zones and owners", error);
}

/* Copies `count` finite numbers; false if the field is anything else. */
static bool read_numbers(const trd_field *field, int64_t count, double *values)
{
    bool sound = trd_is_packed(field) && field->count == count;
    for (int64_t at = 0; at < count && sound; at++) {
        values[at] = trd_packed_number(field, at);
        sound = isfinite(values[at]);
    }
    return sound;
}

static toroid_status read_problem(const toroid_plan *plan, trd_pool *pool,
                                  trd_tile_problem *problem, toroid_error *error)
{
    const trd_field *listed = trd_field_at(&plan->root, "problem.speeds");
    const int64_t count = trd_is_packed(listed) ? listed->count : 0;
    double *speeds = TRD_NEW(pool, count, double);
    TRD_TRY(trd_pool_check(pool, "the speeds", error));
    if (count == 0 || !read_numbers(listed, count, speeds)) {
        return TRD_REJECT(error, "\"problem.speeds\" must be a list of numbers");
    }
    toroid_options *options = NULL;
    TRD_TRY(trd_plan_options(plan, &options, error));
    const toroid_status status =
        trd_tile_read_problem((trd_list){speeds, count}, options, pool, problem, error);
    toroid_options_free(options);
    return status == TOROID_BAD_INPUT ? TOROID_BAD_PLAN : status;
}

static toroid_status read_zones(const trd_field *root, const char *name,
                                const trd_tile_layout *layout, toroid_error *error)
{
    if (layout->zones == NULL) {
        return TOROID_OK;
    }
    const trd_field *zones = trd_field_of_kind(root, name, TRD_FIELD_LIST);
    if (zones == NULL || zones->count != layout->problem.count) {
        return TRD_REJECT(error, "\"%s\" must have a zone for each of the %d %s", name,
                          layout->problem.count, trd_tile_units(&layout->problem));
    }
    const int most = layout->problem.scheme == TRD_TILE_FREE ? 2 : 1;
    for (int32_t at = 0; at < zones->count; at++) {
        const trd_field *zone = zones->items[at];
        bool sound = zone->kind == TRD_FIELD_LIST && zone->count >= 1 && zone->count <= most;
        for (int piece = 0; sound && piece < zone->count; piece++) {
            double box[4] = {0};
            sound = read_numbers(zone->items[piece], 4, box);
            layout->zones[at].boxes[piece] = (trd_tile_rect){box[0], box[1], box[2], box[3]};
            layout->zones[at].count++;
        }
        if (!sound) {
            return TRD_REJECT(error, "zone %d must list %s of [x, y, width, height]", at,
                              most == 1 ? "one" : "one or two");
        }
    }
    return TOROID_OK;
}

static toroid_status read_grid(const trd_field *root, trd_pool *pool, trd_tile_layout *layout,
                               toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_shape shape = problem->grid;
    const trd_tile_grid grid = layout->grid = trd_tile_grid_new(shape, pool);
    int32_t *rank_of = TRD_NEW(pool, problem->count, int32_t);
    TRD_TRY(trd_pool_check(pool, "the grid", error));
    const trd_field *cells = trd_field_of_kind(root, "grid.processors", TRD_FIELD_INTS);
    if (cells == NULL || cells->count != problem->count ||
        !read_numbers(trd_field_at(root, "grid.heights"), shape.rows, grid.shares) ||
        !read_numbers(trd_field_at(root, "grid.widths"), shape.columns, grid.shares + shape.rows)) {
        return TRD_REJECT(error, "\"grid\" must have the heights, widths and processors of %dx%d",
                          shape.rows, shape.columns);
    }
    for (int32_t rank = 0; rank < problem->count; rank++) {
        rank_of[problem->processor[rank]] = rank;
    }
    for (int32_t cell = 0; cell < problem->count; cell++) {
        const int64_t processor = cells->ints[cell];
        if (processor < 0 || processor >= problem->count || rank_of[processor] < 0) {
            return TRD_REJECT(error, "\"grid.processors\" must name each processor once");
        }
        grid.rank[cell] = rank_of[processor];
        rank_of[processor] = -1;
    }
    return TOROID_OK;
}

static toroid_status read_owners(const trd_field *root, const trd_tile_layout *layout,
                                 toroid_error *error)
{
    const trd_field *values = trd_field_of_kind(root, "blocks.owners.values", TRD_FIELD_INTS);
    const trd_field *lengths = trd_field_of_kind(root, "blocks.owners.lengths", TRD_FIELD_INTS);
    const int32_t blocks = trd_tile_block_count(&layout->problem);
    bool sound = values != NULL && lengths != NULL && values->count == lengths->count;
    int32_t filled = 0;
    for (int64_t run = 0; sound && run < values->count; run++) {
        sound = values->ints[run] >= 0 && values->ints[run] < layout->problem.count &&
                lengths->ints[run] >= 1 && lengths->ints[run] <= blocks - filled;
        for (int64_t at = 0; sound && at < lengths->ints[run]; at++) {
            layout->owners[filled++] = (int32_t)values->ints[run];
        }
    }
    if (!sound || filled < blocks) {
        return TRD_REJECT(error, "\"blocks.owners\" must give each of the %d blocks one processor",
                          blocks);
    }
    for (int32_t at = 0; at < blocks && layout->nodes != NULL; at++) {
        layout->nodes->owners[at] = layout->problem.hosts.of_processor[layout->owners[at]];
    }
    return TOROID_OK;
}

toroid_status trd_tile_read_layout(const toroid_plan *plan, trd_pool *pool, trd_tile_layout *layout,
                                   toroid_error *error)
{
    *layout = (trd_tile_layout){0};
    TRD_TRY(trd_plan_expect(plan, "tile", error));
    TRD_TRY(read_problem(plan, pool, &layout->problem, error));
    TRD_TRY(trd_tile_allocate_layout(layout, pool, error));
    TRD_TRY(read_zones(&plan->root, "zones", layout, error));
    if (layout->nodes != NULL) {
        TRD_TRY(read_zones(&plan->root, "nodes.zones", layout->nodes, error));
    }
    if (layout->problem.scheme == TRD_TILE_GRID) {
        TRD_TRY(
            read_grid(&plan->root, pool, layout->nodes != NULL ? layout->nodes : layout, error));
    }
    return layout->owners != NULL ? read_owners(&plan->root, layout, error) : TOROID_OK;
}

toroid_status trd_tile_read_blocks(const toroid_plan *plan, trd_pool *pool, trd_tile_layout *layout,
                                   toroid_error *error)
{
    TRD_TRY(trd_tile_read_layout(plan, pool, layout, error));
    if (layout->owners == NULL) {
        return TRD_REFUSE(error,
                          "the plan has no whole blocks; make it with --blocks ROWSxCOLUMNS");
    }
    return TOROID_OK;
}

static toroid_status copy_owners(const toroid_plan *plan, int32_t *owners, int64_t count,
                                 trd_pool *pool, toroid_error *error)
{
    trd_tile_layout layout;
    TRD_TRY(trd_tile_read_blocks(plan, pool, &layout, error));
    if (owners == NULL || count != trd_tile_block_count(&layout.problem)) {
        return TRD_REFUSE(error, "the owners need room for exactly %dx%d blocks",
                          layout.problem.blocks.rows, layout.problem.blocks.columns);
    }
    memcpy(owners, layout.owners, (size_t)count * sizeof *owners);
    return TOROID_OK;
}

toroid_status toroid_tile_owners(const toroid_plan *plan, int32_t *owners, int64_t count,
                                 toroid_error *error)
{
    trd_pool pool = {0};
    const toroid_status status = copy_owners(plan, owners, count, &pool, error);
    trd_pool_free(&pool);
    return status;
}

static toroid_status save_owners(const toroid_plan *plan, const char *path, trd_pool *pool,
                                 toroid_error *error)
{
    trd_tile_layout layout;
    TRD_TRY(trd_tile_read_blocks(plan, pool, &layout, error));
    const int64_t sides[] = {layout.problem.blocks.rows, layout.problem.blocks.columns};
    trd_geometry geometry;
    TRD_TRY(trd_geometry_make(2, sides, &geometry, error));
    return trd_write_array(path, &geometry, layout.owners, error);
}

toroid_status toroid_tile_save_owners(const toroid_plan *plan, const char *path,
                                      toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(plan, path, error));
    trd_pool pool = {0};
    const toroid_status status = save_owners(plan, path, &pool, error);
    trd_pool_free(&pool);
    return status;
}
