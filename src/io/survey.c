#include "io/survey.h"

#include <string.h>

enum { MOST_ROWS = 64, ENOUGH_BYTES = 1 << 16, MOST_BYTES = 1 << 23 };

/* As "12kg", a spreadsheet's "#DIV/0!", or full-width digits. */
static bool is_near_number(trd_span word)
{
    if (word.length >= 3 && (word.start[0] == '#' || memcmp(word.start, "\xef\xbc", 2) == 0)) {
        return true;
    }
    const bool has_lead = word.length > 1 && strchr("+-.", word.start[0]) != NULL;
    return trd_is_digit(word.start[has_lead]) &&
           memchr(word.start, ' ', (size_t)word.length) == NULL;
}

trd_row_shape trd_shape_of_row(trd_span line, char separator, char mark)
{
    trd_row_shape shape = {.separator = separator};
    for (trd_span field; trd_next_field(&line, separator, &field);) {
        const trd_token_kind kind = trd_read_numeral(field, mark).kind;
        shape.first = shape.count++ == 0 ? kind : shape.first;
        shape.filled = kind != TRD_TOKEN_EMPTY ? shape.count : shape.filled;
        shape.numbers += kind == TRD_TOKEN_NUMBER || kind == TRD_TOKEN_MISSING;
        shape.words += kind == TRD_TOKEN_WORD;
        shape.near_numbers += kind == TRD_TOKEN_WORD && is_near_number(field);
    }
    return shape;
}

static bool is_labelled_row(const trd_row_shape *shape)
{
    return shape->numbers > 0 && shape->words == 1 && shape->first == TRD_TOKEN_WORD;
}

/* How well a separator explains a line. Numbers alone are best, then numbers after a label. */
static int merit_of(const trd_row_shape *shape, char mark)
{
    if (shape->numbers == 0 || (shape->count == 1 && shape->separator != ' ')) {
        return 0;
    }
    if (shape->words > 0) {
        return is_labelled_row(shape) && shape->near_numbers == 0 ? 2 : 1;
    }
    /* "1,5" is two numbers, unless the decimal mark is known to be a comma. */
    return shape->filled > 1 || (mark == ',' && shape->separator == ' ') ? 4 : 3;
}

static trd_row_shape best_shape(const trd_tokenizer *tokenizer, trd_span line, char mark)
{
    if (tokenizer->stated_separator != 0) {
        return trd_shape_of_row(line, tokenizer->stated_separator, mark);
    }
    trd_row_shape best = {.separator = ' '};
    int best_merit = 0;
    for (const char *separator = mark == ',' ? ";\t| ," : ";\t|, "; *separator != '\0';
         separator++) {
        if (*separator != ' ' && memchr(line.start, *separator, (size_t)line.length) == NULL) {
            continue;
        }
        const trd_row_shape shape = trd_shape_of_row(line, *separator, mark);
        const int merit = merit_of(&shape, mark);
        if (merit > best_merit || (merit == 1 && best_merit == 1 && shape.numbers > best.numbers)) {
            best = shape;
            best_merit = merit;
        }
    }
    return best;
}

/* The last row of the form that holds the most numbers. */
static trd_row_shape most_typical(const trd_row_shape *rows, int count)
{
    trd_row_shape typical = {.separator = ' '};
    int64_t most = 0;
    for (int at = 0; at < count; at++) {
        int64_t numbers = 0;
        for (int other = 0; other < count; other++) {
            const bool alike = rows[other].separator == rows[at].separator &&
                               rows[other].filled == rows[at].filled;
            numbers += alike ? rows[other].numbers : 0;
        }
        /* A title may have more numbers than a short column has, but it has words among them. */
        numbers *= rows[at].words == 0 || is_labelled_row(&rows[at]) ? 4 : 1;
        if (numbers >= most) {
            typical = rows[at];
            most = numbers;
        }
    }
    /* A lone number says nothing about the separator. */
    for (int at = 0; at < count && typical.count == 1 && typical.separator == ' '; at++) {
        typical.separator = (char)(rows[at].words == 0 ? rows[at].separator : ' ');
    }
    return typical;
}

/* Whether the commas in a text could all be those of "1,234". */
typedef struct commas {
    trd_doubt first;
    bool separate; /* some line shows that they separate fields */
    bool narrow;   /* some row has under three fields; "100,200,300" throughout is a table */
} commas;

static void note_commas(const trd_tokenizer *tokenizer, trd_span line, const trd_row_shape *shape,
                        commas *seen)
{
    seen->narrow |= shape->numbers > 0 && shape->words == 0 && shape->count < 3;
    if (memchr(line.start, ',', (size_t)line.length) == NULL) {
        return;
    }
    while (line.start[line.length - 1] == ' ') {
        line.length--;
    }
    if (shape->separator != ',' || trd_read_numeral(line, '.').kind != TRD_TOKEN_NUMBER) {
        /* A comma and a space are as likely in a title as in a header. */
        seen->separate |=
            shape->numbers > 0 || memchr(line.start, ' ', (size_t)line.length) == NULL;
    } else if (seen->first.line == 0) {
        seen->first = (trd_doubt){tokenizer->lines.number, trd_quote(line)};
    }
}

toroid_status trd_survey(trd_tokenizer *tokenizer, trd_row_shape *typical, toroid_error *error)
{
    trd_row_shape rows[MOST_ROWS];
    int count = 0;
    bool plain = false; /* a sound row of data was seen */
    commas seen = {.separate = tokenizer->stated_separator != 0};
    trd_lines_hold(&tokenizer->lines);
    for (int looked = 0; looked <= TRD_MOST_TITLES + MOST_ROWS && count < MOST_ROWS &&
                         tokenizer->lines.offset < (plain ? ENOUGH_BYTES : MOST_BYTES);
         looked++) {
        trd_span line;
        TRD_TRY(trd_next_line(tokenizer, &line, error));
        if (line.start == NULL) {
            break;
        }
        rows[count] = best_shape(tokenizer, line, tokenizer->mark);
        note_commas(tokenizer, line, &rows[count], &seen);
        if (rows[count].numbers > 0) {
            plain |= rows[count].words == 0 || is_labelled_row(&rows[count]);
            count++;
        }
    }
    trd_lines_rewind(&tokenizer->lines);
    *typical = most_typical(rows, count);
    tokenizer->separator = typical->separator;
    if (!seen.separate && seen.narrow) {
        tokenizer->columns = seen.first;
    }
    return TOROID_OK;
}

toroid_status trd_check_columns(const trd_tokenizer *tokenizer, toroid_error *error)
{
    if (tokenizer->columns.line == 0) {
        return TOROID_OK;
    }
    return TRD_REFUSE(error,
                      "line %" PRId64 ": \"%s\" could be one number or several; say --separator "
                      "comma if several, --decimal comma if a fraction, or --separator space "
                      "--decimal point if the comma marks thousands",
                      tokenizer->columns.line, tokenizer->columns.text.text);
}

bool trd_names_total(trd_span label)
{
    return trd_word_index(label, "total|totals|sum|mean|average|grand total") >= 0;
}

bool trd_is_preamble(const trd_tokenizer *tokenizer, trd_span line, const trd_row_shape *typical)
{
    const trd_row_shape shape = trd_shape_of_row(line, tokenizer->separator, tokenizer->mark);
    if (shape.words == 0) {
        /* In a single column, "" is a missing value. */
        return shape.numbers == 0 && (shape.count != 1 || typical->count != 1);
    }
    const trd_row_shape own = best_shape(tokenizer, line, 0);
    if (own.numbers > 0 && own.words == 0) {
        return false; /* data with another separator */
    }
    const int64_t figures = shape.numbers + shape.near_numbers;
    const int64_t words = shape.words - shape.near_numbers;
    if (figures == 0) {
        return true;
    }
    if (words == 0 || shape.filled == typical->filled) {
        return shape.numbers == 0 && words > 0 && shape.filled > 1;
    }
    if (is_labelled_row(&shape) && is_labelled_row(typical)) {
        return false;
    }
    return shape.first == TRD_TOKEN_WORD || words > figures;
}
