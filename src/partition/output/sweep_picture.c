/* The picture of a sweep: cost and efficiency against the number of parts. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "draw/claims.h"
#include "draw/plot.h"
#include "toroid/partition.h"

enum { PAGE_WIDTH = 1000, PAGE_HEIGHT = 500, PLOT_WIDTH = (PAGE_WIDTH - 3 * TRD_MARGIN) / 2 };

/* The three costs, then the efficiency that each gives. */
enum { PARTS, COST, BOUND, EQUAL, EFFICIENCY, BEST_EFFICIENCY, EQUAL_EFFICIENCY, COLUMNS };

typedef struct sweep_table {
    double *column[COLUMNS];
    int64_t rows;
    int series; /* 3 with the equal split, else 2 */
} sweep_table;

static int fewer_parts_first(const void *first, const void *second)
{
    const double a = trd_number_at(*(const trd_field *const *)first, "parts");
    const double b = trd_number_at(*(const trd_field *const *)second, "parts");
    return (a > b) - (a < b);
}

static void add_row(sweep_table *figures, const trd_field *row)
{
    static const char *const names[] = {"parts", "cost", "lower_bound", "equal_split_cost",
                                        "efficiency"};
    double value[COLUMNS];
    for (int column = PARTS; column <= EFFICIENCY; column++) {
        value[column] = trd_number_at(row, names[column]);
    }
    value[BEST_EFFICIENCY] = value[EFFICIENCY] * value[COST] / value[BOUND];
    value[EQUAL_EFFICIENCY] = value[EFFICIENCY] * value[COST] / value[EQUAL];
    for (int column = 0; column < COLUMNS; column++) {
        figures->column[column][figures->rows] = value[column];
    }
    figures->series = isfinite(value[EQUAL]) ? 3 : figures->series;
    figures->rows++;
}

/* The rows that have a plan, by their number of parts. */
static toroid_status read_table(const toroid_plan *sweep, trd_pool *pool, sweep_table *figures,
                                toroid_error *error)
{
    const trd_field *rows = trd_field_of_kind(&sweep->root, "rows", TRD_FIELD_LIST);
    const int64_t count = rows != NULL ? rows->count : 0;
    const trd_field **planned = TRD_NEW(pool, count, const trd_field *);
    *figures = (sweep_table){.series = 2};
    for (int column = 0; column < COLUMNS; column++) {
        figures->column[column] = TRD_NEW(pool, count, double);
    }
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    size_t kept = 0;
    for (int64_t row = 0; row < count; row++) {
        if (trd_number_at(rows->items[row], "parts") >= 1 &&
            trd_number_at(rows->items[row], "cost") >= 0) {
            planned[kept++] = rows->items[row];
        }
    }
    if (kept == 0) {
        return TRD_REFUSE(error, "there is nothing to draw: no row of the sweep has a plan");
    }
    qsort(planned, kept, sizeof(const trd_field *), fewer_parts_first);
    for (size_t row = 0; row < kept; row++) {
        add_row(figures, planned[row]);
    }
    return TOROID_OK;
}

static void draw_panel(trd_canvas *canvas, double left, const sweep_table *figures, int first,
                       const char *bound_name, trd_axis y)
{
    const double *parts = figures->column[PARTS];
    const trd_series series[] = {
        {"plan", parts, figures->column[first], figures->rows, trd_category(0), .dots = true},
        {bound_name, parts, figures->column[first + 1], figures->rows, TRD_INK, .dashed = true},
        {"equal split", parts, figures->column[first + 2], figures->rows, trd_category(1),
         .dots = true}};
    const bool wide = parts[figures->rows - 1] >= 8 * parts[0];
    const trd_plot plot = {
        {.label = "parts", .log_base = wide ? 2 : 0, .whole = true}, y, series, figures->series};
    trd_draw_plot(canvas,
                  (trd_rect){left, TRD_HEADING_HEIGHT, PLOT_WIDTH,
                             PAGE_HEIGHT - TRD_HEADING_HEIGHT - TRD_MARGIN},
                  &plot);
}

static toroid_status draw(const toroid_plan *sweep, const char *path, trd_pool *pool,
                          toroid_error *error)
{
    sweep_table figures;
    trd_canvas *canvas = NULL;
    TRD_TRY(read_table(sweep, pool, &figures, error));
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH, PAGE_HEIGHT, pool, &canvas, error));
    trd_words title;
    trd_format(title.text, sizeof title.text, "%.60s: %.20s, from %.0f to %.0f parts",
               trd_input_name(sweep, "Grid"), trd_text_at(&sweep->root, "method"),
               figures.column[PARTS][0], figures.column[PARTS][figures.rows - 1]);
    trd_draw_heading(canvas, title.text,
                     "Cost is the largest load. Efficiency is total weight / (parts x cost).");
    draw_panel(canvas, TRD_MARGIN, &figures, COST, "lower bound",
               (trd_axis){.label = "cost", .log_base = 10});
    draw_panel(canvas, 2 * TRD_MARGIN + PLOT_WIDTH, &figures, EFFICIENCY, "upper bound",
               (trd_axis){.label = "efficiency", .from_zero = true, .percent = true});
    return trd_canvas_save(canvas, error);
}

toroid_status toroid_sweep_draw(const toroid_plan *sweep, const char *path, toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(sweep, path, error));
    TRD_TRY(trd_plan_expect(sweep, "sweep", error));
    trd_pool pool = {0};
    const toroid_status status = draw(sweep, path, &pool, error);
    trd_pool_free(&pool);
    return status;
}
