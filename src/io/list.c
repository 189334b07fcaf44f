/* Options that take many numbers, read from a file. */
#include <string.h>

#include "base/arithmetic.h"
#include "base/option_value.h"
#include "io/survey.h"

typedef struct list {
    trd_tokenizer tokenizer;
    trd_row_shape typical;
    bool titled;
    bool headed;   /* a line names each column */
    bool labelled; /* each row starts with a name */
    bool indexed;  /* or with its number, as pandas and R write it */

    double *values;
    int64_t count;
    int64_t capacity;
    int64_t rows;
    int64_t widest;
} list;

static toroid_status add_number(list *l, double value, toroid_error *error)
{
    if (l->count == TRD_LONGEST_LIST) {
        return TRD_REFUSE(error, "it passes the limit of %d numbers", TRD_LONGEST_LIST);
    }
    trd_pool *pool = &l->tokenizer.lines.input->pool;
    l->values = trd_pool_grow(pool, l->values, &l->capacity, l->count + 1, sizeof *l->values);
    TRD_TRY(trd_pool_check(pool, "the list", error));
    l->values[l->count++] = value;
    return TOROID_OK;
}

static toroid_status read_row(list *l, trd_span line, toroid_error *error)
{
    trd_tokenizer *tokenizer = &l->tokenizer;
    const int64_t before = l->count;
    bool has_label = false;
    bool gap = false;
    int64_t index = 0;
    for (trd_span field; trd_next_field(&line, tokenizer->separator, &field); index++) {
        trd_numeral token;
        TRD_TRY(trd_read_token(tokenizer, field, &token, error));
        if (token.kind == TRD_TOKEN_EMPTY) {
            gap |= l->count > before && tokenizer->separator != '\t';
        } else if (index == 0 && (l->indexed || (l->labelled && token.kind == TRD_TOKEN_WORD))) {
            if (trd_names_total(field)) {
                return TRD_REFUSE_LINE(tokenizer, error, "the row \"%s\" is no item; remove it",
                                       trd_quote(field).text);
            }
            has_label = true;
        } else if (token.kind != TRD_TOKEN_NUMBER || gap) {
            return TRD_REFUSE_LINE(tokenizer, error,
                                   gap ? "the field before \"%s\" is empty"
                                       : "\"%s\" is not a number",
                                   trd_quote(field).text);
        } else {
            TRD_TRY(add_number(l, token.value, error));
        }
    }
    const int64_t added = l->count - before;
    if (added == 0 && (has_label || index == 1)) {
        return TRD_REFUSE_LINE(tokenizer, error, "%s",
                               has_label ? "it has a label but no number"
                                         : "its number is missing");
    }
    l->rows += added > 0;
    l->widest = TRD_MAX(l->widest, added);
    return TOROID_OK;
}

/* As "about 1.5". */
static bool is_word_and_number(trd_span text)
{
    const trd_row_shape shape = trd_shape_of_row(text, ' ', 0);
    return shape.count == 2 && shape.numbers == 1 && shape.first == TRD_TOKEN_WORD;
}

/* As "O.5" or "l0", with a letter typed for the digit that it looks like. */
static bool is_mistyped_number(trd_span text)
{
    bool has_digit = false;
    for (const char *at = text.start; at < text.start + text.length; at++) {
        has_digit |= trd_is_digit(*at);
        if (!trd_is_digit(*at) && strchr("OolI., \t", *at) == NULL) {
            return false;
        }
    }
    return has_digit;
}

/* To skip a faulty first item as a title would move every other up a place. */
static bool may_be_item(const list *l, trd_span line, const trd_row_shape *shape)
{
    if (!l->labelled || shape->separator == ' ') {
        return is_word_and_number(line) || is_mistyped_number(line) ||
               (l->labelled && shape->count == l->typical.count && shape->near_numbers > 0);
    }
    trd_span label = {"", 0};
    trd_span value = {"", 0};
    if (!trd_next_field(&line, shape->separator, &label) ||
        !trd_next_field(&line, shape->separator, &value) || label.length == 0) {
        return false;
    }
    const bool like_a_host = trd_is_digit(label.start[label.length - 1]) &&
                             memchr(label.start, ' ', (size_t)label.length) == NULL;
    return like_a_host || shape->near_numbers > 0 || is_word_and_number(value);
}

static toroid_status skip_title(list *l, trd_span line, toroid_error *error)
{
    const trd_row_shape shape = trd_shape_of_row(line, l->tokenizer.separator, 0);
    if (may_be_item(l, line, &shape)) {
        return TRD_REFUSE_LINE(&l->tokenizer, error,
                               "\"%s\" could be a title or a faulty item; mend it, or start it "
                               "with # to skip it",
                               trd_quote(line).text);
    }
    if (shape.words > 0) {
        l->titled = true;
        l->headed = shape.filled == l->typical.filled;
        l->indexed =
            l->headed && shape.first == TRD_TOKEN_EMPTY && l->typical.first != TRD_TOKEN_EMPTY;
    }
    return TOROID_OK;
}

static toroid_status read_numbers(list *l, bool pairs, toroid_error *error)
{
    trd_tokenizer *tokenizer = &l->tokenizer;
    TRD_TRY(trd_survey(tokenizer, &l->typical, error));
    TRD_TRY(pairs ? TOROID_OK : trd_check_columns(tokenizer, error));
    l->labelled = l->typical.first == TRD_TOKEN_WORD && l->typical.near_numbers == 0;
    for (;;) {
        trd_span line;
        TRD_TRY(trd_next_line(tokenizer, &line, error));
        if (line.start == NULL) {
            return trd_tokenizer_finish(tokenizer, error);
        }
        TRD_TRY(l->count == 0 && trd_is_preamble(tokenizer, line, &l->typical)
                    ? skip_title(l, line, error)
                    : read_row(l, line, error));
    }
}

/* A list may wrap over several rows, but a table of several measures is no list. */
static toroid_status check_width(const list *l, const trd_option *option, bool pairs,
                                 toroid_error *error)
{
    const bool measures = option->kind == TRD_REALS && (l->labelled || l->widest == 2);
    if (l->rows < 2 || l->widest <= 1 + pairs || !(l->headed || measures)) {
        return TOROID_OK;
    }
    const bool may_be_marks = l->tokenizer.separator == ',' && l->widest == 2 && measures;
    return TRD_REFUSE(error, "it has %" PRId64 " columns of numbers, but --%s takes %s; keep %s%s",
                      l->widest, option->name, pairs ? "pairs" : "one list",
                      pairs ? "two columns" : "one column",
                      may_be_marks ? ", or say --decimal comma if those are decimal marks" : "");
}

static toroid_status read_list(trd_input *input, toroid_options *options, const trd_option *option,
                               toroid_error *error)
{
    const bool pairs = trd_choice_index("failed-links|domain", option->name) >= 0;
    list l = {.tokenizer = trd_tokenizer_of(input, options)};
    TRD_TRY(read_numbers(&l, pairs, error));
    /* A scheduler that lists its busy or failed nodes may have none to list. */
    if (l.count == 0 && !l.titled &&
        trd_choice_index("busy|failed|failed-links", option->name) >= 0) {
        return toroid_options_set(options, option->name, NULL, error);
    }
    if (l.count == 0) {
        return TRD_REFUSE(error, "it holds no numbers");
    }
    TRD_TRY(check_width(&l, option, pairs, error));
    return toroid_options_set_list(options, option->name, l.values, l.count, error);
}

toroid_status toroid_options_read_list(toroid_options *options, const char *name, const char *path,
                                       toroid_error *error)
{
    if (options == NULL || name == NULL || path == NULL) {
        return TRD_REFUSE(error, "toroid_options_read_list: `options`, `name` or `path` is NULL");
    }
    const trd_option *option = trd_option_named(name);
    if (option == NULL || (option->kind != TRD_INTS && option->kind != TRD_REALS)) {
        return TRD_REFUSE(error, "there is no option \"%.80s\" that takes a list", name);
    }
    trd_input input;
    toroid_status status = trd_input_open(path, &input, error);
    if (status == TOROID_OK) {
        status = read_list(&input, options, option, error);
    }
    trd_input_close(&input, status, error);
    return status == TOROID_OK ? trd_option_set_file(options, name, path, error) : status;
}
