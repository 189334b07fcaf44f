/* The lines and rows of a table. table_layout.c finds where the rows begin. */
#include "io/text/table.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"

enum { MOST_TITLES = 10000, ENOUGH_ROWS = 64, FEWEST_ROWS = 3 };
enum { ENOUGH_BYTES = 1 << 16, MOST_BYTES = 1 << 23 };

trd_labels trd_labels_option(const toroid_options *options)
{
    return (trd_labels)trd_choice_index("auto|none|row|column|both",
                                        trd_option_text(options, TRD_OPTION_HEADER));
}

/* Counting the lines apart from the tokenizer lets it name the line of a sampled row. */
static toroid_status take_line(trd_table *table, trd_line *line, toroid_error *error)
{
    table->tokenizer->lines.number = table->last_line;
    TRD_TRY(trd_next_line_or_comment(table->tokenizer, line, error));
    table->last_line = table->tokenizer->lines.number;
    return TOROID_OK;
}

static toroid_status add_to_sample(trd_table *table, trd_line line, toroid_error *error)
{
    table->sample = trd_pool_grow(table->pool, table->sample, &table->sample_capacity,
                                  table->sampled + 1, sizeof *table->sample);
    line.text = trd_copy_span(table->pool, line.text);
    TRD_TRY(trd_pool_check(table->pool, "the first lines", error));
    table->sample[table->sampled++] = line;
    return TOROID_OK;
}

/* Enough for the sample's purpose, before the separator is known. */
static bool may_be_row(const trd_table *table, const trd_line *line)
{
    const trd_span start = {line->text.start, TRD_MIN(line->text.length, 256)};
    int64_t digits = 0;
    int64_t letters = 0;
    for (const char *at = start.start; at < start.start + start.length; at++) {
        digits += trd_is_digit(*at);
        letters += (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
    }
    return !line->comment &&
           (table->form.only_names || 8 * digits > letters || trd_mentions(start, "nan"));
}

static toroid_status take_sample(trd_table *table, toroid_error *error)
{
    int64_t rows = 0;
    int64_t comments = 0;
    int64_t bytes = 0;
    for (int64_t at = 0; rows < ENOUGH_ROWS && at - comments < MOST_TITLES + ENOUGH_ROWS &&
                         bytes < (rows < FEWEST_ROWS ? MOST_BYTES : ENOUGH_BYTES);
         at++) {
        while (at == table->sampled) {
            trd_line line;
            TRD_TRY(take_line(table, &line, error));
            if (line.text.start == NULL) {
                return TOROID_OK;
            }
            if (!line.comment || comments < MOST_TITLES) {
                TRD_TRY(add_to_sample(table, line, error));
            }
        }
        rows += may_be_row(table, &table->sample[at]);
        comments += table->sample[at].comment;
        bytes += table->sample[at].comment ? 0 : table->sample[at].text.length;
    }
    return TOROID_OK;
}

static toroid_status begin(trd_table *table, toroid_error *error)
{
    TRD_TRY(take_sample(table, error));
    if (table->sampled == 0) {
        table->sample = TRD_NEW(table->pool, 1, trd_line);
        return trd_pool_check(table->pool, "the first lines", error);
    }
    TRD_TRY(trd_find_separator(table->tokenizer, table->sample, table->sampled,
                               !table->form.several_fields, error));
    TRD_TRY(trd_table_lay_out(table, error));
    if (table->titles > MOST_TITLES) {
        return TRD_REFUSE(error, "no row comes within the limit of %d lines of titles",
                          MOST_TITLES);
    }
    table->next = table->first_row;
    table->width = table->header.filled;
    table->width_line = table->header.line;
    return trd_table_next(table, error);
}

toroid_status trd_table_open(trd_tokenizer *tokenizer, const trd_table_form *form, trd_table *table,
                             toroid_error *error)
{
    *table = (trd_table){.tokenizer = tokenizer,
                         .pool = &tokenizer->lines.input->pool,
                         .form = *form,
                         .last_line = tokenizer->lines.number};
    return begin(table, error);
}

toroid_status trd_table_reopen(trd_table *table, toroid_error *error)
{
    const trd_table old = *table;
    *table = (trd_table){
        .tokenizer = old.tokenizer, .pool = old.pool, .form = old.form, .last_line = old.last_line};
    TRD_TRY(add_to_sample(table, (trd_line){.text = old.text, .number = old.row.line}, error));
    for (int64_t at = old.next; at < old.sampled; at++) {
        TRD_TRY(add_to_sample(table, old.sample[at], error));
    }
    return begin(table, error);
}

/* Reading a number straight after finding its end lets the processor foresee its length. */
static double plain_number(const trd_tokenizer *tokenizer, trd_span field)
{
    const trd_numeral token = trd_read_numeral(field, tokenizer->mark);
    return tokenizer->mark != 0 || (token.mark == 0 && tokenizer->saw_whole) ? token.value : NAN;
}

toroid_status trd_table_split(trd_table *table, const trd_line *line, trd_fields *fields,
                              toroid_error *error)
{
    const char separator = table->tokenizer->separator;
    *fields = (trd_fields){fields->field, fields->plain, .capacity = fields->capacity,
                           .line = line->number};
    for (trd_span rest = line->text;; fields->count++) {
        if (fields->count == fields->capacity) {
            fields->field = trd_pool_grow(table->pool, fields->field, &fields->capacity,
                                          fields->count + 1, sizeof *fields->field);
            fields->plain =
                trd_pool_resize(table->pool, fields->plain, fields->capacity, sizeof(double));
            TRD_TRY(trd_pool_check(table->pool, "a row", error));
        }
        trd_span *field = &fields->field[fields->count];
        if (!trd_next_field(&rest, separator, field)) {
            return TOROID_OK;
        }
        fields->filled = field->length > 0 ? fields->count + 1 : fields->filled;
        if (table->form.of_cells) {
            fields->plain[fields->count] = plain_number(table->tokenizer, *field);
        }
    }
}

/* Empty fields at the end of a row may be trailing separators, so they are spare. */
static toroid_status check_width(trd_table *table, toroid_error *error)
{
    const trd_fields *row = &table->row;
    if (row->filled > table->width) {
        const bool past_header = table->header.line > 0 && row->filled > table->header.count;
        table->fewest = past_header ? table->header.count : table->fewest;
        table->fewest_line = past_header ? table->header.line : table->fewest_line;
        table->width = row->filled;
        table->width_line = row->line;
    }
    if (table->fewest_line == 0 || row->count < table->fewest) {
        table->fewest = row->count;
        table->fewest_line = row->line;
    }
    if (table->fewest >= table->width || table->form.ragged) {
        return TOROID_OK;
    }
    const int64_t lines[] = {table->fewest_line, table->width_line};
    const int64_t counts[] = {table->fewest, table->width};
    const bool odd =
        table->fewest >= table->typical.filled || table->fewest_line == table->header.line;
    const bool may_be_marks =
        table->tokenizer->separator == ',' && table->width == 2 && !table->form.several_fields;
    return TRD_REFUSE(
        error, "line %" PRId64 " has %" PRId64 " field%s, but line %" PRId64 " has %" PRId64 "%s",
        lines[odd], counts[odd], counts[odd] == 1 ? "" : "s", lines[!odd], counts[!odd],
        table->fewest_line == table->remark_line
            ? "; a # after a blank starts a comment, unless it is in quotes"
        : may_be_marks ? "; if the commas are decimal marks, say --decimal comma"
                       : "");
}

toroid_status trd_table_end_ragged(trd_table *table, toroid_error *error)
{
    table->form.ragged = false;
    return table->row.line > 0 ? check_width(table, error) : TOROID_OK;
}

bool trd_table_is_like_row(const trd_table *table, const trd_line *comment)
{
    const trd_span text = comment->text;
    return text.length > 1 && strchr(" \t#%!", text.start[1]) == NULL &&
           trd_shape_of_line(text, table->tokenizer->separator).filled == table->typical.filled;
}

toroid_status trd_table_next(trd_table *table, toroid_error *error)
{
    for (trd_fields *row = &table->row;;) {
        trd_line line;
        if (table->next < table->sampled) {
            line = table->sample[table->next++];
        } else {
            TRD_TRY(take_line(table, &line, error));
        }
        if (line.text.start == NULL) {
            row->line = 0;
            return trd_tokenizer_finish(table->tokenizer, error);
        }
        if (line.comment) {
            if (table->comment_line == 0 && trd_table_is_like_row(table, &line)) {
                table->comment_line = line.number;
            }
            continue;
        }
        table->text = line.text;
        table->remark_line = line.remark ? line.number : table->remark_line;
        table->tokenizer->lines.number = line.number;
        TRD_TRY(trd_table_split(table, &line, row, error));
        /* In a single column, "" is a missing value. */
        row->filled += row->filled == 0 && row->count == 1 && trd_has_any(line.text, "\"'");
        if (row->filled > 0) {
            table->rows++;
            return check_width(table, error);
        }
        table->bare_line = table->bare_line == 0 && row->count > 1 ? line.number : table->bare_line;
    }
}

toroid_status trd_table_number(trd_table *table, int64_t column, double *value, toroid_error *error)
{
    const trd_span field = trd_column_text(&table->row, column);
    trd_numeral token;
    TRD_TRY(trd_read_token(table->tokenizer, field, &token, error));
    *value = token.value;
    if (token.kind != TRD_TOKEN_WORD) {
        return TOROID_OK;
    }
    const bool top = table->rows == 1 && table->header.line == 0;
    const char *advice = top ? "; say --header row if this line is labels, or --header both if the "
                               "first column is too, or start a title with #"
                             : "";
    return TRD_REFUSE(error, "line %" PRId64 ", field %" PRId64 ": \"%s\" is not a number%s",
                      table->row.line, column + 1, trd_quote(field).text, advice);
}

int64_t trd_table_column(const trd_table *table, const char *words)
{
    int64_t by_stem = -1;
    for (int64_t column = 0; column < table->header.filled; column++) {
        const trd_span name = table->header.field[column];
        if (trd_word_index(name, words) >= 0) {
            return column;
        }
        by_stem = by_stem < 0 && trd_word_index(trd_stem(name), words) >= 0 ? column : by_stem;
    }
    return by_stem;
}

toroid_status trd_table_refuse_total(const trd_table *table, const trd_fields *fields,
                                     int64_t column, toroid_error *error)
{
    const trd_span label = trd_column_text(fields, column);
    if (table->form.labels != TRD_LABELS_AUTO ||
        trd_word_index(label, "total|totals|sum|mean|average|grand total") < 0) {
        return TOROID_OK;
    }
    return TRD_REFUSE_AT(fields->line, error,
                         "the %s \"%s\" seems to sum up the others; remove it%s",
                         fields == &table->header ? "column" : "row", trd_quote(label).text,
                         !table->form.of_cells ? "" : ", or keep it by giving --header");
}
