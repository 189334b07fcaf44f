#include "io/grid/esri.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/source.h"
#include "io/text/numeral.h"

/* dx and dy are GDAL's, for cells that are not square. */
#define KEYWORDS "nrows|ncols|yllcorner|xllcorner|yllcenter|xllcenter|dy|dx|cellsize|nodata_value"

/* The first four stand for two keywords each, in the order of the axes. */
enum { SIDE = 0, CORNER = 2, CENTRE = 4, STEP = 6, CELLSIZE = 8, NODATA, KEYWORD_COUNT };

enum { SHORTEST_VALUE = 2, DEFAULT_NODATA = -9999 };

typedef struct esri_reader {
    trd_lines *lines;
    trd_span rest;                /* of the current line */
    trd_span word;                /* the next one to use; empty after the last */
    double header[KEYWORD_COUNT]; /* NaN where a keyword is left out */
} esri_reader;

static trd_span take_word(trd_span *rest)
{
    trd_span word = {rest->start, 0};
    for (; rest->length > 0; rest->start++, rest->length--) {
        if (*rest->start != ' ' && *rest->start != '\t') {
            word.start = word.length++ == 0 ? rest->start : word.start;
        } else if (word.length > 0) {
            break;
        }
    }
    return word;
}

/* Line ends count as blanks, since rows may be wrapped. */
static toroid_status advance(esri_reader *r, toroid_error *error)
{
    r->word = take_word(&r->rest);
    while (r->word.length == 0 && r->rest.start != NULL) {
        TRD_TRY(trd_lines_next(r->lines, &r->rest, error));
        r->word = take_word(&r->rest);
    }
    return TOROID_OK;
}

/* The format never groups thousands, so a comma is the decimal mark of the writer's locale. */
static bool read_number(trd_span word, double *value)
{
    if (word.length == 0) {
        return false;
    }
    const bool comma = memchr(word.start, ',', (size_t)word.length) != NULL;
    const trd_numeral numeral = trd_read_numeral(word, comma ? ',' : '.');
    *value = numeral.value;
    return numeral.kind == TRD_TOKEN_NUMBER || numeral.kind == TRD_TOKEN_MISSING;
}

static toroid_status take_number(esri_reader *r, double *value, toroid_error *error)
{
    if (!read_number(r->word, value)) {
        return TRD_REFUSE(error, "line %" PRId64 ": the ESRI grid has \"%s\" in place of a number",
                          r->lines->number, r->word.length > 0 ? trd_quote(r->word).text : "");
    }
    return advance(r, error);
}

toroid_status trd_is_esri(trd_lines *lines, bool *found, toroid_error *error)
{
    trd_span line;
    double value = 0;
    trd_lines_hold(lines);
    TRD_TRY(trd_lines_next(lines, &line, error));
    *found = line.start != NULL &&
             trd_word_index(take_word(&line), "ncols|nrows|xllcorner|xllcenter") >= 0 &&
             read_number(take_word(&line), &value);
    trd_lines_rewind(lines);
    return TOROID_OK;
}

static toroid_status read_header(esri_reader *r, int64_t side[2], toroid_error *error)
{
    for (int keyword = 0; keyword < KEYWORD_COUNT; keyword++) {
        r->header[keyword] = keyword == NODATA ? DEFAULT_NODATA : NAN;
    }
    TRD_TRY(advance(r, error));
    while (r->word.length > 0 && trd_word_index(r->word, KEYWORDS) >= 0) {
        double *value = &r->header[trd_word_index(r->word, KEYWORDS)];
        TRD_TRY(advance(r, error));
        TRD_TRY(take_number(r, value, error));
    }
    for (int axis = 0; axis < 2; axis++) {
        const double count = r->header[SIDE + axis];
        if (!(count >= 1 && count <= TRD_MOST_SIDE && count == floor(count))) {
            return TRD_REFUSE(error, "the ESRI header needs %s, a whole number from 1 to %d",
                              axis == 0 ? "nrows" : "ncols", TRD_MOST_SIDE);
        }
        side[axis] = (int64_t)count;
    }
    return TOROID_OK;
}

static toroid_status read_values(esri_reader *r, toroid_grid *grid, toroid_error *error)
{
    const int64_t cells = grid->geometry.cells;
    const trd_label shape = trd_sides_label(2, grid->geometry.side);
    const int64_t left = trd_input_left(r->lines->input);
    int64_t room = TRD_MIN(cells, TRD_MAX(left, 0) / SHORTEST_VALUE + 1);
    double *values = TRD_NEW(&grid->pool, room, double);
    for (int64_t at = 0; at < cells; at++) {
        if (r->word.length == 0) {
            return TRD_REFUSE(error,
                              "the file is cut short: nrows and ncols promise %s values, but it "
                              "has %" PRId64,
                              shape.text, at);
        }
        values = trd_pool_grow(&grid->pool, values, &room, at + 1, sizeof *values);
        TRD_TRY(trd_pool_check(&grid->pool, "its values", error));
        TRD_TRY(take_number(r, &values[at], error));
    }
    if (r->word.length > 0) {
        return TRD_REFUSE(
            error, "line %" PRId64 ": more follows the %s values that nrows and ncols promise",
            r->lines->number, shape.text);
    }
    trd_grid_use_values(grid, values, TOROID_DOUBLE);
    return TOROID_OK;
}

/* Writers round the largest float, a common mark, to other digits in the header than in the rows.
 */
static bool is_nodata(double value, double nodata)
{
    return value == nodata || (isnan(value) && isnan(nodata)) ||
           (fabs(nodata) > 1e30 && fabs(value / nodata - 1) < 1e-5);
}

static void mark_nodata(toroid_grid *grid, double nodata)
{
    const double *values = (const double *)grid->values.data;
    int64_t missing = 0;
    for (int64_t cell = 0; cell < grid->geometry.cells && !grid->pool.failed; cell++) {
        if (is_nodata(values[cell], nodata)) {
            if (missing++ == 0) {
                grid->absent = TRD_NEW(&grid->pool, grid->geometry.cells, uint8_t);
            }
            if (grid->absent != NULL) {
                grid->absent[cell] = 1;
            }
        }
    }
    trd_describe(grid, "ESRI ASCII grid, %" PRId64 " cells with no data", missing);
}

static void describe_axis(const double *header, toroid_grid *grid, int axis)
{
    const int32_t side = grid->geometry.side[axis];
    const double step = isnan(header[CELLSIZE]) ? header[STEP + axis] : header[CELLSIZE];
    const double lowest =
        isnan(header[CENTRE + axis]) ? header[CORNER + axis] + step / 2 : header[CENTRE + axis];
    double *centres = isfinite(lowest + step) ? TRD_NEW(&grid->pool, side, double) : NULL;
    for (int32_t at = 0; centres != NULL && at < side; at++) {
        centres[at] = lowest + step * (axis == 0 ? side - 1 - at : at);
    }
    grid->source.coordinates[axis] = centres;
    grid->source.axis_name[axis] = axis == 0 ? "y" : "x";
    grid->source.direction[axis] = axis == 0 ? 'y' : 'x';
    grid->source.ascends[axis] = axis == 1;
}

toroid_status trd_esri_read(trd_lines *lines, toroid_grid **grid, toroid_error *error)
{
    esri_reader r = {.lines = lines, .rest = {"", 0}};
    int64_t side[2];
    TRD_TRY(read_header(&r, side, error));
    TRD_TRY(trd_grid_new(2, side, grid, error));
    TRD_TRY(read_values(&r, *grid, error));
    mark_nodata(*grid, r.header[NODATA]);
    describe_axis(r.header, *grid, 0);
    describe_axis(r.header, *grid, 1);
    return trd_pool_check(&(*grid)->pool, "the grid", error);
}
