/* A graph from a topology, or from a file whose content tells its format. */
#include <string.h>

#include "io/graph_formats.h"
#include "io/matrix_market.h"

/* In the order of the option's choices. */
typedef enum format { AUTO, EDGES, METIS, DIMACS, MATRIX_MARKET } format;

static toroid_status copy_entries(const toroid_grid *matrix, toroid_graph *graph,
                                  toroid_error *error)
{
    if (!matrix->sparse || matrix->geometry.side[0] != matrix->geometry.side[1]) {
        return TRD_REFUSE(error, "a graph needs a square matrix in the coordinate format");
    }
    TRD_TRY(trd_graph_set_size(graph, matrix->geometry.side[0], error));
    graph->first_number = 1;
    graph->description = "Matrix Market matrix, without its diagonal";
    const trd_entries *entries = &matrix->entries;
    for (int64_t at = 0; at < entries->count; at++) {
        if (entries->row[at] != entries->column[at]) {
            TRD_TRY(trd_graph_add_edge(graph, entries->row[at], entries->column[at], error));
        }
    }
    trd_merge_repeats(graph);
    return TOROID_OK;
}

static toroid_status read_matrix(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_error *error)
{
    toroid_grid *matrix = NULL;
    toroid_status status = trd_matrix_market_read(tokenizer, false, &matrix, error);
    status = status == TOROID_OK ? copy_entries(matrix, graph, error) : status;
    toroid_grid_free(matrix);
    return status;
}

/* Goes back to the lines that are held, with an empty graph. */
static toroid_status start_again(trd_tokenizer *tokenizer, toroid_graph **graph,
                                 toroid_error *error)
{
    trd_lines_rewind(&tokenizer->lines);
    toroid_graph_free(*graph);
    return trd_graph_new(graph, error);
}

/* Among numbers, a lone word such as "NA" is more likely a slip than a name. */
static toroid_status check_stray_words(const toroid_graph *graph, toroid_error *error)
{
    enum { MOST_STRAYS = 3 };
    const int32_t words = graph->names.words;
    const bool few = words > 0 && words <= MOST_STRAYS && 2 * words < graph->vertices;
    for (int32_t vertex = 0; vertex < graph->vertices && few; vertex++) {
        trd_digits digits;
        const trd_span name = trd_span_of(trd_vertex_name(graph, vertex, &digits));
        int64_t number = 0;
        if (!trd_parse_int(name.start, (size_t)name.length, &number) ||
            strcmp(name.start, trd_format_int(number).text) != 0) {
            return TRD_REFUSE(error,
                              "most vertices are plain numbers, but one is \"%s\"; say --format "
                              "edges if that is a name",
                              trd_quote(name).text);
        }
    }
    return TOROID_OK;
}

/* A square table whose first two columns hold only two values, or whose diagonal starts 0, 0. */
static bool may_be_adjacency(const toroid_graph *graph, int columns)
{
    if (columns < 3 || graph->edge_count != columns) {
        return false;
    }
    const int32_t corner = graph->edges[0].a;
    trd_digits digits;
    return (graph->vertices <= 2 && graph->names.words == 0) ||
           (graph->edges[1].b == corner &&
            strcmp(trd_vertex_name(graph, corner, &digits), "0") == 0);
}

static toroid_status read_edge_list(trd_tokenizer *tokenizer, const toroid_options *options,
                                    toroid_graph **graph, toroid_error *error)
{
    int titles = 0;
    int columns = 0;
    TRD_TRY(trd_edge_list_survey(tokenizer, &titles, error));
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(trd_edge_list_read(tokenizer, &titles, *graph, &columns, error));
    const trd_first_line first = trd_judge_first_edge(*graph);
    if (first == TRD_EDGE_OR_SIZES && !trd_option_equals(options, "format", "edges")) {
        return TRD_REFUSE(error, "the first line could be an edge, or the numbers of vertices and "
                                 "edges; say --format edges if it is an edge, or else delete it");
    }
    if (first == TRD_A_HEADER) {
        TRD_TRY(start_again(tokenizer, graph, error));
        titles++;
        TRD_TRY(trd_edge_list_read(tokenizer, &titles, *graph, &columns, error));
    }
    if ((*graph)->edge_count == 0) {
        return TRD_REFUSE(error, "it holds no edges");
    }
    if (!trd_option_equals(options, "format", "edges")) {
        if (may_be_adjacency(*graph, columns)) {
            return TRD_REFUSE(error,
                              "it could be an adjacency matrix, which is read only as sparse "
                              "Matrix Market; say --format edges if each row is an edge");
        }
        TRD_TRY(check_stray_words(*graph, error));
    }
    return trd_check_both_ways(*graph, options, error);
}

/* A file is one of METIS if it meets that format's many conditions. */
static toroid_status read_metis_or_edges(trd_tokenizer *tokenizer, const toroid_options *options,
                                         toroid_graph **graph, toroid_error *error)
{
    bool possible = false;
    bool ragged = false;
    TRD_TRY(trd_looks_like_metis(tokenizer, &possible, &ragged, error));
    if (possible) {
        trd_lines_hold(&tokenizer->lines);
        const toroid_status status = trd_metis_read(tokenizer, *graph, error);
        if (status != TOROID_BAD_INPUT) {
            return status;
        }
        if (ragged) {
            trd_prefix_message(error, "read as a METIS graph");
            return status;
        }
        TRD_TRY(start_again(tokenizer, graph, error));
    }
    return read_edge_list(tokenizer, options, graph, error);
}

static toroid_status read_text(trd_tokenizer *tokenizer, const toroid_options *options,
                               toroid_graph **graph, toroid_error *error)
{
    int asked = AUTO;
    bool matrix = false;
    bool dimacs = false;
    TRD_TRY(trd_option_choice(options, "decycle", "format", &asked, error));
    TRD_TRY(trd_is_matrix_market(tokenizer, &matrix, error));
    TRD_TRY(trd_is_dimacs(tokenizer, &dimacs, error));
    switch (asked > AUTO ? asked : matrix ? MATRIX_MARKET : dimacs ? DIMACS : AUTO) {
    case EDGES:
        return read_edge_list(tokenizer, options, graph, error);
    case METIS:
        return trd_metis_read(tokenizer, *graph, error);
    case DIMACS:
        return trd_dimacs_read(tokenizer, *graph, error);
    case MATRIX_MARKET:
        return matrix ? read_matrix(tokenizer, *graph, error)
                      : TRD_REFUSE(error, "it has no Matrix Market banner");
    default:
        return read_metis_or_edges(tokenizer, options, graph, error);
    }
}

static toroid_status read_file(const char *path, const toroid_options *options, trd_input *input,
                               toroid_graph **graph, toroid_error *error)
{
    TRD_TRY(trd_input_open(path, input, error));
    trd_tokenizer tokenizer = trd_tokenizer_of(input, options);
    TRD_TRY(read_text(&tokenizer, options, graph, error));
    if (trd_option_equals(options, "duplicates", "merge")) {
        trd_merge_repeats(*graph);
    }
    return TOROID_OK;
}

static toroid_status read_source(const char *source, const toroid_options *options,
                                 toroid_graph **graph, toroid_error *error)
{
    TRD_TRY(trd_graph_new(graph, error));
    if (trd_names_topology(source)) {
        TRD_TRY(trd_topology_parse(source, &(*graph)->topology, error));
        TRD_TRY(trd_graph_set_size(*graph, (*graph)->topology.nodes, error));
    } else {
        trd_input input;
        const toroid_status status = read_file(source, options, &input, graph, error);
        trd_input_close(&input, status, error);
        TRD_TRY(status);
    }
    (*graph)->path = trd_pool_text(&(*graph)->pool, source);
    return trd_pool_check(&(*graph)->pool, "the graph", error);
}

toroid_status toroid_graph_read(const char *source, const toroid_options *options,
                                toroid_graph **graph, toroid_error *error)
{
    if (graph != NULL) {
        *graph = NULL;
    }
    if (source == NULL || graph == NULL) {
        return TRD_REFUSE(error, "toroid_graph_read: `source` or `graph` is NULL");
    }
    const toroid_status status = read_source(source, options, graph, error);
    if (status != TOROID_OK) {
        toroid_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}
