#include "partition/output/load_chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "draw/legend.h"
#include "draw/ticks.h"

enum { COMPUTE_COLOUR = 0x3f7fb8, EXCHANGE_COLOUR = 0xa9d5e2, MOST_BARS = 512 };

typedef struct bar {
    double load;
    double compute;
    int32_t part;
} bar;

static int heavier_first(const void *first, const void *second)
{
    const bar *a = first;
    const bar *b = second;
    if (a->load != b->load) {
        return a->load > b->load ? -1 : 1;
    }
    return (a->part > b->part) - (a->part < b->part);
}

/* fmax and fmin turn a missing number into 0. */
static bar bar_of(const trd_field *parts, int32_t part, const trd_problem *problem)
{
    const double speed = part < problem->speed_count ? trd_speed_of(problem, part) : 1;
    const double load = fmax(trd_number_at(parts->items[part], "load"), 0);
    const double compute = fmax(trd_number_at(parts->items[part], "weight") / speed, 0);
    return (bar){load, fmin(compute, load), part};
}

static void draw_scale(trd_canvas *canvas, trd_rect rect, double top)
{
    const trd_ticks ticks = trd_linear_ticks(0, top, trd_round_step(top / 4.5));
    const trd_font font = {.size = 10, .colour = TRD_MUTED, .align = TRD_RIGHT};
    for (int tick = 0; tick < ticks.count; tick++) {
        const double y = rect.y + rect.height * (1 - ticks.at[tick] / top);
        const trd_digits label = trd_tick_label(ticks.at[tick]);
        trd_draw_line(canvas, (trd_point){rect.x - 4, y}, (trd_point){rect.x + rect.width, y},
                      (trd_pen){.colour = TRD_FAINT, .width = 1});
        trd_draw_text(canvas, (trd_point){rect.x - 7, y + 3.5}, font, "%s", label.text);
    }
}

/* Where the parts are too many, a bar stands for several and shows the heaviest of them. */
static void draw_bars(trd_canvas *canvas, trd_rect rect, const bar *bars, int64_t parts, double top)
{
    const int64_t count = TRD_MIN(parts, MOST_BARS);
    const double pitch = rect.width / (double)count;
    const double gap = pitch > 3 ? 0.5 * floor(TRD_MIN(pitch / 3, 6)) : 0;
    const double bottom = rect.y + rect.height;
    for (int64_t at = 0; at < count; at++) {
        const bar *shown = &bars[at * parts / count];
        const double left = round(2 * (rect.x + pitch * (double)at)) / 2;
        const double width = round(2 * (rect.x + pitch * (double)(at + 1))) / 2 - left - gap;
        const double load = rect.height * shown->load / top;
        const double compute = rect.height * shown->compute / top;
        trd_fill_rect(canvas, (trd_rect){left, bottom - load, width, load},
                      at == 0 ? trd_blend(TRD_ACCENT, TRD_PAPER, 0.5) : EXCHANGE_COLOUR);
        trd_fill_rect(canvas, (trd_rect){left, bottom - compute, width, compute},
                      at == 0 ? TRD_ACCENT : COMPUTE_COLOUR);
    }
}

static void draw_key(trd_canvas *canvas, trd_rect rect, const trd_problem *problem, trd_pen bound)
{
    trd_draw_text(canvas, (trd_point){rect.x, rect.y + 16},
                  (trd_font){.size = 12, .colour = TRD_INK, .bold = true},
                  "Load of each part, heaviest first");
    trd_legend legend = {canvas, {rect.x + 250, rect.y, rect.width - 250, 0}, 0};
    trd_legend_patch(&legend, COMPUTE_COLOUR, (trd_pen){0}, "compute");
    trd_legend_patch(&legend, EXCHANGE_COLOUR, (trd_pen){0},
                     problem->neighbour_cost > 0 ? "halo and latency" : "halo");
    trd_legend_line(&legend, bound, "lower bound on the heaviest");
}

void trd_draw_load_chart(trd_canvas *canvas, trd_rect rect, const toroid_plan *plan,
                         const trd_problem *problem, trd_pool *pool)
{
    const trd_field *parts = trd_field_of_kind(&plan->root, "parts", TRD_FIELD_LIST);
    if (parts == NULL || parts->count < 1 || parts->count > TRD_MOST_PARTS) {
        return;
    }
    bar *bars = TRD_NEW(pool, parts->count, bar);
    if (bars == NULL) {
        return;
    }
    for (int32_t part = 0; part < parts->count; part++) {
        bars[part] = bar_of(parts, part, problem);
    }
    qsort(bars, (size_t)parts->count, sizeof *bars, heavier_first);

    const double bound = trd_number_at(&plan->root, "lower_bound");
    const double top = fmax(bars[0].load, bound) > 1e-300 ? fmax(bars[0].load, bound) : 1;
    const trd_rect chart = {rect.x, rect.y + 32, rect.width, rect.height - 32};
    const trd_pen dashes = {.colour = TRD_INK, .width = 1.2, .dash = 4};
    const double level = chart.y + chart.height * (1 - bound / top);
    draw_key(canvas, rect, problem, dashes);
    draw_scale(canvas, chart, top);
    draw_bars(canvas, chart, bars, parts->count, top);
    trd_draw_line(canvas, (trd_point){chart.x, level}, (trd_point){chart.x + chart.width, level},
                  dashes);
}
