/* A table as it was read, and the choice of whether its first row and column are labels. */
#ifndef TRD_IO_TABLE_LABELS_H
#define TRD_IO_TABLE_LABELS_H

#include "base/error.h"
#include "io/numeral.h"

/* In the order of the option "header". */
typedef enum trd_labels {
    TRD_LABELS_AUTO,
    TRD_LABELS_NONE,
    TRD_LABELS_ROW,
    TRD_LABELS_COLUMN,
    TRD_LABELS_BOTH
} trd_labels;

typedef struct trd_table {
    double *values; /* NaN where there is no number */
    int64_t rows;
    int64_t columns;
    int64_t stride;
    bool positions;

    int64_t first_line;  /* of the first row in `values` */
    int64_t header_line; /* 0 if no line above it labels the columns */
    bool header_has_corner;
    trd_token_kind corner;
    int64_t first_column[TRD_TOKEN_WORD + 1]; /* how many of each kind it holds */
    int64_t word_line;                        /* of its first word */
    trd_quotation word;
    int64_t gaps; /* empty fields, beyond the first column and up to the last that has a value */
} trd_table;

/* For the option's "auto". Refuses where the numbers could be labels or data. */
toroid_status trd_find_labels(const trd_table *table, bool *row, bool *column, toroid_error *error);

#endif
