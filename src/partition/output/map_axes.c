/* The ticks and names around a map. They count cells, as the plan does. */
#include <math.h>

#include "base/arithmetic.h"
#include "draw/ticks.h"
#include "partition/output/part_map.h"

enum { TICK_SIZE = 10, NAME_SIZE = 11 };

static trd_label axis_name(const trd_problem *problem, int axis)
{
    trd_label name;
    const char *given = problem->grid->source.axis_name[axis];
    if (given == NULL && problem->grid->sparse) {
        given = axis == 0 ? "row" : "column";
    }
    if (given != NULL) {
        trd_format(name.text, sizeof name.text, "%.60s", given);
    } else {
        trd_format(name.text, sizeof name.text, "axis %d", axis);
    }
    return name;
}

static void draw_name(trd_canvas *canvas, trd_point at, trd_font font, const trd_problem *problem,
                      int axis)
{
    static const char *const ends[] = {[TRD_OPEN] = "",
                                       [TRD_PERIODIC] = " (periodic)",
                                       [TRD_FOLD_F] = " (ends in an F fold)",
                                       [TRD_FOLD_T] = " (ends in a T fold)"};
    const trd_label name = axis_name(problem, axis);
    trd_draw_text(canvas, at, font, "%s%s%s", name.text,
                  problem->grid->source.axis_name[axis] != NULL ? " index" : "",
                  ends[problem->stencil.boundary[axis]]);
}

static trd_ticks ticks_of(const trd_ruler *ruler, double length)
{
    const double step = trd_round_step(ruler->cells / TRD_MAX(length / 60, 1.5));
    return trd_linear_ticks(0, ruler->cells - 1, TRD_MAX(step, 1));
}

/* A tick points at the middle of its cell. */
static double share_of(const trd_ruler *ruler, double cell)
{
    return (cell + 0.5) / ruler->step / ruler->samples;
}

void trd_draw_map_axes(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                       const trd_map_style *style)
{
    const trd_pen pen = {.colour = TRD_MUTED, .width = 1};
    const double bottom = rect.y + rect.height;
    trd_font font = {.size = TICK_SIZE, .colour = TRD_MUTED, .align = TRD_CENTRE};
    trd_font name = {.size = NAME_SIZE, .colour = TRD_MUTED, .align = TRD_CENTRE};
    const trd_ticks columns = ticks_of(&slice->across, rect.width);
    for (int tick = 0; tick < columns.count; tick++) {
        const double x = rect.x + rect.width * share_of(&slice->across, columns.at[tick]);
        const trd_digits label = trd_tick_label(columns.at[tick]);
        trd_draw_line(canvas, (trd_point){x, bottom}, (trd_point){x, bottom + 4}, pen);
        trd_draw_text(canvas, (trd_point){x, bottom + 16}, font, "%s", label.text);
    }
    name.room = rect.width + TRD_MAP_LEFT;
    draw_name(canvas, (trd_point){rect.x + rect.width / 2, bottom + 31}, name, style->problem,
              slice->across.axis);
    if (slice->down.axis < 0) {
        return;
    }
    font.align = TRD_RIGHT;
    const trd_ticks rows = ticks_of(&slice->down, rect.height);
    for (int tick = 0; tick < rows.count; tick++) {
        const double offset = rect.height * share_of(&slice->down, rows.at[tick]);
        const double y = style->from_bottom ? bottom - offset : rect.y + offset;
        const trd_digits label = trd_tick_label(rows.at[tick]);
        trd_draw_line(canvas, (trd_point){rect.x - 4, y}, (trd_point){rect.x, y}, pen);
        trd_draw_text(canvas, (trd_point){rect.x - 7, y + 3.5}, font, "%s", label.text);
    }
    name.upward = true;
    name.room = rect.height + TRD_MAP_BELOW;
    draw_name(canvas, (trd_point){rect.x - 39, rect.y + rect.height / 2}, name, style->problem,
              slice->down.axis);
}

void trd_draw_map_caption(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                          const trd_map_style *style)
{
    const trd_geometry *geometry = &style->problem->geometry;
    char caption[TRD_AXES * sizeof(trd_label)] = "";
    size_t length = 0;
    for (int axis = 0; axis < geometry->axes; axis++) {
        if (!trd_slice_shows(slice, axis) && geometry->side[axis] > 1) {
            const trd_label name = axis_name(style->problem, axis);
            length += (size_t)trd_format(caption + length, sizeof caption - length,
                                         "%s%s at %" PRId32, length > 0 ? ", " : "", name.text,
                                         trd_coordinate(geometry, slice->first, axis));
        }
    }
    trd_draw_text(canvas, (trd_point){rect.x, rect.y - 7},
                  (trd_font){.size = 12, .colour = TRD_INK, .room = rect.width + TRD_MAP_LEFT},
                  "%s", caption);
}
