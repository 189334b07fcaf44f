/* The graph files of METIS (manual 5.1, section 4.1.1), which number vertices from 1. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"
#include "io/source.h"

typedef struct metis_header {
    int64_t vertices;
    int64_t edges;
    int64_t leading; /* numbers on each line before the neighbours */
    int64_t weights; /* the last so many of those weigh the vertex */
    bool weighted;   /* a weight follows each neighbour */
} metis_header;

/* A growing array, in the pool of the rows. */
typedef struct column {
    void *items;
    int64_t room;
} column;

typedef struct metis_reader {
    trd_tokenizer *tokenizer;
    metis_header header;
    toroid_graph *graph; /* receives the edges; NULL where the rows are wanted as they are */
    toroid_grid *rows;
    column first;
    column neighbours;
    column edge_weights;
    column vertex_weights;
    column lines; /* of each vertex */
    int32_t links;
    int32_t present; /* the vertices so far */
    bool cut_short;
    bool paired; /* the rows are whole, and make a graph */
} metis_reader;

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
        if (count == 4 || !trd_parse_int(field.start, (size_t)field.length, &number[count]) ||
            number[count] < 0) {
            return false;
        }
    }
    const int64_t code = number[2];
    if (count < 2 || number[0] == 0 || code > 111 || code % 10 > 1 || code / 10 % 10 > 1 ||
        number[3] > INT32_MAX) {
        return false;
    }
    const int64_t weights = code / 10 % 10 == 1 ? number[3] + (number[3] == 0) : 0;
    *header = (metis_header){number[0], number[1], code / 100 + weights, weights, code % 10 == 1};
    return true;
}

int64_t trd_count_fields(trd_span line)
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
    const int64_t columns = trd_count_fields(line);
    int lines = 0;
    int unlike = 0;
    for (; *possible && lines < 64 && line.start != NULL; lines++) {
        unlike += trd_count_fields(line) != columns;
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

/* Nearly every field is a short whole number, so that case is kept quick. `*value` is NaN for a
 * word, and `*whole` says whether the field is written as a whole number. */
static inline bool next_number(trd_span *rest, trd_span *field, double *value, bool *whole)
{
    const char *end = rest->start + rest->length;
    const char *first = rest->start;
    while (first < end && *first == ' ') {
        first++;
    }
    const char *at = first;
    int64_t number = 0;
    for (; at < end && at - first < 15 && trd_is_digit(*at); at++) {
        number = 10 * number + (*at - '0');
    }
    *whole = at > first && (at == end || *at == ' ');
    if (*whole) {
        *field = (trd_span){first, at - first};
        *rest = (trd_span){at, end - at};
        *value = (double)number;
        return true;
    }
    if (first == end || !trd_next_field(rest, ' ', field)) {
        return false;
    }
    *rest = rest->start != NULL ? *rest : (trd_span){end, 0};
    *whole = trd_parse_int(field->start, (size_t)field->length, &number);
    *value = *whole ? (double)number : trd_read_numeral(*field, '.').value;
    return true;
}

static void reserve(metis_reader *read, column *array, int64_t count, size_t size)
{
    if (count > array->room) {
        array->items = trd_pool_grow(&read->rows->pool, array->items, &array->room, count, size);
    }
}

/* A line of this length has at most so many fields. */
static toroid_status make_room(metis_reader *read, int64_t fields, toroid_error *error)
{
    const metis_header *header = &read->header;
    if (read->links > 2 * (int64_t)TRD_MOST_EDGES) {
        return TRD_REFUSE(error, "a graph may have up to 2^28 edges");
    }
    reserve(read, &read->first, read->present + 2, sizeof(int32_t));
    reserve(read, &read->lines, read->present + 1, sizeof(int64_t));
    reserve(read, &read->neighbours, read->links + fields, sizeof(int32_t));
    reserve(read, &read->edge_weights, header->weighted ? read->links + fields : 0, sizeof(double));
    reserve(read, &read->vertex_weights,
            read->present * header->weights + TRD_MIN(header->weights, fields), sizeof(double));
    return trd_pool_check(&read->rows->pool, "the graph", error);
}

/* `place` counts a line's fields from its first neighbour. */
static toroid_status take_weight(metis_reader *read, int64_t place, trd_span field, double weight,
                                 toroid_error *error)
{
    const int64_t weights = read->header.weights;
    if (read->graph != NULL ? !trd_is_numeral(field) : !(weight >= 0 && weight < HUGE_VAL)) {
        return TRD_REFUSE_LINE(read->tokenizer, error, "\"%s\" is not a weight",
                               trd_quote(field).text);
    }
    if (place >= 0) {
        ((double *)read->edge_weights.items)[read->links - 1] = weight;
    } else if (place >= -weights) {
        ((double *)read->vertex_weights.items)[(read->present + 1) * weights + place] = weight;
    }
    return TOROID_OK;
}

static toroid_status read_row(metis_reader *read, trd_span line, toroid_error *error)
{
    const metis_header *header = &read->header;
    const trd_tokenizer *tokenizer = read->tokenizer;
    TRD_TRY(make_room(read, line.length / 2 + 1, error));
    ((int32_t *)read->first.items)[read->present] = read->links + 1;
    ((int64_t *)read->lines.items)[read->present] = tokenizer->lines.number;
    int64_t place = -header->leading;
    double value = 0;
    bool whole = false;
    for (trd_span field; next_number(&line, &field, &value, &whole); place++) {
        if (place < 0 || (header->weighted && place % 2 == 1)) {
            TRD_TRY(take_weight(read, place, field, value, error));
        } else if (!whole || value < 1 || value > (double)header->vertices) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a vertex from 1 to %" PRId64,
                                   trd_quote(field).text, header->vertices);
        } else if (value == read->present + 1) {
            return TRD_REFUSE_LINE(tokenizer, error, "vertex %d lists itself", read->present + 1);
        } else {
            ((int32_t *)read->neighbours.items)[read->links++] = (int32_t)value;
        }
    }
    if (place < 0 || (header->weighted && place % 2 == 1)) {
        return TRD_REFUSE_LINE(tokenizer, error, "a weight that the header promises is missing");
    }
    ((int32_t *)read->first.items)[++read->present] = read->links + 1;
    return TOROID_OK;
}

/* Lists the links among the first `vertices` as the graph's edges. */
static toroid_status list_links(const metis_reader *read, toroid_graph *graph, int32_t vertices,
                                toroid_error *error)
{
    const int32_t *first = read->first.items;
    const int32_t *neighbours = read->neighbours.items;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        for (int32_t link = first[vertex]; link < first[vertex + 1]; link++) {
            const int32_t other = neighbours[link - 1] - 1;
            TRD_TRY(other < vertices ? trd_graph_add_edge(graph, vertex, other, error) : TOROID_OK);
        }
    }
    return TOROID_OK;
}

/* Such a graph may repeat an edge. */
static toroid_status finish_edges(const metis_reader *read, toroid_error *error)
{
    toroid_graph *graph = read->graph;
    const bool weighs = read->header.leading > 0 || read->header.weighted;
    graph->vertices = read->present;
    graph->first_number = 1;
    graph->description = weighs ? "METIS graph, without its weights" : "METIS graph";
    TRD_TRY(list_links(read, graph, read->present, error));
    trd_edge edge;
    if (trd_find_one_way_edge(graph, &edge)) {
        return TRD_REFUSE_AT(((const int64_t *)read->lines.items)[edge.a], error,
                             "vertex %d lists %d, but %d does not list %d", edge.a + 1, edge.b + 1,
                             edge.b + 1, edge.a + 1);
    }
    trd_drop_reverse_edges(graph);
    return TOROID_OK;
}

/* Each of a vertex's weights is a phase. */
static toroid_status weigh_vertices(const metis_reader *read, toroid_error *error)
{
    const int64_t count = read->header.weights;
    const double *weights = read->vertex_weights.items;
    const int64_t stride = count * (int64_t)sizeof *weights;
    toroid_grid *grid = read->rows;
    if (count > TRD_MOST_PHASES) {
        return TRD_REFUSE(error, "a vertex may have up to %d weights, not %" PRId64,
                          TRD_MOST_PHASES, count);
    }
    if (count > 0) {
        grid->values = (trd_array){(const char *)weights, TOROID_DOUBLE, {stride}};
    }
    for (int phase = 1; phase < count; phase++) {
        toroid_grid **later = &grid->owned_phases[phase - 1];
        TRD_TRY(toroid_grid_borrow(weights + phase, TOROID_DOUBLE, 1, &read->header.vertices,
                                   &stride, later, error));
        TRD_TRY(toroid_grid_add_phase(grid, *later, error));
    }
    return TOROID_OK;
}

static toroid_status finish_rows(metis_reader *read, toroid_error *error)
{
    const metis_header *header = &read->header;
    toroid_grid *grid = read->rows;
    *grid->adjacency = (trd_adjacency){.first = read->first.items,
                                       .neighbour = read->neighbours.items,
                                       .base = 1,
                                       .weights = read->edge_weights.items,
                                       .weight_type = TOROID_DOUBLE};
    int32_t culprit = 0;
    const toroid_status status = trd_check_rows(grid, &culprit, error);
    TRD_TRY(trd_in_line(((const int64_t *)read->lines.items)[culprit], status, error));
    read->paired = read->links > 0;
    trd_pool_release(&grid->pool, read->lines.items);
    TRD_TRY(weigh_vertices(read, error));
    trd_describe(grid, "METIS graph%s%s%s", header->weights > 0 ? ", with vertex weights" : "",
                 header->weighted ? ", with edge weights" : "",
                 header->leading > header->weights ? ", without its vertex sizes" : "");
    return TOROID_OK;
}

static toroid_status read_metis(metis_reader *read, toroid_error *error)
{
    trd_tokenizer *tokenizer = read->tokenizer;
    const metis_header *header = &read->header;
    trd_span line;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    const int64_t header_line = tokenizer->lines.number;
    if (line.start == NULL || !parse_metis_header(line, &read->header)) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected the numbers of vertices and edges");
    }
    TRD_TRY(
        trd_in_line(header_line, trd_graph_grid_new(header->vertices, &read->rows, error), error));
    while (read->present < header->vertices) {
        TRD_TRY(next_vertex_line(tokenizer, &line, error));
        read->cut_short = line.start == NULL;
        if (read->cut_short) {
            return TRD_REFUSE_LINE(tokenizer, error,
                                   "the file is cut short: it promises %" PRId64
                                   " vertices, but has %d",
                                   header->vertices, read->present);
        }
        TRD_TRY(read_row(read, line, error));
    }
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    if (line.start != NULL) {
        return TRD_REFUSE_LINE(tokenizer, error, "more follows the %d vertices promised",
                               read->present);
    }
    TRD_TRY(read->graph != NULL ? finish_edges(read, error) : finish_rows(read, error));
    if (read->links / 2 != header->edges) {
        return TRD_REFUSE_AT(header_line, error,
                             "the header promises %" PRId64 " edges, but there are %d",
                             header->edges, read->links / 2);
    }
    return TOROID_OK;
}

/* Hands the rows to a caller who wants them. */
static toroid_status close_reader(metis_reader *read, toroid_grid **grid, toroid_status status)
{
    if (grid != NULL && status == TOROID_OK) {
        *grid = read->rows;
    } else {
        toroid_grid_free(read->rows);
    }
    return status;
}

toroid_status trd_metis_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_grid **grid,
                             toroid_error *error)
{
    metis_reader read = {.tokenizer = tokenizer, .graph = graph};
    return close_reader(&read, grid, read_metis(&read, error));
}

/* The vertices that are there list each other both ways, and have about their share of the edges.
 * The last of them may have been cut too. */
static toroid_status starts_like_metis(const metis_reader *read, bool *like, toroid_error *error)
{
    const double share = (double)read->links * (double)read->header.vertices /
                         (2.0 * (double)read->header.edges * read->present);
    toroid_graph *graph = NULL;
    trd_edge edge;
    TRD_TRY(trd_graph_new(&graph, error));
    const toroid_status status = list_links(read, graph, read->present - 1, error);
    *like =
        graph->edge_count > 0 && share > 0.5 && share < 2 && !trd_find_one_way_edge(graph, &edge);
    toroid_graph_free(graph);
    return status;
}

/* A regular graph with one fault has the look of a table, but no table starts with its own numbers
 * of lines and of pairs of fields. The fault may be in the number of vertices, and isolated ones
 * have empty lines, which are not counted here. */
static bool has_promised_size(const metis_reader *read)
{
    const metis_header *header = &read->header;
    double surplus = -(double)header->edges * (header->weighted ? 4 : 2);
    int64_t lines = -1;
    trd_span line;
    trd_lines_hold(&read->tokenizer->lines);
    for (; trd_next_line(read->tokenizer, &line, NULL) == TOROID_OK && line.start != NULL;
         lines++) {
        surplus += lines >= 0 ? (double)(trd_count_fields(line) - header->leading) : 0;
    }
    trd_lines_rewind(&read->tokenizer->lines);
    return llabs(lines - header->vertices) <= lines / 16 && lines > 4 && fabs(surplus) <= 2;
}

static toroid_status try_metis(metis_reader *read, trd_metis_likeness *likeness,
                               toroid_error *error)
{
    bool possible = false;
    bool ragged = false;
    TRD_TRY(look_at_start(read->tokenizer, &read->header, &possible, &ragged, error));
    if (!possible) {
        return TOROID_OK;
    }
    trd_lines_hold(&read->tokenizer->lines);
    const toroid_status status = read_metis(read, error);
    trd_lines_rewind(&read->tokenizer->lines);
    bool sure = status != TOROID_BAD_INPUT || read->paired;
    if (!sure && read->cut_short && read->present > 0 && read->header.edges > 0) {
        TRD_TRY(starts_like_metis(read, &sure, error));
    }
    sure = sure || (read->graph == NULL && has_promised_size(read));
    *likeness = sure ? TRD_METIS : ragged ? TRD_RAGGED_METIS : TRD_NOT_METIS;
    return status;
}

toroid_status trd_metis_try(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_grid **grid,
                            trd_metis_likeness *likeness, toroid_error *error)
{
    metis_reader read = {.tokenizer = tokenizer, .graph = graph};
    *likeness = TRD_NOT_METIS;
    const toroid_status status = try_metis(&read, likeness, error);
    const bool tried = read.rows != NULL || read.header.vertices > TRD_MOST_VERTICES;
    close_reader(&read, grid, status);
    if (status == TOROID_BAD_INPUT && tried) {
        trd_prefix_message(error, "read as a METIS graph, which --format %s overrides",
                           graph != NULL ? "edges" : "grid");
        return *likeness == TRD_NOT_METIS ? TOROID_OK : status;
    }
    return status;
}
