/* The lines of a machine file, all held at once, since its format shows only in the whole. */
#ifndef TRD_MACHINE_SHEET_H
#define TRD_MACHINE_SHEET_H

#include "io/survey.h"

typedef struct trd_row {
    trd_span text; /* a NUL follows it */
    int64_t line;
    trd_row_shape shape; /* once the rows are shaped */
} trd_row;

typedef struct trd_sheet {
    trd_tokenizer *tokenizer;
    trd_pool *pool; /* the input's */
    trd_row *row;
    int64_t rows; /* at least 1 */
} trd_sheet;

/* Leaves out comments, and lines that have nothing but blanks and separators. */
toroid_status trd_sheet_read(trd_tokenizer *tokenizer, trd_sheet *sheet, toroid_error *error);

void trd_sheet_shape_rows(trd_sheet *sheet);

/* Field `index` of a row; empty if it has fewer. */
trd_span trd_field_of_row(const trd_row *row, char separator, int64_t index);

/* NaN for an empty field or a mark of a missing value. Refuses words and infinities. */
toroid_status trd_sheet_number(const trd_sheet *sheet, const trd_row *row, trd_span field,
                               double *value, toroid_error *error);

/* If `status` is a failure, it puts the row's line before the message. */
static inline toroid_status trd_in_row(const trd_row *row, toroid_status status,
                                       toroid_error *error)
{
    if (status != TOROID_OK) {
        trd_prefix_message(error, "line %" PRId64, row->line);
    }
    return status;
}

#define TRD_REFUSE_ROW(row, error, ...) trd_in_row((row), TRD_REFUSE((error), __VA_ARGS__), (error))

/* These ignore case. The first skips blanks; the second takes several `words`, separated by "|". */
bool trd_starts_with(trd_span text, const char *word);
bool trd_mentions(trd_span text, const char *words);

/* The number in a text that is `prefix`, in either case, and then only digits; else -1. */
int32_t trd_number_after(trd_span text, const char *prefix);

#endif
