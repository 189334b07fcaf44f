/* Tells the titles and the header of a table from its rows, and finds whether those have labels. */
#include <string.h>

#include "base/arithmetic.h"
#include "io/text/table.h"

static trd_line_shape shape_at(const trd_table *table, int64_t at)
{
    const trd_line *line = &table->sample[at];
    return line->comment ? (trd_line_shape){0}
                         : trd_shape_of_line(line->text, table->tokenizer->separator);
}

static trd_span field_at(const trd_table *table, int64_t at, int64_t column)
{
    return trd_field_of(table->sample[at].text, table->tokenizer->separator, column);
}

/* The next line from `at` on that has a field with something in it. */
static int64_t skip_blank(const trd_table *table, int64_t at)
{
    while (at < table->sampled && shape_at(table, at).filled == 0) {
        at++;
    }
    return at;
}

/* The last row of the length that holds the most values. Lines with words among their values may be
 * titles, and count for less. */
static trd_line_shape find_typical(const trd_table *table)
{
    enum { LOOKED_AT = 64 };
    trd_line_shape shapes[LOOKED_AT];
    int count = 0;
    for (int64_t at = table->sampled - 1; at >= 0 && count < LOOKED_AT; at--) {
        shapes[count] = shape_at(table, at);
        count += shapes[count].values > 0 || (table->form.only_names && shapes[count].filled > 1);
    }
    trd_line_shape typical = {0};
    int64_t most = 0;
    for (const trd_line_shape *shape = shapes; shape < shapes + count; shape++) {
        int64_t values = 0;
        for (const trd_line_shape *other = shapes; other < shapes + count; other++) {
            values += other->filled != shape->filled ? 0
                      : table->form.only_names       ? 1
                                                     : other->values;
        }
        values *= table->form.only_names || shape->names <= (shape->first == TRD_NAME) ? 4 : 1;
        typical = values > most ? *shape : typical;
        most = TRD_MAX(values, most);
    }
    return typical;
}

static int64_t count_known(const trd_table *table, trd_span line)
{
    int64_t known = 0;
    for (trd_span field; trd_next_field(&line, table->tokenizer->separator, &field);) {
        known += trd_word_index(field, table->form.columns) >= 0 ||
                 trd_word_index(trd_stem(field), table->form.columns) >= 0;
    }
    return known;
}

/* Where rows need hold no number, a line of words is a header only if no row below is all words. */
static bool has_words_below(const trd_table *table, int64_t at)
{
    while (++at < table->sampled) {
        const trd_line_shape shape = shape_at(table, at);
        if (shape.filled == table->typical.filled && shape.numbers == 0 &&
            count_known(table, table->sample[at].text) < 2) {
            return true;
        }
    }
    return false;
}

/* A list's row that ends in a range, a repeat or a spoilt number must not pass for a header. */
static bool has_number(const trd_table *table, trd_span line, const trd_line_shape *shape)
{
    if (shape->numbers > 0 || shape->values == 0 || !table->form.of_items) {
        return shape->numbers > 0;
    }
    const trd_span last = trd_field_of(line, table->tokenizer->separator, shape->filled - 1);
    return trd_is_digit(last.start[0]) && count_known(table, line) < 2;
}

/* Rows begin at the first line that has mostly values, or that is much like the typical row. */
static bool begins_rows(const trd_table *table, int64_t at)
{
    const trd_line_shape shape = shape_at(table, at);
    const trd_line_shape *typical = &table->typical;
    if (shape.filled == 0) {
        return shape.count == 1 && typical->count == 1; /* "" is a missing value */
    }
    if (table->form.only_names &&
        (typical->numbers == 0 || (shape.numbers == 0 && has_words_below(table, at)))) {
        return shape.filled == typical->filled && count_known(table, table->sample[at].text) < 2 &&
               (shape.filled == 2 || count_known(table, field_at(table, at, 0)) == 0);
    }
    const bool numeric = has_number(table, table->sample[at].text, &shape);
    const bool as_long = shape.filled == typical->filled && numeric;
    return as_long
               ? shape.names <= typical->names + shape.values || table->tokenizer->separator != ' '
               : shape.names == 0 || (shape.values > shape.names && numeric);
}

/* As "O.5" or "l0", with a letter typed for the digit that it looks like. */
static bool is_mistyped_number(trd_span text)
{
    const size_t length = strspn(text.start, "0123456789OolI., \t");
    return (int64_t)length >= text.length && trd_has_any(text, "0123456789");
}

/* R names no column of labels. It quotes its names, or calls the columns V1, V2 and so on. */
static bool lacks_corner(const trd_table *table, trd_span line, const trd_line_shape *shape)
{
    const trd_line_shape *typical = &table->typical;
    const bool labelled = line.start[0] == '"' || table->form.labels == TRD_LABELS_BOTH ||
                          (typical->first == TRD_NUMBER && strncmp(line.start, "V1", 2) == 0) ||
                          (typical->first == TRD_NAME && typical->names == 1 && shape->filled > 1);
    return labelled && shape->first != TRD_EMPTY && shape->count == typical->filled - 1;
}

/* A header has a name for each column. One with known names is a header at any length, so that the
 * rows that do not fit it are refused. */
static bool may_be_header(const trd_table *table, trd_span line)
{
    const trd_line_shape shape = trd_shape_of_line(line, table->tokenizer->separator);
    const int64_t known = count_known(table, line);
    const bool spaced = table->tokenizer->separator == ' ';
    return !has_number(table, line, &shape) && shape.names > 0 &&
           (shape.count > 1 || !is_mistyped_number(line)) &&
           ((shape.filled >= table->typical.filled &&
             shape.filled <= table->typical.count + table->form.square) ||
            lacks_corner(table, line, &shape) || (known > 1 && (!spaced || known == shape.filled)));
}

/* The line with the most known names, or -1. Among equals it is the first, since units may follow;
 * but between blanks the last, since any title may have the right number of words. Where rows are
 * names, those below a header may have known ones too. */
static int64_t find_header(const trd_table *table)
{
    int64_t header = -1;
    int64_t most = -1;
    for (int64_t at = 0; at < table->first_row && !(table->form.only_names && most > 1); at++) {
        const trd_line *line = &table->sample[at];
        if (!line->comment && may_be_header(table, line->text)) {
            const int64_t known = count_known(table, line->text);
            const bool better =
                known > most || (known == most && table->tokenizer->separator == ' ' &&
                                 !trd_has_any(line->text, "(["));
            header = better ? at : header;
            most = TRD_MAX(most, known);
        }
    }
    return header;
}

/* As "land,land,land" or "--- --- ---", which name no column. */
static bool repeats_one_word(const trd_table *table, int64_t at)
{
    const trd_span first = field_at(table, at, 0);
    trd_span rest = table->sample[at].text;
    int64_t same = 0;
    for (trd_span field; trd_next_field(&rest, table->tokenizer->separator, &field);) {
        same += trd_same_text(field, first);
    }
    return same > 1 && same == shape_at(table, at).filled;
}

/* Whether a line above the rows could be one that has lost or spoilt its values. */
static bool may_be_faulty_row(const trd_table *table, int64_t at, bool below_header)
{
    const trd_line *line = &table->sample[at];
    const trd_line_shape shape = shape_at(table, at);
    const trd_line_shape *typical = &table->typical;
    if (below_header && table->form.only_names && shape.filled == typical->filled) {
        return true;
    }
    if (below_header && table->tokenizer->separator != ' ' &&
        (shape.numbers > 0 || (typical->first == TRD_NUMBER && shape.filled > 1 &&
                               shape.names > 0 && shape.names <= typical->names))) {
        return true;
    }
    if (shape.first != TRD_NAME || line->text.start[line->text.length - 1] == ':') {
        return false;
    }
    const trd_span first = field_at(table, at, 0);
    if (typical->filled == 1) {
        return is_mistyped_number(line->text) || (shape.filled == 2 && shape.values == 1) ||
               (below_header && shape.filled == 1 && !trd_has_any(first, "/(["));
    }
    if (typical->first != TRD_NAME || strchr("([", first.start[0]) != NULL) {
        return false;
    }
    if (below_header ||
        (table->form.only_names && !trd_has_any(first, " ") && typical->numbers == 0)) {
        return true;
    }
    const bool lone_title = shape.count == 1 && typical->values > 1 && !table->form.square;
    return shape.names <= typical->names && !trd_has_any(first, " ") && !lone_title &&
           count_known(table, line->text) == 0;
}

/* A triangle without its diagonal has a row that is only a label, above one with a single cost. */
static bool is_tip(const trd_table *table, int64_t at)
{
    const int64_t next = skip_blank(table, at + 1);
    return next < table->sampled && shape_at(table, next).filled == 2 &&
           trd_read_numeral(field_at(table, next, 1), 0).value != 0;
}

/* Moves the first row up to any line below the header that could be one. Without a header, such a
 * line could as well be a title, unless an empty line sets it apart. */
static toroid_status include_faulty_rows(trd_table *table, int64_t header, toroid_error *error)
{
    for (int64_t at = header + 1; at < table->first_row && at + 1 < table->sampled; at++) {
        if (!may_be_faulty_row(table, at, header >= 0)) {
            continue;
        }
        const trd_line_shape shape = shape_at(table, at);
        const bool label_alone = table->form.square && shape.filled == 1;
        if (header >= 0 ||
            (table->form.square && (label_alone ? is_tip(table, at) : shape.values))) {
            table->first_row = at;
        } else if (!label_alone && skip_blank(table, at + 1) < table->sampled &&
                   table->sample[skip_blank(table, at + 1)].number ==
                       table->sample[at].number + 1) {
            return TRD_REFUSE_AT(table->sample[at].number, error,
                                 "\"%s\" could be a title or a faulty row; mend it, or start it "
                                 "with # to skip it",
                                 trd_quote(table->sample[at].text).text);
        }
    }
    return TOROID_OK;
}

static bool continues_count(trd_span field, int32_t *last)
{
    const int32_t number = trd_number_after(field, "");
    const bool continues = number == *last + 1 || (*last < 0 && number == 1);
    *last = number;
    return continues;
}

bool trd_table_counts_across(const trd_table *table, int64_t at)
{
    trd_span rest = table->sample[at].text;
    int32_t last = -1;
    bool counts = true;
    for (trd_span field; counts && trd_next_field(&rest, table->tokenizer->separator, &field);) {
        counts = field.length == 0 ? last < 0 || rest.length == 0 : continues_count(field, &last);
    }
    return counts;
}

static bool counts_down(const trd_table *table, int64_t from)
{
    int32_t last = -1;
    int64_t at = skip_blank(table, from);
    while (at < table->sampled && continues_count(field_at(table, at, 0), &last)) {
        at = skip_blank(table, at + 1);
    }
    return at == table->sampled;
}

/* How many rows from `from` on start with each kind of field. Returns their number. */
static int64_t count_first_fields(const trd_table *table, int64_t from, int64_t *kinds)
{
    int64_t rows = 0;
    for (int64_t at = skip_blank(table, from); at < table->sampled;
         at = skip_blank(table, at + 1)) {
        const trd_line_shape shape = shape_at(table, at);
        if (table->form.square && shape.values == 0 && shape.filled > 1) {
            break; /* the title of another matrix */
        }
        kinds[shape.first]++;
        rows++;
    }
    return rows;
}

/* pandas, R and spreadsheets leave the corner between the labels empty, and pandas numbers columns
 * that have no names. In a grid, a short run such as ",1" is as likely a coast. */
static bool first_row_is_header(const trd_table *table)
{
    const int64_t at = table->first_row;
    int64_t kinds[TRD_NAME + 1] = {0};
    const int64_t rows = count_first_fields(table, at + 1, kinds);
    if (rows == 0 || table->form.labels != TRD_LABELS_AUTO) {
        return table->form.labels == TRD_LABELS_ROW || table->form.labels == TRD_LABELS_BOTH;
    }
    const trd_line_shape shape = shape_at(table, at);
    const bool numbered = !table->form.square && shape.filled >= table->typical.filled &&
                          trd_table_counts_across(table, at);
    if (shape.first != TRD_EMPTY) {
        return numbered && table->form.only_names && table->tokenizer->separator == ',' &&
               kinds[TRD_NAME] == rows;
    }
    const bool sure = !table->form.of_cells || shape.numbers > 2 || counts_down(table, at + 1);
    return kinds[TRD_EMPTY] == 0 && (kinds[TRD_NUMBER] == 0 || (numbered && sure));
}

static toroid_status use_header(trd_table *table, trd_line line, toroid_error *error)
{
    trd_fields *header = &table->header;
    const trd_line_shape shape = trd_shape_of_line(line.text, table->tokenizer->separator);
    if (lacks_corner(table, line.text, &shape)) {
        trd_text text = {.pool = table->pool};
        trd_text_printf(&text, "\"\"%c%s", table->tokenizer->separator, line.text.start);
        TRD_TRY(trd_pool_check(table->pool, "the header", error));
        line.text = (trd_span){text.bytes, text.length};
    }
    return trd_table_split(table, &line, header, error);
}

/* NumPy's savetxt writes its header as a comment, with whatever separator it was given in. */
static toroid_status use_commented_header(trd_table *table, toroid_error *error)
{
    trd_line line = table->sample[table->first_row - 1];
    const int64_t marks = (int64_t)strspn(line.text.start, "#%!/ \t");
    line.text = (trd_span){line.text.start + marks, line.text.length - marks};
    const char of_rows = table->tokenizer->separator;
    const char *separator = strpbrk(line.text.start, ",;|\t");
    table->tokenizer->separator = *(separator != NULL ? separator : " ");
    const trd_line_shape shape = trd_shape_of_line(line.text, table->tokenizer->separator);
    const int64_t known = count_known(table, line.text);
    const bool names_columns = line.comment && shape.names == table->typical.filled &&
                               shape.filled == shape.names && known >= 2 && 2 * known > shape.names;
    const toroid_status status =
        names_columns ? trd_table_split(table, &line, &table->header, error) : TOROID_OK;
    table->tokenizer->separator = of_rows;
    return status;
}

static void find_labels(trd_table *table)
{
    int64_t kinds[TRD_NAME + 1] = {0};
    const int64_t rows = count_first_fields(table, table->first_row, kinds);
    const trd_labels stated = table->form.labels;
    const bool empty_corner = table->header.count > 1 && table->header.field[0].length == 0;
    /* "10N" is as likely a value with its unit, unless something else shows it to be a label. */
    const bool symbols_too = table->form.square || kinds[TRD_NAME] > 0 ||
                             trd_table_column(table, "name|label|id|lat|latitude|date|time") == 0;
    const int64_t words = kinds[TRD_NAME] + (symbols_too ? kinds[TRD_SYMBOL] : 0);
    table->named_rows =
        stated == TRD_LABELS_AUTO && table->typical.filled > 1 && !empty_corner && 2 * words > rows;
    table->labelled = stated == TRD_LABELS_AUTO
                          ? table->named_rows || empty_corner
                          : stated == TRD_LABELS_COLUMN || stated == TRD_LABELS_BOTH;
}

/* A matrix with its banner passed over would be read as a table of three columns. */
static toroid_status count_titles(trd_table *table, toroid_error *error)
{
    for (int64_t at = 0; at < table->first_row; at++) {
        const trd_line *line = &table->sample[at];
        if (trd_mentions(line->text, "%matrixmarket")) {
            return TRD_REFUSE_AT(line->number, error, "a Matrix Market file is not read here");
        }
        const trd_line_shape shape = shape_at(table, at);
        table->titles += shape.filled > 0 && line->number != table->header.line;
        if (shape.filled == 0 && shape.count > 1 && line->number > table->header.line) {
            table->bare_line = table->bare_line == 0 ? line->number : table->bare_line;
        }
    }
    return TOROID_OK;
}

toroid_status trd_table_lay_out(trd_table *table, toroid_error *error)
{
    table->typical = find_typical(table);
    while (table->first_row < table->sampled && !begins_rows(table, table->first_row)) {
        table->first_row++;
    }
    int64_t header = find_header(table);
    const trd_labels stated = table->form.labels;
    if (header >= 0 && (stated == TRD_LABELS_NONE || stated == TRD_LABELS_COLUMN ||
                        (header == skip_blank(table, 0) && repeats_one_word(table, header)))) {
        table->first_row = header;
        header = -1;
    }
    const bool may_head = table->first_row < table->sampled &&
                          (header < 0 || (stated == TRD_LABELS_AUTO && table->form.of_cells));
    if (may_head && first_row_is_header(table)) {
        header = table->first_row++;
    }
    TRD_TRY(include_faulty_rows(table, header, error));
    if (header >= 0) {
        TRD_TRY(use_header(table, table->sample[header], error));
    } else if (table->first_row > 0) {
        TRD_TRY(use_commented_header(table, error));
    }
    find_labels(table);
    return count_titles(table, error);
}
