/* What separates the fields of a table, and what kinds of field a line holds. */
#ifndef TRD_IO_DIALECT_H
#define TRD_IO_DIALECT_H

#include "io/text/tokenizer.h"

typedef enum trd_text_kind {
    TRD_EMPTY,
    TRD_NUMBER, /* or a missing one, such as "NA" */
    TRD_SYMBOL, /* no number, yet it may stand for one: "12kg", "0-3", "--", "#DIV/0!" */
    TRD_NAME
} trd_text_kind;

trd_text_kind trd_kind_of_field(trd_span field);

typedef struct trd_line_shape {
    int64_t count;  /* of fields */
    int64_t filled; /* up to the last that is not empty */
    int64_t numbers;
    int64_t values; /* numbers and symbols */
    int64_t names;
    trd_text_kind first;
    bool regular; /* it has numbers, and before them at most some words without a separator */
} trd_line_shape;

trd_line_shape trd_shape_of_line(trd_span line, char separator);

/* Sets the tokenizer's separator from the first lines of a table. Refuses lines such as "1,234" or
 * "n1 1,5" unless another shows what their commas mean, or a row cannot be `one_number`. */
toroid_status trd_find_separator(trd_tokenizer *tokenizer, const trd_line *lines, int64_t count,
                                 bool one_number, toroid_error *error);

#endif
