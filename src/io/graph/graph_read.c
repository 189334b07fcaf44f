/* A graph from a topology, or from a file whose content tells its format. */
#include <string.h>

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"
#include "io/text/matrix_market.h"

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
    const bool weighted = (*graph)->weighted;
    toroid_graph_free(*graph);
    TRD_TRY(trd_graph_new(graph, error));
    (*graph)->weighted = weighted;
    return TOROID_OK;
}

/* Among numbers, a lone word such as "NA" is more likely a slip than a name. */
static toroid_status check_stray_words(const toroid_graph *graph, toroid_error *error)
{
    enum { MOST_STRAYS = 3 };
    const int32_t words = graph->words;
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
static bool may_be_adjacency(const toroid_graph *graph, int64_t columns)
{
    if (columns < 3 || graph->edge_count != columns) {
        return false;
    }
    const int32_t corner = graph->edges[0].a;
    trd_digits digits;
    return (graph->vertices <= 2 && graph->words == 0) ||
           (graph->edges[1].b == corner &&
            strcmp(trd_vertex_name(graph, corner, &digits), "0") == 0);
}

static bool recurs(const toroid_graph *graph, int32_t vertex)
{
    for (int64_t at = 1; at < graph->edge_count; at++) {
        if (graph->edges[at].a == vertex || graph->edges[at].b == vertex) {
            return true;
        }
    }
    return false;
}

/* Whether the first edge could be the numbers of vertices and edges. */
static bool states_sizes(const toroid_graph *graph)
{
    if (graph->edge_count == 0 || graph->words > 0) {
        return false;
    }
    const trd_edge first = graph->edges[0];
    bool fits = trd_vertex_number(graph, first.b) == graph->edge_count - 1 && graph->edge_count > 3;
    for (int32_t vertex = 0; vertex < graph->vertices && fits; vertex++) {
        fits = vertex == first.b || trd_vertex_number(graph, vertex) <= trd_vertex_number(graph, 0);
    }
    return fits;
}

static toroid_status read_edge_list(trd_tokenizer *tokenizer, const toroid_options *options,
                                    toroid_graph **graph, toroid_error *error)
{
    const bool stated = trd_option_equals(options, TRD_OPTION_FORMAT, "edges");
    int64_t columns = 0;
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(trd_edge_list_read(tokenizer, stated, false, *graph, &columns, error));
    if (states_sizes(*graph)) {
        /* The line is passed over only where, as an edge, it would lie on no cycle. */
        if ((*graph)->edges[0].b != 0 && !(recurs(*graph, 0) && recurs(*graph, 1))) {
            TRD_TRY(start_again(tokenizer, graph, error));
            TRD_TRY(trd_edge_list_read(tokenizer, stated, true, *graph, &columns, error));
        } else if (!stated) {
            return TRD_REFUSE(error, "the first line could be an edge, or the numbers of vertices "
                                     "and edges; say --format edges if it is an edge, or else "
                                     "delete it");
        }
    }
    if ((*graph)->edge_count == 0) {
        return TRD_REFUSE(error, "it holds no edges");
    }
    if (!stated) {
        if (may_be_adjacency(*graph, columns)) {
            return TRD_REFUSE(error,
                              "it could be an adjacency matrix, which is read only as sparse "
                              "Matrix Market; say --format edges if each row is an edge");
        }
        TRD_TRY(check_stray_words(*graph, error));
    }
    return (*graph)->weighted ? TOROID_OK : trd_check_both_ways(*graph, options, error);
}

/* Formats of graphs that would otherwise pass for edge lists, or get a puzzling message. */
static toroid_status refuse_other_formats(trd_tokenizer *tokenizer, toroid_error *error)
{
    static const char *const formats[][2] = {{"<?xml", "XML, such as GraphML or GEXF"},
                                             {"{\"", "JSON"},
                                             {"graph [", "GML"},
                                             {"*vertices", "a Pajek file"},
                                             {"graph {", "DOT"},
                                             {"digraph ", "DOT"},
                                             {"strict ", "DOT"}};
    trd_span line;
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    trd_lines_rewind(&tokenizer->lines);
    for (int at = 0; at < TRD_COUNT(formats); at++) {
        if (trd_starts_with(line, formats[at][0])) {
            return TRD_REFUSE(error,
                              "it is %s; save the graph as an edge list, or say --format "
                              "edges if it is one",
                              formats[at][1]);
        }
    }
    return TOROID_OK;
}

/* NetworkX's write_adjlist starts with three comments, of which the second has the date. */
static toroid_status is_adjacency_list(trd_lines *lines, bool *found, toroid_error *error)
{
    trd_span line;
    trd_lines_hold(lines);
    TRD_TRY(trd_lines_next(lines, &line, error));
    TRD_TRY(trd_lines_next(lines, &line, error));
    *found = trd_starts_with(line, "# GMT ");
    trd_lines_rewind(lines);
    return TOROID_OK;
}

static toroid_status read_undeclared(trd_tokenizer *tokenizer, const toroid_options *options,
                                     toroid_graph **graph, toroid_error *error)
{
    trd_metis_likeness likeness = TRD_NOT_METIS;
    bool adjacency = false;
    TRD_TRY(is_adjacency_list(&tokenizer->lines, &adjacency, error));
    if (adjacency) {
        TRD_TRY(trd_adjacency_list_read(tokenizer, *graph, error));
        return (*graph)->edge_count > 0
                   ? trd_check_both_ways(*graph, options, error)
                   : TRD_REFUSE(error, "it holds no edges; if blanks do not separate the "
                                       "neighbours, give --separator");
    }
    TRD_TRY(refuse_other_formats(tokenizer, error));
    TRD_TRY(trd_metis_try(tokenizer, *graph, NULL, &likeness, error));
    if (likeness != TRD_NOT_METIS) {
        return TOROID_OK;
    }
    TRD_TRY(start_again(tokenizer, graph, error));
    return read_edge_list(tokenizer, options, graph, error);
}

toroid_status trd_graph_text_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                  toroid_graph **graph, toroid_error *error)
{
    int asked = AUTO;
    bool matrix = false;
    bool dimacs = false;
    TRD_TRY(trd_option_choice(options, "decycle", TRD_OPTION_FORMAT, &asked, error));
    TRD_TRY(trd_is_matrix_market(tokenizer, &matrix, error));
    TRD_TRY(trd_is_dimacs(tokenizer, &dimacs, error));
    switch (asked > AUTO ? asked : matrix ? MATRIX_MARKET : dimacs ? DIMACS : AUTO) {
    case EDGES:
        return read_edge_list(tokenizer, options, graph, error);
    case METIS:
        return trd_metis_read(tokenizer, *graph, NULL, error);
    case DIMACS:
        return trd_dimacs_read(tokenizer, *graph, error);
    case MATRIX_MARKET:
        return matrix ? read_matrix(tokenizer, *graph, error)
                      : TRD_REFUSE(error, "it has no Matrix Market banner");
    default:
        return read_undeclared(tokenizer, options, graph, error);
    }
}

static toroid_status read_file(const char *path, const toroid_options *options, trd_input *input,
                               toroid_graph **graph, toroid_error *error)
{
    TRD_TRY(trd_input_open(path, input, error));
    trd_tokenizer tokenizer = trd_tokenizer_of(input, options);
    TRD_TRY(trd_graph_text_read(&tokenizer, options, graph, error));
    if (trd_option_equals(options, TRD_OPTION_DUPLICATES, "merge")) {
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
