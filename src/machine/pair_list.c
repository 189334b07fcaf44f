/* Lists with a line per pair: from, to, and one or more measurements. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "base/number.h"
#include "machine/formats.h"

#define SENDERS "src|source|from|sender|origin"
#define RECEIVERS "dst|dest|destination|to|receiver|target"

enum { MOST_TITLES = 16, MOST_COLUMNS = 256, FEW_NAMES = 1024 };

typedef struct pair_list {
    const trd_sheet *sheet;
    const trd_row *header; /* or NULL */
    const trd_row *first;
    const trd_row *end;
    char separator;
    bool named;        /* the header names the sender and the receiver */
    int64_t column[2]; /* of the sender and the receiver */
    int64_t value;     /* the column of the measurement */
    int64_t bandwidth; /* the column of a bandwidth that adds to it, or -1 */
    double message_size;
} pair_list;

/* The first column whose name is one of `words`, or starts with one as "src_region" does; or -1. */
static int64_t column_named(const trd_row *header, const char *words)
{
    trd_span rest = header->text;
    int64_t index = 0;
    for (trd_span name; trd_next_field(&rest, header->shape.separator, &name); index++) {
        const int64_t stem = (int64_t)strcspn(name.start, "_ -.");
        if (trd_word_index((trd_span){name.start, TRD_MIN(stem, name.length)}, words) >= 0) {
            return index;
        }
    }
    return -1;
}

static bool has_figures(const trd_row *row)
{
    return row->shape.numbers + row->shape.near_numbers > 0;
}

/* Two names without a value are a pair that lacks one, if the next row has the same sender. */
static bool is_bare_pair(const pair_list *list)
{
    const trd_span sender = trd_field_of_row(list->first, list->separator, 0);
    const trd_span next = trd_field_of_row(list->first + 1, list->separator, 0);
    return sender.length > 0 && sender.length == next.length &&
           memcmp(sender.start, next.start, (size_t)next.length) == 0;
}

static bool find_named_ends(pair_list *list)
{
    for (const trd_row *row = list->first; row + 1 < list->end && row < list->first + MOST_TITLES;
         row++) {
        const int64_t from = row->shape.numbers == 0 ? column_named(row, SENDERS) : -1;
        const int64_t to = from >= 0 ? column_named(row, RECEIVERS) : -1;
        if (to >= 0 && (row->shape.separator != ' ' || row->shape.filled == row[1].shape.filled)) {
            list->column[0] = from;
            list->column[1] = to;
            list->header = row;
            list->first = row + 1;
            return true;
        }
    }
    return false;
}

/* Unless a header names the ends, they are the first two columns; titles have another number of
 * fields than the last row, and a header has no figures. */
static pair_list lay_out(const trd_sheet *sheet)
{
    pair_list list = {.sheet = sheet,
                      .first = sheet->row,
                      .end = sheet->row + sheet->rows,
                      .separator = sheet->tokenizer->separator,
                      .column = {0, 1},
                      .bandwidth = -1};
    list.named = find_named_ends(&list);
    if (list.named) {
        return list;
    }
    while (list.first + 1 < list.end && list.first->shape.numbers == 0 &&
           list.first->shape.filled != list.end[-1].shape.filled && !is_bare_pair(&list)) {
        list.first++;
    }
    if (list.first + 1 < list.end && !has_figures(list.first) &&
        list.first->shape.filled == list.end[-1].shape.filled) {
        list.header = list.first++;
    }
    return list;
}

static bool starts_with_two_names(const trd_row *row, char separator)
{
    const trd_span second = trd_field_of_row(row, separator, 1);
    return row->shape.first == TRD_TOKEN_WORD && trd_word_index(second, "x") < 0 &&
           trd_read_numeral(second, 0).kind == TRD_TOKEN_WORD;
}

/* Three columns of numbers are pairs if there are more rows than a matrix has, with a header; or
 * if the rows are the three pairs of three processors. */
static bool is_numbered_pairs(const pair_list *list)
{
    const int64_t rows = list->end - list->first;
    const int32_t base = trd_number_after(trd_field_of_row(list->first, list->separator, 0), "");
    bool three_pairs = rows == 3;
    for (int64_t at = 0; at < rows; at++) {
        const trd_row *row = &list->first[at];
        const int32_t from = trd_number_after(trd_field_of_row(row, list->separator, 0), "");
        const int32_t to = trd_number_after(trd_field_of_row(row, list->separator, 1), "");
        if (at < 5 && (row->shape.filled != 3 || from < 0 || to < 0)) {
            return false;
        }
        three_pairs &= base <= 1 && from == base + at / 2 && to == base + 1 + (at > 0);
    }
    return rows > 4 || three_pairs;
}

/* A matrix with labels has a single name in each row. */
bool trd_is_pair_list(const trd_sheet *sheet)
{
    const pair_list list = lay_out(sheet);
    const trd_row *last = list.end - 1;
    return list.named || is_numbered_pairs(&list) ||
           (last->shape.numbers > 0 && starts_with_two_names(list.first, list.separator) &&
            starts_with_two_names(last, list.separator) &&
            list.first->shape.count <= last->shape.count);
}

static trd_span name_of_column(const pair_list *list, int64_t column)
{
    return list->header != NULL ? trd_field_of_row(list->header, list->separator, column)
                                : trd_span_of("");
}

static bool has_word(const trd_row *row, int64_t column)
{
    return trd_read_numeral(trd_field_of_row(row, row->shape.separator, column), 0).kind ==
           TRD_TOKEN_WORD;
}

static bool is_measurement(const pair_list *list, int64_t column)
{
    return column != list->column[0] && column != list->column[1] &&
           !(has_word(list->first, column) && has_word(list->end - 1, column));
}

static int merit_of_column(const pair_list *list, int64_t column, const char *measure)
{
    const trd_span name = name_of_column(list, column);
    if (measure != NULL) {
        const bool numbered = trd_number_after(trd_span_of(measure), "") == column + 1;
        const bool named =
            trd_starts_with(name, measure) && name.length == trd_span_of(measure).length;
        return numbered || named ? 2 : trd_mentions(name, measure);
    }
    return 1 + 2 * trd_mentions(name, "cost|latency|rtt|time|delay|distance") +
           trd_mentions(name, "avg|average|mean|median") + trd_names_bandwidth(name);
}

static toroid_status choose_column(pair_list *list, const char *measure, toroid_error *error)
{
    int best = 0;
    bool tied = false;
    trd_text offered = {.pool = list->sheet->pool};
    trd_text_put(&offered, "");
    const int64_t columns =
        TRD_MIN((list->header != NULL ? list->header : list->first)->shape.filled, MOST_COLUMNS);
    for (int64_t column = 0; column < columns; column++) {
        if (!is_measurement(list, column)) {
            continue;
        }
        const int merit = merit_of_column(list, column, measure);
        tied = merit == best || (tied && merit < best);
        list->value = merit > best ? column : list->value;
        best = TRD_MAX(best, merit);
        trd_text_printf(&offered, "%s%s", offered.length > 0 ? ", " : "",
                        list->header != NULL ? trd_quote(name_of_column(list, column)).text
                                             : trd_format_int(column + 1).text);
    }
    TRD_TRY(trd_pool_check(offered.pool, "a message", error));
    if (offered.length == 0) {
        return TRD_REFUSE_ROW(list->first, error, "the pair has no measurement");
    }
    if (best == 0 || tied) {
        return TRD_REFUSE(error, "choose one of its columns with --measure: %s", offered.bytes);
    }
    for (int64_t column = columns - 1; column >= 0 && list->message_size > 0; column--) {
        if (is_measurement(list, column) && trd_names_bandwidth(name_of_column(list, column)) &&
            !trd_names_bandwidth(name_of_column(list, list->value))) {
            list->bandwidth = column;
        }
    }
    return TOROID_OK;
}

/* Names keep the order in which they come; numbers are sorted. */
static toroid_status sort_numbers(trd_names *labels, toroid_error *error)
{
    int64_t *keys = TRD_NEW(labels->pool, labels->count, int64_t);
    TRD_TRY(trd_pool_check(labels->pool, "the labels", error));
    for (int32_t at = 0; at < labels->count; at++) {
        keys[at] = trd_number_after(trd_span_of(labels->name[at]), "") * (int64_t)INT32_MAX + at;
        if (keys[at] < 0) {
            return TOROID_OK;
        }
    }
    qsort(keys, (size_t)labels->count, sizeof *keys, trd_compare_int64);
    trd_names sorted = {.pool = labels->pool};
    for (int32_t at = 0, number = 0; at < labels->count; at++) {
        TRD_TRY(trd_names_add(&sorted, trd_span_of(labels->name[keys[at] % INT32_MAX]), &number,
                              error));
    }
    *labels = sorted;
    return TOROID_OK;
}

static toroid_status collect_labels(const pair_list *list, trd_names *labels, toroid_error *error)
{
    for (const trd_row *row = list->first; row < list->end; row++) {
        for (int32_t end = 0, number = 0; end < 2; end++) {
            const trd_span name = trd_field_of_row(row, list->separator, list->column[end]);
            if (name.length == 0) {
                return TRD_REFUSE_ROW(row, error, "it names no %s",
                                      end == 0 ? "sender" : "receiver");
            }
            TRD_TRY(trd_names_add(labels, name, &number, error));
        }
    }
    return sort_numbers(labels, error);
}

static toroid_status read_value(const pair_list *list, const trd_row *row, double *value,
                                toroid_error *error)
{
    const trd_span field = trd_field_of_row(row, list->separator, list->value);
    if (list->separator == ' ' && row->shape.count != list->first->shape.count) {
        return TRD_REFUSE_ROW(row, error,
                              "it has %" PRId64 " fields, but line %" PRId64 " has %" PRId64,
                              row->shape.count, list->first->line, list->first->shape.count);
    }
    TRD_TRY(trd_sheet_number(list->sheet, row, field, value, error));
    if (*value < 0) {
        return TRD_REFUSE_ROW(row, error, "%s is negative", trd_quote(field).text);
    }
    if (list->bandwidth >= 0) {
        double bandwidth = NAN;
        TRD_TRY(trd_sheet_number(list->sheet, row,
                                 trd_field_of_row(row, list->separator, list->bandwidth),
                                 &bandwidth, error));
        *value = bandwidth > 0 ? *value + list->message_size / bandwidth : NAN;
    }
    return TOROID_OK;
}

static toroid_status read_values(toroid_machine *machine, const pair_list *list,
                                 trd_measured *measured, toroid_error *error)
{
    const char *repeats = trd_option_text(machine->options, "repeats");
    const int rule = trd_choice_index("mean|least|most", repeats);
    int32_t *times =
        TRD_NEW(list->sheet->pool, (int64_t)measured->count * measured->count, int32_t);
    TRD_TRY(trd_pool_check(list->sheet->pool, "the pairs", error));
    int64_t repeated = 0;
    for (const trd_row *row = list->first; row < list->end; row++) {
        const int64_t from = trd_names_find(
            &measured->labels, trd_field_of_row(row, list->separator, list->column[0]));
        const int64_t to = trd_names_find(&measured->labels,
                                          trd_field_of_row(row, list->separator, list->column[1]));
        double value = NAN;
        TRD_TRY(read_value(list, row, &value, error));
        if (from == to) {
            continue;
        }
        /* A 0 must not vanish in a mean: it may be a measurement that failed. */
        if (isnan(value) || value == 0) {
            measured->line[from] = measured->line[from] == 0 ? row->line : measured->line[from];
        }
        double *held = &measured->value[from * measured->count + to];
        int32_t *count = &times[from * measured->count + to];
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
static toroid_status check_enough_pairs(const toroid_machine *machine, const pair_list *list,
                                        int64_t names, toroid_error *error)
{
    const int64_t pairs = list->end - list->first;
    if (names <= FEW_NAMES || pairs >= names * (names - 1) / 2 ||
        !trd_option_equals(machine->options, "missing", "refuse") ||
        trd_option_is_set(machine->options, "nodes")) {
        return TOROID_OK;
    }
    return TRD_REFUSE(error,
                      "it has %" PRId64 " names but only %" PRId64 " pairs, so values are "
                      "missing; --missing estimate fills them in",
                      names, pairs);
}

toroid_status trd_read_pair_list(toroid_machine *machine, const trd_sheet *sheet,
                                 trd_measured *measured, toroid_error *error)
{
    pair_list list = lay_out(sheet);
    list.message_size = trd_option_real(machine->options, "message-size");
    TRD_TRY(choose_column(&list, trd_option_text(machine->options, "measure"), error));
    TRD_TRY(collect_labels(&list, &measured->labels, error));
    TRD_TRY(check_enough_pairs(machine, &list, measured->labels.count, error));
    TRD_TRY(trd_measured_start(measured, measured->labels.count, error));
    measured->bandwidths = trd_names_bandwidth(name_of_column(&list, list.value));
    trd_describe_machine(machine, "list of pairs");
    if (list.header != NULL) {
        trd_describe_machine(machine, ", column %s",
                             trd_quote(name_of_column(&list, list.value)).text);
    }
    if (list.bandwidth >= 0) {
        trd_describe_machine(machine, " + %s / %s", trd_format_real(list.message_size).text,
                             trd_quote(name_of_column(&list, list.bandwidth)).text);
    }
    return read_values(machine, &list, measured, error);
}
