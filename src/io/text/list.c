/* Options that take many numbers, read from a file. */
#include <string.h>

#include "base/arithmetic.h"
#include "base/option_value.h"
#include "io/text/busy_hosts.h"
#include "io/text/names.h"
#include "io/text/table.h"

#define LABELS "rank|id|index|host|hostname|node|name|processor|proc|device|gpu|cpu|core"
#define HOSTS "host|hostname|node"
#define ITEMS "speed|speeds"
#define NODE_NUMBERS "node|nodeid|node_id|vertex"
#define NODE_COUNTS "slots|cpus|cores|count"

typedef struct list {
    trd_table table;
    const trd_option *option;
    int64_t first; /* column with an item */
    int64_t end;   /* the column after the last, or 0 for all that a row has */

    double *values;
    int64_t count;
    int64_t capacity;
    trd_names labels; /* of the rows, while each has one item and a label of its own */
    int64_t widest;   /* the most fields with items in a row */
    trd_names nodes;  /* the first item of each row of nodes that has a word for its label */

    int64_t host_column; /* or -1 */
    trd_names host_names;
    double *hosts; /* per value, its number among those */
    int64_t host_capacity;
} list;

static toroid_status add_item(list *l, trd_item item, toroid_error *error)
{
    if (item.count > TRD_LONGEST_LIST - l->count) {
        return TRD_REFUSE(error, "it passes the limit of %d numbers", TRD_LONGEST_LIST);
    }
    l->values = trd_pool_grow(l->table.pool, l->values, &l->capacity, l->count + item.count,
                              sizeof *l->values);
    TRD_TRY(trd_pool_check(l->table.pool, "the list", error));
    for (int64_t at = 0; at < item.count; at++) {
        l->values[l->count++] = item.first + (double)at * item.step;
    }
    return TOROID_OK;
}

/* A number; or as in the command, a range of nodes or a value with its repeats. */
static toroid_status read_item(list *l, trd_span field, trd_item *item, toroid_error *error)
{
    trd_numeral token;
    TRD_TRY(trd_read_token(l->table.tokenizer, field, &token, error));
    *item = (trd_item){1, token.value, 0};
    return token.kind == TRD_TOKEN_NUMBER ||
                   (token.kind == TRD_TOKEN_WORD &&
                    trd_option_item(l->option, field.start, (size_t)field.length, item))
               ? TOROID_OK
               : TRD_REFUSE_LINE(l->table.tokenizer, error, "\"%s\" is not a number",
                                 trd_quote(field).text);
}

/* A label such as "n[01-04]" stands for several hosts, each with the row's value. */
static toroid_status read_label(list *l, trd_names *range, toroid_error *error)
{
    const trd_span label = l->table.row.field[0];
    TRD_TRY(trd_table_refuse_total(&l->table, &l->table.row, 0, error));
    if (l->option->kind == TRD_REALS && trd_has_any(label, "[")) {
        return trd_in_line(l->table.row.line, trd_names_expand(range, label, false, error), error);
    }
    int32_t number = 0;
    const bool of_rank = trd_is_digit(label.start[0]) || trd_starts_with(label, "rank") ||
                         trd_table_column(&l->table, "rank") == 0;
    return label.length > 0 && of_rank && l->labels.count == l->count
               ? trd_names_add(&l->labels, label, &number, error)
               : TOROID_OK;
}

/* Gives a host to the values from `start` on. Without a name, they stay on that of the row above.
 * A bare label such as "gpu" is a kind of processor, so such a file names no hosts. */
static toroid_status note_hosts(list *l, int64_t start, trd_span name, const trd_names *range,
                                toroid_error *error)
{
    if (l->table.header.line == 0 && trd_word_index(name, LABELS) >= 0) {
        l->host_column = -1;
        return TOROID_OK;
    }
    l->hosts =
        trd_pool_grow(l->table.pool, l->hosts, &l->host_capacity, l->count, sizeof *l->hosts);
    TRD_TRY(trd_pool_check(l->table.pool, "the list", error));
    for (int64_t at = start; at < l->count; at++) {
        if (range->count > 0 && l->host_column == 0) {
            name = trd_span_of(range->name[(at - start) * range->count / (l->count - start)]);
        }
        int32_t host = at > 0 ? (int32_t)l->hosts[at - 1] : 0;
        if (name.length > 0 || at == 0) {
            TRD_TRY(trd_names_intern(&l->host_names, name, &host, error));
        }
        l->hosts[at] = host;
    }
    return TOROID_OK;
}

/* A host file, or the output of sinfo, has counts where a list of nodes has their numbers. They
 * show by their header, by a label for several hosts, or by coming again. */
static toroid_status refuse_count(list *l, toroid_error *error)
{
    const trd_table *table = &l->table;
    const trd_span label = table->row.field[0];
    const trd_span item = trd_column_text(&table->row, 1);
    const bool names_nodes = trd_word_index(trd_column_text(&table->header, 1), NODE_NUMBERS) >= 0;
    if (!(l->option->traits & TRD_TRAIT_NODES) || trd_kind_of_field(label) != TRD_NAME ||
        item.length == 0 || names_nodes) {
        return TOROID_OK;
    }
    const int32_t before = l->nodes.count;
    int32_t number = 0;
    TRD_TRY(trd_names_intern(&l->nodes, item, &number, error));
    if (l->nodes.count > before && !trd_has_any(label, "[") &&
        trd_table_column(table, NODE_COUNTS) < 1) {
        return TOROID_OK;
    }
    return TRD_REFUSE_AT(table->row.line, error,
                         "%s looks like a count, as in a host file; if it is the number of a node, "
                         "remove the labels or call the column \"node\"",
                         trd_quote(item).text);
}

static toroid_status read_row(list *l, trd_pool *scratch, toroid_error *error)
{
    const trd_fields *row = &l->table.row;
    /* Where labels are words, a row that starts with a number continues the one above. */
    const int64_t first =
        l->table.named_rows && l->end == 0 && trd_kind_of_field(row->field[0]) == TRD_NUMBER
            ? 0
            : l->first;
    trd_names range = {.pool = scratch};
    TRD_TRY(first > 0 ? read_label(l, &range, error) : TOROID_OK);
    TRD_TRY(first > 0 ? refuse_count(l, error) : TOROID_OK);
    const int64_t start = l->count;
    int64_t items = 0;
    for (int64_t column = first; column < (l->end > 0 ? l->end : row->filled); column++) {
        const trd_span field = trd_column_text(row, column);
        if (field.length > 0) {
            trd_item item;
            TRD_TRY(read_item(l, field, &item, error));
            item.count = TRD_MIN(item.count, TRD_LONGEST_LIST + 1) * TRD_MAX(range.count, 1);
            TRD_TRY(add_item(l, item, error));
            items++;
        } else if (items > 0 && l->table.tokenizer->separator != '\t') {
            return TRD_REFUSE_AT(row->line, error, "field %" PRId64 " is empty", column + 1);
        }
    }
    l->widest = TRD_MAX(l->widest, items);
    if (items == 0) {
        return TRD_REFUSE_AT(row->line, error, "its number is missing");
    }
    if (l->host_column < 0) {
        return TOROID_OK;
    }
    const trd_span name =
        first == l->first ? trd_column_text(row, l->host_column) : trd_span_of("");
    return note_hosts(l, start, name, &range, error);
}

/* A list may wrap over several rows, but a table of several measures is no list. */
static toroid_status check_width(const list *l, bool pairs, toroid_error *error)
{
    const trd_table *table = &l->table;
    const bool measures = l->option->kind == TRD_REALS && (table->labelled || l->widest == 2);
    if (table->rows < 2 || l->widest <= 1 + pairs || !(table->header.line > 0 || measures)) {
        return TOROID_OK;
    }
    const bool may_be_marks = table->tokenizer->separator == ',' && l->widest == 2 && measures;
    return TRD_REFUSE(error, "it has %" PRId64 " columns of numbers, but --%s takes %s; keep %s%s",
                      l->widest, l->option->name, pairs ? "pairs" : "one list",
                      pairs ? "two columns" : "one column",
                      may_be_marks ? ", or say --decimal comma if those are decimal marks" : "");
}

/* Three or more numbers that are all 0 or 1 cannot be different nodes. */
static toroid_status refuse_flags(const list *l, toroid_error *error)
{
    bool flags = l->option->traits & TRD_TRAIT_NODES && l->count > 2;
    for (int64_t at = 0; flags && at < l->count; at++) {
        flags = l->values[at] == 0 || l->values[at] == 1;
    }
    return flags ? TRD_REFUSE(error, "it holds only 0 and 1, like a flag for each node; list the "
                                     "numbers of the nodes instead, each once")
                 : TOROID_OK;
}

static double *reordered(const list *l, const double *values, const int32_t *order)
{
    double *ordered = TRD_NEW(l->table.pool, l->count, double);
    for (int64_t at = 0; at < l->count && ordered != NULL; at++) {
        ordered[at] = values[order[at]];
    }
    return ordered;
}

/* Rows that are labelled with the numbers of the processors go by those. */
static toroid_status order_by_labels(list *l, toroid_error *error)
{
    int32_t *order = NULL;
    bool gaps = false;
    if (l->option->kind == TRD_REALS && l->labels.count == l->count) {
        TRD_TRY(trd_order_by_number(&l->labels, &order, &gaps, error));
    }
    if (order == NULL || gaps) {
        return trd_table_column(&l->table, "rank") == 0 && l->first > 0
                   ? TRD_REFUSE(error, "the column \"rank\" must hold each rank once, without gaps")
                   : TOROID_OK;
    }
    l->values = reordered(l, l->values, order);
    l->hosts = l->host_column >= 0 ? reordered(l, l->hosts, order) : NULL;
    return trd_pool_check(l->table.pool, "the list", error);
}

/* The column that the header calls so, or without a header the labels, if they are words. */
static int64_t host_column(const list *l)
{
    const trd_table *table = &l->table;
    if (l->option->id != TRD_OPTION_SPEEDS || table->header.line == 0) {
        return l->option->id == TRD_OPTION_SPEEDS && table->named_rows ? 0 : -1;
    }
    const int64_t column = trd_table_column(table, HOSTS);
    return column < l->first || (l->end > 0 && column >= l->end) ? column : -1;
}

static toroid_status choose_columns(list *l, toroid_error *error)
{
    const trd_table *table = &l->table;
    const bool of_processors = l->option->kind == TRD_REALS && table->width > 1;
    const int64_t named = of_processors ? trd_table_column(table, ITEMS) : -1;
    if (table->named_rows &&
        trd_is_numeral(trd_field_of(trd_column_text(&table->header, 1), ' ', 0))) {
        return TRD_REFUSE_AT(table->header.line, error, "\"%s\" is not a number",
                             trd_quote(table->header.field[1]).text);
    }
    l->first = table->labelled || (of_processors && trd_table_column(table, LABELS) == 0);
    if (named >= 0 && trd_word_index(table->header.field[named], ITEMS) >= 0 &&
        (named == 0 || l->first > 0)) {
        l->first = named;
        l->end = named + 1;
        if (trd_table_column(table, "count|counts|quantity") >= 0) {
            return TRD_REFUSE_AT(table->header.line, error,
                                 "a column of counts is not read; write repeats as in 4x35");
        }
        return trd_table_end_ragged(&l->table, error);
    }
    return TOROID_OK;
}

static toroid_status read_numbers(trd_tokenizer *tokenizer, toroid_options *options,
                                  const trd_option *option, toroid_error *error)
{
    trd_pool *pool = &tokenizer->lines.input->pool;
    const bool pairs = option->traits & TRD_TRAIT_PAIRS;
    const trd_table_form form = {.columns = LABELS "|" ITEMS "|nodes|busy|failed",
                                 .several_fields = pairs,
                                 .ragged = true,
                                 .of_items = true};
    list l = {.option = option, .labels.pool = pool, .nodes.pool = pool, .host_names.pool = pool};
    TRD_TRY(trd_table_open(tokenizer, &form, &l.table, error));
    TRD_TRY(choose_columns(&l, error));
    l.host_column = host_column(&l);
    while (l.table.row.line > 0) {
        trd_pool scratch = {0};
        const toroid_status status = read_row(&l, &scratch, error);
        trd_pool_free(&scratch);
        TRD_TRY(status);
        TRD_TRY(trd_table_next(&l.table, error));
    }
    /* A scheduler that lists its busy or failed nodes may have none to list. */
    if (l.count == 0 && l.table.titles == 0 && l.table.header.line == 0 &&
        option->traits & TRD_TRAIT_MAY_BE_EMPTY) {
        return trd_option_set(options, option->id, NULL, error);
    }
    if (l.count == 0) {
        return TRD_REFUSE(error, "it holds no numbers%s",
                          option->id == TRD_OPTION_BUSY ? ", and no host names from --nodes" : "");
    }
    TRD_TRY(check_width(&l, pairs, error));
    TRD_TRY(refuse_flags(&l, error));
    TRD_TRY(order_by_labels(&l, error));
    TRD_TRY(trd_option_set_list(options, option->id, l.values, l.count, error));
    const trd_list hosts = {l.hosts, l.host_column >= 0 ? l.count : 0};
    return trd_option_set_hosts(options, option->id, hosts, error);
}

static toroid_status read_list(trd_input *input, const char *path, toroid_options *options,
                               const trd_option *option, toroid_error *error)
{
    trd_tokenizer tokenizer = trd_tokenizer_of(input, options);
    bool named = false;
    if (option->id == TRD_OPTION_BUSY && trd_option_is_set(options, TRD_OPTION_NODES)) {
        TRD_TRY(trd_read_busy_hosts(&tokenizer, options, &named, error));
    }
    TRD_TRY(named ? TOROID_OK : read_numbers(&tokenizer, options, option, error));
    return trd_option_set_file(options, named ? TRD_OPTION_BUSY_HOSTS : option->id, path, error);
}

toroid_status toroid_options_read_list(toroid_options *options, const char *name, const char *path,
                                       toroid_error *error)
{
    if (options == NULL || name == NULL || path == NULL) {
        return TRD_REFUSE(error, "toroid_options_read_list: `options`, `name` or `path` is NULL");
    }
    const trd_option *option = trd_option_named(name);
    if (option == NULL || (option->kind != TRD_INTS && option->kind != TRD_REALS)) {
        return TRD_REFUSE(error, "there is no option \"%.80s\" that takes a list", name);
    }
    trd_input input;
    toroid_status status = trd_input_open(path, &input, error);
    if (status == TOROID_OK) {
        status = read_list(&input, path, options, option, error);
    }
    trd_input_close(&input, status, error);
    return status;
}
