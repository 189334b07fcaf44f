#include "base/arithmetic.h"
#include "model/adjacency.h"
#include "partition/problem/rules.h"
#include "partition/problem/tally.h"

static toroid_status find_cells(const trd_problem *problem, trd_pool *pool, bool **exists,
                                toroid_error *error)
{
    const trd_geometry *geometry = &problem->geometry;
    double *weights = TRD_NEW(pool, geometry->row_length, double);
    *exists = TRD_NEW(pool, geometry->cells, bool);
    TRD_TRY(trd_pool_check(pool, "a map of the cells", error));
    for (int64_t row = 0, cell = 0; row < geometry->rows; row++) {
        trd_problem_row(problem, row, weights);
        for (int32_t at = 0; at < geometry->row_length; at++) {
            (*exists)[cell++] = weights[at] >= 0;
        }
    }
    return TOROID_OK;
}

/* A cell that lies in the box, or -1. */
static int64_t cell_in(const trd_geometry *geometry, const bool *exists, const trd_box *box,
                       int axis, int64_t first)
{
    if (axis == TRD_AXES || axis == geometry->axes) {
        return exists[first] ? first : -1;
    }
    int64_t found = -1;
    for (int64_t at = box->low[axis]; at < box->high[axis] && found < 0; at++) {
        found = cell_in(geometry, exists, box, axis + 1, first + at * geometry->stride[axis]);
    }
    return found;
}

typedef struct cell_search {
    const trd_geometry *geometry;
    const bool *exists;
    int64_t found;
} cell_search;

static void look_in_image(void *context, const trd_box_image *image)
{
    cell_search *search = context;
    if (search->found < 0) {
        search->found = cell_in(search->geometry, search->exists, &image->source, 0, 0);
    }
}

/* A cell that lies in the box or within the land halo of it, or -1. */
static int64_t cell_near(const trd_request *request, const bool *exists, const trd_box *box)
{
    cell_search search = {&request->problem.geometry, exists, -1};
    trd_visit_near(&request->problem.stencil, box, request->land_halo, look_in_image, &search);
    return search.found;
}

toroid_status trd_check_dropped_tiles(const trd_request *request, const trd_layout *layout,
                                      trd_pool *pool, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    bool *exists = NULL;
    TRD_TRY(find_cells(&request->problem, pool, &exists, error));
    for (int64_t tile = 0; tile < trd_tile_count(geometry->axes, layout->cuts.slabs); tile++) {
        const trd_box box = trd_tile_box(geometry->axes, &layout->cuts, tile);
        const int64_t cell =
            layout->part_of_tile[tile] == TRD_NO_PART ? cell_near(request, exists, &box) : -1;
        if (cell >= 0) {
            return TRD_REJECT(error,
                              "tile %" PRId64 " is dropped, but cell %s lies within its halo "
                              "of %" PRId32,
                              tile, trd_cell_label(geometry, cell).text, request->land_halo);
        }
    }
    return TOROID_OK;
}

/* Blocks are numbered by their first cell. */
static int64_t block_of(const trd_request *request, int64_t cell)
{
    const trd_geometry *geometry = &request->problem.geometry;
    int64_t first = cell;
    for (int axis = 0; axis < geometry->axes; axis++) {
        if (request->block[axis] > 1) {
            first -= trd_coordinate(geometry, cell, axis) % request->block[axis] *
                     geometry->stride[axis];
        }
    }
    return first;
}

static toroid_status check_blocks(const trd_request *request, const int32_t *owner,
                                  const bool *exists, trd_pool *pool, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    int32_t *seen = TRD_NEW(pool, geometry->cells, int32_t); /* per block, its owner + 1 */
    TRD_TRY(trd_pool_check(pool, "the owners", error));
    for (int64_t cell = 0; cell < geometry->cells; cell++) {
        if (!exists[cell] && owner[cell] != TRD_NO_PART) {
            return TRD_REJECT(error, "cell %s is a hole, but has an owner",
                              trd_cell_label(geometry, cell).text);
        }
        int32_t *earlier = &seen[block_of(request, cell)];
        if (exists[cell] && *earlier != 0 && *earlier != owner[cell] + 1) {
            return TRD_REJECT(error,
                              "cell %s is parted from the rest of its block, which --block or "
                              "--no-cut forbids",
                              trd_cell_label(geometry, cell).text);
        }
        *earlier = exists[cell] ? owner[cell] + 1 : *earlier;
    }
    trd_pool_release(pool, seen);
    return TOROID_OK;
}

static int64_t root_of(int64_t *parent, int64_t node)
{
    while (parent[node] != node) {
        parent[node] = parent[parent[node]];
        node = parent[node];
    }
    return node;
}

/* Joins the blocks at the ends of each edge: of every edge, or of those inside a part. */
static void join_blocks(const trd_request *request, const int32_t *owner, bool within_parts,
                        int64_t *parent)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_adjacency *graph = request->problem.grid->adjacency;
    for (int64_t cell = 0; cell < geometry->cells; cell++) {
        parent[cell] = block_of(request, cell);
    }
    for (int64_t cell = 0; cell < geometry->cells; cell++) {
        int64_t neighbours[TRD_MOST_NEIGHBOURS];
        const int64_t first = graph != NULL ? trd_first_link(graph, cell) : 0;
        const int64_t count =
            owner[cell] == TRD_NO_PART ? 0
            : graph != NULL            ? trd_first_link(graph, cell + 1) - first
                            : trd_cell_neighbours(&request->problem.stencil, cell, neighbours);
        for (int64_t at = 0; at < count; at++) {
            const int64_t next = graph != NULL ? trd_link_end(graph, first + at) : neighbours[at];
            if (next > cell &&
                (within_parts ? owner[next] == owner[cell] : owner[next] != TRD_NO_PART)) {
                const int64_t root = root_of(parent, cell);
                parent[root_of(parent, next)] = root;
            }
        }
    }
}

static toroid_status check_connected(const trd_request *request, const int32_t *owner,
                                     trd_pool *pool, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    int64_t *body = TRD_NEW(pool, geometry->cells, int64_t);
    int64_t *piece = TRD_NEW(pool, geometry->cells, int64_t);
    bool *counted = TRD_NEW(pool, geometry->cells, bool);
    TRD_TRY(trd_pool_check(pool, "the pieces of the parts", error));
    join_blocks(request, owner, false, body);
    join_blocks(request, owner, true, piece);
    trd_tally pieces = {.pool = pool};
    for (int64_t cell = 0; cell < geometry->cells; cell++) {
        if (owner[cell] == TRD_NO_PART || counted[root_of(piece, cell)]) {
            continue;
        }
        const int64_t before = pieces.used;
        counted[root_of(piece, cell)] = true;
        trd_tally_add(&pieces, owner[cell], (int32_t)root_of(body, cell), 1, 0);
        TRD_TRY(trd_pool_check(pool, "the pieces of the parts", error));
        if (pieces.used == before) {
            return TRD_REJECT(error,
                              "part %" PRId32 " is not connected: cell %s is cut off from the "
                              "rest",
                              owner[cell], trd_cell_label(geometry, cell).text);
        }
    }
    return TOROID_OK;
}

toroid_status trd_check_owners(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                               toroid_error *error)
{
    bool *exists = NULL;
    TRD_TRY(find_cells(&request->problem, pool, &exists, error));
    TRD_TRY(check_blocks(request, layout->owner, exists, pool, error));
    return request->connected ? check_connected(request, layout->owner, pool, error) : TOROID_OK;
}
