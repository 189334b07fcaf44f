/* Square matrices from a table: whole, as a triangle, or the two of a QAPLIB file. */
#ifndef TRD_IO_TABLE_MATRIX_H
#define TRD_IO_TABLE_MATRIX_H

#include "io/text/names.h"
#include "io/text/table.h"

/* Starts as {.labels.pool = pool}, which also holds the rest. */
typedef struct trd_matrix {
    int32_t size;
    double *value;    /* size x size; NaN where there is none */
    int64_t *line;    /* per row, where it starts; 0 where no one line holds it */
    trd_names labels; /* `size` of them, or none */
    trd_span corner;  /* of the labels */
    bool qaplib;
} trd_matrix;

/* Makes room, with every value missing. */
toroid_status trd_matrix_start(trd_matrix *matrix, int64_t size, toroid_error *error);

/* Keeps the rows and columns `kept`, in that order. */
toroid_status trd_matrix_select(trd_matrix *matrix, const int32_t *kept, int32_t count,
                                toroid_error *error);

/* Reads from a table of the `square` form, up to a line that is no row of this matrix, and leaves
 * the table at that line, with `header.line` at the labels that were used. A row goes where its
 * label is among those of the columns. Of a QAPLIB file it takes matrix `which`, 0 or 1. */
toroid_status trd_matrix_read(trd_table *table, int which, int32_t most_rows, trd_matrix *matrix,
                              toroid_error *error);

#endif
