/* Edge lists: two names on each line, and perhaps further columns, such as a weight. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/graph_formats.h"
#include "io/survey.h"

#define SEPARATORS "\t;,|"
#define END_WORDS                                                                                  \
    "source|target|from|to|src|dst|tail|head|node1|node2|vertex1|vertex2|id1|id2|fromnodeid|"      \
    "tonodeid"
#define HEADER_WORDS END_WORDS "|start|end"

enum { SURVEYED_LINES = 64, SEPARATOR_COUNT = sizeof SEPARATORS - 1 };

typedef struct row {
    trd_span name[2];
    int columns; /* up to the last that is not empty */
} row;

/* NetworkX ends each line with a dictionary, which may hold blanks and commas. */
static trd_span without_attributes(trd_span line)
{
    const char *brace = memchr(line.start, '{', (size_t)line.length);
    if (brace != NULL && brace > line.start && strchr(" " SEPARATORS, brace[-1]) != NULL &&
        line.start[line.length - 1] == '}' && (brace[1] == '}' || brace[1] == '\'')) {
        line.length = brace - line.start;
    }
    return line;
}

/* The columns that hold the two ends of an edge. */
typedef struct ends {
    int first;
    int second;
} ends;

static row split_row_at(trd_span line, char separator, ends picked)
{
    row split = {{{"", 0}, {"", 0}}, 0};
    line = without_attributes(line);
    trd_span field;
    for (int at = 0; trd_next_field(&line, separator, &field); at++) {
        if (at == picked.first || at == picked.second) {
            split.name[at == picked.second] = field;
        }
        split.columns = field.length > 0 ? at + 1 : split.columns;
    }
    return split;
}

static row split_row(trd_span line, char separator)
{
    return split_row_at(line, separator, (ends){0, 1});
}

static toroid_status find_separator(trd_tokenizer *tokenizer, toroid_error *error)
{
    int votes[SEPARATOR_COUNT] = {0};
    int lines = 0;
    for (trd_span line; lines < SURVEYED_LINES; lines++) {
        TRD_TRY(trd_next_line(tokenizer, &line, error));
        if (line.start == NULL) {
            break;
        }
        for (int at = 0; at < SEPARATOR_COUNT; at++) {
            const row split = split_row(line, SEPARATORS[at]);
            votes[at] += split.name[0].length > 0 && split.name[1].length > 0;
        }
    }
    for (int at = SEPARATOR_COUNT - 1; at >= 0; at--) {
        if (2 * votes[at] > lines) {
            tokenizer->separator = SEPARATORS[at];
        }
    }
    if (tokenizer->stated_separator != 0) {
        tokenizer->separator = tokenizer->stated_separator;
    }
    return TOROID_OK;
}

/* Above edges between numbers, a line of words is a title, unless it has the columns of an edge. */
static toroid_status count_titles(trd_tokenizer *tokenizer, int *titles, toroid_error *error)
{
    int columns[SURVEYED_LINES];
    *titles = 0;
    for (int count = 0; count < SURVEYED_LINES;) {
        trd_span line;
        TRD_TRY(trd_next_line(tokenizer, &line, error));
        if (line.start == NULL) {
            break;
        }
        const row split = split_row(line, tokenizer->separator);
        if (trd_is_numeral(split.name[0]) && trd_is_numeral(split.name[1])) {
            *titles = count > 0 && columns[count - 1] == split.columns ? count - 1 : count;
            for (int at = 0; at < *titles; at++) {
                *titles = columns[at] == split.columns ? 0 : *titles;
            }
            break;
        }
        if (trd_is_numeral(split.name[0])) {
            break;
        }
        if (split.columns > 0) {
            columns[count++] = split.columns;
        }
    }
    return TOROID_OK;
}

toroid_status trd_edge_list_survey(trd_tokenizer *tokenizer, int *titles, toroid_error *error)
{
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(find_separator(tokenizer, error));
    trd_lines_rewind(&tokenizer->lines);
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(count_titles(tokenizer, titles, error));
    trd_lines_rewind(&tokenizer->lines);
    return TOROID_OK;
}

/* A plan must be able to hold the name. */
static bool is_printable(trd_span name)
{
    for (int64_t at = 0; at < name.length;) {
        const unsigned char lead = (unsigned char)name.start[at];
        const int64_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        const trd_span character = {name.start + at, TRD_MIN(length, name.length - at)};
        if ((lead < ' ' || lead > '~') && trd_quote(character).text[0] != character.start[0]) {
            return false;
        }
        at += length;
    }
    return true;
}

static toroid_status read_vertex(const trd_tokenizer *tokenizer, trd_span name, toroid_graph *graph,
                                 int32_t *vertex, toroid_error *error)
{
    if (!is_printable(name)) {
        return TRD_REFUSE_LINE(tokenizer, error, "the name \"%s\" is not printable UTF-8",
                               trd_quote(name).text);
    }
    /* NumPy's savetxt and spreadsheets write even whole numbers as reals. */
    trd_digits digits;
    if (memchr(name.start, '.', (size_t)name.length) != NULL ||
        memchr(name.start + 1, '+', (size_t)name.length - 1) != NULL) {
        const double value = trd_read_numeral(name, '.').value;
        /* Between semicolons, "1.000" is as likely a thousand. */
        const bool doubtful = tokenizer->separator == ';' && trd_read_numeral(name, 0).doubtful;
        if (fabs(value) < 1e15 && value == floor(value) && !doubtful) {
            digits = trd_format_int((int64_t)value);
            name = trd_span_of(digits.text);
        }
    }
    return trd_graph_intern(graph, name.start, name.length, vertex, error);
}

static toroid_status read_edge(const trd_tokenizer *tokenizer, const row *split, int columns,
                               toroid_graph *graph, toroid_error *error)
{
    if (split->name[0].length == 0 || split->name[1].length == 0) {
        return TRD_REFUSE_LINE(tokenizer, error, "an edge needs the names of two vertices");
    }
    if (split->columns != columns) {
        return TRD_REFUSE_LINE(tokenizer, error,
                               "it has %d columns, but the first edge has %d; an edge list has one "
                               "edge on each line",
                               split->columns, columns);
    }
    int32_t a = 0;
    int32_t b = 0;
    TRD_TRY(read_vertex(tokenizer, split->name[0], graph, &a, error));
    TRD_TRY(read_vertex(tokenizer, split->name[1], graph, &b, error));
    return trd_graph_add_edge(graph, a, b, error);
}

/* As in "a -- b", "a -> b" or "a - b". */
static bool is_connector(trd_span name)
{
    return trd_word_index(name, "-|--|->|<->") >= 0;
}

/* Several words in a single field. */
static bool is_title(const row *split)
{
    return split->columns == 1 &&
           memchr(split->name[0].start, ' ', (size_t)split->name[0].length) != NULL &&
           !trd_is_digit(split->name[0].start[0]);
}

/* Whether the line is a header such as "id,source,target", whose ends are not its first two. */
static bool moves_ends(trd_span line, char separator, ends *picked)
{
    int column[2] = {0};
    int found = 0;
    trd_span field;
    for (int at = 0; found < 2 && trd_next_field(&line, separator, &field); at++) {
        if (trd_word_index(field, END_WORDS "|u|v") >= 0) {
            column[found++] = at;
        }
    }
    if (found < 2 || column[1] == 1) {
        return false;
    }
    *picked = (ends){column[0], column[1]};
    return true;
}

/* Leaves `line` at the first edge, and `*skipped` at the number of lines above it. */
static toroid_status skip_preamble(trd_tokenizer *tokenizer, int *skipped, ends *picked,
                                   int *columns, trd_span *line, toroid_error *error)
{
    const int least = *skipped;
    bool headed = false;
    for (*skipped = 0; *skipped <= TRD_MOST_TITLES;) {
        TRD_TRY(trd_next_line(tokenizer, line, error));
        if (line->start == NULL) {
            return TOROID_OK;
        }
        const row split = split_row(*line, tokenizer->separator);
        /* Between blanks, a title such as "Links from A to B" has those words too, so the edges
         * must have a column for each word. */
        const bool may_be_header = tokenizer->separator != ' ' || *skipped >= least;
        if (!headed && may_be_header && moves_ends(*line, tokenizer->separator, picked)) {
            headed = true;
            *columns = tokenizer->separator == ' ' ? split.columns : 0;
        } else if (split.columns > 0 && *skipped >= least && !is_title(&split)) {
            return TOROID_OK;
        }
        if (picked->first > 1) {
            return TRD_REFUSE_LINE(tokenizer, error,
                                   "the ends of the edges could be in columns 1 and 2, or %d and "
                                   "%d; put them first, and call them source and target",
                                   picked->first + 1, picked->second + 1);
        }
        *skipped += split.columns > 0;
    }
    return TRD_REFUSE(error, "no edge comes within the limit of %d lines of titles",
                      TRD_MOST_TITLES);
}

static toroid_status describe(toroid_graph *graph, int skipped, ends picked, int columns,
                              toroid_error *error)
{
    trd_text text = {.pool = &graph->pool};
    trd_text_put(&text, "edge list");
    if (columns > 2) {
        trd_text_printf(&text, " in columns %d and %d of %d", picked.first + 1, picked.second + 1,
                        columns);
    }
    if (skipped > 0) {
        trd_text_printf(&text, ", %d line%s of titles or labels skipped", skipped,
                        skipped > 1 ? "s" : "");
    }
    graph->description = text.bytes;
    return trd_pool_check(&graph->pool, "the graph", error);
}

toroid_status trd_edge_list_read(trd_tokenizer *tokenizer, int *skipped, toroid_graph *graph,
                                 int *columns, toroid_error *error)
{
    ends picked = {0, 1};
    *columns = 0;
    trd_span line;
    TRD_TRY(skip_preamble(tokenizer, skipped, &picked, columns, &line, error));
    while (line.start != NULL) {
        const row split = split_row_at(line, tokenizer->separator, picked);
        if (split.columns > 2 && is_connector(split.name[1])) {
            return TRD_REFUSE_LINE(tokenizer, error, "write the two names without \"%s\" between",
                                   trd_quote(split.name[1]).text);
        }
        if (split.columns > 0) {
            *columns = *columns == 0 ? split.columns : *columns;
            TRD_TRY(read_edge(tokenizer, &split, *columns, graph, error));
        }
        TRD_TRY(trd_next_line(tokenizer, &line, error));
    }
    return describe(graph, *skipped, picked, *columns, error);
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
    const trd_edge first = graph->edges[0];
    bool fits = trd_vertex_number(graph, first.b) == graph->edge_count - 1 && graph->edge_count > 3;
    for (int32_t vertex = 0; vertex < graph->vertices && fits; vertex++) {
        fits = vertex == first.b || trd_vertex_number(graph, vertex) <= trd_vertex_number(graph, 0);
    }
    return fits;
}

/* A line is taken for a header only where, as an edge, it would lie on no cycle. */
trd_first_line trd_judge_first_edge(const toroid_graph *graph)
{
    if (graph->edge_count == 0) {
        return TRD_AN_EDGE;
    }
    const trd_edge first = graph->edges[0];
    if (graph->names.words == 0) {
        const bool may_be_on_cycle = first.a == first.b || (recurs(graph, 0) && recurs(graph, 1));
        return !states_sizes(graph) ? TRD_AN_EDGE
               : may_be_on_cycle    ? TRD_EDGE_OR_SIZES
                                    : TRD_A_HEADER;
    }
    bool header = first.a != first.b;
    for (int32_t vertex = 0; vertex < 2 && header; vertex++) {
        trd_digits digits;
        const trd_span name = trd_span_of(trd_vertex_name(graph, vertex, &digits));
        header = !trd_is_numeral(name) && !recurs(graph, vertex) &&
                 ((graph->names.words == 2 && graph->edge_count > 1) ||
                  trd_word_index(name, HEADER_WORDS) >= 0);
    }
    return header ? TRD_A_HEADER : TRD_AN_EDGE;
}
