/* The one reader of tables in text, under grids, particles, lists, matrices, pairs and edge lists.
 *
 * It finds the separator, the titles, the header and the labels from the first lines, and then
 * gives the rows one by one. A line that could be data is never passed over: it is given as a row,
 * or refused. docs/inputs.md states the rules. */
#ifndef TRD_IO_TABLE_H
#define TRD_IO_TABLE_H

#include "io/text/dialect.h"

/* In the order of the option "header". */
typedef enum trd_labels {
    TRD_LABELS_AUTO,
    TRD_LABELS_NONE,
    TRD_LABELS_ROW,
    TRD_LABELS_COLUMN,
    TRD_LABELS_BOTH
} trd_labels;

trd_labels trd_labels_option(const toroid_options *options);

/* What a reader expects of its table. */
typedef struct trd_table_form {
    trd_labels labels;
    const char *columns; /* the names that it knows, as for trd_word_index */
    bool several_fields; /* a row is never a single number */
    bool only_names;     /* a row need hold no number */
    bool of_cells;       /* its columns are positions in a grid, which numbers may label */
    bool ragged;         /* rows may differ in length */
    bool of_items;       /* a value may be a range or a repeat, as "0-3" and "4x35" are */
    bool square;         /* it may be a triangle, and numbers in the first row are left to it */
} trd_table_form;

typedef struct trd_fields {
    trd_span *field;
    double *plain; /* of a grid's row: each number that needs no further check, else NaN */
    int64_t count;
    int64_t filled; /* up to the last that is not empty */
    int64_t capacity;
    int64_t line; /* 0 if there is no such line */
} trd_fields;

typedef struct trd_table {
    trd_tokenizer *tokenizer;
    trd_pool *pool; /* the input's */
    trd_table_form form;

    /* The first lines, of which those before `first_row` are titles, comments and the header. */
    trd_line *sample;
    int64_t sampled;
    int64_t sample_capacity;
    int64_t first_row;
    int64_t titles;
    trd_line_shape typical; /* of a row */
    trd_fields header;      /* a name for each column */
    bool labelled;          /* the first column holds labels */
    bool named_rows;        /* and they are words */

    trd_fields row;
    trd_span text;     /* of the row */
    int64_t next;      /* in the sample */
    int64_t last_line; /* that was taken from the input */
    int64_t rows;      /* so far */
    int64_t width;     /* the most filled fields of any row or the header */
    int64_t width_line;
    int64_t fewest; /* fields in any row */
    int64_t fewest_line;
    int64_t bare_line;    /* the first row of separators alone */
    int64_t remark_line;  /* the last row that ends in a comment */
    int64_t comment_line; /* the first comment among the rows that is like one */
} trd_table;

/* Reads up to the first row. A text may have none. */
toroid_status trd_table_open(trd_tokenizer *tokenizer, const trd_table_form *form, trd_table *table,
                             toroid_error *error);

/* Begins another table with the current line. */
toroid_status trd_table_reopen(trd_table *table, toroid_error *error);

/* Moves on to the next row. After the last, `table->row.line` is 0. */
toroid_status trd_table_next(trd_table *table, toroid_error *error);

/* For a reader that finds, after it has opened a table as ragged, that it may not be. */
toroid_status trd_table_end_ragged(trd_table *table, toroid_error *error);

/* NaN where the current row has no value. Refuses a word. */
toroid_status trd_table_number(trd_table *table, int64_t column, double *value,
                               toroid_error *error);

/* Empty past the last. */
static inline trd_span trd_column_text(const trd_fields *fields, int64_t column)
{
    return column < fields->count ? fields->field[column] : (trd_span){"", 0};
}

/* The first column that the header calls one of `words`, or else whose name starts with one, as
 * "src_host" and "x (m)" do; or -1. */
int64_t trd_table_column(const trd_table *table, const char *words);

/* Whether a comment could be a row that starts with a name such as "#c". */
bool trd_table_is_like_row(const trd_table *table, const trd_line *comment);

/* Whether the fields of a line of the sample, after any empty ones, count up from 0 or 1. */
bool trd_table_counts_across(const trd_table *table, int64_t at);

/* Refuses the label of the sums which people add to a spreadsheet. */
toroid_status trd_table_refuse_total(const trd_table *table, const trd_fields *fields,
                                     int64_t column, toroid_error *error);

/* For table.c: sets the fields from `first_row` to `named_rows`. */
toroid_status trd_table_lay_out(trd_table *table, toroid_error *error);
toroid_status trd_table_split(trd_table *table, const trd_line *line, trd_fields *fields,
                              toroid_error *error);

#endif
