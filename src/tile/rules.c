/* The rules that a layout of each scheme must keep, checked from its zones and owners alone. */
#include "tile/blocks.h"
#include "tile/membership.h"
#include "tile/tile_plan.h"

static const double tolerance = 1e-9;

/* A box by axis: x, then y. */
typedef struct piece {
    double start[2];
    double size[2];
    int32_t processor;
} piece;

typedef struct pieces {
    piece *all;
    int32_t count;
    trd_tile_entry *sorted;
} pieces;

static double end_of(const piece *at, int axis)
{
    return at->start[axis] + at->size[axis];
}

static double overlap(const piece *a, const piece *b, int axis)
{
    return fmin(end_of(a, axis), end_of(b, axis)) - fmax(a->start[axis], b->start[axis]);
}

static double area_of(const trd_tile_zone *zone)
{
    double area = 0;
    for (int at = 0; at < zone->count; at++) {
        area += zone->boxes[at].width * zone->boxes[at].height;
    }
    return area;
}

static double shared_area(const trd_tile_zone *first, const trd_tile_zone *second)
{
    double area = 0;
    for (int pair = 0; pair < first->count * second->count; pair++) {
        const trd_tile_rect a = first->boxes[pair / second->count];
        const trd_tile_rect b = second->boxes[pair % second->count];
        area += fmax(0, fmin(a.x + a.width, b.x + b.width) - fmax(a.x, b.x)) *
                fmax(0, fmin(a.y + a.height, b.y + b.height) - fmax(a.y, b.y));
    }
    return area;
}

/* A zone has its share of its node's zone, or else of the matrix. */
static toroid_status check_share(const trd_tile_layout *layout, int32_t processor,
                                 toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    const double area = area_of(&layout->zones[processor]);
    double share = problem->speed[processor] / problem->total_speed;
    if (layout->nodes != NULL) {
        const int32_t node = problem->hosts.of_processor[processor];
        const trd_tile_zone *whole = &layout->nodes->zones[node];
        share = area_of(whole) * problem->speed[processor] / problem->hosts.speed[node];
        if (shared_area(&layout->zones[processor], whole) < area - tolerance) {
            return TRD_REJECT(error, "zone %d does not lie within that of its node, %d", processor,
                              node);
        }
    }
    if (problem->scheme != TRD_TILE_GRID && fabs(area - share) > tolerance * share) {
        return TRD_REJECT(error, "zone %d has an area of %.10g, but its share is %.10g", processor,
                          area, share);
    }
    return TOROID_OK;
}

static toroid_status add_zone(const trd_tile_layout *layout, int32_t processor, pieces *list,
                              toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    for (int at = 0; at < layout->zones[processor].count; at++) {
        const trd_tile_rect box = layout->zones[processor].boxes[at];
        if (fmin(box.x, box.y) < -tolerance || fmin(box.width, box.height) < 0 ||
            fmax(box.x + box.width, box.y + box.height) > 1 + tolerance) {
            return TRD_REJECT(error, "zone %d does not lie within the unit square", processor);
        }
        if (problem->scheme == TRD_TILE_STRIPS && box.height < 1 - tolerance) {
            return TRD_REJECT(error, "zone %d is not a strip of the full height", processor);
        }
        list->all[list->count++] = (piece){{box.x, box.y}, {box.width, box.height}, processor};
    }
    return check_share(layout, processor, error);
}

/* Sweeps along the longer side of the matrix, where few zones share a line; columns need x. */
static toroid_status check_apart(const trd_tile_problem *problem, const pieces *list,
                                 toroid_error *error)
{
    const int axis = problem->scheme > TRD_TILE_COLUMNS && problem->height > problem->width;
    for (int32_t at = 0; at < list->count; at++) {
        list->sorted[at] = (trd_tile_entry){list->all[at].start[axis], at};
    }
    trd_tile_sort(list->sorted, list->count);
    for (int32_t at = 0; at < list->count; at++) {
        const piece *a = &list->all[list->sorted[at].index];
        const double end = end_of(a, axis) - tolerance;
        for (int32_t next = at + 1; next < list->count && list->sorted[next].key < end; next++) {
            const piece *b = &list->all[list->sorted[next].index];
            const double shared = overlap(a, b, axis);
            if (shared > tolerance && overlap(a, b, !axis) > tolerance) {
                return TRD_REJECT(error, "zones %d and %d overlap", a->processor, b->processor);
            }
            if (problem->scheme == TRD_TILE_COLUMNS && shared > tolerance &&
                shared < fmax(a->size[0], b->size[0]) - tolerance) {
                return TRD_REJECT(error, "zones %d and %d do not line up in columns", a->processor,
                                  b->processor);
            }
        }
    }
    return TOROID_OK;
}

/* Marks each place in the run where a cut across `axis` parts its pieces; false if there is none.
 */
static bool mark_cuts(const pieces *list, int32_t start, int32_t end, int axis, double *reached,
                      bool *cut_before)
{
    for (int32_t at = start; at < end; at++) {
        const piece *next = &list->all[list->sorted[at].index];
        list->sorted[at].key = next->start[axis] + next->size[axis] / 2;
    }
    trd_tile_sort(list->sorted + start, end - start);
    for (int32_t at = start; at < end; at++) {
        reached[at] = fmax(at > start ? reached[at - 1] : 0,
                           end_of(&list->all[list->sorted[at].index], axis));
    }
    bool found = false;
    double earliest = HUGE_VAL;
    for (int32_t at = end - 1; at > start; at--) {
        earliest = fmin(earliest, list->all[list->sorted[at].index].start[axis]);
        cut_before[at] = reached[at - 1] <= earliest + tolerance;
        found |= cut_before[at];
    }
    return found;
}

static toroid_status check_recursive(const pieces *list, trd_pool *pool, toroid_error *error)
{
    double *reached = TRD_NEW(pool, list->count, double);
    bool *cut_before = TRD_NEW(pool, list->count, bool);
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    for (int32_t start = 0; start < list->count;) {
        int32_t end = start + 1;
        while (end < list->count && !cut_before[end]) {
            end++;
        }
        if (end == start + 1) {
            start++;
        } else if (!mark_cuts(list, start, end, 0, reached, cut_before) &&
                   !mark_cuts(list, start, end, 1, reached, cut_before)) {
            return TRD_REJECT(error, "no edge-to-edge cut parts zone %d from those around it",
                              list->all[list->sorted[start].index].processor);
        }
    }
    return TOROID_OK;
}

static toroid_status check_grid(const trd_tile_layout *layout, trd_pool *pool, toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    trd_tile_zone *cells = TRD_NEW(pool, problem->count, trd_tile_zone);
    TRD_TRY(trd_pool_check(pool, "the grid", error));
    trd_tile_grid_zones(problem, &layout->grid, cells);
    double area = 0;
    for (int32_t at = 0; at < problem->count; at++) {
        const trd_tile_rect a = cells[at].boxes[0];
        const trd_tile_rect b = layout->zones[at].boxes[0];
        if (fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.width - b.width) +
                fabs(a.height - b.height) >
            tolerance) {
            return TRD_REJECT(error, "zone %d is not its cell of the grid", at);
        }
        area += b.width * b.height;
    }
    return area >= 1 - tolerance ? TOROID_OK
                                 : TRD_REJECT(error, "the grid does not cover the matrix");
}

/* Each column of blocks lies in one column of zones, and the first of those settles the rest. */
static toroid_status check_dealt_columns(const trd_tile_layout *layout, trd_pool *pool,
                                         toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_membership columns = trd_tile_columns_of(problem, layout->zones, pool);
    int32_t *first_of = TRD_NEW(pool, problem->count, int32_t);
    TRD_TRY(trd_pool_check(pool, "the columns", error));
    for (int32_t column = problem->blocks.columns - 1; column >= 0; column--) {
        first_of[columns.of_processor[layout->owners[column]]] = column;
    }
    for (int32_t at = 0; at < trd_tile_block_count(problem); at++) {
        const int32_t column = at % problem->blocks.columns;
        const int32_t own = columns.of_processor[layout->owners[column]];
        if (columns.of_processor[layout->owners[at]] != own ||
            layout->owners[at] != layout->owners[at - column + first_of[own]]) {
            return TRD_REJECT(error, "the owner of block (%d, %d) does not fit the columns",
                              at / problem->blocks.columns, column);
        }
    }
    return TOROID_OK;
}

/* In strips and grids, the first row and column of blocks settle the rest. */
static toroid_status check_owners(const trd_tile_layout *layout, trd_pool *pool,
                                  toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_block_counts counted = trd_tile_count_blocks(problem, layout->owners, pool);
    int32_t *cell_of = TRD_NEW(pool, problem->count, int32_t);
    TRD_TRY(trd_pool_check(pool, "the owners", error));
    if (problem->straight && !counted.rectangles) {
        return TRD_REJECT(error, "the blocks do not form rectangles, as --straight asks");
    }
    if (problem->scheme == TRD_TILE_COLUMNS && problem->kernel != TRD_TILE_PRODUCT) {
        return check_dealt_columns(layout, pool, error);
    }
    if (problem->scheme > TRD_TILE_GRID) {
        return TOROID_OK;
    }
    const bool strips = problem->scheme == TRD_TILE_STRIPS;
    const int32_t across = strips ? problem->count : problem->grid.columns;
    for (int32_t cell = 0; cell < problem->count; cell++) {
        cell_of[strips ? cell : problem->processor[layout->grid.rank[cell]]] = cell;
    }
    for (int32_t at = 0; at < trd_tile_block_count(problem); at++) {
        const int32_t column = at % problem->blocks.columns;
        const int32_t cell = cell_of[layout->owners[at]];
        if (cell / across != cell_of[layout->owners[at - column]] / across ||
            cell % across != cell_of[layout->owners[column]] % across) {
            return TRD_REJECT(error, "the owner of block (%d, %d) does not fit the %s",
                              at / problem->blocks.columns, column, strips ? "strips" : "grid");
        }
    }
    return TOROID_OK;
}

static toroid_status check_level(const trd_tile_layout *layout, trd_pool *pool, toroid_error *error)
{
    const trd_tile_problem *problem = &layout->problem;
    pieces list = {TRD_NEW(pool, 2 * (int64_t)problem->count, piece), 0,
                   TRD_NEW(pool, 2 * (int64_t)problem->count, trd_tile_entry)};
    TRD_TRY(trd_pool_check(pool, "the zones", error));
    for (int32_t processor = 0; processor < problem->count; processor++) {
        TRD_TRY(add_zone(layout, processor, &list, error));
    }
    TRD_TRY(problem->scheme == TRD_TILE_GRID ? check_grid(layout, pool, error)
                                             : check_apart(problem, &list, error));
    if (problem->scheme == TRD_TILE_RECURSIVE) {
        TRD_TRY(check_recursive(&list, pool, error));
    }
    return layout->owners != NULL ? check_owners(layout, pool, error) : TOROID_OK;
}

toroid_status trd_tile_check_layout(const trd_tile_layout *layout, trd_pool *pool,
                                    toroid_error *error)
{
    if (layout->zones == NULL) {
        return TOROID_OK; /* any owners will do */
    }
    if (layout->nodes == NULL) {
        return check_level(layout, pool, error);
    }
    const toroid_status status = check_level(layout->nodes, pool, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "among the nodes");
        return status;
    }
    trd_tile_layout inner = *layout;
    inner.problem.scheme = TRD_TILE_FREE;
    return check_level(&inner, pool, error);
}
