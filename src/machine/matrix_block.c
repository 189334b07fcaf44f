#include "machine/matrix_block.h"

#include <math.h>

#include "base/arithmetic.h"
#include "io/table_labels.h"

static double number_in(const trd_row *row, int64_t index)
{
    return trd_read_numeral(trd_field_of_row(row, row->shape.separator, index), 0).value;
}

/* A row with a stray word is still one, so that the word is refused and the row not skipped. */
static bool has_values(const trd_row *row)
{
    const trd_row_shape *shape = &row->shape;
    const int64_t words = shape->words - (shape->first == TRD_TOKEN_WORD);
    return shape->numbers > 0 &&
           (words == 0 || words + (shape->first == TRD_TOKEN_WORD) <= shape->numbers) &&
           (shape->first != TRD_TOKEN_WORD || words <= 1 || shape->numbers > 2 * words);
}

/* A triangle without its diagonal has a row that is only a label, next to one with one value. */
static bool is_tip(const trd_row *row, const trd_row *neighbour)
{
    const trd_row_shape *next = &neighbour->shape;
    return row->shape.filled == 1 && row->shape.words == 1 && next->first == TRD_TOKEN_WORD &&
           next->numbers == 1 && number_in(neighbour, next->filled - 1) != 0;
}

/* As "Latency of 16 cores" above wider rows, or the size of the matrix on a line of its own. */
static bool is_caption(const trd_row *row, const trd_row *end)
{
    if (row + 1 == end || row[1].shape.filled <= row->shape.filled + 1) {
        return row + 1 < end && row->shape.words > 1 && row[1].shape.words == 0;
    }
    return row->shape.words > 0 ||
           (row->shape.filled == 1 && number_in(row, 0) == (double)(end - row - 1));
}

/* Finds the next run of rows of values from `*at` on, and moves `*at` past it. */
static bool next_block(const trd_sheet *sheet, const trd_row **at, trd_matrix_block *block)
{
    const trd_row *end = sheet->row + sheet->rows;
    const trd_row *floor = *at;
    const trd_row *first = floor;
    while (first < end && (!has_values(first) || is_caption(first, end))) {
        first++;
    }
    if (first == end) {
        return false;
    }
    const trd_row *last = first;
    while (last + 1 < end && has_values(last + 1)) {
        last++;
    }
    first -= first > floor && is_tip(first - 1, first);
    last += last + 1 < end && is_tip(last + 1, last);
    *block = (trd_matrix_block){
        .title = first > floor ? first - 1 : NULL, .row = first, .rows = last + 1 - first};
    *at = last + 1;
    return true;
}

/* Whether the row, from field `start` on, counts up from 0 or 1. */
static bool row_counts_up(const trd_row *row, int64_t start)
{
    const double base = number_in(row, start);
    trd_span rest = row->text;
    trd_span field;
    bool counts = base == 0 || base == 1;
    for (int64_t at = 0;
         counts && at < row->shape.filled && trd_next_field(&rest, row->shape.separator, &field);
         at++) {
        counts = at < start || trd_read_numeral(field, 0).value == base + (double)(at - start);
    }
    return counts;
}

static bool column_counts_up(const trd_row *row, int64_t rows)
{
    const double base = number_in(row, 0);
    bool counts = base == 0 || base == 1;
    for (int64_t at = 1; counts && at < rows; at++) {
        counts = number_in(row + at, 0) == base + (double)at;
    }
    return counts;
}

/* Whether the first row, but for its corner, rises and repeats the first column. */
static bool edges_agree(const trd_matrix_block *block)
{
    const trd_row *top = block->row;
    bool agree = top->shape.filled == block->rows && block->rows > 1;
    for (int64_t at = 1; agree && at < block->rows; at++) {
        const double label = number_in(top + at, 0);
        agree = label == floor(label) && label == number_in(top, at) &&
                (at == 1 || label > number_in(top + at - 1, 0));
    }
    return agree;
}

/* The CUDA samples print a second table, of other times, straight after the first. */
static void end_at_second_header(trd_matrix_block *block, const trd_row **at)
{
    const int64_t rows = block->row->shape.filled;
    if (block->rows > rows && rows > 1 && block->row->shape.first == TRD_TOKEN_WORD &&
        block->row[1].shape.first != TRD_TOKEN_WORD &&
        block->row[rows].shape.first == TRD_TOKEN_WORD) {
        block->rows = rows;
        *at = block->row + rows;
    }
}

static void take_first_row_as_header(trd_matrix_block *block)
{
    block->header = block->row++;
    block->rows--;
}

/* Numbers are labels only where they could not be the values of a square matrix. */
static toroid_status find_numbered_labels(trd_matrix_block *block, toroid_error *error)
{
    const trd_row *top = block->row;
    const int64_t width = top[block->rows - 1].shape.filled;
    if (top->shape.first != TRD_TOKEN_NUMBER && edges_agree(block)) {
        const bool bare_diagonal =
            top->shape.first != TRD_TOKEN_WORD && isnan(number_in(top + 1, 1));
        if (bare_diagonal && number_in(top, 1) == 1 && row_counts_up(top, 1)) {
            return TRD_REFUSE_ROW(
                top, error, "it could be labels or costs; say --header both or --header none");
        }
        block->labelled = !bare_diagonal || number_in(top, 1) == 0;
        if (block->labelled) {
            take_first_row_as_header(block);
        }
        return TOROID_OK;
    }
    if (top->shape.filled == block->rows - 1 && width >= top->shape.filled &&
        row_counts_up(top, 0)) {
        take_first_row_as_header(block);
    }
    block->labelled = block->rows > 1 && width == block->rows + 1 &&
                      block->row->shape.filled == width &&
                      column_counts_up(block->row, block->rows);
    return TOROID_OK;
}

/* The line above the values is a header if it has about as many names as the matrix has columns.
 * Words between spaces are as likely a sentence, unless the user has `stated` that there is a
 * header. */
static void take_title_as_header(const trd_sheet *sheet, bool stated, trd_matrix_block *block)
{
    const trd_row *above = block->title;
    if (above == NULL || block->header != NULL) {
        return;
    }
    const int64_t extra = above->shape.filled - block->rows;
    const bool spaced_words = above->shape.separator == ' ' && !block->labelled && !stated;
    if (above->shape.numbers == 0 && (extra == 0 || extra == 1) && !spaced_words) {
        block->header = above;
        block->title = above > sheet->row ? above - 1 : NULL;
    }
}

static toroid_status find_labels(const trd_sheet *sheet, trd_labels labels, trd_matrix_block *block,
                                 toroid_error *error)
{
    if (labels == TRD_LABELS_AUTO) {
        block->labelled = block->row->shape.first == TRD_TOKEN_WORD &&
                          block->row[block->rows > 1].shape.first == TRD_TOKEN_WORD;
        if (!block->labelled) {
            TRD_TRY(find_numbered_labels(block, error));
        }
        take_title_as_header(sheet, false, block);
        return TOROID_OK;
    }
    block->labelled = labels == TRD_LABELS_COLUMN || labels == TRD_LABELS_BOTH;
    if (labels == TRD_LABELS_ROW || labels == TRD_LABELS_BOTH) {
        take_title_as_header(sheet, true, block);
        if (block->header == NULL && block->rows > 1) {
            take_first_row_as_header(block);
        }
    }
    return TOROID_OK;
}

/* Of the tables that CUDA's p2pBandwidthLatencyTest prints, the one that programs meet. */
#define USUAL_TITLE "Unidirectional P2P=Enabled Bandwidth"

static toroid_status refuse_choice(const trd_matrix_block *first, const trd_matrix_block *second,
                                   const trd_text *titles, toroid_error *error)
{
    TRD_TRY(trd_pool_check(titles->pool, "a message", error));
    if (first->title == NULL && second->title != NULL) {
        return TRD_REFUSE_ROW(second->title, error, "\"%s\" is not a row of numbers",
                              trd_quote(second->title->text).text);
    }
    return TRD_REFUSE(error, "choose a matrix with --measure and words from its title: %s",
                      titles->length > 0 ? titles->bytes : "but it has no titles");
}

toroid_status trd_find_matrix(const trd_sheet *sheet, const toroid_options *options,
                              trd_matrix_block *block, toroid_error *error)
{
    const char *measure = trd_option_text(options, "measure");
    const trd_labels labels = (trd_labels)trd_choice_index("auto|none|row|column|both",
                                                           trd_option_text(options, "header"));
    trd_text titles = {.pool = sheet->pool};
    trd_matrix_block found[2] = {
        {0}}; /* the first two, a lone line being a note beside larger ones */
    int64_t count = 0;
    const trd_row *at = sheet->row;
    while (next_block(sheet, &at, block)) {
        end_at_second_header(block, &at);
        TRD_TRY(find_labels(sheet, labels, block, error));
        const trd_span title = block->title != NULL ? block->title->text : trd_span_of("");
        if (block->rows > 1 && trd_mentions(title, measure != NULL ? measure : USUAL_TITLE)) {
            return TOROID_OK;
        }
        if (count == 1 && found[0].rows == 1 && block->rows > 1 && found[0].row->shape.words > 0) {
            count = 0;
        }
        if (count == 0 || block->rows > 1 || block->row->shape.words == 0) {
            found[TRD_MIN(count, 1)] = count < 2 ? *block : found[1];
            count++;
        }
        if (block->rows > 1 && title.length > 0) {
            trd_text_printf(&titles, "%s\"%s\"", titles.length > 0 ? ", " : "",
                            trd_quote(title).text);
        }
    }
    if (count == 0) {
        return TRD_REFUSE_ROW(sheet->row, error,
                              "it has no rows of numbers, and \"%s\" starts no format of machine "
                              "that toroid knows",
                              trd_quote(sheet->row->text).text);
    }
    *block = found[0];
    return count == 1 && measure == NULL ? TOROID_OK
                                         : refuse_choice(&found[0], &found[1], &titles, error);
}
