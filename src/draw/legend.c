#include "draw/legend.h"

#include <math.h>

#include "draw/ticks.h"

enum { TEXT_SIZE = 12, SIGN_WIDTH = 24, BAR_WIDTH = 120, GAP = 7, BETWEEN_ENTRIES = 16 };

double trd_shading_share(const trd_shading *shading, double value)
{
    if (value < shading->low) {
        return 0;
    }
    if (!(shading->high > shading->low)) {
        return 0.5;
    }
    if (shading->logarithmic) {
        return (log(value) - log(shading->low)) / (log(shading->high) - log(shading->low));
    }
    return (value - shading->low) / (shading->high - shading->low);
}

trd_colour trd_shade(const trd_shading *shading, double value)
{
    const double share = trd_shading_share(shading, value);
    return value < shading->low ? 0xf6fafb
                                : trd_ramp(shading->palest + (1 - shading->palest) * share);
}

/* With room to spare for an SVG viewer's wider typeface. */
static double width_of(const char *text)
{
    return 1.1 * trd_text_width(text, TEXT_SIZE);
}

/* Returns the left end of the entry's middle line. */
static trd_point take_place(trd_legend *legend, double width)
{
    if (legend->area.height == 0 || legend->used + width > legend->area.width) {
        legend->area.height += TRD_LEGEND_ROW;
        legend->used = 0;
    }
    const trd_point place = {round(legend->area.x + legend->used),
                             legend->area.y + legend->area.height - TRD_LEGEND_ROW / 2.0};
    legend->used += width + BETWEEN_ENTRIES;
    return place;
}

static void put_words(trd_legend *legend, double x, double y, trd_align align, const char *words)
{
    trd_draw_text(legend->canvas, (trd_point){x, y + 4},
                  (trd_font){.size = TEXT_SIZE, .colour = TRD_INK, .align = align}, "%s", words);
}

void trd_legend_shading(trd_legend *legend, const trd_shading *shading, const char *label)
{
    char before[160];
    char after[64];
    const trd_digits low = trd_figure_label(shading->low);
    trd_format(before, sizeof before, "%s: %s", label, low.text);
    if (!(shading->high > shading->low)) {
        trd_legend_patch(legend, trd_shade(shading, shading->low), (trd_pen){0}, before);
        return;
    }
    trd_format(after, sizeof after, "%s%s", trd_figure_label(shading->high).text,
               shading->logarithmic ? " (log scale)" : "");
    const double lead = round(width_of(before)) + GAP;
    const trd_point at = take_place(legend, lead + BAR_WIDTH + GAP + width_of(after));
    if (legend->canvas == NULL) {
        return;
    }
    trd_colour colours[BAR_WIDTH];
    for (int x = 0; x < BAR_WIDTH; x++) {
        const double share = (x + 0.5) / BAR_WIDTH;
        const double value = shading->logarithmic
                                 ? pow(shading->low, 1 - share) * pow(shading->high, share)
                                 : shading->low + share * (shading->high - shading->low);
        colours[x] = trd_shade(shading, value);
    }
    put_words(legend, at.x, at.y, TRD_LEFT, label);
    put_words(legend, at.x + lead - GAP, at.y, TRD_RIGHT, low.text);
    trd_draw_image(legend->canvas, (trd_rect){at.x + lead, at.y - 6, BAR_WIDTH, 12},
                   &(trd_image){BAR_WIDTH, 1, colours});
    put_words(legend, at.x + lead + BAR_WIDTH + GAP, at.y, TRD_LEFT, after);
}

void trd_legend_patch(trd_legend *legend, trd_colour fill, trd_pen outline, const char *label)
{
    const trd_point at = take_place(legend, SIGN_WIDTH + width_of(label));
    if (legend->canvas != NULL) {
        const trd_rect patch = {at.x, at.y - 6, SIGN_WIDTH - GAP, 12};
        trd_fill_rect(legend->canvas, patch, fill);
        trd_draw_rect(legend->canvas, patch, outline);
        put_words(legend, at.x + SIGN_WIDTH, at.y, TRD_LEFT, label);
    }
}

void trd_legend_line(trd_legend *legend, trd_pen pen, const char *label)
{
    const trd_point at = take_place(legend, SIGN_WIDTH + width_of(label));
    if (legend->canvas != NULL) {
        trd_draw_line(legend->canvas, at, (trd_point){at.x + SIGN_WIDTH - GAP, at.y}, pen);
        put_words(legend, at.x + SIGN_WIDTH, at.y, TRD_LEFT, label);
    }
}
