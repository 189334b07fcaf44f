#include "io/text/dialect.h"

#include <string.h>

#include "base/arithmetic.h"

enum { SEPARATORS = 5, ENOUGH_OF_A_LINE = 4096 };

trd_text_kind trd_kind_of_field(trd_span field)
{
    if (field.length == 0 || trd_is_numeral(field)) {
        return field.length == 0 ? TRD_EMPTY : TRD_NUMBER;
    }
    bool letter = false;
    bool underline = field.length >= 3;
    for (const char *at = field.start; at < field.start + field.length; at++) {
        letter |= (unsigned char)*at >= 0x80 || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
        underline &= strchr("-=:+", *at) != NULL;
    }
    const bool has_sign = field.length > 1 && strchr("+-.", field.start[0]) != NULL;
    const bool like_number = trd_is_digit(field.start[has_sign]) && !trd_has_any(field, " ");
    const bool wide_digit = trd_starts_with(field, "\xef\xbc");
    return underline || (letter && !like_number && !wide_digit && field.start[0] != '#')
               ? TRD_NAME
               : TRD_SYMBOL;
}

trd_line_shape trd_shape_of_line(trd_span line, char separator)
{
    trd_line_shape shape = {.regular = true};
    for (trd_span field; trd_next_field(&line, separator, &field);) {
        const trd_text_kind kind = trd_kind_of_field(field);
        shape.first = shape.count++ == 0 ? kind : shape.first;
        shape.filled = kind != TRD_EMPTY ? shape.count : shape.filled;
        shape.regular &= kind <= TRD_NUMBER || (shape.numbers == 0 && !trd_has_any(field, ";\t|,"));
        shape.numbers += kind == TRD_NUMBER;
        shape.values += kind == TRD_NUMBER || kind == TRD_SYMBOL;
        shape.names += kind == TRD_NAME;
    }
    shape.regular &= shape.numbers > 0;
    return shape;
}

/* How well a separator explains a line. The values are the weights of the line's vote. */
enum { NO_FIT = 0, SPLITS = 1, NAMES_AND_NUMBERS = 4, NUMBERS = 16 };

static int fit_of(trd_span line, char separator, char mark)
{
    if (separator != ' ' && memchr(line.start, separator, (size_t)line.length) == NULL) {
        return NO_FIT;
    }
    const trd_line_shape shape = trd_shape_of_line(line, separator);
    if (shape.count < 2) {
        /* "1,5" is two numbers, unless the decimal mark is known to be a comma. */
        return mark == ',' && shape.numbers == 1 && trd_has_any(line, ",") ? NUMBERS : NO_FIT;
    }
    const int64_t words = shape.names + shape.values - shape.numbers;
    if (!shape.regular || (separator == ' ' && words > 1 && trd_has_any(line, "\t"))) {
        return separator == ' ' && trd_has_any(line, ",") ? NO_FIT : SPLITS;
    }
    return words == 0 ? NUMBERS : NAMES_AND_NUMBERS;
}

/* Ends with a digit, so that no number is cut into a word. */
static trd_span start_of(trd_span line)
{
    if (line.length > ENOUGH_OF_A_LINE) {
        line.length = ENOUGH_OF_A_LINE;
        while (line.length > ENOUGH_OF_A_LINE / 2 && !trd_is_digit(line.start[line.length - 1])) {
            line.length--;
        }
    }
    return line;
}

static char elect(const trd_line *lines, int64_t count, char mark)
{
    const char *separators = mark == ',' ? ";\t| ," : ";\t|, ";
    int64_t votes[SEPARATORS] = {0};
    const int blanks = (int)strcspn(separators, " ");
    int winner = blanks;
    for (const trd_line *line = lines; line < lines + count; line++) {
        int best = 0;
        int best_fit = NO_FIT;
        for (int at = 0; at < SEPARATORS && !line->comment; at++) {
            const int fit = fit_of(start_of(line->text), separators[at], mark);
            best = fit > best_fit ? at : best;
            best_fit = TRD_MAX(fit, best_fit);
        }
        votes[best] += best_fit;
        winner = best_fit > NO_FIT && votes[best] >= votes[winner] ? best : winner;
    }
    /* Blanks take in tabs too. */
    return separators[separators[winner] == '\t' && votes[winner] == votes[blanks] ? blanks
                                                                                   : winner];
}

/* Whether the commas of a line could as well lie inside numbers. */
static bool has_doubtful_commas(trd_span line)
{
    const trd_line_shape spaced = trd_shape_of_line(line, ' ');
    if (spaced.count == 1) {
        return trd_read_numeral(trd_field_of(line, ' ', 0), '.').kind == TRD_TOKEN_NUMBER;
    }
    return spaced.regular && fit_of(line, ',', 0) == NAMES_AND_NUMBERS;
}

static toroid_status check_commas(const trd_line *lines, int64_t count, bool one_number,
                                  toroid_error *error)
{
    const trd_line *doubtful = NULL;
    bool narrow = false; /* "100,200,300" throughout is a table */
    for (const trd_line *line = lines; line < lines + count; line++) {
        const trd_span text = line->comment ? trd_span_of("") : start_of(line->text);
        const trd_line_shape shape = trd_shape_of_line(text, ',');
        narrow |= shape.numbers > 0 && (shape.names > 0 || (one_number && shape.count < 3));
        if (shape.count > 1 && has_doubtful_commas(text)) {
            doubtful = doubtful != NULL ? doubtful : line;
        } else if (shape.count > 1 && (shape.numbers > 0 || !trd_has_any(text, " "))) {
            return TOROID_OK; /* a comma and a blank are as likely in a title as in a header */
        }
    }
    if (doubtful == NULL || !narrow) {
        return TOROID_OK;
    }
    return TRD_REFUSE_AT(doubtful->number, error,
                         "\"%s\" could be one number or several; say --separator comma if the "
                         "comma separates fields, --decimal comma if it marks a fraction, or "
                         "--separator space --decimal point if it marks thousands",
                         trd_quote(doubtful->text).text);
}

toroid_status trd_find_separator(trd_tokenizer *tokenizer, const trd_line *lines, int64_t count,
                                 bool one_number, toroid_error *error)
{
    if (tokenizer->stated_separator != 0) {
        tokenizer->separator = tokenizer->stated_separator;
        return TOROID_OK;
    }
    tokenizer->separator = elect(lines, count, tokenizer->mark);
    return tokenizer->separator == ',' ? check_commas(lines, count, one_number, error) : TOROID_OK;
}
