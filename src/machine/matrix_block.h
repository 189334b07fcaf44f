/* One matrix among the lines of a file, and which of its rows and columns are labels. */
#ifndef TRD_MACHINE_MATRIX_BLOCK_H
#define TRD_MACHINE_MATRIX_BLOCK_H

#include "machine/sheet.h"

typedef struct trd_matrix_block {
    const trd_row *title;  /* or NULL */
    const trd_row *header; /* the labels of the columns, or NULL */
    const trd_row *row;    /* the first of values */
    int64_t rows;
    bool labelled; /* each row starts with a label */
} trd_matrix_block;

/* Where the file has several, the option "measure" chooses. Follows the option "header". */
toroid_status trd_find_matrix(const trd_sheet *sheet, const toroid_options *options,
                              trd_matrix_block *block, toroid_error *error);

#endif
