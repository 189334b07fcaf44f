#include "io/table_labels.h"

#include <math.h>

/* Data starts 0, 1, 2 by chance now and then, and 1, 2, 3 rather often. */
enum { SUSPECT_FROM_0 = 3, SUSPECT_FROM_1 = 8, SUSPECT_UNDER_HEADER = 3 };

/* How many values in even steps, or in any steps one way, look like coordinates. */
enum { SUSPECT_EVEN = 6, SUSPECT_EVEN_BESIDE_LABELS = 3, SUSPECT_MONOTONE = 12 };

/* A row or a column. */
typedef struct series {
    const double *first;
    int64_t step;
    int64_t count;
} series;

static bool steps_by_one(series s)
{
    for (int64_t at = 1; at < s.count; at++) {
        if (s.first[at * s.step] != s.first[0] + (double)at) {
            return false;
        }
    }
    return true;
}

static bool is_numbering(series s)
{
    return s.count > 0 && (s.first[0] == 0 || s.first[0] == 1) && steps_by_one(s);
}

static bool is_monotone(series s)
{
    bool rises = true;
    bool falls = true;
    for (int64_t at = 1; at < s.count; at++) {
        rises &= s.first[at * s.step] > s.first[(at - 1) * s.step];
        falls &= s.first[at * s.step] < s.first[(at - 1) * s.step];
    }
    return s.count > 1 && (rises || falls);
}

/* A numbering is data if the series beside it, `across` further on, runs the same way. */
static bool may_be_numbering(series s, int64_t across, int64_t least_from_1)
{
    return is_numbering(s) && s.count >= (s.first[0] == 0 ? SUSPECT_FROM_0 : least_from_1) &&
           !steps_by_one((series){s.first + across, s.step, s.count});
}

static toroid_status check_numberings(const trd_table *table, bool row, bool column,
                                      toroid_error *error)
{
    const bool headed = row || table->header_line > 0;
    const double *first = table->values + row * table->stride + column;
    const series top = {first, 1, table->columns - column};
    const series left = {first, table->stride, table->rows - row};
    if (table->positions || top.count < 2 || left.count < 2) {
        return TOROID_OK;
    }
    if (!headed && may_be_numbering(top, table->stride, column ? 3 : SUSPECT_FROM_1)) {
        return TRD_REFUSE(error,
                          "line %" PRId64 " counts up from %.0f, so it could be data or number the "
                          "columns; say --header %s if it is labels, or --header %s if it is data",
                          table->first_line, first[0], column ? "both" : "row",
                          column ? "column" : "none");
    }
    if (!column && may_be_numbering(left, 1, headed ? SUSPECT_UNDER_HEADER : SUSPECT_FROM_1)) {
        return TRD_REFUSE(error,
                          "the first column counts up from %.0f, so it could be data or number the "
                          "rows; say --header %s if it is labels, or --header %s if it is data",
                          first[0], headed ? "both" : "column", headed ? "row" : "none");
    }
    return TOROID_OK;
}

/* Printed coordinates are rounded, so a small part of a step is let pass. */
static bool steps_evenly(series s)
{
    const double step = (s.first[(s.count - 1) * s.step] - s.first[0]) / (double)(s.count - 1);
    bool even = true;
    for (int64_t at = 1; at < s.count && even; at++) {
        even = fabs(s.first[at * s.step] - s.first[0] - (double)at * step) <= fabs(step) / 50;
    }
    return even;
}

/* As latitudes do, beside data that, `across` further on, goes up and down. */
static bool may_be_coordinates(series s, int64_t across, int64_t least_even)
{
    return s.count >= least_even && is_monotone(s) &&
           (s.count >= SUSPECT_MONOTONE || steps_evenly(s)) &&
           !is_monotone((series){s.first + across, s.step, s.count});
}

static series without_first(series s)
{
    return (series){s.first + s.step, s.step, s.count - 1};
}

static toroid_status check_coordinates(const trd_table *table, bool row, bool column,
                                       toroid_error *error)
{
    const bool headed = row || table->header_line > 0;
    const double *first = table->values + row * table->stride + column;
    const series top = {first, 1, table->columns - column};
    const series left = {first, table->stride, table->rows - row};
    if (table->positions || top.count < 2 || left.count < 2) {
        return TOROID_OK;
    }
    /* The corner between two sets of labels may hold any number. */
    const bool both =
        !headed && !column &&
        may_be_coordinates(without_first(top), table->stride, SUSPECT_EVEN_BESIDE_LABELS) &&
        may_be_coordinates(without_first(left), 1, SUSPECT_EVEN_BESIDE_LABELS);
    const int64_t least = headed || column ? SUSPECT_EVEN_BESIDE_LABELS + 1 : SUSPECT_EVEN;
    const bool across = both || (!headed && may_be_coordinates(top, table->stride, least));
    const bool down = both || (!column && may_be_coordinates(left, 1, least));
    if (!across && !down) {
        return TOROID_OK;
    }
    static const char *const choices[2][2] = {{"none", "column"}, {"row", "both"}};
    return TRD_REFUSE(error,
                      "the first %s one way, as coordinates do; say --header %s for labels, or "
                      "--header %s for data",
                      !down     ? "row runs"
                      : !across ? "column runs"
                                : "row and column each run",
                      choices[headed || across][column || down], choices[headed][column]);
}

toroid_status trd_find_labels(const trd_table *table, bool *row, bool *column, toroid_error *error)
{
    const int64_t *kinds = table->first_column;
    const bool headed = table->header_line > 0;
    const bool worded = kinds[TRD_TOKEN_WORD] > 0;
    /* A margin, unless the table leaves cells empty elsewhere too. */
    const bool margin = kinds[TRD_TOKEN_EMPTY] == table->rows && table->gaps == 0;
    *row = false;
    *column = worded || margin || (headed && !table->header_has_corner);
    if (worded && kinds[TRD_TOKEN_NUMBER] > 0) {
        const bool corner = table->corner == TRD_TOKEN_WORD && kinds[TRD_TOKEN_WORD] == 1;
        return TRD_REFUSE(
            error,
            "line %" PRId64 ", field 1: \"%s\" is not a number; if %s labels, say --header %s",
            table->word_line, table->word.text,
            corner && !headed ? "the first row and column are" : "the first column is",
            corner || headed ? "both" : "column");
    }
    /* pandas, R and spreadsheets leave the corner between the labels empty. */
    if (!headed && table->corner == TRD_TOKEN_EMPTY && kinds[TRD_TOKEN_EMPTY] == 1 &&
        table->rows > 1) {
        const series top = {table->values + 1, 1, table->columns - 1};
        *row = *column = worded || is_numbering(top);
        if (!*row && is_monotone(top)) {
            return TRD_REFUSE(error,
                              "line %" PRId64 " starts with an empty field, so the first row and "
                              "column could be labels; say --header both, or --header none",
                              table->first_line);
        }
    }
    TRD_TRY(check_numberings(table, *row, *column, error));
    return check_coordinates(table, *row, *column, error);
}
