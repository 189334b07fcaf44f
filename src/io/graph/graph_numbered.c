/* The graph files of METIS (manual 5.1, section 4.1.1) and DIMACS. Both number vertices from 1. */
#include <string.h>

#include "io/graph/graph_formats.h"

typedef struct metis_header {
    int64_t vertices;
    int64_t edges;
    int64_t leading; /* numbers on each line before the neighbours */
    bool weighted;   /* a weight follows each neighbour */
} metis_header;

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

static trd_span without_remark(trd_span line)
{
    const char *mark = line.start != NULL ? memchr(line.start, '%', (size_t)line.length) : NULL;
    return mark != NULL ? (trd_span){line.start, mark - line.start} : line;
}

static bool parse_metis_header(trd_span line, metis_header *header)
{
    line = without_remark(line);
    int64_t number[4] = {0, 0, 0, 1};
    int count = 0;
    for (trd_span field; trd_next_field(&line, ' ', &field); count++) {
        if (count == 4 || !read_whole(field, &number[count]) || number[count] < 0) {
            return false;
        }
    }
    const int64_t code = number[2];
    if (count < 2 || number[0] == 0 || code > 111 || code % 10 > 1 || code / 10 % 10 > 1 ||
        number[3] > INT32_MAX) {
        return false;
    }
    const int64_t weights = code / 10 % 10 == 1 ? number[3] + (number[3] == 0) : 0;
    *header = (metis_header){number[0], number[1], code / 100 + weights, code % 10 == 1};
    return true;
}

static int64_t count_fields(trd_span line)
{
    int64_t count = 0;
    line = without_remark(line);
    for (trd_span field; trd_next_field(&line, ' ', &field);) {
        count++;
    }
    return count;
}

static toroid_status look_at_start(trd_tokenizer *tokenizer, metis_header *header, bool *possible,
                                   bool *ragged, toroid_error *error)
{
    trd_span line;
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    *possible = line.start != NULL && parse_metis_header(line, header);
    const int64_t columns = count_fields(line);
    int lines = 0;
    int unlike = 0;
    for (; *possible && lines < 64 && line.start != NULL; lines++) {
        unlike += count_fields(line) != columns;
        TRD_TRY(trd_next_line(tokenizer, &line, error));
    }
    *ragged = unlike > 1 && 4 * unlike > lines;
    trd_lines_rewind(&tokenizer->lines);
    return TOROID_OK;
}

/* An empty line is a vertex without neighbours, so only comments are passed over. */
static toroid_status next_vertex_line(trd_tokenizer *tokenizer, trd_span *line, toroid_error *error)
{
    for (;;) {
        TRD_TRY(trd_lines_next(&tokenizer->lines, line, error));
        trd_span rest = *line;
        trd_span first = {"", 0};
        if (!trd_next_field(&rest, ' ', &first) || first.length == 0 ||
            (first.start[0] != '%' && first.start[0] != '#')) {
            *line = without_remark(*line);
            return TOROID_OK;
        }
    }
}

static toroid_status read_neighbours(const trd_tokenizer *tokenizer, const metis_header *header,
                                     trd_span line, int32_t vertex, toroid_graph *graph,
                                     toroid_error *error)
{
    int64_t place = -header->leading;
    for (trd_span field; trd_next_field(&line, ' ', &field); place++) {
        if (place >= 0 && !(header->weighted && place % 2 == 1)) {
            int32_t other = 0;
            TRD_TRY(read_vertex(tokenizer, graph, field, &other, error));
            if (other == vertex) {
                return TRD_REFUSE_LINE(tokenizer, error, "vertex %d lists itself", vertex + 1);
            }
            TRD_TRY(trd_graph_add_edge(graph, vertex, other, error));
        } else if (!trd_is_numeral(field)) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a weight",
                                   trd_quote(field).text);
        }
    }
    if (place < 0 || (header->weighted && place % 2 == 1)) {
        return TRD_REFUSE_LINE(tokenizer, error, "a weight that the header promises is missing");
    }
    return TOROID_OK;
}

static toroid_status pair_up_edges(const metis_header *header, toroid_graph *graph,
                                   toroid_error *error)
{
    trd_edge edge;
    if (trd_find_one_way_edge(graph, &edge)) {
        return TRD_REFUSE(error, "vertex %d lists %d, but %d does not list %d", edge.a + 1,
                          edge.b + 1, edge.b + 1, edge.a + 1);
    }
    trd_drop_reverse_edges(graph);
    if (graph->edge_count != header->edges) {
        return TRD_REFUSE(error, "the header promises %" PRId64 " edges, but there are %" PRId64,
                          header->edges, graph->edge_count);
    }
    return TOROID_OK;
}

/* If the file is cut short, `*present` is the number of vertices that it has. */
static toroid_status read_metis(trd_tokenizer *tokenizer, toroid_graph *graph, int32_t *present,
                                toroid_error *error)
{
    trd_span line;
    metis_header header;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    if (line.start == NULL || !parse_metis_header(line, &header)) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected the numbers of vertices and edges");
    }
    TRD_TRY(trd_graph_set_size(graph, header.vertices, error));
    graph->first_number = 1;
    graph->description =
        header.leading > 0 || header.weighted ? "METIS graph, without its weights" : "METIS graph";
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        TRD_TRY(next_vertex_line(tokenizer, &line, error));
        if (line.start == NULL) {
            *present = vertex;
            return TRD_REFUSE(error, "the file is cut short: it promises %d vertices, but has %d",
                              graph->vertices, vertex);
        }
        TRD_TRY(read_neighbours(tokenizer, &header, line, vertex, graph, error));
    }
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    if (line.start != NULL) {
        return TRD_REFUSE_LINE(tokenizer, error, "more follows the %d vertices promised",
                               graph->vertices);
    }
    return pair_up_edges(&header, graph, error);
}

toroid_status trd_metis_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_error *error)
{
    int32_t present = 0;
    return read_metis(tokenizer, graph, &present, error);
}

/* The vertices that are there list each other both ways, and have about their share of the edges.
 * The last of them may have been cut too. */
static bool starts_like_metis(const metis_header *header, toroid_graph *graph, int32_t present)
{
    const double share = (double)graph->edge_count * (double)header->vertices /
                         (2.0 * (double)header->edges * present);
    int64_t inside = 0;
    for (int64_t at = 0; at < graph->edge_count; at++) {
        const trd_edge edge = graph->edges[at];
        graph->edges[inside] = edge;
        inside += edge.a < present - 1 && edge.b < present - 1;
    }
    graph->edge_count = inside;
    trd_edge edge;
    return inside > 0 && share > 0.5 && share < 2 && !trd_find_one_way_edge(graph, &edge);
}

toroid_status trd_metis_try(trd_tokenizer *tokenizer, toroid_graph *graph,
                            trd_metis_likeness *likeness, toroid_error *error)
{
    metis_header header;
    bool possible = false;
    bool ragged = false;
    *likeness = TRD_NOT_METIS;
    TRD_TRY(look_at_start(tokenizer, &header, &possible, &ragged, error));
    if (!possible) {
        return TOROID_OK;
    }
    int32_t present = 0;
    trd_lines_hold(&tokenizer->lines);
    const toroid_status status = read_metis(tokenizer, graph, &present, error);
    trd_lines_rewind(&tokenizer->lines);
    if (status != TOROID_BAD_INPUT ||
        (present > 0 && header.edges > 0 && starts_like_metis(&header, graph, present))) {
        *likeness = TRD_METIS;
    } else if (ragged) {
        *likeness = TRD_RAGGED_METIS;
    }
    if (status == TOROID_BAD_INPUT) {
        trd_prefix_message(error, "read as a METIS graph, which --format edges overrides");
    }
    return *likeness == TRD_NOT_METIS ? TOROID_OK : status;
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
        if (count_fields(line) > 3) {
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
