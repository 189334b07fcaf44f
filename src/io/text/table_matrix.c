#include "io/text/table_matrix.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"

typedef struct row {
    trd_span label; /* its first field */
    int64_t start;  /* of its values */
    int64_t length; /* up to the last field that is not empty */
    int64_t room;   /* with the empty ones that follow */
    int64_t line;
} row;

/* The rows as they stand in the file. */
typedef struct matrix_block {
    trd_table *table;
    trd_fields header;
    bool labelled;
    row *row;
    int64_t rows;
    int64_t row_capacity;
    double *value;
    int64_t values;
    int64_t value_capacity;
} matrix_block;

toroid_status trd_matrix_start(trd_matrix *matrix, int64_t size, toroid_error *error)
{
    trd_pool *pool = matrix->labels.pool;
    matrix->line = TRD_NEW(pool, size, int64_t);
    matrix->value = TRD_NEW(pool, size * size, double);
    TRD_TRY(trd_pool_check(pool, "the matrix", error));
    matrix->size = (int32_t)size;
    for (int64_t at = 0; at < size * size; at++) {
        matrix->value[at] = NAN;
    }
    return TOROID_OK;
}

toroid_status trd_matrix_select(trd_matrix *matrix, const int32_t *kept, int32_t count,
                                toroid_error *error)
{
    int32_t same = 0;
    while (same < count && kept[same] == same) {
        same++;
    }
    if (same == matrix->size) {
        return TOROID_OK;
    }
    const trd_matrix old = *matrix;
    matrix->labels = (trd_names){.pool = old.labels.pool};
    TRD_TRY(trd_matrix_start(matrix, count, error));
    for (int32_t from = 0, number = 0; from < count; from++) {
        TRD_TRY(trd_names_add(&matrix->labels, trd_span_of(old.labels.name[kept[from]]), &number,
                              error));
        matrix->line[from] = old.line[kept[from]];
        for (int32_t to = 0; to < count; to++) {
            matrix->value[(int64_t)from * count + to] =
                old.value[(int64_t)kept[from] * old.size + kept[to]];
        }
    }
    trd_pool_release(old.labels.pool, old.value);
    return TOROID_OK;
}

static double value_at(const matrix_block *b, int64_t at, int64_t column)
{
    return column < b->row[at].length ? b->value[b->row[at].start + column] : NAN;
}

/* "X" and "-" mark a diagonal. A word in the corner may yet turn out to head a column of labels. */
static toroid_status read_value(matrix_block *b, int64_t column, double *value, toroid_error *error)
{
    const trd_span field = b->table->row.field[column];
    const bool corner = column == 0 && b->rows == 0 && trd_kind_of_field(field) > TRD_NUMBER;
    *value = NAN;
    TRD_TRY(corner || trd_word_index(field, "x|-") >= 0
                ? TOROID_OK
                : trd_table_number(b->table, column, value, error));
    return isinf(*value) ? TRD_REFUSE_AT(b->table->row.line, error, "\"%s\" is not finite",
                                         trd_quote(field).text)
                         : TOROID_OK;
}

static toroid_status add_row(matrix_block *b, toroid_error *error)
{
    const trd_fields *fields = &b->table->row;
    trd_pool *pool = b->table->pool;
    const row added = {trd_copy_span(pool, fields->field[0]), b->values,
                       fields->filled - b->labelled, fields->count - b->labelled, fields->line};
    b->row = trd_pool_grow(pool, b->row, &b->row_capacity, b->rows + 1, sizeof *b->row);
    b->value = trd_pool_grow(pool, b->value, &b->value_capacity, b->values + added.length + 1,
                             sizeof *b->value);
    TRD_TRY(trd_pool_check(pool, "the matrix", error));
    TRD_TRY(trd_table_refuse_total(b->table, fields, 0, error));
    for (int64_t column = b->labelled; column < fields->filled; column++) {
        TRD_TRY(read_value(b, column, &b->value[b->values++], error));
    }
    b->row[b->rows++] = added;
    return TOROID_OK;
}

/* A row with a stray word is still one, so that the word is refused and the row not skipped. */
static bool ends_matrix(const matrix_block *b)
{
    const trd_fields *fields = &b->table->row;
    if (trd_kind_of_field(fields->field[0]) != TRD_NAME) {
        return false;
    }
    const trd_line_shape shape = trd_shape_of_line(b->table->text, b->table->tokenizer->separator);
    const row *last = &b->row[b->rows - 1];
    if (b->labelled && shape.filled == 1) { /* the tip of a triangle */
        return last->length != 1 && shape.count != last->room + 1;
    }
    const bool complete = b->rows >= b->row[0].length && b->rows >= last->length;
    return shape.names > shape.values + b->labelled || (complete && !b->labelled);
}

static toroid_status read_rows(matrix_block *b, int32_t most_rows, toroid_error *error)
{
    do {
        TRD_TRY(add_row(b, error));
        if ((double)b->values > 2.0 * (most_rows + 1.0) * (most_rows + 1.0)) {
            return TRD_REFUSE(error, "a matrix may have up to %d rows", most_rows);
        }
        TRD_TRY(trd_table_next(b->table, error));
    } while (b->table->row.line > 0 && !ends_matrix(b));
    return TOROID_OK;
}

static bool counts_up(const matrix_block *b, bool down)
{
    const int64_t count = down ? b->rows : b->row->length;
    const double base = value_at(b, 0, 0);
    bool counts = base == 0 || base == 1;
    for (int64_t at = 1; counts && at < count; at++) {
        counts = value_at(b, down ? at : 0, down ? 0 : at) == base + (double)at;
    }
    return counts;
}

/* Whether the first row and column, but for the corner, hold the same whole numbers, once each. */
static toroid_status edges_agree(const matrix_block *b, const trd_fields *top, bool *agree,
                                 toroid_error *error)
{
    trd_names seen = {.pool = b->table->pool};
    *agree = top->filled == b->rows && b->rows > 1;
    for (int32_t at = 1, number = 0; *agree && at < b->rows; at++) {
        TRD_TRY(trd_names_add(&seen, top->field[at], &number, error));
        *agree = number == at - 1 && trd_number_after(top->field[at], "") >= 0;
    }
    for (int64_t at = 1; *agree && at < b->rows; at++) {
        *agree = trd_names_find(&seen, b->row[at].label) >= 0;
    }
    return TOROID_OK;
}

static void take_header(matrix_block *b, const trd_fields *top)
{
    b->header = *top;
    b->row++;
    b->rows--;
}

static void take_labels(matrix_block *b)
{
    for (row *r = b->row; r < b->row + b->rows; r++) {
        *r = (row){r->label, r->start + 1, r->length - 1, r->room - 1, r->line};
    }
    b->labelled = true;
}

/* Distances along a line count up in the first column, as labels do. */
static bool lacks_last_row(const matrix_block *b)
{
    int64_t at = 0;
    while (at < b->rows && value_at(b, at, at) == 0) {
        at++;
    }
    return at == b->rows;
}

/* Numbers are labels only where they could not be the values of a square matrix. */
static toroid_status find_numbered_labels(matrix_block *b, const trd_fields *top,
                                          toroid_error *error)
{
    const trd_text_kind corner = trd_kind_of_field(top->field[0]);
    const int64_t width = b->row[b->rows - 1].length;
    bool agree = false;
    TRD_TRY(corner != TRD_NUMBER ? edges_agree(b, top, &agree, error) : TOROID_OK);
    if (agree) {
        /* A symmetric matrix with an empty diagonal has such edges too, but no 0 in them. */
        const bool bare = isnan(value_at(b, 1, 1)) &&
                          (corner == TRD_EMPTY || trd_word_index(top->field[0], "x|-") >= 0);
        if (bare && value_at(b, 0, 1) == 1 && value_at(b, 0, b->rows - 1) == (double)b->rows - 1) {
            return TRD_REFUSE_AT(
                top->line, error,
                "it could be labels or values; say --header both or --header none");
        }
        if (!bare || value_at(b, 0, 1) == 0) {
            take_header(b, top);
            take_labels(b);
        }
        return TOROID_OK;
    }
    if (b->header.line == 0 && top->filled == b->rows - 1 && width >= top->filled &&
        counts_up(b, false)) {
        take_header(b, top);
    }
    const bool named_corner = b->header.filled == b->rows + 1;
    if (b->rows > 1 && width == b->rows + 1 && b->row->length == width &&
        (named_corner || (counts_up(b, true) && !lacks_last_row(b)))) {
        take_labels(b);
    }
    return TOROID_OK;
}

/* Where the rows of a file go. */
typedef struct matrix_form {
    int64_t size;
    int64_t first_row; /* 1 if the empty first row of a triangle is left out */
    bool upper;        /* each row starts one column further right */
    int64_t first_column;
} matrix_form;

static bool lengths_step_by(const matrix_block *b, int64_t step)
{
    int64_t at = 1;
    while (at < b->rows && b->row[at].length == b->row[at - 1].length + step) {
        at++;
    }
    return at == b->rows;
}

/* Labels, or empty fields that pad the rows, give the size. Else zeros show a diagonal. */
static bool has_diagonal(const matrix_block *b, bool upper)
{
    bool zeros = true;
    for (int64_t at = 0; at < b->rows && zeros; at++) {
        zeros = !(value_at(b, at, upper ? 0 : at) > 0);
    }
    if (zeros || b->header.line > 0) {
        return zeros || b->header.filled - b->labelled <= b->rows;
    }
    return b->rows > 1 && (b->labelled || (!upper && b->rows > 2 && b->row->room == b->rows));
}

static toroid_status check_square(const matrix_block *b, int64_t size, toroid_error *error)
{
    for (const row *r = b->row; r < b->row + b->rows; r++) {
        if (r->length <= size && r->room >= size) {
            continue;
        }
        if (lengths_step_by(b, 0)) {
            return TRD_REFUSE(error,
                              "lines %" PRId64 " to %" PRId64 " have %" PRId64 " rows of %" PRId64
                              " values, but the matrix must be square; a list of pairs needs a "
                              "header that names its ends, as \"from,to,value\" does",
                              b->row->line, b->row[b->rows - 1].line, b->rows, r->length);
        }
        return TRD_REFUSE_AT(r->line, error,
                             "it has %" PRId64 " values, but the matrix has %" PRId64 " rows",
                             r->length, size);
    }
    return TOROID_OK;
}

static toroid_status find_form(const matrix_block *b, matrix_form *f, toroid_error *error)
{
    const int64_t first = b->row->length;
    const int64_t last = b->row[b->rows - 1].length;
    *f = (matrix_form){.size = b->rows};
    if (first <= 1 && lengths_step_by(b, 1)) {
        f->first_row = first == 1 && !has_diagonal(b, false);
        f->size += f->first_row;
        return TOROID_OK;
    }
    if (last <= 1 && lengths_step_by(b, -1) && !isnan(value_at(b, 0, 0))) {
        f->upper = true;
        f->first_column = last == 0 || !has_diagonal(b, true);
        f->size += f->first_column - (last == 0);
        return TOROID_OK;
    }
    /* The last row of an upper triangle may have been only separators. */
    f->size += first == b->rows + 1 && isnan(value_at(b, b->rows - 1, b->rows - 1)) &&
               isnan(value_at(b, b->rows - 1, 0));
    return check_square(b, f->size, error);
}

static toroid_status add_label(trd_names *labels, trd_span label, int64_t line, toroid_error *error)
{
    int32_t number = trd_names_find(labels, label);
    return number < 0
               ? trd_names_add(labels, label, &number, error)
               : TRD_REFUSE_AT(line, error, "the label \"%s\" comes twice", trd_quote(label).text);
}

/* Takes the labels of the columns, or else those of the rows. `*matched` tells whether the rows
 * have the labels of the columns, and so go by them. */
static toroid_status read_labels(const matrix_block *b, trd_matrix *matrix, bool *matched,
                                 toroid_error *error)
{
    const int64_t spare = b->header.filled - matrix->size;
    const bool headed = spare == 0 || spare == 1;
    matrix->corner = spare == 1 ? b->header.field[0] : trd_span_of("");
    for (int64_t at = 0; at < matrix->size && (headed || (b->labelled && b->rows == matrix->size));
         at++) {
        TRD_TRY(add_label(&matrix->labels, headed ? b->header.field[spare + at] : b->row[at].label,
                          headed ? b->header.line : b->row[at].line, error));
    }
    const row *stranger = NULL;
    *matched = false;
    for (const row *r = b->row; headed && b->labelled && r < b->row + b->rows; r++) {
        const bool found = trd_names_find(&matrix->labels, r->label) >= 0;
        stranger = stranger == NULL && !found ? r : stranger;
        *matched |= found;
    }
    if (*matched && stranger != NULL) {
        return TRD_REFUSE_AT(stranger->line, error,
                             "the label \"%s\" is not among those of the columns",
                             trd_quote(stranger->label).text);
    }
    return TOROID_OK;
}

static toroid_status fill_matrix(const matrix_block *b, const matrix_form *f, trd_matrix *matrix,
                                 toroid_error *error)
{
    bool matched = false;
    TRD_TRY(read_labels(b, matrix, &matched, error));
    for (int64_t at = 0; at < b->rows; at++) {
        const row *r = &b->row[at];
        const int64_t place =
            matched ? trd_names_find(&matrix->labels, r->label) : at + f->first_row;
        if (matrix->line[place] > 0) {
            return TRD_REFUSE_AT(r->line, error, "the row of \"%s\" is already in line %" PRId64,
                                 trd_quote(r->label).text, matrix->line[place]);
        }
        matrix->line[place] = r->line;
        memcpy(matrix->value + place * f->size + (f->upper ? at + f->first_column : 0),
               b->value + r->start, sizeof *b->value * (size_t)r->length);
    }
    return TOROID_OK;
}

/* QAPLIB: the size n, perhaps the best known cost, and two matrices whose rows may be broken
 * anywhere. A triangle starts with a short row too, but its next is only one longer. */
static bool is_qaplib(const matrix_block *b)
{
    const double size = value_at(b, 0, 0);
    return b->rows >= 3 && !b->labelled && b->row->length <= 2 && size >= 2 &&
           trd_number_after(b->row->label, "") >= 0 &&
           ((double)(b->values - b->row->length) == 2 * size * size ||
            (b->row[1].length > b->row->length + 1 && (double)b->rows > size + 1));
}

static toroid_status take_qaplib(const matrix_block *b, int which, trd_matrix *matrix,
                                 toroid_error *error)
{
    const int64_t size = (int64_t)value_at(b, 0, 0);
    if (b->values - b->row->length != 2 * size * size) {
        return TRD_REFUSE_AT(b->row->line, error,
                             "QAPLIB's two matrices of size %" PRId64 " have %" PRId64
                             " numbers, but %" PRId64 " follow",
                             size, 2 * size * size, b->values - b->row->length);
    }
    TRD_TRY(trd_matrix_start(matrix, size, error));
    memcpy(matrix->value, b->value + b->row->length + which * size * size,
           sizeof *b->value * (size_t)(size * size));
    matrix->qaplib = true;
    return TOROID_OK;
}

static toroid_status arrange(matrix_block *b, const trd_fields *top, toroid_error *error)
{
    const trd_table *table = b->table;
    if (b->rows > 2 && b->row->length == 1 && value_at(b, 0, 0) == (double)b->rows - 1 &&
        b->row[1].length > 2) { /* the size, on a line of its own */
        b->row++;
        b->rows--;
        return TOROID_OK;
    }
    if (table->form.labels == TRD_LABELS_AUTO && !b->labelled) {
        TRD_TRY(find_numbered_labels(b, top, error));
        /* Words between blanks are as likely a sentence. */
        if (table->tokenizer->separator == ' ' && !b->labelled && b->header.line != top->line) {
            b->header = (trd_fields){0};
        }
    }
    if (!b->labelled && trd_kind_of_field(b->row->label) > TRD_NUMBER &&
        trd_word_index(b->row->label, "x|-") < 0) {
        return TRD_REFUSE_AT(b->row->line, error,
                             "\"%s\" is not a number; for labels, say --header column or both",
                             trd_quote(b->row->label).text);
    }
    return TOROID_OK;
}

toroid_status trd_matrix_read(trd_table *table, int which, int32_t most_rows, trd_matrix *matrix,
                              toroid_error *error)
{
    matrix_block b = {.table = table, .header = table->header, .labelled = table->labelled};
    trd_fields top = {0};
    TRD_TRY(trd_table_split(table, &table->sample[table->next - 1], &top, error));
    TRD_TRY(read_rows(&b, most_rows, error));
    if (is_qaplib(&b)) {
        return take_qaplib(&b, which, matrix, error);
    }
    matrix_form f;
    TRD_TRY(arrange(&b, &top, error));
    TRD_TRY(find_form(&b, &f, error));
    if (f.size > most_rows) {
        return TRD_REFUSE(error, "a matrix may have up to %d rows, not %" PRId64, most_rows,
                          f.size);
    }
    TRD_TRY(trd_matrix_start(matrix, f.size, error));
    TRD_TRY(fill_matrix(&b, &f, matrix, error));
    table->header.line = b.header.line;
    trd_pool_release(table->pool, b.value);
    return TOROID_OK;
}
