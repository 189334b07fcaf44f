#include "io/table.h"

#include <math.h>

#include "base/arithmetic.h"
#include "io/source.h"
#include "io/table_labels.h"

typedef struct reader {
    trd_tokenizer *tokenizer;
    trd_pool *pool;
    trd_labels labels;
    trd_row_shape typical;
    trd_table table;
    int64_t capacity;
    int64_t titles;
    int64_t named_columns;

    int coordinates;
    int picks; /* 0 where every column is read */
    int64_t pick[3];

    int64_t fewest; /* fields in any row */
    int64_t fewest_line;
    int64_t widest_line;
    int64_t bare_line;     /* the first row of separators alone */
    int64_t filled_fields; /* beyond the first column */
} reader;

static bool has_label_row(trd_labels labels)
{
    return labels == TRD_LABELS_ROW || labels == TRD_LABELS_BOTH;
}

static bool has_label_column(trd_labels labels)
{
    return labels == TRD_LABELS_COLUMN || labels == TRD_LABELS_BOTH;
}

static toroid_status read_header(reader *r, trd_span line, toroid_error *error)
{
    static const char *const axis_names[] = {"", "x", "x|y", "x|y|z"};
    const bool picking = r->picks == 0 && r->coordinates > 0 && r->coordinates <= 3 &&
                         r->typical.filled > r->coordinates;
    int64_t pick[3] = {0};
    int found = 0;
    int64_t index = 0;
    for (trd_span field; trd_next_field(&line, r->typical.separator, &field); index++) {
        if (picking && trd_word_index(field, axis_names[r->coordinates]) >= 0 && found++ < 3) {
            pick[found - 1] = index;
        }
        if (index > 0 && r->labels == TRD_LABELS_AUTO && r->coordinates == 0 &&
            trd_names_total(field)) {
            return TRD_REFUSE_LINE(r->tokenizer, error,
                                   "the column \"%s\" seems to hold no cells; remove it, or say "
                                   "--header row or both to keep it",
                                   trd_quote(field).text);
        }
    }
    /* Names that are fewer than the columns cannot be matched to them. */
    for (int at = 0; at < found && found == r->coordinates && index >= r->typical.filled; at++) {
        r->pick[r->picks++] = pick[at];
    }
    r->table.header_line = r->tokenizer->lines.number;
    return TOROID_OK;
}

/* A header has a name for each column, but R leaves out the one above the labels of the rows. */
static bool fits_as_header(const reader *r, trd_span line, const trd_row_shape *shape)
{
    const trd_row_shape *typical = &r->typical;
    const bool labelled =
        line.start[0] == '"' || typical->first == TRD_TOKEN_WORD || r->labels == TRD_LABELS_BOTH;
    const int64_t least = typical->filled - (labelled && shape->filled > 1);
    return shape->numbers == 0 && shape->filled >= least && shape->filled <= typical->count;
}

/* Leaves `line` at the first row of data. */
static toroid_status skip_preamble(reader *r, trd_span *line, toroid_error *error)
{
    trd_tokenizer *tokenizer = r->tokenizer;
    for (int skipped = 0; skipped <= TRD_MOST_TITLES; skipped++) {
        TRD_TRY(trd_next_line(tokenizer, line, error));
        if (line->start == NULL) {
            return TRD_REFUSE(error, "it holds no rows of numbers");
        }
        const bool preamble = trd_is_preamble(tokenizer, *line, &r->typical);
        if (!preamble && (!has_label_row(r->labels) || r->table.header_line > 0)) {
            return TOROID_OK;
        }
        const trd_row_shape shape = trd_shape_of_row(*line, tokenizer->separator, 0);
        if (shape.filled == 0) {
            r->bare_line = r->bare_line > 0 ? r->bare_line : tokenizer->lines.number;
        } else if (!preamble || fits_as_header(r, *line, &shape)) {
            if (r->labels == TRD_LABELS_NONE || r->labels == TRD_LABELS_COLUMN) {
                return TOROID_OK;
            }
            r->named_columns = shape.filled;
            TRD_TRY(read_header(r, *line, error));
            r->table.header_has_corner |= shape.first != TRD_TOKEN_EMPTY;
            r->bare_line = 0;
        } else {
            r->titles++;
        }
    }
    return TRD_REFUSE(error, "no row of numbers comes within the limit of %d lines of titles",
                      TRD_MOST_TITLES);
}

static toroid_status refuse_word(const reader *r, trd_span field, int64_t index,
                                 toroid_error *error)
{
    const bool may_be_header = r->table.rows == 0 && r->table.header_line == 0;
    return TRD_REFUSE(error, "line %" PRId64 ", field %" PRId64 ": \"%s\" is not a number%s",
                      r->tokenizer->lines.number, index + 1, trd_quote(field).text,
                      may_be_header ? "; if this line is labels, say --header row" : "");
}

static toroid_status refuse_ragged(const reader *r, int64_t line, int64_t count, int64_t other_line,
                                   int64_t other_count, toroid_error *error)
{
    const bool may_be_marks = r->typical.separator == ',' && TRD_MAX(count, other_count) == 2;
    return TRD_REFUSE(
        error, "line %" PRId64 " has %" PRId64 " field%s, but line %" PRId64 " has %" PRId64 "%s",
        line, count, count == 1 ? "" : "s", other_line, other_count,
        may_be_marks ? "; if the commas are decimal marks, say --decimal comma" : "");
}

static toroid_status read_first_field(reader *r, trd_span field, trd_numeral *token,
                                      toroid_error *error)
{
    trd_table *table = &r->table;
    if (has_label_column(r->labels)) {
        *token = (trd_numeral){NAN, .kind = field.length > 0 ? TRD_TOKEN_WORD : TRD_TOKEN_EMPTY};
        return TOROID_OK;
    }
    TRD_TRY(trd_read_token(r->tokenizer, field, token, error));
    if (token->kind != TRD_TOKEN_WORD) {
        return TOROID_OK;
    }
    if (r->labels != TRD_LABELS_AUTO || r->typical.filled <= 1) {
        return refuse_word(r, field, 0, error);
    }
    if (trd_names_total(field)) {
        return TRD_REFUSE_LINE(r->tokenizer, error,
                               "the row \"%s\" seems to hold no cells; remove it, or say --header "
                               "column or both to keep it",
                               trd_quote(field).text);
    }
    if (table->word_line == 0) {
        table->word_line = r->tokenizer->lines.number;
        table->word = trd_quote(field);
    }
    return TOROID_OK;
}

/* Fills in a row of the table, and the counts of `shape` but for the words. */
static toroid_status read_fields(reader *r, trd_span line, double *row, trd_row_shape *shape,
                                 toroid_error *error)
{
    int64_t index = 0;
    for (trd_span field; trd_next_field(&line, r->typical.separator, &field); index++) {
        if (r->picks > 0 && (shape->count == r->picks || r->pick[shape->count] != index)) {
            continue;
        }
        trd_numeral token;
        if (index == 0 && r->picks == 0) {
            TRD_TRY(read_first_field(r, field, &token, error));
            shape->first = token.kind;
        } else {
            TRD_TRY(trd_read_token(r->tokenizer, field, &token, error));
            if (token.kind == TRD_TOKEN_WORD) {
                return refuse_word(r, field, index, error);
            }
            shape->numbers += token.kind != TRD_TOKEN_EMPTY;
        }
        if (shape->count < r->table.stride) {
            row[shape->count] = token.value;
        }
        shape->count++;
        shape->filled = token.kind != TRD_TOKEN_EMPTY ? shape->count : shape->filled;
    }
    return TOROID_OK;
}

static toroid_status read_row(reader *r, trd_span line, toroid_error *error)
{
    trd_table *table = &r->table;
    const int64_t number = r->tokenizer->lines.number;
    table->values = trd_pool_grow(r->pool, table->values, &r->capacity,
                                  (table->rows + 1) * table->stride, sizeof *table->values);
    TRD_TRY(trd_pool_check(r->pool, "the table", error));
    trd_row_shape shape = {0};
    TRD_TRY(read_fields(r, line, table->values + table->rows * table->stride, &shape, error));
    shape.filled += shape.filled == 0 && shape.count == 1 && table->stride == 1;
    if (shape.filled == 0) {
        r->bare_line = r->bare_line > 0 ? r->bare_line : number;
        return TOROID_OK;
    }
    if (shape.filled > table->columns) {
        table->columns = shape.filled;
        r->widest_line = number;
    }
    if (table->rows == 0 || shape.count < r->fewest) {
        r->fewest = shape.count;
        r->fewest_line = number;
    }
    if (r->fewest < table->columns) {
        return refuse_ragged(r, r->fewest_line, r->fewest, r->widest_line, table->columns, error);
    }
    table->corner = table->rows++ == 0 ? shape.first : table->corner;
    table->first_column[shape.first]++;
    r->filled_fields += shape.numbers;
    return TOROID_OK;
}

static toroid_status read_rows(reader *r, toroid_error *error)
{
    trd_tokenizer *tokenizer = r->tokenizer;
    trd_table *table = &r->table;
    TRD_TRY(trd_survey(tokenizer, &r->typical, error));
    TRD_TRY(r->coordinates > 1 ? TOROID_OK : trd_check_columns(tokenizer, error));
    trd_span line;
    TRD_TRY(skip_preamble(r, &line, error));
    table->first_line = tokenizer->lines.number;
    table->stride = r->picks > 0 ? r->picks : trd_shape_of_row(line, tokenizer->separator, 0).count;
    while (line.start != NULL) {
        TRD_TRY(read_row(r, line, error));
        TRD_TRY(trd_next_line(tokenizer, &line, error));
    }
    return trd_tokenizer_finish(tokenizer, error);
}

/* Empty last fields are trailing separators, and empty rows are spacing; but where empty fields
 * stand for missing values, either could be a coast. */
static toroid_status settle_empty_fields(reader *r, toroid_error *error)
{
    trd_table *table = &r->table;
    table->gaps = table->rows * (table->columns - 1) - r->filled_fields;
    if (table->gaps > 0 && r->bare_line > 0) {
        return TRD_REFUSE(error,
                          "line %" PRId64 " has only separators, and other rows have empty fields, "
                          "so it could be spacing or a row of missing values; remove it, or write "
                          "nan for each missing value",
                          r->bare_line);
    }
    if (table->gaps > 0) {
        table->columns = r->fewest;
    }
    table->columns = TRD_MAX(table->columns, TRD_MIN(r->named_columns, r->fewest));
    return TOROID_OK;
}

static void describe(const reader *r, bool row, bool column, toroid_grid *grid)
{
    const char separator = r->typical.separator;
    const trd_table *table = &r->table;
    trd_describe(grid, "text table");
    if (r->typical.count > 1) {
        trd_describe(grid, " separated by %s",
                     separator == ','    ? "commas"
                     : separator == ';'  ? "semicolons"
                     : separator == '\t' ? "tabs"
                     : separator == '|'  ? "bars"
                                         : "spaces");
    }
    if (r->tokenizer->mark == ',') {
        trd_describe(grid, ", decimal commas");
    }
    if (r->titles > 0) {
        trd_describe(grid, ", %" PRId64 " title line%s skipped", r->titles,
                     r->titles > 1 ? "s" : "");
    }
    if (row || table->header_line > 0) {
        trd_describe(grid, ", labels in line %" PRId64,
                     row ? table->first_line : table->header_line);
    }
    if (column) {
        trd_describe(grid, ", first column skipped as labels");
    }
    for (int at = 0; at < r->picks; at++) {
        trd_describe(grid, "%s %" PRId64, at == 0 ? ", columns" : "", r->pick[at] + 1);
    }
    if (table->gaps > 0) {
        trd_describe(grid, ", empty fields as NaN");
    }
}

static toroid_status shape_grid(reader *r, toroid_grid *grid, toroid_error *error)
{
    trd_table *table = &r->table;
    bool row = false;
    bool column = has_label_column(r->labels) && r->picks == 0;
    if (r->picks == 0) {
        TRD_TRY(settle_empty_fields(r, error));
    }
    if (r->labels == TRD_LABELS_AUTO && r->picks == 0 && table->rows > 0) {
        TRD_TRY(trd_find_labels(table, &row, &column, error));
    }
    const int64_t sides[] = {table->rows - row, table->columns - column};
    if (sides[0] < 1 || sides[1] < 1) {
        return TRD_REFUSE(error, "it holds labels, but no numbers");
    }
    TRD_TRY(trd_geometry_make(2, sides, &grid->geometry, error));
    trd_grid_use_values(grid, table->values + row * table->stride + column, TOROID_DOUBLE);
    grid->values.stride[0] = table->stride * (int64_t)sizeof(double);
    describe(r, row, column, grid);
    return TOROID_OK;
}

toroid_status trd_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                             int coordinates, toroid_grid **grid, toroid_error *error)
{
    int labels = 0;
    TRD_TRY(trd_option_choice(options, "partition", "header", &labels, error));
    reader r = {.tokenizer = tokenizer,
                .labels = (trd_labels)labels,
                .table = {.positions = coordinates > 0},
                .coordinates = coordinates};
    /* The values grow in the grid's pool; its shape is set once they are all there. */
    TRD_TRY(trd_grid_new(1, (const int64_t[]){1}, grid, error));
    r.pool = &(*grid)->pool;
    TRD_TRY(read_rows(&r, error));
    return shape_grid(&r, *grid, error);
}
