#include "io/grid/table_grid.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/grid/points.h"
#include "io/source.h"

#define COORDINATES "x|y|z|lon|lat|longitude|latitude|i|j|k|row|col|column"
#define NO_COORDINATES "id|index|type|mass|weight|charge|radius|cost|element|species|name|time"

/* The numbers of a table, with NaN where there is none. */
typedef struct cells {
    double *value;
    int64_t rows;
    int64_t stride;
    int64_t capacity;
    int64_t empty_first; /* how many rows start with an empty field */
    int64_t filled;      /* fields with something in them, beyond the first column */
    int64_t first_line;
} cells;

static toroid_status open_table(trd_tokenizer *tokenizer, const trd_table_form *form,
                                trd_table *table, toroid_grid **grid, toroid_error *error)
{
    TRD_TRY(trd_table_open(tokenizer, form, table, error));
    if (table->row.line == 0) {
        return TRD_REFUSE(error, "it holds no rows of numbers");
    }
    /* The values grow in the grid's pool; its shape is set once they are all there. */
    return trd_grid_new(1, (const int64_t[]){1}, grid, error);
}

static toroid_status add_row(cells *c, toroid_grid *grid, double **row, toroid_error *error)
{
    c->value = trd_pool_grow(&grid->pool, c->value, &c->capacity, (c->rows + 1) * c->stride,
                             sizeof *c->value);
    TRD_TRY(trd_pool_check(&grid->pool, "the table", error));
    *row = c->value + c->rows++ * c->stride;
    return TOROID_OK;
}

static toroid_status use_cells(const trd_table *table, const cells *c, int64_t first,
                               int64_t columns, toroid_grid *grid, toroid_error *error)
{
    static const char *const separators[] = {"commas", "semicolons", "tabs", "bars", "spaces"};
    if (columns < 1) {
        return TRD_REFUSE(error, "it holds labels, but no numbers");
    }
    TRD_TRY(trd_geometry_make(2, (const int64_t[]){c->rows, columns}, &grid->geometry, error));
    trd_grid_use_values(grid, c->value + first, TOROID_DOUBLE);
    grid->values.stride[0] = c->stride * (int64_t)sizeof(double);
    trd_describe(grid, "text table");
    if (table->typical.count > 1) {
        const char separator[] = {table->tokenizer->separator, '\0'};
        trd_describe(grid, " separated by %s", separators[strcspn(",;\t| ", separator)]);
    }
    trd_describe(grid, "%s", table->tokenizer->mark == ',' ? ", decimal commas" : "");
    if (table->titles > 0) {
        trd_describe(grid, ", %" PRId64 " title line%s skipped", table->titles,
                     table->titles > 1 ? "s" : "");
    }
    if (table->header.line > 0) {
        trd_describe(grid, ", labels in line %" PRId64, table->header.line);
    }
    trd_describe(grid, "%s", first > 0 ? ", first column skipped as labels" : "");
    return TOROID_OK;
}

static toroid_status check_header(const trd_table *table, toroid_error *error)
{
    if (table->header.filled > 2 && table->header.field[0].length == 0 &&
        table->header.field[1].length == 0 && table->form.labels == TRD_LABELS_AUTO) {
        return TRD_REFUSE_AT(table->header.line, error,
                             "it seems to head several columns of labels; keep one, or say "
                             "--header none if the line is data");
    }
    int coordinates = 0;
    for (int64_t column = 0; column < table->header.filled; column++) {
        TRD_TRY(column > 0 ? trd_table_refuse_total(table, &table->header, column, error)
                           : TOROID_OK);
        coordinates += trd_word_index(trd_stem(table->header.field[column]), COORDINATES) >= 0;
    }
    const int64_t first = trd_table_column(table, COORDINATES);
    const bool two_names =
        coordinates > 1 && !trd_same_text(trd_stem(table->header.field[first]),
                                          trd_stem(trd_column_text(&table->header, first + 1)));
    if (two_names && table->width <= 16 && table->form.labels == TRD_LABELS_AUTO) {
        return TRD_REFUSE_AT(table->header.line, error,
                             "its columns, such as \"%s\", are coordinates, but a grid has a "
                             "column for each position along its last axis; pivot the table, give "
                             "--bins if the rows are particles, or say --header %s if it is a grid",
                             trd_quote(table->header.field[first]).text,
                             table->sample[table->first_row - 1].comment ? "none" : "row");
    }
    return TOROID_OK;
}

/* A mask printed without separators would pass for one column of large numbers. */
static toroid_status check_digit_runs(const trd_table *table, toroid_error *error)
{
    const int64_t length = table->row.field[0].length;
    bool alike = table->typical.count == 1 && length > 1 && table->tokenizer->stated_separator == 0;
    bool padded = length > 15;
    bool binary = length > 3;
    bool several_ones = false;
    for (int64_t at = table->first_row; at < table->sampled && alike; at++) {
        const char *text = trd_field_of(table->sample[at].text, ' ', 0).start;
        if (!table->sample[at].comment && text[0] != '\0') {
            alike = (int64_t)strspn(text, "0123456789") == length && strchr(" \t", text[length]);
            padded |= text[0] == '0';
            binary &= (int64_t)strspn(text, "01") == length;
            several_ones |= strchr(text + 1, '1') != NULL;
        }
    }
    return alike && (padded || (binary && several_ones))
               ? TRD_REFUSE_LINE(table->tokenizer, error,
                                 "\"%s\" could be one number or a cell for each digit; separate "
                                 "the cells, or say --separator space if it is one number",
                                 trd_quote(table->row.field[0]).text)
               : TOROID_OK;
}

/* Words are labels only if they are nothing else: no numbers, and not one word for missing data. */
static toroid_status check_label(const trd_table *table, trd_span first, bool *varied,
                                 toroid_error *error)
{
    const trd_span label = table->row.field[0];
    *varied |= !trd_same_text(label, first);
    if (table->named_rows && trd_read_numeral(label, 0).kind == TRD_TOKEN_NUMBER) {
        return TRD_REFUSE_LINE(table->tokenizer, error,
                               "it starts with a number, but other rows start with a word; if the "
                               "first column is labels, say --header %s",
                               table->header.line > 0 ? "both" : "column");
    }
    return trd_table_refuse_total(table, &table->row, 0, error);
}

static toroid_status read_cells(trd_table *table, cells *c, toroid_grid *grid, toroid_error *error)
{
    const trd_span first = trd_copy_span(table->pool, table->row.field[0]);
    TRD_TRY(trd_pool_check(table->pool, "a label", error));
    bool varied = false;
    for (const trd_fields *fields = &table->row; fields->line > 0;) {
        double *row = NULL;
        TRD_TRY(add_row(c, grid, &row, error));
        TRD_TRY(table->labelled ? check_label(table, first, &varied, error) : TOROID_OK);
        for (int64_t column = table->labelled; column < c->stride; column++) {
            row[column] = column < fields->count ? fields->plain[column] : NAN;
            if (isnan(row[column])) {
                TRD_TRY(trd_table_number(table, column, &row[column], error));
            }
            c->filled += column > 0 && trd_column_text(fields, column).length > 0;
        }
        c->empty_first += fields->field[0].length == 0;
        TRD_TRY(trd_table_next(table, error));
    }
    if (table->named_rows && !varied && c->rows > 1) {
        return TRD_REFUSE_AT(c->first_line, error,
                             "every row starts with \"%s\", which is not a number; write nan for a "
                             "missing value, or say --header %s if it is a label",
                             trd_quote(first).text, table->header.line > 0 ? "both" : "column");
    }
    return TOROID_OK;
}

/* A row or a column. */
typedef struct series {
    const double *first;
    int64_t step;
    int64_t count;
} series;

/* Whether it runs strictly one way; and if `step` is not NaN, in such steps. Printed coordinates
 * are rounded, so a small part of a step is let pass. */
static bool runs(series s, double step)
{
    bool rises = s.count > 1;
    bool falls = s.count > 1;
    for (int64_t at = 1; at < s.count && (rises || falls); at++) {
        const double value = s.first[at * s.step];
        const bool even = !(fabs(value - s.first[0] - (double)at * step) > fabs(step) / 50);
        rises &= even && value > s.first[(at - 1) * s.step];
        falls &= even && value < s.first[(at - 1) * s.step];
    }
    return rises || falls;
}

/* Numbers could be labels where they run one way and those beside them, `across` further on, do
 * not. Data does so by chance now and then, and the more readily the shorter and less even it is.
 */
static bool may_be_labels(series s, int64_t across, int64_t least_even)
{
    enum { LEAST_UNEVEN = 12 };
    const int64_t least_from_1 = least_even > 4 ? 8 : 3;
    const series beside = {s.first + across, s.step, s.count};
    if (s.count < 3) {
        return false;
    }
    if (runs(s, 1) && (s.first[0] == 0 || (s.first[0] == 1 && s.count >= least_from_1))) {
        return !runs(beside, 1);
    }
    const double step = (s.first[(s.count - 1) * s.step] - s.first[0]) / (double)(s.count - 1);
    return s.count >= least_even && runs(s, s.count < LEAST_UNEVEN ? step : NAN) &&
           !runs(beside, NAN);
}

static toroid_status check_numeric_labels(const trd_table *table, const cells *c, bool column,
                                          int64_t columns, toroid_error *error)
{
    const bool row = table->header.line > 0;
    const series top = {c->value + column, 1, columns};
    const series left = {c->value + column, c->stride, c->rows};
    if (table->form.labels != TRD_LABELS_AUTO || columns < 2 || c->rows < 2) {
        return TOROID_OK;
    }
    /* The corner between two sets of labels may be empty, or hold any number. */
    const series top_rest = {top.first + 1, 1, columns - 1};
    const series left_rest = {left.first + c->stride, c->stride, c->rows - 1};
    const bool both = !row && !column &&
                      ((isnan(*c->value) && c->empty_first == 1 && runs(top_rest, NAN)) ||
                       (may_be_labels(top_rest, c->stride, 3) && may_be_labels(left_rest, 1, 3)));
    const int64_t least = row || column ? 4 : 6;
    const bool across = both || (!row && may_be_labels(top, c->stride, least));
    const bool down = both || (!column && may_be_labels(left, 1, least));
    static const char *const choices[2][2] = {{"none", "column"}, {"row", "both"}};
    return !across && !down
               ? TOROID_OK
               : TRD_REFUSE_AT(c->first_line, error,
                               "the first %s one way, as coordinates do; say --header "
                               "%s for labels, or --header %s for data",
                               !down     ? "row runs"
                               : !across ? "column runs"
                                         : "row and column each run",
                               choices[row || across][column || down], choices[row][column]);
}

toroid_status trd_table_grid_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                  toroid_grid **grid, toroid_error *error)
{
    trd_table table;
    const trd_table_form form = {
        .labels = trd_labels_option(options), .columns = COORDINATES, .of_cells = true};
    TRD_TRY(open_table(tokenizer, &form, &table, grid, error));
    TRD_TRY(check_header(&table, error));
    TRD_TRY(check_digit_runs(&table, error));
    cells c = {.stride = table.row.count, .first_line = table.row.line};
    TRD_TRY(read_cells(&table, &c, *grid, error));

    /* Empty first and last columns are margins, and empty rows are spacing; but where empty fields
     * stand for missing values, any of them could be a coast. */
    const bool gaps = c.filled < c.rows * (table.width - 1);
    if (gaps && table.bare_line > 0) {
        return TRD_REFUSE(error,
                          "line %" PRId64 " has only separators, and other rows have empty fields, "
                          "so it could be spacing or a row of missing values; remove it, or write "
                          "nan for each missing value",
                          table.bare_line);
    }
    const bool margin = c.empty_first == c.rows && !gaps && table.width > 1 &&
                        form.labels == TRD_LABELS_AUTO && table.header.line == 0;
    const bool skipped = table.labelled || margin;
    const int64_t columns = (gaps ? table.fewest : table.width) - skipped;
    TRD_TRY(check_numeric_labels(&table, &c, skipped, columns, error));
    TRD_TRY(use_cells(&table, &c, skipped, columns, *grid, error));
    trd_describe(*grid, "%s", gaps ? ", empty fields as NaN" : "");
    return TOROID_OK;
}

/* Whether just one column has a name that ends as "pos_x" does, for each axis. */
static bool end_in_coordinates(const trd_table *table, int axes, int64_t *columns)
{
    int found[3] = {0};
    for (int64_t column = 0; column < table->header.filled; column++) {
        const trd_span name = table->header.field[column];
        const bool suffixed = name.length > 2 && strchr("_. ", name.start[name.length - 2]) != NULL;
        const int axis =
            suffixed ? trd_word_index((trd_span){name.start + name.length - 1, 1}, "x|y|z") : -1;
        if (axis >= 0) {
            columns[axis] = column;
            found[axis]++;
        }
    }
    return axes <= 3 && found[0] == 1 && (axes < 2 || found[1] == 1) && (axes < 3 || found[2] == 1);
}

/* The number of axes that the options state, or 0. */
static int stated_axes(const toroid_options *options)
{
    const int64_t bins = trd_option_list(options, TRD_OPTION_BINS).count;
    const int64_t ranges = trd_option_list(options, TRD_OPTION_DOMAIN).count / 2;
    const int64_t periodic = trd_option_list(options, TRD_OPTION_PERIODIC).count;
    return (int)TRD_MIN(bins > 0 ? bins : ranges > 1 ? ranges : periodic, TRD_AXES);
}

static int64_t first_number(const trd_table *table, int64_t numbers)
{
    return table->labelled || (table->typical.first == TRD_EMPTY && table->width > numbers);
}

/* Where no option says: as many as there are columns x, y and z, or else columns of numbers. */
static int count_axes(const trd_table *table, bool weighted)
{
    int64_t columns[3];
    int named = (trd_table_column(table, "x") >= 0) + (trd_table_column(table, "y") >= 0) +
                (trd_table_column(table, "z") >= 0);
    for (int axes = 3; axes > 0 && named == 0; axes--) {
        named = end_in_coordinates(table, axes, columns) ? axes : 0;
    }
    const int64_t numbers = table->width - first_number(table, 0) - weighted;
    return named > 0 ? named : (int)TRD_CLAMP(numbers, 1, TRD_AXES);
}

/* -1 without the option. */
static toroid_status find_weights(const trd_table *table, const toroid_options *options,
                                  int64_t *column, toroid_error *error)
{
    const char *name = trd_option_text(options, TRD_OPTION_WEIGHT_COLUMN);
    *column = trd_weight_column_number(options);
    for (int64_t at = table->header.filled - 1; name != NULL && at >= 0; at--) {
        *column = trd_same_text(table->header.field[at], trd_span_of(name)) ? at : *column;
    }
    if (name != NULL && (*column < 0 || *column >= table->width)) {
        return TRD_REFUSE(error,
                          "--weight-column %s is neither a name in its header nor a number from 0 "
                          "to %" PRId64,
                          trd_quote(trd_span_of(name)).text, table->width - 1);
    }
    return TOROID_OK;
}

/* Without enough columns called x, y or z, every column but the labels and the weights must be a
 * coordinate. */
static toroid_status find_coordinates(const trd_table *table, int axes, int64_t weights,
                                      int64_t *columns, toroid_error *error)
{
    static const char *const names[] = {"x", "y", "z"};
    int found = 0;
    for (int axis = 0; axis < 3 && found < axes; axis++) {
        columns[found] = trd_table_column(table, names[axis]);
        found += columns[found] >= 0;
    }
    if (found == axes || end_in_coordinates(table, axes, columns)) {
        return TOROID_OK;
    }
    const int64_t first = first_number(table, axes + (weights >= 0));
    const bool among = weights >= first;
    const int64_t other =
        trd_table_column(table, "x") > first && trd_table_column(table, "y|z") != first
            ? first
            : trd_table_column(table, NO_COORDINATES);
    if (other >= first && other != weights) {
        return TRD_REFUSE_AT(table->header.line, error,
                             "the bins have %d axes, but the column \"%s\" is no coordinate; call "
                             "the coordinates x, y and z",
                             axes, trd_quote(table->header.field[other]).text);
    }
    if (table->width - first - among != axes) {
        return TRD_REFUSE_LINE(table->tokenizer, error,
                               "the bins have %d axes, but the row has %" PRId64 " coordinates; "
                               "where there are other columns, a header must name x, y and z",
                               axes, table->width - first - among);
    }
    for (int axis = 0; axis < axes; axis++) {
        columns[axis] = first + axis + (among && first + axis >= weights);
    }
    return TOROID_OK;
}

/* pandas numbers columns that have no names, so "0,1,2" above fractions is hardly a particle. */
static toroid_status check_numbered_columns(const trd_table *table, toroid_error *error)
{
    return table->form.labels == TRD_LABELS_AUTO && table->header.line == 0 && table->width > 1 &&
                   trd_word_index(table->row.field[0], "0") == 0 &&
                   trd_table_counts_across(table, table->next - 1) &&
                   trd_has_any(table->sample[table->sampled - 1].text, ".")
               ? TRD_REFUSE_AT(table->row.line, error,
                               "it could number the columns; say --header row if it does, or "
                               "--header none if it is a particle")
               : TOROID_OK;
}

static toroid_status read_particle(trd_table *table, const int64_t *columns, int axes, cells *c,
                                   toroid_grid *grid, toroid_error *error)
{
    double *row = NULL;
    TRD_TRY(add_row(c, grid, &row, error));
    TRD_TRY(trd_table_refuse_total(table, &table->row, 0, error));
    for (int at = 0; at < c->stride; at++) {
        TRD_TRY(trd_table_number(table, columns[at], &row[at], error));
        if (!isfinite(row[at]) || (at == axes && row[at] < 0)) {
            return TRD_REFUSE_LINE(table->tokenizer, error, "field %" PRId64 " has no %s",
                                   columns[at] + 1,
                                   at < axes ? "coordinate" : "weight of 0 or more");
        }
    }
    return trd_table_next(table, error);
}

toroid_status trd_table_positions_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                       toroid_grid **grid, toroid_error *error)
{
    trd_table table;
    const bool weighted = trd_option_is_set(options, TRD_OPTION_WEIGHT_COLUMN);
    const trd_table_form form = {.labels = trd_labels_option(options),
                                 .columns = "x|y|z|" NO_COORDINATES,
                                 .several_fields = stated_axes(options) > 1 || weighted};
    TRD_TRY(open_table(tokenizer, &form, &table, grid, error));
    TRD_TRY(check_numbered_columns(&table, error));
    const int axes = stated_axes(options) > 0 ? stated_axes(options) : count_axes(&table, weighted);
    int64_t columns[TRD_AXES + 1] = {0};
    TRD_TRY(find_weights(&table, options, &columns[axes], error));
    TRD_TRY(find_coordinates(&table, axes, columns[axes], columns, error));
    cells c = {.stride = axes + weighted};
    while (table.row.line > 0) {
        TRD_TRY(read_particle(&table, columns, axes, &c, *grid, error));
    }
    TRD_TRY(use_cells(&table, &c, 0, c.stride, *grid, error));
    for (int axis = 0; axis < axes && table.width > 1; axis++) {
        trd_describe(*grid, "%s %" PRId64, axis == 0 ? ", columns" : "", columns[axis] + 1);
    }
    const bool unused = !weighted && trd_table_column(&table, "weight|cost") >= 0;
    trd_describe(*grid, "%s", unused ? ", each of weight 1 without --weight-column" : "");
    return TOROID_OK;
}
