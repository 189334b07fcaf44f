/* Lists of boxes: a BoxArray as AMReX prints it, alone or in a plotfile's Cell_H, or a table. */
#include <math.h>
#include <string.h>

#include "io/graph/graph_grid.h"
#include "io/grid/table_grid.h"
#include "io/source.h"
#include "model/adjacency.h"

enum { LINES_BEFORE_IN_HEADER = 4, MOST_NUMBERS = 3 * TRD_BOX_AXES };

/* A line's whole numbers, and its shape: the line without blanks, with "n" for each number. */
typedef struct parsed_line {
    char shape[48];
    int64_t numbers[MOST_NUMBERS];
    int count;
    bool ended; /* there was no line */
} parsed_line;

static toroid_status next_parsed(trd_tokenizer *tokenizer, parsed_line *parsed, toroid_error *error)
{
    trd_span line;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    *parsed = (parsed_line){.ended = line.start == NULL};
    size_t length = 0;
    for (int64_t at = 0;
         line.start != NULL && at < line.length && length + 1 < sizeof parsed->shape;) {
        int64_t end = at + 1;
        const bool number = line.start[at] == '-' || trd_is_digit(line.start[at]);
        while (number && end < line.length && trd_is_digit(line.start[end])) {
            end++;
        }
        if (number && parsed->count < MOST_NUMBERS &&
            trd_parse_int(line.start + at, (size_t)(end - at), &parsed->numbers[parsed->count])) {
            parsed->count++;
            parsed->shape[length++] = 'n';
        } else if (line.start[at] != ' ' && line.start[at] != '\t') {
            parsed->shape[length++] = (char)(strchr("(,)", line.start[at]) ? line.start[at] : '?');
        }
        at = end;
    }
    return TOROID_OK;
}

/* Leaves `*count` at -1, and uses up no line, unless the text starts as a BoxArray does. */
static toroid_status find_start(trd_tokenizer *tokenizer, int64_t *count, bool *in_header,
                                toroid_error *error)
{
    parsed_line line = {.shape = "n"};
    int lines = 0;
    trd_lines_hold(&tokenizer->lines);
    for (; lines <= LINES_BEFORE_IN_HEADER && strcmp(line.shape, "n") == 0; lines++) {
        TRD_TRY(next_parsed(tokenizer, &line, error));
    }
    if (strcmp(line.shape, "(nn") == 0 && line.numbers[0] >= 0) {
        *count = line.numbers[0];
        *in_header = lines > 1;
    } else {
        trd_lines_rewind(&tokenizer->lines);
    }
    return TOROID_OK;
}

/* The first box sets `*axes`. */
static toroid_status read_box(trd_tokenizer *tokenizer, int *axes, int64_t *corners,
                              toroid_error *error)
{
    static const char *const shapes[] = {"((n)(n)(n))", "((n,n)(n,n)(n,n))",
                                         "((n,n,n)(n,n,n)(n,n,n))"};
    parsed_line line;
    TRD_TRY(next_parsed(tokenizer, &line, error));
    if (line.ended || strcmp(line.shape, ")") == 0) {
        return TRD_REFUSE_LINE(tokenizer, error, "the list has fewer boxes than it promises");
    }
    *axes = *axes > 0 ? *axes : line.count / 3;
    if (*axes == 0 || strcmp(line.shape, shapes[*axes - 1]) != 0) {
        return TRD_REFUSE_LINE(tokenizer, error,
                               "expected a box such as ((0,0) (15,15) (0,0)), with as many axes as "
                               "the first");
    }
    for (int axis = 0; axis < *axes; axis++) {
        if (line.numbers[2 * *axes + axis] != 0) {
            return TRD_REFUSE_LINE(tokenizer, error, "the box is of nodes or faces, not of cells");
        }
        if (line.numbers[axis] > line.numbers[*axes + axis]) {
            return TRD_REFUSE_LINE(tokenizer, error, "the box ends before it starts");
        }
    }
    memcpy(corners, line.numbers, 2 * (size_t)*axes * sizeof *corners);
    return TOROID_OK;
}

toroid_status trd_box_array_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                 toroid_grid **grid, toroid_error *error)
{
    int64_t count = -1;
    bool in_header = false;
    TRD_TRY(find_start(tokenizer, &count, &in_header, error));
    if (count < 0) {
        return TOROID_OK;
    }
    if (count == 0 || count > TRD_MOST_BOXES) {
        return TRD_REFUSE_LINE(tokenizer, error, "a list may have 1 to 2^20 boxes, not %" PRId64,
                               count);
    }
    trd_pool *pool = &tokenizer->lines.input->pool;
    int64_t *corners = TRD_NEW(pool, count * 2 * TRD_BOX_AXES, int64_t);
    TRD_TRY(trd_pool_check(pool, "the boxes", error));
    int axes = 0;
    for (int64_t at = 0; at < count; at++) {
        TRD_TRY(read_box(tokenizer, &axes, corners + 2 * at * axes, error));
    }
    parsed_line close;
    parsed_line rest;
    TRD_TRY(next_parsed(tokenizer, &close, error));
    const bool closed = strcmp(close.shape, ")") == 0;
    TRD_TRY(closed ? next_parsed(tokenizer, &rest, error) : TOROID_OK);
    if (!closed || !(in_header || rest.ended)) {
        return TRD_REFUSE_LINE(tokenizer, error,
                               "expected \")\" and no more after the %" PRId64 " boxes promised",
                               count);
    }
    TRD_TRY(trd_grid_of_boxes(count, axes, corners, NULL, options, grid, error));
    trd_describe(*grid, "AMReX BoxArray");
    return TOROID_OK;
}

static toroid_status take_rows(const toroid_grid *table, const toroid_options *options,
                               trd_pool *pool, toroid_grid **grid, toroid_error *error)
{
    const int64_t count = table->geometry.rows;
    const int32_t columns = table->geometry.row_length;
    const int axes = columns / 2;
    if (axes < 1 || axes > TRD_BOX_AXES) {
        return TRD_REFUSE(error,
                          "a row of a list of boxes has the lowest cell, the highest and "
                          "perhaps a cost, which makes 2 to 7 numbers, not %" PRId32,
                          columns);
    }
    int64_t *corners = TRD_NEW(pool, 2 * count * axes, int64_t);
    double *costs = columns % 2 == 1 ? TRD_NEW(pool, count, double) : NULL;
    TRD_TRY(trd_pool_check(pool, "the boxes", error));
    for (int64_t box = 0, used = 0; box < count; box++) {
        double row[2 * TRD_BOX_AXES + 1];
        trd_grid_row(table, box, row);
        for (int at = 0; at < 2 * axes; at++) {
            if (!(fabs(row[at]) < 1e15 && row[at] == floor(row[at]))) {
                return TRD_REFUSE(error, "box %" PRId64 " has a corner at %s, which is no cell",
                                  box, trd_format_real(row[at]).text);
            }
            corners[used++] = (int64_t)row[at];
        }
        if (costs != NULL) {
            costs[box] = row[columns - 1];
        }
    }
    TRD_TRY(trd_grid_of_boxes(count, axes, corners, costs, options, grid, error));
    trd_describe(*grid, "table of boxes of %d ax%cs%s", axes, axes == 1 ? 'i' : 'e',
                 costs != NULL ? ", with costs" : "");
    return TOROID_OK;
}

toroid_status trd_box_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                 toroid_grid **grid, toroid_error *error)
{
    toroid_grid *table = NULL;
    toroid_status status = trd_table_grid_read(tokenizer, options, &table, error);
    if (status == TOROID_OK) {
        status = take_rows(table, options, &tokenizer->lines.input->pool, grid, error);
    }
    toroid_grid_free(table);
    return status;
}
