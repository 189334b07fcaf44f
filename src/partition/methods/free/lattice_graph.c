#include "partition/methods/free/lattice_graph.h"

#include <assert.h>
#include <math.h>

#include "partition/problem/phases.h"
#include "partition/sums/seams.h"

/* The table cannot tell a face of weight 0 from no face, which matters for pieces and neighbours.
 * So the graph is read from the grid. */
typedef struct reader {
    const trd_prefix_sums *sums;
    trd_cell_graph *graph;
    /* The face from each block to the next, or -1; NULL where every face weighs the axis's halo. */
    double *face[TRD_AXES];
    trd_seams seams;
    double *weights;
    double *next;
    double *edges;
    int32_t *block_in_row;
} reader;

static void read_faces(const reader *read, int axis, int64_t row, int64_t first_block)
{
    const trd_lattice_axis *along = &read->sums->axis[axis];
    const trd_problem *problem = &read->sums->request->problem;
    const int32_t length = problem->geometry.row_length;
    const bool in_row = along->source == problem->geometry.axes - 1;
    const int32_t place = trd_coordinate(&problem->geometry, row * length, along->source);
    if (!trd_problem_next_row(problem, along->source, row, read->weights, read->next)) {
        return;
    }
    trd_problem_edge_row(problem, along->source, row, read->edges);
    for (int32_t at = 0; at < length; at++) {
        const int32_t next = (in_row ? at : place) + 1;
        if (read->weights[at] >= 0 && read->next[at] >= 0 && next % along->block == 0 &&
            next < along->length) {
            double *face = &read->face[axis][first_block + read->block_in_row[at]];
            *face = fmax(*face, 0) + trd_in_units(problem, read->edges[at]);
        }
    }
}

static void read_phases(const reader *read, int64_t row, int64_t first_block)
{
    const trd_problem *problem = &read->sums->request->problem;
    for (int phase = 0; phase < problem->phases.count; phase++) {
        trd_phase_row(problem, phase, row, read->next);
        for (int32_t at = 0; at < problem->geometry.row_length; at++) {
            const int32_t node = (int32_t)(first_block + read->block_in_row[at]);
            trd_phase_weights(read->graph, node)[phase] +=
                trd_in_units(problem, fmax(read->next[at], 0));
        }
    }
}

static void read_row(const reader *read, int64_t row)
{
    const trd_prefix_sums *sums = read->sums;
    const trd_problem *problem = &sums->request->problem;
    const int32_t length = problem->geometry.row_length;
    int64_t first_block = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const trd_lattice_axis *along = &sums->axis[axis];
        first_block += trd_coordinate(&problem->geometry, row * length, along->source) /
                       along->block * sums->lattice.stride[axis];
    }
    trd_problem_row(problem, row, read->weights);
    for (int32_t at = 0; at < length; at++) {
        trd_cell_vertex *node = &read->graph->nodes[first_block + read->block_in_row[at]];
        if (read->weights[at] >= 0) {
            node->weight += (double)(int64_t)(read->weights[at] * problem->scale);
            node->cells++;
        }
    }
    if (read->graph->phase_weights != NULL) {
        read_phases(read, row, first_block);
    }
    for (int axis = 0; axis < sums->lattice.axes && read->face[0] != NULL; axis++) {
        read_faces(read, axis, row, first_block);
    }
}

static void read_grid(reader *read, trd_pool *scratch)
{
    const trd_prefix_sums *sums = read->sums;
    const trd_request *request = sums->request;
    const trd_geometry *geometry = &request->problem.geometry;
    const int32_t length = geometry->row_length;
    const bool faces_differ =
        request->problem.has_edge_weights || sums->lattice.cells < geometry->cells;
    read->weights = TRD_NEW(scratch, length, double);
    read->next = TRD_NEW(scratch, length, double);
    read->edges = TRD_NEW(scratch, length, double);
    read->block_in_row = TRD_NEW(scratch, length, int32_t);
    for (int axis = 0; axis < sums->lattice.axes && faces_differ; axis++) {
        read->face[axis] = TRD_NEW(scratch, sums->lattice.cells, double);
        for (int64_t at = 0; at < sums->lattice.cells && !scratch->failed; at++) {
            read->face[axis][at] = -1;
        }
    }
    for (int32_t at = 0; at < length && !scratch->failed; at++) {
        read->block_in_row[at] = at / request->block[geometry->axes - 1];
    }
    for (int64_t row = 0; row < geometry->rows && !scratch->failed; row++) {
        read_row(read, row);
    }
}

/* Adds the node's links across a seam whose way is from `first` to `last`. */
static int32_t add_seam_links(const trd_seams *seams, int32_t node, int first, int last,
                              trd_link *links, int32_t degree)
{
    for (uint32_t at = trd_first_seam_link(seams, node); at != 0; at = seams->links[at].next) {
        const trd_seam_link *link = &seams->links[at];
        if (link->way >= first && link->way <= last) {
            assert(degree < TRD_MOST_NEIGHBOURS);
            links[degree++] = (trd_link){link->other - node, link->weight};
        }
    }
    return degree;
}

/* In the order of their ways, so that nodes at a seam list their links as the others do. */
static inline __attribute__((always_inline)) int32_t
find_links(const reader *read, int32_t node, const int32_t *place, bool at_seam, trd_link *links)
{
    const trd_prefix_sums *sums = read->sums;
    int32_t degree = 0;
    int next_way = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const int32_t stride = (int32_t)sums->lattice.stride[axis];
        const int32_t offsets[] = {place[axis] > 0 ? -stride : 0,
                                   place[axis] < sums->lattice.side[axis] - 1 ? stride : 0};
        for (int forward = 0; forward < 2; forward++) {
            const int32_t offset = offsets[forward];
            const double weight = read->face[axis] == NULL
                                      ? sums->axis[axis].halo
                                      : read->face[axis][forward ? node : node + offset];
            if (offset != 0 && weight >= 0 && read->graph->nodes[node + offset].cells > 0) {
                assert(degree < TRD_MOST_NEIGHBOURS);
                links[degree++] = (trd_link){offset, weight};
            }
            if (at_seam) {
                const int way = 2 * sums->axis[axis].source + forward;
                degree = add_seam_links(&read->seams, node, next_way, way, links, degree);
                next_way = way + 1;
            }
        }
    }
    return at_seam ? add_seam_links(&read->seams, node, next_way, 2 * TRD_AXES, links, degree)
                   : degree;
}

static void link_lattice(const reader *read, trd_pool *pool)
{
    trd_cell_graph *graph = read->graph;
    const trd_geometry *lattice = graph->lattice;
    int32_t place[TRD_AXES] = {0};
    for (int32_t node = 0; node < graph->count; node++) {
        if (graph->nodes[node].cells > 0) {
            trd_link links[TRD_MOST_NEIGHBOURS];
            /* Few nodes lie at a seam, so the others get a copy without those tests. */
            const int32_t degree = trd_first_seam_link(&read->seams, node) != 0
                                       ? find_links(read, node, place, true, links)
                                       : find_links(read, node, place, false, links);
            trd_graph_connect(graph, node, links, degree, pool);
        }
        for (int axis = lattice->axes - 1; axis >= 0 && ++place[axis] == lattice->side[axis];
             axis--) {
            place[axis] = 0;
        }
    }
}

void trd_graph_of_lattice(const trd_prefix_sums *sums, trd_pool *pool, trd_cell_graph *graph)
{
    *graph = (trd_cell_graph){.lattice = &sums->lattice,
                              .axes = sums->lattice.axes,
                              .count = (int32_t)sums->lattice.cells,
                              .nodes = TRD_NEW(pool, sums->lattice.cells, trd_cell_vertex),
                              .phases = sums->request->problem.phases.count};
    if (graph->phases > 1) {
        graph->phase_weights = TRD_NEW(pool, sums->lattice.cells * graph->phases, double);
    }
    if (pool->failed) {
        return;
    }
    /* Under a stencil, an edge stands for the ghosts behind it. */
    trd_request request = *sums->request;
    trd_prefix_sums by_edges = *sums;
    by_edges.request = &request;
    for (int axis = 0; axis < sums->lattice.axes && request.problem.stencil.ghosts; axis++) {
        const int source = sums->axis[axis].source;
        request.problem.halo[source] = request.problem.mean_edge[source];
        by_edges.axis[axis].halo = trd_in_units(&request.problem, request.problem.halo[source]);
    }
    trd_pool scratch = {0};
    reader read = {
        .sums = &by_edges, .graph = graph, .seams = trd_seams_of_lattice(&by_edges, &scratch)};
    read_grid(&read, &scratch);
    if (!scratch.failed) {
        link_lattice(&read, pool);
    }
    trd_pool_close(&scratch, pool);
}
