#include "place/pattern/table.h"

#include "base/arithmetic.h"
#include "io/text/table_matrix.h"
#include "io/text/table_pairs.h"
#include "machine/machine.h"

static toroid_status read_message(const trd_pairs *pairs, trd_messages *messages, int64_t *ranks,
                                  toroid_error *error)
{
    const trd_fields *row = &pairs->table->row;
    int64_t end[2];
    for (int at = 0; at < 2; at++) {
        const trd_span field = trd_column_text(row, pairs->end[at]);
        const double rank = trd_read_numeral(field, '.').value;
        if (!(rank >= 0 && rank < TRD_MOST_PROCESSORS) || rank != (double)(int64_t)rank) {
            return TRD_REFUSE_AT(row->line, error, "\"%s\" is not a rank from 0 to %d",
                                 trd_quote(field).text, TRD_MOST_PROCESSORS - 1);
        }
        end[at] = (int64_t)rank;
        *ranks = TRD_MAX(*ranks, end[at] + 1);
    }
    double amount = 1;
    TRD_TRY(pairs->value >= 0 ? trd_pairs_value(pairs, pairs->value, &amount, error) : TOROID_OK);
    return trd_in_line(row->line, trd_add_checked_message(messages, end[0], end[1], amount, error),
                       error);
}

/* The option "measure" is the machine's, so the header alone chooses the column. */
static toroid_status read_pairs(trd_pairs *pairs, toroid_pattern *pattern, toroid_error *error)
{
    trd_table *table = pairs->table;
    const toroid_status status =
        trd_pairs_choose(pairs, NULL, "byte|traffic|volume|amount|size|weight", error);
    TRD_TRY(status == TOROID_BAD_INPUT
                ? TRD_REFUSE_AT(table->header.line, error,
                                "several columns could be the traffic; call just one \"bytes\"")
                : status);
    TRD_TRY(trd_table_end_ragged(table, error));
    trd_messages messages = {.pool = &pattern->pool};
    int64_t ranks = 0;
    while (table->row.line > 0) {
        TRD_TRY(read_message(pairs, &messages, &ranks, error));
        TRD_TRY(trd_table_next(table, error));
    }
    return trd_pattern_use(pattern, ranks, &messages, "a list of messages", error);
}

/* Labels that number the ranks put them in order, however they were sorted. */
static toroid_status order_ranks(trd_matrix *matrix, toroid_error *error)
{
    int32_t *order = NULL;
    bool gaps = false;
    TRD_TRY(trd_order_by_number(&matrix->labels, &order, &gaps, error));
    if (order != NULL && gaps && trd_is_digit(matrix->labels.name[0][0])) {
        return TRD_REFUSE(error, "its labels leave out some ranks; give each rank a row and a "
                                 "column, or remove the labels");
    }
    return order != NULL && !gaps ? trd_matrix_select(matrix, order, matrix->size, error)
                                  : TOROID_OK;
}

/* Of a QAPLIB file it takes the matrix that the machine leaves. */
static toroid_status read_matrix(trd_table *table, const toroid_options *options,
                                 toroid_pattern *pattern, toroid_error *error)
{
    trd_matrix matrix = {.labels.pool = table->pool};
    const int which = !trd_option_equals(options, TRD_OPTION_MEASURE, "second");
    TRD_TRY(trd_matrix_read(table, which, TRD_MOST_PROCESSORS, &matrix, error));
    if (table->row.line > 0) {
        return TRD_REFUSE_AT(table->row.line, error, "\"%s\" is not a row of the matrix",
                             trd_quote(table->text).text);
    }
    TRD_TRY(order_ranks(&matrix, error));
    const int64_t ranks = matrix.size;
    trd_messages messages = {.pool = &pattern->pool};
    for (int64_t at = 0; at < ranks * ranks; at++) {
        TRD_TRY(trd_in_line(
            matrix.line[at / ranks],
            trd_add_checked_message(&messages, at / ranks, at % ranks, matrix.value[at], error),
            error));
    }
    return trd_pattern_use(
        pattern, ranks, &messages,
        matrix.qaplib ? "the flows of a QAPLIB file" : "traffic from row to column", error);
}

toroid_status trd_traffic_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                     toroid_pattern *pattern, toroid_error *error)
{
    const trd_table_form form = trd_square_form(options);
    trd_table table;
    TRD_TRY(trd_table_open(tokenizer, &form, &table, error));
    if (table.row.line == 0) {
        return TRD_REFUSE(error, "it holds no rows of numbers");
    }
    trd_pairs pairs = trd_pairs_of(&table);
    return trd_header_names_pairs(&table) ? read_pairs(&pairs, pattern, error)
                                          : read_matrix(&table, options, pattern, error);
}
