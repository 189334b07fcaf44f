/* Options that take many numbers, read from a file. */
#include <string.h>

#include "base/arithmetic.h"
#include "io/survey.h"

typedef struct list {
    double *values;
    int64_t count;
    int64_t capacity;
    int64_t rows;
    bool titled;
    int64_t widest;
} list;

static toroid_status read_row(trd_tokenizer *tokenizer, trd_span line, bool labelled, list *numbers,
                              toroid_error *error)
{
    trd_pool *pool = &tokenizer->lines.input->pool;
    const int64_t before = numbers->count;
    const trd_span whole = line;
    bool gap = false;
    for (trd_span field; trd_next_field(&line, tokenizer->separator, &field); labelled = false) {
        trd_numeral token;
        TRD_TRY(trd_read_token(tokenizer, field, &token, error));
        if (token.kind == TRD_TOKEN_EMPTY || (labelled && token.kind == TRD_TOKEN_WORD)) {
            gap |= numbers->count > before && tokenizer->separator != '\t';
            continue;
        }
        if (token.kind != TRD_TOKEN_NUMBER) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a number",
                                   trd_quote(field).text);
        }
        if (gap) {
            return TRD_REFUSE_LINE(tokenizer, error, "the field before \"%s\" is empty",
                                   trd_quote(field).text);
        }
        numbers->values = trd_pool_grow(pool, numbers->values, &numbers->capacity,
                                        numbers->count + 1, sizeof *numbers->values);
        TRD_TRY(trd_pool_check(pool, "the list", error));
        numbers->values[numbers->count++] = token.value;
    }
    const int64_t added = numbers->count - before;
    if (added == 0 && trd_shape_of_row(whole, tokenizer->separator, 0).words > 0) {
        return TRD_REFUSE_LINE(tokenizer, error, "it has a label but no number");
    }
    numbers->rows += added > 0;
    numbers->widest = TRD_MAX(numbers->widest, added);
    return TOROID_OK;
}

static toroid_status read_numbers(trd_tokenizer *tokenizer, list *numbers, toroid_error *error)
{
    trd_row_shape typical;
    TRD_TRY(trd_survey(tokenizer, &typical, error));
    const bool labelled = typical.first == TRD_TOKEN_WORD && typical.near_numbers == 0;
    for (;;) {
        trd_span line;
        TRD_TRY(trd_next_line(tokenizer, &line, error));
        if (line.start == NULL) {
            return trd_tokenizer_finish(tokenizer, error);
        }
        if (numbers->count == 0 && trd_is_preamble(tokenizer, line, &typical)) {
            numbers->titled = true;
        } else {
            TRD_TRY(read_row(tokenizer, line, labelled, numbers, error));
        }
    }
}

static toroid_status read_list(trd_input *input, toroid_options *options, const trd_option *option,
                               toroid_error *error)
{
    trd_tokenizer tokenizer = trd_tokenizer_of(input, options);
    list numbers = {0};
    TRD_TRY(read_numbers(&tokenizer, &numbers, error));
    /* A scheduler that lists its busy or failed nodes may have none to list. */
    if (numbers.count == 0 && !numbers.titled &&
        trd_choice_index("busy|failed|failed-links", option->name) >= 0) {
        return toroid_options_set(options, option->name, NULL, error);
    }
    if (numbers.count == 0) {
        return TRD_REFUSE(error, "it holds no numbers");
    }
    if (option->kind == TRD_REALS && strcmp(option->name, "domain") != 0 && numbers.rows > 1 &&
        numbers.widest == 2) {
        return TRD_REFUSE(error, "it has two columns, but --%s takes one list; %s", option->name,
                          tokenizer.separator == ','
                              ? "keep one column, or say --decimal comma before it if those are "
                                "decimal marks"
                              : "keep one column");
    }
    return toroid_options_set_list(options, option->name, numbers.values, numbers.count, error);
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
    return status;
}
