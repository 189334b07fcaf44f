/* Edge lists: two names on each line, and perhaps further columns, such as a weight. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"
#include "io/text/table_pairs.h"

#define EDGE_LABELS "id|index|edge|line|link|branch"

typedef struct edge_list {
    trd_table table;
    trd_pairs columns;
    toroid_graph *graph;
    int64_t weight; /* the column of the weights, where they are kept; or -1 */
    bool stated;    /* the option "format" says that each row is an edge */
} edge_list;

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

static toroid_status refuse_lone_name(trd_span name, int64_t line, toroid_error *error)
{
    return TRD_REFUSE_AT(line, error, "an edge needs the names of two vertices%s",
                         trd_has_any(name, "([") ? ", without parentheses round both" : "");
}

static toroid_status read_vertex(edge_list *list, const trd_fields *row, int64_t column,
                                 int32_t *vertex, toroid_error *error)
{
    trd_span name = trd_column_text(row, column);
    if (name.length == 0) {
        return refuse_lone_name(row->field[0], row->line, error);
    }
    if (trd_word_index(name, "-|--|->|<->") >= 0 && row->filled > 2) {
        return TRD_REFUSE_AT(row->line, error, "write the two names without \"%s\" between",
                             trd_quote(name).text);
    }
    if (!is_printable(name)) {
        return TRD_REFUSE_AT(row->line, error, "the name \"%s\" is not printable UTF-8",
                             trd_quote(name).text);
    }
    /* NumPy's savetxt and spreadsheets write even whole numbers as reals. */
    trd_digits digits;
    if (trd_has_any(name, ".") || trd_has_any((trd_span){name.start + 1, name.length - 1}, "+")) {
        const double value = trd_read_numeral(name, '.').value;
        /* Between semicolons, "1.000" is as likely a thousand. */
        const bool doubtful =
            list->table.tokenizer->separator == ';' && trd_read_numeral(name, 0).doubtful;
        if (fabs(value) < 1e15 && value == floor(value) && !doubtful) {
            digits = trd_format_int((int64_t)value);
            name = trd_span_of(digits.text);
        }
    }
    return trd_graph_intern(list->graph, name.start, name.length, vertex, error);
}

static toroid_status read_edge(edge_list *list, const trd_fields *row, int64_t from, int64_t to,
                               toroid_error *error)
{
    int32_t a = 0;
    int32_t b = 0;
    TRD_TRY(read_vertex(list, row, TRD_MIN(from, to), &a, error));
    TRD_TRY(read_vertex(list, row, TRD_MAX(from, to), &b, error));
    if (a == b && list->graph->weighted) {
        return TRD_REFUSE_AT(row->line, error, "the edge joins \"%s\" to itself",
                             trd_quote(trd_column_text(row, from)).text);
    }
    if (list->weight < 0) {
        return trd_graph_add_edge(list->graph, a, b, error);
    }
    const trd_span field = trd_column_text(row, list->weight);
    trd_numeral weight;
    TRD_TRY(trd_read_token(list->table.tokenizer, field, &weight, error));
    if (!(weight.value >= 0 && weight.value < HUGE_VAL)) {
        return TRD_REFUSE_AT(row->line, error, "\"%s\" in column %" PRId64 " is not a weight",
                             trd_quote(field).text, list->weight + 1);
    }
    return trd_graph_add_weighted_edge(list->graph, a, b, weight.value, error);
}

static bool is_vertex(const edge_list *list, trd_span name)
{
    return list->graph->vertices > 0 && trd_vertex_named(list->graph, name.start, name.length) >= 0;
}

/* As "bus0" and "bus1". */
static bool are_numbered_alike(trd_span one, trd_span other)
{
    return one.length > 1 && one.length == other.length &&
           memcmp(one.start, other.start, (size_t)one.length - 1) == 0;
}

static toroid_status find_ends(edge_list *list, toroid_error *error)
{
    const trd_fields *header = &list->table.header;
    trd_pairs *columns = &list->columns;
    *columns = trd_pairs_of(&list->table);
    if (!columns->named && header->filled > 2 && trd_table_column(&list->table, EDGE_LABELS) == 0) {
        columns->end[0] = 1;
        columns->end[1] = 2;
    }
    if (!columns->named && trd_table_column(&list->table, "weight") == columns->end[1]) {
        return TRD_REFUSE_AT(header->line, error, "an edge needs two vertices beside its weight");
    }
    const int64_t first = TRD_MIN(columns->end[0], columns->end[1]);
    const bool other_pair = first == 0 && !columns->named && header->filled > 2 &&
                            !are_numbered_alike(header->field[0], header->field[1]) &&
                            are_numbered_alike(header->field[1], header->field[2]);
    if ((first > 1 && header->field[0].length > 0 &&
         trd_table_column(&list->table, EDGE_LABELS) != 0) ||
        other_pair) {
        return TRD_REFUSE_AT(header->line, error,
                             "the ends of the edges could be in columns 1 and 2, or in later ones; "
                             "put them first, and call them source and target");
    }
    return TOROID_OK;
}

/* The one that the header calls so. Without a header it is the third, unless that holds the empty
 * attributes of NetworkX. */
static int64_t weight_column(const trd_table *table)
{
    if (table->header.line > 0) {
        return trd_table_column(table, "weight");
    }
    return table->row.filled > 2 && trd_word_index(table->row.field[2], "{}") < 0 ? 2 : -1;
}

/* A comment among the edges, with as many fields, could be an edge from a vertex such as "#c". So
 * could one above them that names a vertex. */
static toroid_status check_comments(const edge_list *list, toroid_error *error)
{
    const trd_table *table = &list->table;
    int64_t doubtful = list->graph->words > 0 ? table->comment_line : 0;
    for (const trd_line *line = table->sample; line < table->sample + table->first_row; line++) {
        const bool below_header = table->header.line > 0 && line->number > table->header.line;
        const char separator = table->tokenizer->separator;
        const bool among_edges =
            below_header || is_vertex(list, trd_field_of(line->text, separator, 1));
        if (line->comment &&
            (is_vertex(list, trd_field_of(line->text, separator, 0)) ||
             (among_edges && list->graph->words > 0 && trd_table_is_like_row(table, line)))) {
            doubtful = line->number;
        }
    }
    return doubtful == 0 ? TOROID_OK
                         : TRD_REFUSE_AT(doubtful, error,
                                         "it could be a comment or an edge; put a blank after its "
                                         "first character, or put the name in quotes");
}

static toroid_status check_titles(const edge_list *list, toroid_error *error)
{
    const trd_table *table = &list->table;
    for (const trd_line *line = table->sample; line < table->sample + table->first_row; line++) {
        const bool as_wide =
            trd_shape_of_line(line->text, table->tokenizer->separator).filled == table->width;
        const char separator = (char)(as_wide ? table->tokenizer->separator : ' ');
        if (!line->comment && line->number != table->header.line &&
            trd_shape_of_line(line->text, separator).filled <= table->width &&
            is_vertex(list, trd_field_of(line->text, separator, 0))) {
            return TRD_REFUSE_AT(line->number, error,
                                 "it starts with a vertex, but stands as a title; mend it, or "
                                 "put a header with source and target above it");
        }
    }
    return TOROID_OK;
}

/* Where no header says which columns are the ends, a third with vertices leaves it in doubt. */
static toroid_status check_further_columns(const edge_list *list, toroid_error *error)
{
    const trd_table *table = &list->table;
    const bool settled = list->columns.named || list->columns.end[0] > 0 || list->stated;
    for (int64_t at = table->first_row; at < table->sampled && !settled; at++) {
        const trd_line *line = &table->sample[at];
        const trd_span third = trd_field_of(line->text, table->tokenizer->separator, 2);
        if (!line->comment && trd_kind_of_field(third) == TRD_NAME && is_vertex(list, third)) {
            return TRD_REFUSE_AT(line->number, error,
                                 "column 3 names a vertex too; call the ends source and target in "
                                 "a header, or say --format edges if they are columns 1 and 2");
        }
    }
    return TOROID_OK;
}

/* A line is a header only if its names are no vertices. */
static toroid_status check_header(edge_list *list, toroid_error *error)
{
    trd_fields *header = &list->table.header;
    const int64_t *end = list->columns.end;
    if (!is_vertex(list, trd_column_text(header, end[0])) &&
        !is_vertex(list, trd_column_text(header, end[1]))) {
        return TOROID_OK;
    }
    if (end[0] + end[1] == 1) {
        TRD_TRY(read_edge(list, header, 0, 1, error));
        header->line = 0;
    } else if (!list->columns.named && header->field[0].length > 0) {
        return TRD_REFUSE_AT(header->line, error,
                             "it could be a header or an edge; call the ends source and target "
                             "in a header");
    }
    return TOROID_OK;
}

toroid_status trd_adjacency_list_read(trd_tokenizer *tokenizer, toroid_graph *graph,
                                      toroid_error *error)
{
    edge_list list = {.graph = graph,
                      .weight = -1,
                      .table = {.tokenizer = tokenizer,
                                .pool = &tokenizer->lines.input->pool,
                                .form.ragged = true}};
    trd_table *table = &list.table;
    if (tokenizer->stated_separator != 0) {
        tokenizer->separator = tokenizer->stated_separator;
    }
    graph->description = "NetworkX adjacency list";
    for (const trd_fields *row = &table->row;;) {
        TRD_TRY(trd_table_next(table, error));
        int32_t vertex = 0;
        if (row->line == 0 || trd_has_any(table->text, "{")) {
            return row->line == 0 ? TOROID_OK
                                  : TRD_REFUSE_AT(row->line, error,
                                                  "NetworkX's multiline format is not read; save "
                                                  "the graph with write_edgelist");
        }
        TRD_TRY(read_vertex(&list, row, 0, &vertex, error));
        for (int64_t column = 1; column < row->filled; column++) {
            TRD_TRY(read_edge(&list, row, 0, column, error));
        }
    }
}

static toroid_status describe(const edge_list *list, toroid_error *error)
{
    const trd_table *table = &list->table;
    const int64_t *end = list->columns.end;
    const int64_t skipped = table->titles + (table->header.line > 0);
    trd_text text = {.pool = &list->graph->pool};
    trd_text_put(&text, "edge list");
    if (table->width > 2) {
        trd_text_printf(&text, " in columns %" PRId64 " and %" PRId64 " of %" PRId64,
                        TRD_MIN(end[0], end[1]) + 1, TRD_MAX(end[0], end[1]) + 1, table->width);
    }
    if (list->weight >= 0) {
        trd_text_printf(&text, ", with weights in column %" PRId64, list->weight + 1);
    }
    if (skipped > 0) {
        trd_text_printf(&text, ", %" PRId64 " line%s of titles or labels skipped", skipped,
                        skipped > 1 ? "s" : "");
    }
    list->graph->description = text.bytes;
    return trd_pool_check(&list->graph->pool, "the graph", error);
}

toroid_status trd_edge_list_read(trd_tokenizer *tokenizer, bool stated, bool skip_first,
                                 toroid_graph *graph, int64_t *columns, toroid_error *error)
{
    const trd_table_form form = {.columns = TRD_SENDERS "|" TRD_RECEIVERS "|weight|" EDGE_LABELS,
                                 .several_fields = true,
                                 .only_names = true,
                                 .ragged = true};
    edge_list list = {.graph = graph, .weight = -1, .stated = stated};
    trd_table *table = &list.table;
    TRD_TRY(trd_table_open(tokenizer, &form, table, error));
    if (table->row.line == 0 && table->titles > 0) {
        const trd_line *last = &table->sample[table->sampled - 1];
        return refuse_lone_name(last->text, last->number, error);
    }
    TRD_TRY(find_ends(&list, error));
    TRD_TRY(trd_table_end_ragged(table, error));
    TRD_TRY(skip_first ? trd_table_next(table, error) : TOROID_OK);
    table->titles += skip_first;
    list.weight = graph->weighted ? weight_column(table) : -1;
    while (table->row.line > 0) {
        TRD_TRY(read_edge(&list, &table->row, list.columns.end[0], list.columns.end[1], error));
        TRD_TRY(trd_table_next(table, error));
    }
    *columns = table->width;
    TRD_TRY(list.weight >= 0 ? trd_tokenizer_finish(tokenizer, error) : TOROID_OK);
    TRD_TRY(check_comments(&list, error));
    TRD_TRY(check_titles(&list, error));
    TRD_TRY(check_further_columns(&list, error));
    TRD_TRY(check_header(&list, error));
    return describe(&list, error);
}
