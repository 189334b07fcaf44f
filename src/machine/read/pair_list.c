/* Lists with a line per pair: from, to, and one or more measurements. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "machine/read/formats.h"

enum { FEW_NAMES = 1024 };

typedef struct measured_pair {
    int32_t end[2];
    double value;
    int64_t line;
} measured_pair;

typedef struct pair_list {
    trd_pairs columns;
    int64_t bandwidth; /* the column of a bandwidth that adds to the measurement, or -1 */
    double message_size;
    measured_pair *pair;
    int64_t count;
    int64_t capacity;
} pair_list;

static bool starts_with_two_names(trd_span line, char separator)
{
    const trd_span second = trd_field_of(line, separator, 1);
    return trd_kind_of_field(trd_field_of(line, separator, 0)) > TRD_NUMBER &&
           trd_kind_of_field(second) > TRD_NUMBER && trd_word_index(second, "x|-") < 0;
}

/* Three columns of numbers are pairs if there are more rows than a matrix has, with a header; or
 * if the rows are the three pairs of three processors. */
static bool is_numbered_pairs(const trd_table *table)
{
    const char separator = table->tokenizer->separator;
    const int32_t base = trd_number_after(table->row.field[0], "");
    bool three_pairs = base <= 1;
    int32_t rows = 0;
    for (int64_t at = table->first_row; at < table->sampled && rows < 5; at++) {
        const trd_span line = table->sample[at].text;
        const int64_t filled =
            table->sample[at].comment ? 0 : trd_shape_of_line(line, separator).filled;
        const int32_t from = trd_number_after(trd_field_of(line, separator, 0), "");
        const int32_t to = trd_number_after(trd_field_of(line, separator, 1), "");
        if (filled > 0 && (filled != 3 || from < 0 || to < 0)) {
            return false;
        }
        three_pairs &= filled == 0 || (from == base + rows / 2 && to == base + 1 + (rows > 0));
        rows += filled > 0;
    }
    return rows > 4 || (rows == 3 && three_pairs);
}

/* A matrix with labels has a single name in each row. */
bool trd_is_pair_list(trd_table *table)
{
    return trd_header_names_pairs(table) || is_numbered_pairs(table) ||
           (table->typical.numbers > 0 && table->typical.filled - table->typical.numbers > 1 &&
            starts_with_two_names(table->text, table->tokenizer->separator));
}

static trd_span name_of_column(const pair_list *list, int64_t column)
{
    return trd_column_text(&list->columns.table->header, column);
}

static toroid_status choose_columns(pair_list *list, const char *measure, toroid_error *error)
{
    trd_pairs *columns = &list->columns;
    TRD_TRY(trd_pairs_choose(columns, measure, "cost|latency|rtt|time|delay|distance", error));
    if (columns->value < 0) {
        return TRD_REFUSE_AT(columns->table->row.line, error, "the pair has no measurement");
    }
    for (int64_t column = columns->table->width - 1; column >= 0 && list->message_size > 0;
         column--) {
        if (trd_pairs_measure(columns, column) &&
            trd_names_bandwidth(name_of_column(list, column)) &&
            !trd_names_bandwidth(name_of_column(list, columns->value))) {
            list->bandwidth = column;
        }
    }
    return TOROID_OK;
}

static toroid_status read_pair(pair_list *list, trd_names *labels, toroid_error *error)
{
    const trd_pairs *columns = &list->columns;
    const trd_fields *row = &columns->table->row;
    measured_pair pair = {.line = row->line};
    for (int end = 0; end < 2; end++) {
        const trd_span name = trd_column_text(row, columns->end[end]);
        if (name.length == 0) {
            return TRD_REFUSE_AT(row->line, error, "it names no %s",
                                 end == 0 ? "sender" : "receiver");
        }
        if (trd_same_text(name, name_of_column(list, columns->end[end]))) {
            return TRD_REFUSE_AT(columns->table->header.line, error,
                                 "it could be a header, or a pair without a number");
        }
        TRD_TRY(trd_names_add(labels, name, &pair.end[end], error));
    }
    TRD_TRY(trd_pairs_value(columns, columns->value, &pair.value, error));
    if (list->bandwidth >= 0) {
        double bandwidth = NAN;
        TRD_TRY(trd_pairs_value(columns, list->bandwidth, &bandwidth, error));
        pair.value = bandwidth > 0 ? pair.value + list->message_size / bandwidth : NAN;
    }
    list->pair =
        trd_pool_grow(labels->pool, list->pair, &list->capacity, list->count + 1, sizeof pair);
    TRD_TRY(trd_pool_check(labels->pool, "the pairs", error));
    list->pair[list->count++] = pair;
    return TOROID_OK;
}

static toroid_status fill_matrix(toroid_machine *machine, const pair_list *list, trd_matrix *matrix,
                                 toroid_error *error)
{
    const char *repeats = trd_option_text(machine->options, TRD_OPTION_REPEATS);
    const int rule = trd_choice_index("mean|least|most", repeats);
    int32_t *times = TRD_NEW(matrix->labels.pool, (int64_t)matrix->size * matrix->size, int32_t);
    TRD_TRY(trd_pool_check(matrix->labels.pool, "the pairs", error));
    int64_t repeated = 0;
    for (const measured_pair *pair = list->pair; pair < list->pair + list->count; pair++) {
        const int64_t from = pair->end[0];
        const double value = pair->value;
        if (from == pair->end[1]) {
            continue;
        }
        /* A 0 must not vanish in a mean: it may be a measurement that failed. */
        if ((isnan(value) || value == 0) && matrix->line[from] == 0) {
            matrix->line[from] = pair->line;
        }
        double *held = &matrix->value[from * matrix->size + pair->end[1]];
        int32_t *count = &times[from * matrix->size + pair->end[1]];
        if (value > 0 && ++*count > 1) {
            *held = rule == 0   ? *held + (value - *held) / *count
                    : rule == 1 ? fmin(*held, value)
                                : fmax(*held, value);
            repeated += *count == 2;
        } else if (value > 0 || isnan(*held)) {
            *held = value;
        }
    }
    if (repeated > 0) {
        trd_describe_machine(machine, ", the %s for %" PRId64 " repeated pair%s", repeats, repeated,
                             repeated > 1 ? "s" : "");
    }
    return TOROID_OK;
}

/* A small list goes on, so that the message names the pair that it lacks. */
static toroid_status check_enough_pairs(const toroid_machine *machine, int64_t pairs, int64_t names,
                                        toroid_error *error)
{
    if (names <= FEW_NAMES || pairs >= names * (names - 1) / 2 ||
        !trd_option_equals(machine->options, TRD_OPTION_MISSING, "refuse") ||
        trd_option_is_set(machine->options, TRD_OPTION_NODES)) {
        return trd_check_matrix_size(names, error);
    }
    return TRD_REFUSE(error,
                      "it has %" PRId64 " names but only %" PRId64 " pairs, so values are "
                      "missing; --missing estimate fills them in",
                      names, pairs);
}

toroid_status trd_read_pair_list(toroid_machine *machine, trd_table *table, trd_measured *measured,
                                 toroid_error *error)
{
    trd_matrix *matrix = &measured->matrix;
    pair_list list = {.columns = trd_pairs_of(table),
                      .bandwidth = -1,
                      .message_size = trd_option_real(machine->options, TRD_OPTION_MESSAGE_SIZE)};
    TRD_TRY(choose_columns(&list, trd_option_text(machine->options, TRD_OPTION_MEASURE), error));
    TRD_TRY(trd_table_end_ragged(table, error));
    while (table->row.line > 0) {
        TRD_TRY(read_pair(&list, &matrix->labels, error));
        TRD_TRY(trd_table_next(table, error));
    }
    TRD_TRY(check_enough_pairs(machine, list.count, matrix->labels.count, error));
    TRD_TRY(trd_matrix_start(matrix, matrix->labels.count, error));
    const trd_span name = name_of_column(&list, list.columns.value);
    trd_describe_machine(machine, "list of pairs%s%s", name.length > 0 ? ", column " : "",
                         trd_quote(name).text);
    if (list.bandwidth >= 0) {
        trd_describe_machine(machine, " + %s / %s", trd_format_real(list.message_size).text,
                             trd_quote(name_of_column(&list, list.bandwidth)).text);
    }
    TRD_TRY(trd_find_what_is_measured(
        machine, table, list.columns.unit.length > 0 ? list.columns.unit : name, measured, error));
    return fill_matrix(machine, &list, matrix, error);
}
