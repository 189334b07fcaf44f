/* Costs from a matrix: one of those in a table, or an array in any format of a grid. */
#include <math.h>

#include "machine/read/formats.h"

/* Of the tables that CUDA's p2pBandwidthLatencyTest prints, the one that programs meet. */
#define USUAL_TITLE "Unidirectional P2P=Enabled Bandwidth"

/* The last line above the matrix that is neither a comment nor its labels. */
static trd_span title_of(const trd_table *table)
{
    for (int64_t at = table->first_row - 1; at >= 0; at--) {
        const trd_line *line = &table->sample[at];
        if (!line->comment && line->number != table->header.line &&
            trd_shape_of_line(line->text, table->tokenizer->separator).names > 0) {
            return line->text;
        }
    }
    return trd_span_of("");
}

static toroid_status describe(toroid_machine *machine, const trd_table *table,
                              trd_measured *measured, toroid_error *error)
{
    const trd_matrix *matrix = &measured->matrix;
    const trd_span title = title_of(table);
    trd_describe_machine(machine, "%d x %d matrix%s", matrix->size, matrix->size,
                         matrix->labels.count > 0 ? " with labels" : "");
    if (title.length > 0) {
        measured->gpus = trd_mentions(title, "P2P=");
        trd_describe_machine(machine, " under \"%s\"", trd_quote(title).text);
    }
    return trd_find_what_is_measured(machine, table, matrix->corner, measured, error);
}

static toroid_status use_qaplib(toroid_machine *machine, const char *measure, toroid_error *error)
{
    trd_describe_machine(machine, "QAPLIB file, its %s matrix",
                         measure != NULL ? measure : "first");
    return measure == NULL || trd_choice_index("first|second", measure) >= 0
               ? TOROID_OK
               : TRD_REFUSE(error, "for a QAPLIB file, --measure is first or second");
}

toroid_status trd_read_matrix(toroid_machine *machine, trd_table *table, trd_measured *measured,
                              toroid_error *error)
{
    const char *measure = trd_option_text(machine->options, TRD_OPTION_MEASURE);
    const int which = trd_option_equals(machine->options, TRD_OPTION_MEASURE, "second");
    trd_matrix *matrix = &measured->matrix;
    trd_text titles = {.pool = table->pool};
    for (bool first = true; table->row.line > 0; first = false) {
        *matrix = (trd_matrix){.labels.pool = table->pool};
        TRD_TRY(trd_matrix_read(table, which, TRD_MOST_MATRIX_SITES, matrix, error));
        const trd_table own = *table;
        const trd_span title = title_of(table);
        if (trd_mentions(title, measure != NULL ? measure : USUAL_TITLE)) {
            return describe(machine, table, measured, error);
        }
        TRD_TRY(own.row.line > 0 ? trd_table_reopen(table, error) : TOROID_OK);
        if (first && table->row.line == 0 && (measure == NULL || matrix->qaplib)) {
            return matrix->qaplib ? use_qaplib(machine, measure, error)
                                  : describe(machine, &own, measured, error);
        }
        if (first && title.length == 0 && table->row.line > 0) {
            return TRD_REFUSE_AT(own.row.line, error, "\"%s\" is not a row of the matrix",
                                 trd_quote(table->sample[0].text).text);
        }
        if (title.length > 0 && titles.length < (int64_t)sizeof error->message) {
            trd_text_printf(&titles, "%s\"%s\"", titles.length > 0 ? ", " : "",
                            trd_quote(title).text);
        }
        trd_pool_release(table->pool, matrix->value);
    }
    TRD_TRY(trd_pool_check(table->pool, "a message", error));
    return TRD_REFUSE(error, "choose a matrix with --measure and words from its title: %s",
                      titles.length > 0 ? titles.bytes : "but it has no titles");
}

toroid_status trd_use_array(toroid_machine *machine, const toroid_grid *array,
                            trd_measured *measured, toroid_error *error)
{
    TRD_TRY(trd_pool_check(&array->pool, "the costs", error));
    const int64_t size = array->geometry.side[0];
    trd_matrix *matrix = &measured->matrix;
    if (array->geometry.axes != 2 || array->geometry.side[1] != size) {
        return TRD_REFUSE(error, "a matrix of costs is square, but this array is %s",
                          trd_sides_label(array->geometry.axes, array->geometry.side).text);
    }
    if (array->sparse && array->entries.value == NULL) {
        return TRD_REFUSE(error, "this Matrix Market file has no values to take as costs");
    }
    TRD_TRY(trd_check_matrix_size(size, error));
    TRD_TRY(trd_matrix_start(matrix, size, error));
    const trd_entries *entries = &array->entries;
    for (int64_t at = 0; array->sparse && at < entries->count; at++) {
        matrix->value[entries->row[at] * size + entries->column[at]] = entries->value[at];
    }
    for (int64_t cell = 0; !array->sparse && cell < size * size; cell++) {
        const bool absent = array->absent != NULL && array->absent[cell];
        matrix->value[cell] = absent ? NAN : trd_grid_value(array, cell);
    }
    measured->bandwidths = trd_names_bandwidth(trd_span_of(array->source.description));
    trd_describe_machine(machine, "%d x %d matrix, %s", matrix->size, matrix->size,
                         array->source.description);
    return TOROID_OK;
}
