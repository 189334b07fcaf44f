#include "partition/output/load_chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "draw/legend.h"
#include "draw/ticks.h"

enum { COMPUTE_COLOUR = 0x3f7fb8, EXCHANGE_COLOUR = 0xa9d5e2, MOST_BARS = 512, CHART_GAP = 10 };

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

static double phase_number(const trd_field *root, int phase, const char *name, int32_t part)
{
    char path[48];
    trd_format(path, sizeof path, "phases.%d.%s", phase, name);
    const trd_field *list = trd_field_at(root, path);
    return trd_is_packed(list) && part < list->count ? trd_packed_number(list, part) : 0;
}

/* fmax and fmin turn a missing number into 0. */
static bar bar_of(const trd_field *parts, int32_t part, int phase, const trd_problem *problem)
{
    const trd_field *root = &parts->plan->root;
    const bool phased = problem->phases.count > 1;
    const double speed = part < problem->speed_count ? trd_speed_of(problem, part) : 1;
    const double load = fmax(phased ? phase_number(root, phase, "loads", part)
                                    : trd_number_at(parts->items[part], "load"),
                             0);
    const double weight = phased ? phase_number(root, phase, "weights", part)
                                 : trd_number_at(parts->items[part], "weight");
    return (bar){load, fmin(fmax(weight / speed, 0), load), part};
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
static void draw_bars(trd_canvas *canvas, trd_rect rect, const bar *bars, int64_t parts, double top,
                      int32_t marked)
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
                      shown->part == marked ? trd_blend(TRD_ACCENT, TRD_PAPER, 0.5)
                                            : EXCHANGE_COLOUR);
        trd_fill_rect(canvas, (trd_rect){left, bottom - compute, width, compute},
                      shown->part == marked ? TRD_ACCENT : COMPUTE_COLOUR);
    }
}

/* A bound on a sum of phases says nothing of one. */
static void draw_key(trd_canvas *canvas, trd_rect rect, const trd_problem *problem, trd_pen bound)
{
    trd_legend legend = {canvas, {rect.x + 250, rect.y, rect.width - 250, 0}, 0};
    trd_legend_patch(&legend, COMPUTE_COLOUR, (trd_pen){0}, "compute");
    trd_legend_patch(&legend, EXCHANGE_COLOUR, (trd_pen){0},
                     problem->neighbour_cost > 0 ? "halo and latency" : "halo");
    if (!problem->phases.add) {
        trd_legend_line(&legend, bound, "lower bound on the heaviest");
    }
}

static void draw_title(trd_canvas *canvas, trd_rect rect, const trd_problem *problem, int phase)
{
    const trd_point at = {rect.x, rect.y + 16};
    const trd_font font = {.size = 12, .colour = TRD_INK, .bold = true};
    if (problem->phases.count > 1) {
        trd_draw_text(canvas, at, font, "Loads in phase %d, heaviest first", phase);
    } else {
        trd_draw_text(canvas, at, font, "Load of each part, heaviest first");
    }
}

double trd_load_charts_height(const trd_problem *problem)
{
    return (TRD_LOAD_CHART_HEIGHT + CHART_GAP) * problem->phases.count - CHART_GAP;
}

void trd_draw_load_charts(trd_canvas *canvas, trd_rect rect, const toroid_plan *plan,
                          const trd_problem *problem, trd_pool *pool)
{
    const trd_field *parts = trd_field_of_kind(&plan->root, "parts", TRD_FIELD_LIST);
    if (parts == NULL || parts->count < 1 || parts->count > TRD_MOST_PARTS) {
        return;
    }
    bar *bars = TRD_NEW(pool, parts->count, bar);
    const double bound = problem->phases.add ? 0 : trd_number_at(&plan->root, "lower_bound");
    /* The part that the map marks, which need not be the heaviest in any one phase. */
    const int32_t heaviest =
        (int32_t)fmin(fmax(trd_number_at(&plan->root, "heaviest.part"), -1), TRD_MOST_PARTS);
    const trd_pen dashes = {.colour = TRD_INK, .width = 1.2, .dash = 4};
    for (int phase = 0; phase < problem->phases.count && bars != NULL; phase++) {
        for (int32_t part = 0; part < parts->count; part++) {
            bars[part] = bar_of(parts, part, phase, problem);
        }
        qsort(bars, (size_t)parts->count, sizeof *bars, heavier_first);
        const double top = fmax(bars[0].load, bound) > 1e-300 ? fmax(bars[0].load, bound) : 1;
        const trd_rect chart = {rect.x, rect.y + 32, rect.width, rect.height - 32};
        const double level = chart.y + chart.height * (1 - bound / top);
        draw_title(canvas, rect, problem, phase);
        if (phase == 0) {
            draw_key(canvas, rect, problem, dashes);
        }
        draw_scale(canvas, chart, top);
        draw_bars(canvas, chart, bars, parts->count, top,
                  problem->phases.count > 1 ? heaviest : bars[0].part);
        if (!problem->phases.add) {
            trd_draw_line(canvas, (trd_point){chart.x, level},
                          (trd_point){chart.x + chart.width, level}, dashes);
        }
        rect.y += rect.height + CHART_GAP;
    }
}
