/* Square and triangular matrices in text. */
#include <math.h>

#include "base/arithmetic.h"
#include "machine/formats.h"
#include "machine/matrix_block.h"

/* Where the rows of a file go. */
typedef struct matrix_form {
    int64_t size;
    int64_t first_row; /* 1 if the empty first row of a triangle is left out */
    bool upper;        /* each row starts one column further right */
    int64_t first_column;
} matrix_form;

static int64_t length_of(const trd_matrix_block *block, int64_t row)
{
    return block->row[row].shape.filled - block->labelled;
}

static bool lengths_step_by(const trd_matrix_block *block, int64_t step)
{
    for (int64_t row = 1; row < block->rows; row++) {
        if (length_of(block, row) != length_of(block, row - 1) + step) {
            return false;
        }
    }
    return true;
}

static double value_in(const trd_matrix_block *block, int64_t row, int64_t column)
{
    const trd_row *line = &block->row[row];
    return trd_read_numeral(trd_field_of_row(line, line->shape.separator, column + block->labelled),
                            0)
        .value;
}

/* Labels, or empty fields that pad the rows, give the size. Else a diagonal is told by its zeros.
 */
static bool has_diagonal(const trd_matrix_block *block, bool upper)
{
    bool zeros = true;
    for (int64_t row = 0; row < block->rows && zeros; row++) {
        zeros = !(value_in(block, row, upper ? 0 : row) > 0);
    }
    if (zeros || block->header == NULL) {
        return zeros ||
               (block->rows > 1 && (block->labelled || (!upper && block->rows > 2 &&
                                                        block->row->shape.count == block->rows)));
    }
    return block->header->shape.words + block->header->shape.numbers <=
           block->rows + (block->labelled && block->header->shape.first != TRD_TOKEN_EMPTY);
}

static toroid_status check_square(const trd_matrix_block *block, int64_t size, toroid_error *error)
{
    const int64_t usual = length_of(block, 0);
    bool alike = true;
    for (int64_t row = 0; row < block->rows; row++) {
        alike &= length_of(block, row) == usual;
    }
    for (int64_t row = 0; row < block->rows; row++) {
        const trd_row *line = &block->row[row];
        if (length_of(block, row) <= size && line->shape.count - block->labelled >= size) {
            continue;
        }
        if (alike) {
            return TRD_REFUSE(error,
                              "lines %" PRId64 " to %" PRId64 " have %" PRId64 " rows of %" PRId64
                              " values, but a matrix of costs is square",
                              block->row->line, block->row[block->rows - 1].line, block->rows,
                              usual);
        }
        return TRD_REFUSE_ROW(line, error,
                              "it has %" PRId64 " values, but the matrix has %" PRId64 " rows",
                              length_of(block, row), size);
    }
    return TOROID_OK;
}

static toroid_status find_form(const trd_matrix_block *block, matrix_form *form,
                               toroid_error *error)
{
    const int64_t rows = block->rows;
    *form = (matrix_form){.size = rows};
    if (length_of(block, 0) <= 1 && lengths_step_by(block, 1)) {
        form->first_row = length_of(block, 0) == 1 && !has_diagonal(block, false);
        form->size += form->first_row;
        return TOROID_OK;
    }
    if (length_of(block, rows - 1) <= 1 && lengths_step_by(block, -1) &&
        !isnan(value_in(block, 0, 0))) {
        const bool has_tip = length_of(block, rows - 1) == 0;
        form->upper = true;
        form->first_column = has_tip || !has_diagonal(block, true);
        form->size += form->first_column - has_tip;
        return TOROID_OK;
    }
    /* The last row of an upper triangle may have been only separators. */
    form->size += length_of(block, 0) == rows + 1 && isnan(value_in(block, rows - 1, rows - 1)) &&
                  isnan(value_in(block, rows - 1, 0));
    return check_square(block, form->size, error);
}

static toroid_status read_row(const trd_sheet *sheet, const trd_row *line, int64_t column,
                              double *values, toroid_error *error)
{
    trd_span rest = line->text;
    trd_span field;
    for (int64_t left = line->shape.filled;
         left > 0 && trd_next_field(&rest, line->shape.separator, &field); left--, column++) {
        if (column >= 0) {
            TRD_TRY(trd_sheet_number(sheet, line, field, &values[column], error));
        }
    }
    return TOROID_OK;
}

static toroid_status add_label(trd_names *labels, const trd_row *line, trd_span label,
                               toroid_error *error)
{
    int32_t number = trd_names_find(labels, label);
    if (number >= 0) {
        return TRD_REFUSE_ROW(line, error, "the label \"%s\" comes twice", trd_quote(label).text);
    }
    return trd_names_add(labels, label, &number, error);
}

static toroid_status read_header(const trd_row *header, trd_measured *measured, toroid_error *error)
{
    trd_span rest = header->text;
    trd_span field;
    for (int64_t left = header->shape.filled;
         left > 0 && trd_next_field(&rest, header->shape.separator, &field); left--) {
        if (left <= measured->count) {
            TRD_TRY(add_label(&measured->labels, header, field, error));
        }
    }
    return TOROID_OK;
}

/* The header's labels come first. A row goes where its label is among them, if it is there. */
static toroid_status place_row(const trd_matrix_block *block, int64_t at, trd_measured *measured,
                               int64_t *row, toroid_error *error)
{
    const trd_row *line = &block->row[at];
    const trd_span label = trd_field_of_row(line, line->shape.separator, 0);
    if (measured->labels.count < measured->count) {
        return block->rows == measured->count ? add_label(&measured->labels, line, label, error)
                                              : TOROID_OK;
    }
    const int32_t named = trd_names_find(&measured->labels, label);
    *row = named >= 0 ? named : *row;
    if (measured->line[*row] > 0) {
        return TRD_REFUSE_ROW(line, error, "the row of \"%s\" is already in line %" PRId64,
                              trd_quote(trd_span_of(measured->labels.name[*row])).text,
                              measured->line[*row]);
    }
    return TOROID_OK;
}

static void describe(toroid_machine *machine, const trd_matrix_block *block, trd_measured *measured)
{
    trd_describe_machine(machine, "%d x %d matrix", measured->count, measured->count);
    if (block->header != NULL || block->labelled) {
        trd_describe_machine(machine, " with labels");
    }
    if (block->title != NULL && block->title->shape.words > 0) {
        const trd_span title = block->title->text;
        measured->bandwidths =
            trd_names_bandwidth(title) && !trd_mentions(title, "latency|cost|time");
        measured->gpus = trd_mentions(title, "P2P=");
        trd_describe_machine(machine, " under \"%s\"", trd_quote(title).text);
    }
}

toroid_status trd_read_matrix(toroid_machine *machine, const trd_sheet *sheet,
                              trd_measured *measured, toroid_error *error)
{
    trd_matrix_block block;
    matrix_form form;
    TRD_TRY(trd_find_matrix(sheet, machine->options, &block, error));
    TRD_TRY(find_form(&block, &form, error));
    TRD_TRY(trd_measured_start(measured, form.size, error));
    if (block.header != NULL && block.header->shape.filled >= form.size) {
        TRD_TRY(read_header(block.header, measured, error));
    }
    for (int64_t at = 0; at < block.rows; at++) {
        int64_t row = at + form.first_row;
        if (block.labelled) {
            TRD_TRY(place_row(&block, at, measured, &row, error));
        }
        measured->line[row] = block.row[at].line;
        double *values =
            measured->value + row * form.size + (form.upper ? at + form.first_column : 0);
        TRD_TRY(read_row(sheet, &block.row[at], -block.labelled, values, error));
    }
    describe(machine, &block, measured);
    return TOROID_OK;
}
