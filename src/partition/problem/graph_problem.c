#include "partition/problem/graph_problem.h"

#include "base/arithmetic.h"
#include "model/reading.h"
#include "partition/problem/layout.h"

toroid_status trd_check_graph_periodic(const toroid_grid *grid, const toroid_options *options,
                                       toroid_error *error)
{
    if (!trd_option_is_set(options, TRD_OPTION_PERIODIC) ||
        trd_was_read_with(grid, options, TRD_OPTION_PERIODIC)) {
        return TOROID_OK;
    }
    return TRD_REFUSE(error, "%s",
                      grid->adjacency->boxes != NULL
                          ? "the list of boxes was made with another --periodic"
                          : "--periodic has no meaning for a graph");
}

/* The mean weight of a vertex; among boxes, whose faces are counted in cells, that of a cell. */
static double default_halo(const trd_problem *problem, bool whole)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    double cells = graph->boxes != NULL ? 0 : (double)problem->existing;
    for (int64_t at = 0; graph->boxes != NULL && at < problem->geometry.cells; at++) {
        cells += trd_problem_weight(problem, at) >= 0
                     ? trd_box_volume(&graph->boxes[at], graph->box_axes)
                     : 0;
    }
    const double mean = problem->total / cells;
    return whole && round(mean) > 0 ? round(mean) : mean;
}

/* A part pays for each vertex at most once. A search's links, which stand for ghosts, add the rest.
 */
static toroid_status take_ghosts(const trd_problem *problem, trd_statistics *all,
                                 toroid_error *error)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    if (problem->stencil.corners || graph->boxes != NULL) {
        return TRD_REFUSE(
            error, "%s",
            graph->boxes != NULL
                ? "--stencil has no meaning for a list of boxes, which pay by the face"
                : "a graph has no corners; --stencil star:W counts the vertices within "
                  "W edges of a part");
    }
    all->total +=
        trd_ghost_price(problem, problem->heaviest) * (double)(problem->existing + graph->links);
    trd_statistics_divide(all, problem->halo[0]);
    all->whole &= problem->ghost_weight == floor(problem->ghost_weight);
    return TOROID_OK;
}

toroid_status trd_read_graph_edges(const toroid_options *options, trd_problem *problem,
                                   trd_statistics *all, toroid_error *error)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    const trd_list halo = trd_option_list(options, TRD_OPTION_HALO);
    if (halo.count > 1) {
        return TRD_REFUSE(error, "--halo is one number for a graph, not %" PRId64, halo.count);
    }
    problem->halo[0] = halo.count > 0 ? halo.values[0] : default_halo(problem, all->whole);
    problem->hash += graph->hash;
    if (problem->stencil.ghosts) {
        return take_ghosts(problem, all, error);
    }
    /* The edges of holes count too, which only makes the units and the grain finer. */
    if (graph->weights == NULL) {
        all->total += problem->halo[0] * (double)graph->links;
        trd_statistics_divide(all, problem->halo[0]);
    }
    for (int64_t link = 0; graph->weights != NULL && link < graph->links; link++) {
        const double weight = trd_edge_weight(problem, link);
        all->total += weight;
        trd_statistics_divide(all, weight);
    }
    return TOROID_OK;
}

static void tally_edges(const trd_problem *problem, const int32_t *owner, trd_tally *cut)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    for (int64_t vertex = 0; vertex < problem->geometry.cells; vertex++) {
        const int64_t end = owner[vertex] != TRD_NO_PART ? trd_first_link(graph, vertex + 1) : 0;
        for (int64_t link = trd_first_link(graph, vertex); link < end; link++) {
            const int32_t other = owner[trd_link_end(graph, link)];
            if (other > owner[vertex]) {
                trd_tally_add(cut, owner[vertex], other, 1, trd_edge_weight(problem, link));
            }
        }
    }
}

/* Searches breadth first from a part's `count` vertices, which are in the queue. `reached` holds,
 * per vertex, 1 + the last part whose ghost it was. */
static void tally_ghosts_of(const trd_problem *problem, const int32_t *owner, int32_t part,
                            int32_t *queue, int32_t count, int32_t *reached, trd_tally *ghosts)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    for (int32_t layer = 0, head = 0; layer < problem->stencil.width[0] && head < count; layer++) {
        for (const int32_t end = count; head < end; head++) {
            const int64_t last = trd_first_link(graph, queue[head] + 1);
            for (int64_t link = trd_first_link(graph, queue[head]); link < last; link++) {
                const int32_t next = trd_link_end(graph, link);
                if (owner[next] != TRD_NO_PART && owner[next] != part &&
                    reached[next] != part + 1) {
                    reached[next] = part + 1;
                    queue[count++] = next;
                    trd_tally_add(ghosts, part, owner[next], 1,
                                  trd_ghost_price(problem, trd_problem_weight(problem, next)));
                }
            }
        }
    }
}

static void tally_ghosts(const trd_problem *problem, const int32_t *owner, int32_t parts,
                         trd_tally *ghosts)
{
    const int32_t vertices = problem->geometry.side[0];
    int32_t *last = TRD_NEW(ghosts->pool, parts, int32_t); /* 1 + its last vertex */
    int32_t *before = TRD_NEW(ghosts->pool, vertices, int32_t);
    int32_t *queue = TRD_NEW(ghosts->pool, vertices, int32_t);
    int32_t *reached = TRD_NEW(ghosts->pool, vertices, int32_t);
    for (int32_t vertex = 0; vertex < vertices && !ghosts->pool->failed; vertex++) {
        if (owner[vertex] != TRD_NO_PART) {
            before[vertex] = last[owner[vertex]];
            last[owner[vertex]] = vertex + 1;
        }
    }
    for (int32_t part = 0; part < parts && !ghosts->pool->failed; part++) {
        int32_t count = 0;
        for (int32_t next = last[part]; next > 0; next = before[next - 1]) {
            queue[count++] = next - 1;
        }
        tally_ghosts_of(problem, owner, part, queue, count, reached, ghosts);
    }
}

void trd_tally_graph(const trd_problem *problem, const int32_t *owner, int32_t parts,
                     trd_tally *cut)
{
    if (problem->stencil.ghosts) {
        tally_ghosts(problem, owner, parts, cut);
    } else {
        tally_edges(problem, owner, cut);
    }
}

double *trd_vertex_units(const trd_problem *problem, trd_pool *pool)
{
    double *weights = TRD_NEW(pool, problem->geometry.cells, double);
    if (weights != NULL) {
        trd_problem_row(problem, 0, weights);
        for (int64_t at = 0; at < problem->geometry.cells; at++) {
            weights[at] = weights[at] >= 0 ? trd_in_units(problem, weights[at]) : TRD_HOLE;
        }
    }
    return weights;
}
