/* Follows Boisvert, Pozo and Remington, "The Matrix Market Exchange Formats" (NIST, 1996). */
#include "io/text/matrix_market.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/source.h"

#define BANNER "%matrixmarket"

enum { MOST_LINES_ABOVE_BANNER = 64, SHORTEST_ENTRY = 4, SHORTEST_VALUE = 2 };

typedef enum symmetry { GENERAL, SYMMETRIC, SKEW, HERMITIAN } symmetry;

typedef struct matrix_header {
    bool dense;
    int values; /* on each line, after any row and column */
    symmetry symmetry;
    int64_t side[2];
    int64_t count; /* of the lines of data */
    bool keep_values;
} matrix_header;

/* Moves `line` past the banner's first word. That may stand anywhere, since a matrix whose banner
 * went unseen would pass for a table of three columns. */
static bool take_banner(trd_span *line)
{
    const int64_t length = sizeof BANNER - 1;
    for (int64_t at = 0; at + length <= line->length; at++) {
        if (line->start[at] == '%' &&
            trd_word_index((trd_span){line->start + at, length}, BANNER) == 0) {
            *line = (trd_span){line->start + at + length, line->length - at - length};
            return true;
        }
    }
    return false;
}

static bool is_in_keyword(char character)
{
    return character == '-' || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

toroid_status trd_is_matrix_market(trd_tokenizer *tokenizer, bool *found, toroid_error *error)
{
    *found = false;
    trd_lines_hold(&tokenizer->lines);
    for (int seen = 0; seen < MOST_LINES_ABOVE_BANNER && !*found; seen++) {
        trd_span line;
        TRD_TRY(trd_lines_next(&tokenizer->lines, &line, error));
        if (line.start == NULL || tokenizer->lines.offset > 1 << 16) {
            break;
        }
        *found = take_banner(&line);
    }
    trd_lines_rewind(&tokenizer->lines);
    return TOROID_OK;
}

static toroid_status read_keyword(const trd_tokenizer *tokenizer, trd_span *line,
                                  const char *choices, int *index, toroid_error *error)
{
    trd_span word = {"", 0};
    for (; line->length > 0 && (word.length == 0 || is_in_keyword(*line->start)); line->length--) {
        word.start = word.length == 0 ? line->start : word.start;
        word.length += is_in_keyword(*line->start++);
    }
    *index = trd_word_index(word, choices);
    return *index >= 0 ? TOROID_OK
                       : TRD_REFUSE_LINE(tokenizer, error,
                                         "the Matrix Market banner has \"%s\" where it needs %s",
                                         trd_quote(word).text, choices);
}

static toroid_status read_banner(trd_tokenizer *tokenizer, matrix_header *h, toroid_error *error)
{
    trd_span line;
    do {
        TRD_TRY(trd_lines_next(&tokenizer->lines, &line, error));
        if (line.length > 0 && trd_is_digit(line.start[0])) {
            return TRD_REFUSE_LINE(tokenizer, error,
                                   "numbers come before the Matrix Market banner");
        }
    } while (line.start != NULL && !take_banner(&line));
    int ignored = 0;
    int format = 0;
    int field = 0;
    int kind = 0;
    TRD_TRY(read_keyword(tokenizer, &line, "matrix", &ignored, error));
    TRD_TRY(read_keyword(tokenizer, &line, "coordinate|array", &format, error));
    TRD_TRY(read_keyword(tokenizer, &line, "pattern|complex|real|double|integer|unsigned-integer",
                         &field, error));
    TRD_TRY(
        read_keyword(tokenizer, &line, "general|symmetric|skew-symmetric|hermitian", &kind, error));
    *h = (matrix_header){format == 1,
                         field == 0   ? 0
                         : field == 1 ? 2
                                      : 1,
                         .symmetry = (symmetry)kind};
    if (h->dense && h->values != 1) {
        return TRD_REFUSE_LINE(tokenizer, error, "a dense array must be real or integer");
    }
    return TOROID_OK;
}

/* NumPy's savetxt and MATLAB write even indices as reals. */
static bool read_whole(trd_span field, int64_t *whole)
{
    if (trd_parse_int(field.start, (size_t)field.length, whole)) {
        return true;
    }
    const double value = trd_read_numeral(field, '.').value;
    *whole = fabs(value) <= TRD_EXACT_LIMIT ? (int64_t)value : 0;
    return value == (double)*whole;
}

static toroid_status read_sizes(trd_tokenizer *tokenizer, matrix_header *h, toroid_error *error)
{
    trd_span line;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    if (line.start == NULL) {
        return TRD_REFUSE(error, "the file ends before the size of the matrix");
    }
    for (const char *separator = ",;"; *separator != '\0'; separator++) {
        if (memchr(line.start, *separator, (size_t)line.length) != NULL) {
            tokenizer->separator = *separator;
        }
    }
    int64_t *sizes[] = {&h->side[0], &h->side[1], &h->count};
    int found = 0;
    bool sound = true;
    for (trd_span field; sound && trd_next_field(&line, tokenizer->separator, &field);) {
        if (field.length > 0) {
            sound = found < 3 && read_whole(field, sizes[found]) && *sizes[found++] >= 0;
        }
    }
    if (!sound || found != 3 - h->dense) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected the numbers of %s",
                               h->dense ? "rows and columns" : "rows, columns and entries");
    }
    if (h->symmetry != GENERAL && h->side[0] != h->side[1]) {
        return TRD_REFUSE_LINE(tokenizer, error, "a symmetric matrix must be square");
    }
    return TOROID_OK;
}

/* The room to start with: all that is promised, if the file is known to be long enough for it. */
static toroid_status first_room(const trd_tokenizer *tokenizer, const matrix_header *h,
                                int64_t *room, toroid_error *error)
{
    const int64_t left = trd_input_left(tokenizer->lines.input);
    if (left >= 0 && h->count > left / (h->dense ? SHORTEST_VALUE : SHORTEST_ENTRY) + 1) {
        return TRD_REFUSE(error,
                          "the file is cut short: line %" PRId64 " promises %" PRId64
                          " entries, but only %" PRId64 " bytes are left",
                          tokenizer->lines.number, h->count, left - tokenizer->lines.offset);
    }
    if (!h->dense && h->count > UINT32_MAX) {
        return TRD_REFUSE_LINE(tokenizer, error, "a matrix may have up to 2^32 - 1 entries");
    }
    *room = left >= 0 ? h->count : TRD_MIN(h->count, 1 << 16);
    return TOROID_OK;
}

/* Gives the line of entry number `at`, or checks that none follows the last. */
static toroid_status next_entry(trd_tokenizer *tokenizer, const matrix_header *h, int64_t at,
                                trd_span *line, toroid_error *error)
{
    TRD_TRY(trd_next_line(tokenizer, line, error));
    if (line->start == NULL && at < h->count) {
        return TRD_REFUSE(
            error, "the file is cut short: it promises %" PRId64 " entries, but has %" PRId64,
            h->count, at);
    }
    if (line->start != NULL && at == h->count) {
        return TRD_REFUSE_LINE(tokenizer, error, "more follows the %" PRId64 " entries promised",
                               h->count);
    }
    return TOROID_OK;
}

static toroid_status read_entry(trd_tokenizer *tokenizer, const matrix_header *h, trd_span line,
                                int64_t *place, double *value, toroid_error *error)
{
    int found = 0;
    for (trd_span field; trd_next_field(&line, tokenizer->separator, &field);) {
        if (found >= 2 && field.length == 0) {
            continue;
        }
        if (found < 2 && !(read_whole(field, &place[found]) && place[found] >= 1 &&
                           place[found] <= h->side[found])) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a %s from 1 to %" PRId64,
                                   trd_quote(field).text, found == 0 ? "row" : "column",
                                   h->side[found]);
        }
        if (found++ >= 2 && !trd_is_numeral(field)) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not a number",
                                   trd_quote(field).text);
        }
        if (found >= 3 && h->keep_values) {
            trd_numeral token;
            TRD_TRY(trd_read_token(tokenizer, field, &token, error));
            *value = found == 3 ? token.value : hypot(*value, token.value);
        }
    }
    if (found != 2 + h->values) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected %d numbers, but found %d", 2 + h->values,
                               found);
    }
    return TOROID_OK;
}

static toroid_status make_room(const matrix_header *h, toroid_grid *grid, int64_t room,
                               toroid_error *error)
{
    trd_entries *entries = &grid->entries;
    entries->row = trd_pool_resize(&grid->pool, entries->row, room, sizeof *entries->row);
    entries->column = trd_pool_resize(&grid->pool, entries->column, room, sizeof *entries->column);
    if (h->keep_values) {
        entries->value = trd_pool_resize(&grid->pool, entries->value, room, sizeof *entries->value);
    }
    return trd_pool_check(&grid->pool, "the matrix", error);
}

static toroid_status mirror_entries(const matrix_header *h, toroid_grid *grid, toroid_error *error)
{
    trd_entries *entries = &grid->entries;
    const int64_t stored = entries->count;
    int64_t count = stored;
    for (int64_t at = 0; at < stored; at++) {
        count += entries->row[at] != entries->column[at];
    }
    if (count > UINT32_MAX) {
        return TRD_REFUSE(error, "with both triangles it has more than 2^32 - 1 entries");
    }
    TRD_TRY(make_room(h, grid, count, error));
    for (int64_t at = 0; at < stored; at++) {
        if (entries->row[at] != entries->column[at]) {
            if (h->keep_values) {
                entries->value[entries->count] =
                    (h->symmetry == SKEW && h->values == 1 ? -1 : 1) * entries->value[at];
            }
            entries->row[entries->count] = entries->column[at];
            entries->column[entries->count++] = entries->row[at];
        }
    }
    return TOROID_OK;
}

static toroid_status read_sparse(trd_tokenizer *tokenizer, const matrix_header *h,
                                 toroid_grid *grid, toroid_error *error)
{
    trd_entries *entries = &grid->entries;
    grid->sparse = true;
    int64_t room = 0;
    TRD_TRY(first_room(tokenizer, h, &room, error));
    TRD_TRY(make_room(h, grid, room, error));
    trd_span line;
    for (; entries->count < h->count; entries->count++) {
        int64_t place[2] = {0};
        double value = 0;
        TRD_TRY(next_entry(tokenizer, h, entries->count, &line, error));
        TRD_TRY(read_entry(tokenizer, h, line, place, &value, error));
        if (entries->count == room) {
            room = TRD_MIN(2 * room, h->count);
            TRD_TRY(make_room(h, grid, room, error));
        }
        entries->row[entries->count] = (int32_t)(place[0] - 1);
        entries->column[entries->count] = (int32_t)(place[1] - 1);
        if (h->keep_values) {
            entries->value[entries->count] = value;
        }
    }
    TRD_TRY(next_entry(tokenizer, h, h->count, &line, error));
    TRD_TRY(trd_tokenizer_finish(tokenizer, error));
    trd_describe(grid, "Matrix Market matrix, %" PRId64 " entries", h->count);
    if (h->symmetry != GENERAL) {
        TRD_TRY(mirror_entries(h, grid, error));
        trd_describe(grid, ", %" PRId64 " with both triangles", entries->count);
    }
    return TOROID_OK;
}

/* `packed` holds the lower triangle by columns; a skew matrix leaves out its diagonal of zeros. */
static toroid_status mirror_values(toroid_grid *grid, double *packed, bool skew,
                                   toroid_error *error)
{
    const int64_t side = grid->geometry.side[0];
    double *values = TRD_NEW(&grid->pool, grid->geometry.cells, double);
    TRD_TRY(trd_pool_check(&grid->pool, "the matrix", error));
    for (int64_t column = 0, at = 0; column < side; column++) {
        for (int64_t row = column + skew; row < side; row++, at++) {
            values[row * side + column] = packed[at];
            values[column * side + row] = skew ? 0 - packed[at] : packed[at];
        }
    }
    trd_pool_release(&grid->pool, packed);
    trd_grid_use_values(grid, values, TOROID_DOUBLE);
    return TOROID_OK;
}

static toroid_status read_value(trd_tokenizer *tokenizer, trd_span line, double *value,
                                toroid_error *error)
{
    const trd_span whole = line;
    trd_span field = {"", 0};
    trd_numeral token;
    trd_next_field(&line, ' ', &field);
    TRD_TRY(trd_read_token(tokenizer, field, &token, error));
    if (token.kind == TRD_TOKEN_WORD || trd_next_field(&line, ' ', &field)) {
        return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" is not one number", trd_quote(whole).text);
    }
    *value = token.value;
    return TOROID_OK;
}

static toroid_status read_dense(trd_tokenizer *tokenizer, matrix_header *h, toroid_grid *grid,
                                toroid_error *error)
{
    const int64_t cells = grid->geometry.cells;
    const int64_t diagonal = h->symmetry == SKEW ? -h->side[0] : h->side[0];
    h->count = h->symmetry == GENERAL ? cells : (cells + diagonal) / 2;
    int64_t room = 0;
    TRD_TRY(first_room(tokenizer, h, &room, error));
    double *values = TRD_NEW(&grid->pool, room, double);
    trd_span line;
    for (int64_t at = 0; at < h->count; at++) {
        values = trd_pool_grow(&grid->pool, values, &room, at + 1, sizeof *values);
        TRD_TRY(trd_pool_check(&grid->pool, "the matrix", error));
        TRD_TRY(next_entry(tokenizer, h, at, &line, error));
        TRD_TRY(read_value(tokenizer, line, &values[at], error));
    }
    TRD_TRY(next_entry(tokenizer, h, h->count, &line, error));
    TRD_TRY(trd_tokenizer_finish(tokenizer, error));
    trd_describe(grid, "Matrix Market array, dense, with its values");
    if (h->symmetry != GENERAL) {
        return mirror_values(grid, values, h->symmetry == SKEW, error);
    }
    const int64_t size = sizeof *values;
    grid->values = (trd_array){(const char *)values, TOROID_DOUBLE, {size, h->side[0] * size}};
    return TOROID_OK;
}

toroid_status trd_matrix_market_read(trd_tokenizer *tokenizer, bool keep_values, toroid_grid **grid,
                                     toroid_error *error)
{
    matrix_header h;
    TRD_TRY(read_banner(tokenizer, &h, error));
    TRD_TRY(read_sizes(tokenizer, &h, error));
    h.keep_values = keep_values && h.values > 0;
    TRD_TRY(trd_grid_new(2, h.side, grid, error));
    return h.dense ? read_dense(tokenizer, &h, *grid, error)
                   : read_sparse(tokenizer, &h, *grid, error);
}

/* Whether each triangle is in strict order, by rows or by columns, as in nearly every file. That
 * rules out repeats at far less cost than a hash table. */
static bool is_ordered(const trd_entries *entries)
{
    int64_t last[2][2] = {{-1, -1}, {-1, -1}};
    bool rises[2][2] = {{true, true}, {true, true}};
    for (int64_t at = 0; at < entries->count; at++) {
        const int64_t row = entries->row[at];
        const int64_t column = entries->column[at];
        const int64_t key[2] = {row << 32 | column, column << 32 | row};
        const int triangle = row < column;
        for (int order = 0; order < 2; order++) {
            rises[triangle][order] &= key[order] > last[triangle][order];
            last[triangle][order] = key[order];
        }
    }
    return (rises[0][0] || rises[0][1]) && (rises[1][0] || rises[1][1]);
}

toroid_status trd_drop_repeated_entries(toroid_grid *grid, toroid_error *error)
{
    trd_entries *entries = &grid->entries;
    if (is_ordered(entries)) {
        return TOROID_OK;
    }
    const uint64_t size = (uint64_t)(entries->count + entries->count / 2 + 1);
    uint32_t *slots = TRD_NEW(&grid->pool, (int64_t)size, uint32_t); /* a hash table of index + 1 */
    TRD_TRY(trd_pool_check(&grid->pool, "the matrix", error));
    int64_t kept = 0;
    for (int64_t at = 0; at < entries->count; at++) {
        const int32_t row = entries->row[at];
        const int32_t column = entries->column[at];
        uint64_t slot = trd_mix((uint64_t)row << 32 | (uint64_t)column) % size;
        while (slots[slot] != 0 && (entries->row[slots[slot] - 1] != row ||
                                    entries->column[slots[slot] - 1] != column)) {
            slot = slot + 1 < size ? slot + 1 : 0;
        }
        if (slots[slot] == 0) {
            entries->row[kept] = row;
            entries->column[kept] = column;
            slots[slot] = (uint32_t)++kept;
        }
    }
    trd_pool_release(&grid->pool, slots);
    if (kept < entries->count) {
        trd_describe(grid, ", %" PRId64 " without repeats", kept);
    }
    entries->count = kept;
    return TOROID_OK;
}
