/* Looks at the start of a text of numbers, to find its separator and tell its titles from its data.
 */
#ifndef TRD_IO_SURVEY_H
#define TRD_IO_SURVEY_H

#include "io/tokenizer.h"

/* Lines above the data, other than comments. */
enum { TRD_MOST_TITLES = 10000 };

/* What a line holds when it is split at `separator`. */
typedef struct trd_row_shape {
    char separator;
    trd_token_kind first;
    int64_t count;   /* of fields */
    int64_t filled;  /* up to the last that is not empty */
    int64_t numbers; /* missing values too */
    int64_t words;
    int64_t near_numbers; /* words such as "12kg" */
} trd_row_shape;

trd_row_shape trd_shape_of_row(trd_span line, char separator, char mark);

/* Sets the tokenizer's separator, and finds a typical row of data. It uses up no line. */
toroid_status trd_survey(trd_tokenizer *tokenizer, trd_row_shape *typical, toroid_error *error);

/* After the survey, for a text that may have a single column: refuses one whose lines, as "1,234",
 * could each be one number or several. */
toroid_status trd_check_columns(const trd_tokenizer *tokenizer, toroid_error *error);

/* Whether a label is that of the sums which people add to a sheet. */
bool trd_names_total(trd_span label);

/* Whether a line above the data is a title, a header or empty. In doubt it is data, so that a
 * mistake in the first row is refused and not skipped. */
bool trd_is_preamble(const trd_tokenizer *tokenizer, trd_span line, const trd_row_shape *typical);

#endif
