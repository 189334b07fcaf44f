/* The graph files of DIMACS, which number vertices from 1. */
#include "io/graph/graph_formats.h"

static bool read_whole(trd_span field, int64_t *whole)
{
    return trd_parse_int(field.start, (size_t)field.length, whole);
}

static toroid_status read_vertex(const trd_tokenizer *tokenizer, const toroid_graph *graph,
                                 trd_span field, int32_t *vertex, toroid_error *error)
{
    *vertex = -1;
    int64_t number = 0;
    if (read_whole(field, &number)) {
        *vertex = trd_vertex_numbered(graph, number);
    }
    return *vertex >= 0 ? TOROID_OK
                        : TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a vertex from 1 to %d",
                                          trd_quote(field).text, graph->vertices);
}

typedef enum dimacs_tag { NO_TAG = -1, COMMENT, PROBLEM, EDGE, ARC, VERTEX_WEIGHT } dimacs_tag;

/* The next line that is no comment, without its tag. */
static toroid_status next_dimacs_line(trd_tokenizer *tokenizer, trd_span *line, dimacs_tag *tag,
                                      toroid_error *error)
{
    do {
        TRD_TRY(trd_next_line(tokenizer, line, error));
        trd_span rest = *line;
        trd_span first = {"", 0};
        trd_next_field(&rest, ' ', &first);
        *tag =
            trd_starts_with(first, "c") ? COMMENT : (dimacs_tag)trd_word_index(first, "c|p|e|a|n");
        if (*tag != NO_TAG) {
            *line = rest.start != NULL ? rest : trd_span_of("");
        }
    } while (*tag == COMMENT);
    return TOROID_OK;
}

static bool parse_problem(trd_span line, int64_t *vertices, int64_t *edges)
{
    trd_span field;
    return trd_next_field(&line, ' ', &field) && !trd_is_numeral(field) &&
           trd_next_field(&line, ' ', &field) && read_whole(field, vertices) &&
           trd_next_field(&line, ' ', &field) && read_whole(field, edges) && *edges >= 0;
}

toroid_status trd_is_dimacs(trd_tokenizer *tokenizer, bool *found, toroid_error *error)
{
    trd_span line;
    dimacs_tag tag = NO_TAG;
    int64_t size = 0;
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(next_dimacs_line(tokenizer, &line, &tag, error));
    *found = tag == PROBLEM && parse_problem(line, &size, &size);
    trd_lines_rewind(&tokenizer->lines);
    return TOROID_OK;
}

/* The files of the PACE challenges leave out the tag. */
static toroid_status read_dimacs_edges(trd_tokenizer *tokenizer, toroid_graph *graph,
                                       toroid_error *error)
{
    for (;;) {
        trd_span line;
        dimacs_tag tag = NO_TAG;
        TRD_TRY(next_dimacs_line(tokenizer, &line, &tag, error));
        if (line.start == NULL) {
            return TOROID_OK;
        }
        if (tag == PROBLEM) {
            return TRD_REFUSE_LINE(tokenizer, error, "a second \"p\" line");
        }
        if (tag == VERTEX_WEIGHT) {
            continue;
        }
        if (trd_count_fields(line) > 3) {
            return TRD_REFUSE_LINE(tokenizer, error,
                                   "an edge has two vertices and at most a weight");
        }
        int32_t ends[2] = {0};
        for (int end = 0; end < 2; end++) {
            trd_span field = {"", 0};
            trd_next_field(&line, ' ', &field);
            TRD_TRY(read_vertex(tokenizer, graph, field, &ends[end], error));
        }
        TRD_TRY(trd_graph_add_edge(graph, ends[0], ends[1], error));
    }
}

toroid_status trd_dimacs_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_error *error)
{
    trd_span line;
    dimacs_tag tag = NO_TAG;
    int64_t vertices = 0;
    int64_t edges = 0;
    TRD_TRY(next_dimacs_line(tokenizer, &line, &tag, error));
    if (tag != PROBLEM || !parse_problem(line, &vertices, &edges)) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected \"p edge VERTICES EDGES\"");
    }
    const trd_span kind = trd_field_of(line, ' ', 0);
    if (trd_word_index(kind, "hs|htd|hg|hyper|hgr|sc|cnf|wcnf") >= 0) {
        return TRD_REFUSE_LINE(tokenizer, error,
                               "\"p %s\" declares a hypergraph or a formula, which is no graph",
                               trd_quote(kind).text);
    }
    TRD_TRY(trd_graph_set_size(graph, vertices, error));
    graph->first_number = 1;
    graph->description = "DIMACS graph";
    TRD_TRY(read_dimacs_edges(tokenizer, graph, error));

    /* Many such files list each edge from both ends, and count it either once or twice. */
    const int64_t listed = graph->edge_count;
    trd_edge edge;
    if (!trd_find_one_way_edge(graph, &edge)) {
        trd_drop_reverse_edges(graph);
    }
    if (listed > graph->edge_count) {
        graph->description = "DIMACS graph, each edge listed from both ends";
    }
    if (edges != listed && edges != graph->edge_count) {
        return TRD_REFUSE(error,
                          "the \"p\" line promises %" PRId64 " edges, but there are %" PRId64,
                          edges, listed);
    }
    return TOROID_OK;
}
