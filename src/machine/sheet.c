#include "machine/sheet.h"

#include <math.h>
#include <string.h>

static bool is_bare(trd_span line)
{
    int64_t at = 0;
    while (at < line.length && strchr(" \t,;|\"", line.start[at]) != NULL) {
        at++;
    }
    return at == line.length;
}

toroid_status trd_sheet_read(trd_tokenizer *tokenizer, trd_sheet *sheet, toroid_error *error)
{
    *sheet = (trd_sheet){.tokenizer = tokenizer, .pool = &tokenizer->lines.input->pool};
    trd_row_shape typical;
    TRD_TRY(trd_survey(tokenizer, &typical, error));
    int64_t capacity = 0;
    trd_span line;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    while (line.start != NULL) {
        if (!is_bare(line)) {
            char *copy = TRD_NEW(sheet->pool, line.length + 1, char);
            sheet->row =
                trd_pool_grow(sheet->pool, sheet->row, &capacity, sheet->rows + 1, sizeof(trd_row));
            TRD_TRY(trd_pool_check(sheet->pool, "the lines", error));
            memcpy(copy, line.start, (size_t)line.length);
            sheet->row[sheet->rows++] =
                (trd_row){.text = {copy, line.length}, .line = tokenizer->lines.number};
        }
        TRD_TRY(trd_next_line(tokenizer, &line, error));
    }
    return sheet->rows > 0 ? TOROID_OK : TRD_REFUSE(error, "it is empty");
}

/* The survey knows no rows with two names, and takes "a;b;1,5" for a label and a number. */
static void split_names(trd_sheet *sheet)
{
    const trd_row *last = &sheet->row[sheet->rows - 1];
    const trd_span label = trd_field_of_row(last, sheet->tokenizer->separator, 0);
    for (const char *other = ";\t|,"; *other != '\0' && last->text.start[0] != '"'; other++) {
        if (trd_shape_of_row(label, *other, 0).filled >= 3 &&
            trd_shape_of_row(last->text, *other, 0).numbers > 0) {
            sheet->tokenizer->separator = *other;
            return;
        }
    }
}

void trd_sheet_shape_rows(trd_sheet *sheet)
{
    split_names(sheet);
    for (trd_row *row = sheet->row; row < sheet->row + sheet->rows; row++) {
        row->shape = trd_shape_of_row(row->text, sheet->tokenizer->separator, 0);
    }
}

trd_span trd_field_of_row(const trd_row *row, char separator, int64_t index)
{
    trd_span rest = row->text;
    for (trd_span field; trd_next_field(&rest, separator, &field); index--) {
        if (index == 0) {
            return field;
        }
    }
    return trd_span_of("");
}

toroid_status trd_sheet_number(const trd_sheet *sheet, const trd_row *row, trd_span field,
                               double *value, toroid_error *error)
{
    trd_numeral token;
    sheet->tokenizer->lines.number = row->line;
    TRD_TRY(trd_read_token(sheet->tokenizer, field, &token, error));
    *value = token.value;
    if (token.kind == TRD_TOKEN_WORD && trd_word_index(field, "x|-") < 0) {
        return TRD_REFUSE_ROW(row, error, "\"%s\" is not a number", trd_quote(field).text);
    }
    if (isinf(*value)) {
        return TRD_REFUSE_ROW(row, error, "\"%s\" is not finite", trd_quote(field).text);
    }
    return TOROID_OK;
}

/* By hand, since tolower follows the locale. */
static int lower(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static bool has_at(trd_span text, int64_t at, const char *word, int64_t length)
{
    int64_t same = 0;
    while (same < length && at + same < text.length &&
           lower(text.start[at + same]) == lower(word[same])) {
        same++;
    }
    return same == length;
}

bool trd_starts_with(trd_span text, const char *word)
{
    int64_t at = 0;
    while (at < text.length && (text.start[at] == ' ' || text.start[at] == '\t')) {
        at++;
    }
    return has_at(text, at, word, (int64_t)strlen(word));
}

bool trd_mentions(trd_span text, const char *words)
{
    while (*words != '\0') {
        const int64_t length = (int64_t)strcspn(words, "|");
        for (int64_t at = 0; at < text.length; at++) {
            if (has_at(text, at, words, length)) {
                return true;
            }
        }
        words += length + (words[length] == '|');
    }
    return false;
}

int32_t trd_number_after(trd_span text, const char *prefix)
{
    const int64_t start = (int64_t)strlen(prefix);
    if (!has_at(text, 0, prefix, start) || text.length == start || text.length > start + 9) {
        return -1;
    }
    int32_t number = 0;
    for (int64_t at = start; at < text.length; at++) {
        if (!trd_is_digit(text.start[at])) {
            return -1;
        }
        number = 10 * number + (text.start[at] - '0');
    }
    return number;
}
