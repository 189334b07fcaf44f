#include "io/graph/graph_grid.h"

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"
#include "io/grid/table_grid.h"
#include "io/source.h"

/* In the order of the option's choices. */
typedef enum format { AUTO, GRID, METIS, EDGES, MATRIX_MARKET, MPAS, BOXES } format;

/* Owners are listed by vertex, so vertices that are named by numbers must keep those. A number that
 * no edge has is an isolated vertex. */
static toroid_status number_vertices(toroid_graph *graph, toroid_error *error)
{
    int64_t least = 1;
    int64_t most = 0;
    int32_t *number = TRD_NEW(&graph->pool, graph->vertices, int32_t);
    TRD_TRY(trd_pool_check(&graph->pool, "the graph", error));
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        const int64_t name = trd_vertex_number(graph, vertex);
        if (name < 0 || name > TRD_MIN(2 * (int64_t)graph->vertices + 1000, TRD_MOST_VERTICES)) {
            return TRD_REFUSE(error,
                              "there is a vertex %" PRId64 " among only %" PRId32
                              "; number them from 0 or 1, since the owners are listed by number",
                              name, graph->vertices);
        }
        number[vertex] = (int32_t)name;
        least = TRD_MIN(least, name);
        most = TRD_MAX(most, name);
    }
    for (trd_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        *edge = (trd_edge){number[edge->a] - (int32_t)least, number[edge->b] - (int32_t)least};
    }
    graph->names.count = 0;
    graph->first_number = (int32_t)least;
    return trd_graph_set_size(graph, most - least + 1, error);
}

static toroid_status convert_edges(trd_tokenizer *tokenizer, const toroid_options *options,
                                   toroid_graph **graph, toroid_grid **grid, toroid_error *error)
{
    TRD_TRY(trd_graph_new(graph, error));
    (*graph)->weighted = true;
    TRD_TRY(trd_graph_text_read(tokenizer, options, graph, error));
    const bool named = (*graph)->words > 0;
    TRD_TRY((*graph)->names.count > 0 && !named ? number_vertices(*graph, error) : TOROID_OK);
    TRD_TRY(trd_grid_of_edges(*graph, TRD_REPEAT_IS_SAME, grid, error));
    trd_describe(*grid, "%s, vertices %s", (*graph)->description,
                 named                        ? "in the order in which they first appear"
                 : (*graph)->first_number > 0 ? "numbered from 1"
                                              : "numbered from 0");
    return TOROID_OK;
}

static toroid_status read_edges(trd_tokenizer *tokenizer, const toroid_options *options,
                                toroid_grid **grid, toroid_error *error)
{
    toroid_graph *graph = NULL;
    const toroid_status status = convert_edges(tokenizer, options, &graph, grid, error);
    toroid_graph_free(graph);
    return status;
}

toroid_status trd_graph_file_read(trd_input *input, const trd_netcdf_request *request,
                                  toroid_grid **grid, toroid_error *error)
{
    const toroid_options *options = request->options;
    trd_tokenizer tokenizer = trd_tokenizer_of(input, options);
    int asked = AUTO;
    TRD_TRY(trd_option_choice(options, "partition", TRD_OPTION_FORMAT, &asked, error));
    if (trd_is_netcdf(input) && (asked == AUTO || asked == MPAS)) {
        TRD_TRY(trd_mpas_read(input, request, grid, error));
    }
    switch (asked) {
    case METIS:
        return trd_metis_read(&tokenizer, NULL, grid, error);
    case EDGES:
    case MATRIX_MARKET:
        return read_edges(&tokenizer, options, grid, error);
    case MPAS:
        return *grid != NULL ? TOROID_OK
                             : TRD_REFUSE(error, "an MPAS mesh is a NetCDF file with the variables "
                                                 "cellsOnCell and nEdgesOnCell");
    case BOXES:
        TRD_TRY(trd_box_array_read(&tokenizer, options, grid, error));
        return *grid != NULL ? TOROID_OK : trd_box_table_read(&tokenizer, options, grid, error);
    default:
        return TOROID_OK;
    }
}

toroid_status trd_graph_or_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                      toroid_grid **grid, toroid_error *error)
{
    TRD_TRY(trd_box_array_read(tokenizer, options, grid, error));
    if (*grid != NULL) {
        return TOROID_OK;
    }
    toroid_error as_graph = {""};
    trd_metis_likeness likeness = TRD_NOT_METIS;
    const toroid_status tried = trd_metis_try(tokenizer, NULL, grid, &likeness, &as_graph);
    /* Without edges, it is as likely a table. */
    if (*grid != NULL && (*grid)->adjacency->links > 0) {
        return TOROID_OK;
    }
    toroid_grid_free(*grid);
    *grid = NULL;
    if (tried == TOROID_OK || likeness == TRD_RAGGED_METIS) {
        const toroid_status status = trd_table_grid_read(tokenizer, options, grid, error);
        if (status != TOROID_BAD_INPUT || tried == TOROID_OK) {
            return status;
        }
    }
    return TRD_FAIL(error, tried, "%s", as_graph.message);
}
