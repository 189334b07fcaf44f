#include "partition/problem/loads.h"

#include "base/arithmetic.h"
#include "partition/problem/cutoff.h"
#include "partition/problem/graph_problem.h"
#include "partition/problem/phases.h"
#include "partition/problem/placement.h"

/* Marks the holes in a row of owners and, unless `parts` is NULL, adds each cell to its part. Holes
 * weigh `land` and keep their owners, unless that is TRD_HOLE. Returns the place of a cell without
 * an owner, or -1. */
static int32_t take_row(const double *weights, int32_t length, double land, int32_t *owner,
                        trd_part *parts)
{
    for (int32_t at = 0; at < length;) {
        const int32_t part = owner[at];
        double weight = 0;
        int64_t cells = 0;
        for (; at < length && owner[at] == part; at++) {
            if (weights[at] < 0) {
                owner[at] = land < 0 ? TRD_NO_PART : part;
                weight += TRD_MAX(land, 0);
            } else if (part == TRD_NO_PART) {
                return at;
            } else {
                weight += weights[at];
                cells++;
            }
        }
        if (parts != NULL && part != TRD_NO_PART) {
            parts[part].weight += weight;
            parts[part].cells += cells;
        }
    }
    return -1;
}

static toroid_status take_cells(const trd_problem *problem, const trd_layout *layout,
                                int32_t *owner, trd_part *parts, trd_pool *pool,
                                toroid_error *error)
{
    const trd_geometry *geometry = &problem->geometry;
    const int32_t length = geometry->row_length;
    const bool holds_land = parts != NULL && problem->counts_land && layout->kind != TRD_BY_OWNERS;
    const double land = holds_land ? problem->land_weight : TRD_HOLE;
    double *weights = TRD_NEW(pool, length, double);
    TRD_TRY(trd_pool_check(pool, "the owner of each cell", error));
    TRD_TRY(trd_layout_paint(layout, geometry, owner, error));
    for (int64_t row = 0; row < geometry->rows; row++) {
        trd_problem_row(problem, row, weights);
        const int32_t orphan = take_row(weights, length, land, owner + row * length, parts);
        if (orphan >= 0) {
            return TRD_REJECT(error, "cell %s is in no part",
                              trd_cell_label(geometry, row * length + orphan).text);
        }
    }
    return TOROID_OK;
}

toroid_status trd_owners_of_layout(const trd_problem *problem, const trd_layout *layout,
                                   int32_t *owner, toroid_error *error)
{
    trd_pool pool = {0};
    const toroid_status status = take_cells(problem, layout, owner, NULL, &pool, error);
    trd_pool_free(&pool);
    return status;
}

static void add_border(trd_tally *cut, int32_t a, int32_t b, int64_t edges, double traffic)
{
    trd_tally_add(cut, TRD_MIN(a, b), TRD_MAX(a, b), edges, traffic);
}

/* Most edges lie inside a part, so this looks at several at once. */
static int64_t next_difference(const int32_t *here, const int32_t *there, int64_t at, int64_t count)
{
    enum { BATCH = 8 };
    for (; at + BATCH <= count; at += BATCH) {
        int32_t differs = 0;
        for (int step = 0; step < BATCH; step++) {
            differs |= here[at + step] ^ there[at + step];
        }
        if (differs != 0) {
            break;
        }
    }
    while (at < count && here[at] == there[at]) {
        at++;
    }
    return at;
}

typedef struct edge_count {
    const trd_problem *problem;
    const int32_t *owner;
    trd_part *parts;
    trd_tally *cut;
} edge_count;

static void cut_span(void *context, const trd_edge_span *span)
{
    const edge_count *work = context;
    const int32_t *here = work->owner + span->first;
    const int32_t *there = work->owner + span->other;
    const int64_t count = span->count;
    const bool uniform = work->problem->grid->edges[span->axis] == NULL;
    for (int64_t at = next_difference(here, there, 0, count); at < count;) {
        int64_t end = at + 1;
        while (uniform && end < count && here[end] == here[at] && there[end] == there[at]) {
            end++;
        }
        if (here[at] != TRD_NO_PART && there[at] != TRD_NO_PART) {
            const double weight = trd_problem_edge(work->problem, span->axis, span->first + at);
            add_border(work->cut, here[at], there[at], end - at, weight * (double)(end - at));
        } else if (work->problem->counts_land) {
            work->parts[TRD_MAX(here[at], there[at])].halo +=
                work->problem->halo[span->axis] * (double)(end - at);
        }
        at = next_difference(here, there, end, count);
    }
}

static toroid_status take_grid(const trd_problem *problem, const trd_layout *layout,
                               trd_part *parts, trd_tally *cut, toroid_error *error)
{
    int32_t *owner = TRD_NEW(cut->pool, problem->geometry.cells, int32_t);
    TRD_TRY(take_cells(problem, layout, owner, parts, cut->pool, error));
    const bool by_edges = !problem->stencil.ghosts && problem->grid->adjacency == NULL;
    if (problem->grid->adjacency != NULL) {
        trd_tally_graph(problem, owner, layout->parts, cut);
    } else if (problem->particles != NULL) {
        trd_tally_particles(problem, layout, owner, parts, cut);
    } else if (problem->stencil.ghosts) {
        trd_tally_ghosts(problem, layout, owner, parts, cut);
    }
    for (int axis = 0; axis < problem->geometry.axes && by_edges; axis++) {
        trd_visit_edges(&problem->stencil, axis, cut_span,
                        &(edge_count){problem, owner, parts, cut});
    }
    trd_pool_release(cut->pool, owner);
    return TOROID_OK;
}

int64_t trd_tile_of(int axes, const trd_cuts *cuts, const int32_t *place)
{
    int64_t tile = 0;
    for (int axis = 0; axis < axes; axis++) {
        const int32_t *at = cuts->at[axis];
        int32_t slab = 0;
        for (int32_t left = cuts->slabs[axis]; left > 1; left -= left / 2) {
            slab += at[slab + left / 2] <= place[axis] ? left / 2 : 0;
        }
        tile = tile * cuts->slabs[axis] + (place[axis] < at[0] ? cuts->slabs[axis] - 1 : slab);
    }
    return tile;
}

/* Cuts run right across, so all of a face leads into one tile. */
static void cut_faces(const trd_problem *problem, const trd_layout *layout, int32_t part, int axis,
                      trd_tally *cut)
{
    trd_face faces[TRD_MOST_FACES];
    const int count = trd_box_faces(&problem->stencil, &layout->boxes[part], axis, faces);
    for (int at = 0; at < count; at++) {
        const int32_t next = (int32_t)trd_tile_of(2, &layout->cuts, faces[at].outer.low);
        const int64_t edges = trd_box_cells(&problem->geometry, &faces[at].outer);
        if (next != part) {
            add_border(cut, part, next, edges, problem->halo[axis] * (double)edges);
        }
    }
}

static toroid_status take_matrix(const trd_problem *problem, const trd_layout *layout,
                                 trd_part *parts, trd_tally *cut, toroid_error *error)
{
    const trd_geometry *geometry = &problem->geometry;
    const trd_entries *entries = &problem->grid->entries;
    if (layout->kind != TRD_BY_CUTS || layout->part_of_tile != NULL) {
        return TRD_REJECT(error, "a sparse matrix takes only rectilinear cuts, with every tile");
    }
    for (int64_t at = 0; at < entries->count; at++) {
        const int32_t place[] = {entries->row[at], entries->column[at]};
        parts[trd_tile_of(2, &layout->cuts, place)].weight++;
    }
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_box *box = &layout->boxes[part];
        parts[part].cells = trd_box_cells(geometry, box);
        for (int axis = 0; axis < 2; axis++) {
            cut_faces(problem, layout, part, axis, cut);
        }
    }
    return TOROID_OK;
}

/* The pairs come in ascending order, so each part's borders do too. */
static void list_borders(const trd_tally *cut, trd_border *borders, trd_loads *loads)
{
    for (int64_t at = 0; at < cut->used; at++) {
        loads->parts[cut->pairs[at].first].neighbours++;
        loads->parts[cut->pairs[at].second].neighbours++;
    }
    int64_t used = 0;
    for (int32_t part = 0; part < loads->count; part++) {
        loads->parts[part].borders = borders + used;
        used += loads->parts[part].neighbours;
        loads->parts[part].neighbours = 0;
    }
    for (int64_t at = 0; at < cut->used; at++) {
        const trd_pair *pair = &cut->pairs[at];
        const int32_t ends[] = {pair->first, pair->second};
        for (int end = 0; end < 2; end++) {
            trd_part *part = &loads->parts[ends[end]];
            borders[part->borders - borders + part->neighbours++] =
                (trd_border){ends[1 - end], pair->count, pair->sum};
            part->halo += pair->sum;
        }
    }
}

static void add_up(const trd_problem *problem, trd_loads *loads)
{
    for (int32_t at = 0; at < loads->count; at++) {
        trd_part *part = &loads->parts[at];
        part->load = part->weight / trd_speed_of(problem, at) + part->halo +
                     problem->neighbour_cost * part->neighbours;
        if (part->load > loads->cost) {
            loads->cost = part->load;
            loads->heaviest = at;
        }
    }
}

/* The pairs of parts of which either has a ghost of the other, at no cost. */
static trd_tally link_parts(const trd_tally *ghosts)
{
    trd_tally links = {.pool = ghosts->pool};
    for (int64_t at = 0; at < ghosts->used; at++) {
        add_border(&links, ghosts->pairs[at].first, ghosts->pairs[at].second, 1, 0);
    }
    trd_tally_sort(&links);
    return links;
}

/* The borders and the ghosts are in the same order. */
static void charge_ghosts(const trd_tally *ghosts, trd_border *border, trd_loads *loads)
{
    int64_t next = 0;
    for (int32_t part = 0; part < loads->count; part++) {
        for (int32_t left = loads->parts[part].neighbours; left > 0; left--, border++) {
            const bool receives = next < ghosts->used && ghosts->pairs[next].first == part &&
                                  ghosts->pairs[next].second == border->neighbour;
            const trd_pair pair = receives ? ghosts->pairs[next++] : (trd_pair){0};
            *border = (trd_border){border->neighbour, pair.count, pair.sum};
            loads->parts[part].halo += pair.sum;
        }
    }
}

toroid_status trd_loads_finish(const trd_problem *problem, trd_tally *cut, trd_pool *pool,
                               trd_loads *loads, toroid_error *error)
{
    trd_tally_sort(cut);
    const trd_tally links = problem->stencil.ghosts ? link_parts(cut) : *cut;
    trd_border *borders = TRD_NEW(pool, 2 * links.used, trd_border);
    TRD_TRY(trd_pool_check(cut->pool, "the neighbours", error));
    TRD_TRY(trd_pool_check(pool, "the neighbours", error));
    list_borders(&links, borders, loads);
    if (problem->stencil.ghosts) {
        charge_ghosts(cut, borders, loads);
    }
    for (int32_t part = 0; part < loads->count && problem->machine != NULL; part++) {
        trd_charge_links(problem, part, &loads->parts[part]);
    }
    add_up(problem, loads);
    return TOROID_OK;
}

static toroid_status work_out(const trd_problem *problem, const trd_layout *layout, trd_tally *cut,
                              trd_pool *pool, trd_loads *loads, toroid_error *error)
{
    *loads = (trd_loads){.parts = TRD_NEW(pool, layout->parts, trd_part), .count = layout->parts};
    TRD_TRY(trd_pool_check(pool, "the loads", error));
    TRD_TRY(problem->grid->sparse ? take_matrix(problem, layout, loads->parts, cut, error)
                                  : take_grid(problem, layout, loads->parts, cut, error));
    return trd_loads_finish(problem, cut, pool, loads, error);
}

toroid_status trd_loads_of_layout(const trd_problem *problem, const trd_layout *layout,
                                  trd_pool *pool, trd_loads *loads, toroid_error *error)
{
    if (problem->speed_count > 0 && problem->speed_count < layout->parts) {
        return TRD_REFUSE(error, "--speeds lists %" PRId32 " processors for %" PRId32 " parts",
                          problem->speed_count, layout->parts);
    }
    trd_pool scratch = {0};
    trd_tally cut = {.pool = &scratch};
    const toroid_status status = work_out(problem, layout, &cut, pool, loads, error);
    trd_pool_free(&scratch);
    TRD_TRY(status);
    return problem->phases.count > 1 ? trd_loads_of_phases(problem, layout, pool, loads, error)
                                     : TOROID_OK;
}
