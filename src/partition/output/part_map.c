#include "partition/output/part_map.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"

enum { MOST_NUMBERED_PARTS = 100, NUMBER_SIZE = 10, RING_RADIUS = 11, PIVOT_REACH = 6 };

typedef struct map {
    trd_canvas *canvas;
    trd_rect rect;
    const trd_slice *slice;
    const trd_map_style *style;
    trd_pool *pool;
} map;

/* The sides of samples lie on lines: upright line i is on the left of column i, and level line i
 * comes before row i. A rule picks sides by the samples on either hand, -1 beyond the slice. */
typedef bool (*side_rule)(const trd_slice *slice, const trd_map_style *style, int64_t a, int64_t b);

static trd_point place(const map *on, double row, double column)
{
    const double down = row / on->slice->down.samples;
    return (trd_point){on->rect.x + on->rect.width * column / on->slice->across.samples,
                       on->rect.y + on->rect.height * (on->style->from_bottom ? 1 - down : down)};
}

static int64_t sample_at(const trd_slice *slice, int32_t row, int32_t column)
{
    const bool inside =
        row >= 0 && row < slice->down.samples && column >= 0 && column < slice->across.samples;
    return inside ? (int64_t)row * slice->across.samples + column : -1;
}

static int64_t sample_by_line(const trd_slice *slice, bool upright, int32_t line, int32_t along)
{
    return upright ? sample_at(slice, along, line) : sample_at(slice, line, along);
}

static int32_t owner_of(const trd_slice *slice, int64_t sample)
{
    return sample >= 0 ? slice->owner[sample] : TRD_NO_PART;
}

static bool is_border(const trd_slice *slice, int64_t a, int64_t b)
{
    return a >= 0 && b >= 0 && slice->owner[a] != slice->owner[b];
}

static bool parts_meet(const trd_slice *slice, const trd_map_style *style, int64_t a, int64_t b)
{
    (void)style;
    return is_border(slice, a, b) && slice->owner[a] >= 0 && slice->owner[b] >= 0 &&
           (slice->weight[a] >= 0 || slice->weight[b] >= 0);
}

static bool nodes_meet(const trd_slice *slice, const trd_map_style *style, int64_t a, int64_t b)
{
    return parts_meet(slice, style, a, b) &&
           style->node[slice->owner[a]] != style->node[slice->owner[b]];
}

/* A free part's coast needs no line; a box's side over land gets a faint one. */
static bool crosses_land(const trd_slice *slice, const trd_map_style *style, int64_t a, int64_t b)
{
    (void)style;
    return is_border(slice, a, b) && slice->weight[a] < 0 && slice->weight[b] < 0;
}

static bool bounds_heaviest(const trd_slice *slice, const trd_map_style *style, int64_t a,
                            int64_t b)
{
    return style->heaviest != TRD_NO_PART &&
           (owner_of(slice, a) == style->heaviest) != (owner_of(slice, b) == style->heaviest);
}

static void add_stroke(trd_path *path, trd_point from, trd_point to)
{
    trd_path_add(path, from);
    trd_path_add(path, to);
    trd_path_add(path, TRD_PEN_UP);
}

/* Adds the sides that the rule picks, joined into straight runs. */
static void trace(const map *on, side_rule picks, bool upright, trd_path *path)
{
    const trd_slice *slice = on->slice;
    const int32_t lines = upright ? slice->across.samples : slice->down.samples;
    const int32_t length = upright ? slice->down.samples : slice->across.samples;
    for (int32_t line = 0; line <= lines; line++) {
        for (int32_t start = 0, along = 0; along <= length; along++) {
            if (along < length &&
                picks(slice, on->style, sample_by_line(slice, upright, line - 1, along),
                      sample_by_line(slice, upright, line, along))) {
                continue;
            }
            if (along > start) {
                add_stroke(path, upright ? place(on, start, line) : place(on, line, start),
                           upright ? place(on, along, line) : place(on, line, along));
            }
            start = along + 1;
        }
    }
}

static trd_path sides_picked(const map *on, side_rule picks)
{
    trd_path path = {.pool = on->pool};
    trace(on, picks, true, &path);
    trace(on, picks, false, &path);
    return path;
}

static double length_of(const trd_path *path)
{
    double length = 0;
    for (int64_t at = 0; at + 1 < path->count; at += 3) {
        const trd_point *ends = &path->points[at];
        length += fabs(ends[1].x - ends[0].x) + fabs(ends[1].y - ends[0].y);
    }
    return length;
}

trd_colour trd_heaviest_shade(double share)
{
    return trd_blend(0xffe9d9, 0xf88a5c, share);
}

static trd_colour colour_of(const map *on, int64_t sample)
{
    const trd_map_style *style = on->style;
    const int32_t owner = on->slice->owner[sample];
    const double weight = on->slice->weight[sample];
    if (owner < TRD_NO_PART) {
        return TRD_DROPPED_COLOUR;
    }
    if (weight < 0) {
        return TRD_LAND;
    }
    if (owner >= 0 && owner == style->heaviest && style->parts > 1) {
        return trd_heaviest_shade(trd_shading_share(&style->shading, weight));
    }
    return trd_shade(&style->shading, weight);
}

static void draw_weights(const map *on)
{
    const int32_t rows = on->slice->down.samples;
    const int32_t columns = on->slice->across.samples;
    const trd_image image = {columns, rows,
                             TRD_NEW(on->pool, trd_slice_samples(on->slice), trd_colour)};
    for (int32_t y = 0; y < rows && image.pixels != NULL; y++) {
        const int32_t row = on->style->from_bottom ? rows - 1 - y : y;
        for (int32_t x = 0; x < columns; x++) {
            image.pixels[(int64_t)y * columns + x] = colour_of(on, sample_at(on->slice, row, x));
        }
    }
    trd_draw_image(on->canvas, on->rect, &image);
}

/* The lines thin out as they crowd, so that they never hide the weights. */
static void draw_borders(const map *on)
{
    const trd_path land = sides_picked(on, crosses_land);
    const trd_path sea = sides_picked(on, parts_meet);
    const double spacing = on->rect.width * on->rect.height / (length_of(&sea) + 1);
    const double width = TRD_CLAMP(spacing / 14, 0.25, 1.2);
    const trd_colour colour = on->style->dark ? trd_fade(TRD_PAPER, 0.95) : trd_fade(TRD_INK, 0.75);
    trd_draw_path(on->canvas, land.points, land.count, (trd_pen){0xb5ac94, 0.6 * width, 0});
    trd_draw_path(on->canvas, sea.points, sea.count, (trd_pen){colour, width, 0});
    if (on->style->node != NULL) {
        const trd_path nodes = sides_picked(on, nodes_meet);
        const double bold = fmin(3 * width, TRD_NODE_PEN.width);
        trd_draw_path(on->canvas, nodes.points, nodes.count, (trd_pen){TRD_INK, 1.7 * bold, 0});
        trd_draw_path(on->canvas, nodes.points, nodes.count, (trd_pen){TRD_NODE_COLOUR, bold, 0});
    }
    trd_draw_rect(on->canvas, on->rect, (trd_pen){TRD_MUTED, 1, 0});
}

/* A part that is too small to catch the eye gets a ring. */
static void mark_heaviest(const map *on)
{
    const trd_slice *slice = on->slice;
    const trd_geometry *geometry = &on->style->problem->geometry;
    const int64_t cell = on->style->heaviest_cell;
    const trd_path outline = sides_picked(on, bounds_heaviest);
    const bool small = length_of(&outline) < 3 * RING_RADIUS;
    trd_pen pen = TRD_HEAVIEST_PEN;
    pen.width = small ? 1.2 : pen.width;
    trd_draw_path(on->canvas, outline.points, outline.count, pen);
    bool here = small && cell >= 0;
    for (int axis = 0; axis < geometry->axes && here; axis++) {
        here = trd_slice_shows(slice, axis) ||
               trd_coordinate(geometry, cell, axis) == trd_coordinate(geometry, slice->first, axis);
    }
    if (here) {
        const int down = slice->down.axis;
        const double y = (down >= 0 ? trd_coordinate(geometry, cell, down) : 0) + 0.5;
        const double x = trd_coordinate(geometry, cell, slice->across.axis) + 0.5;
        const trd_point centre = place(on, y / slice->down.step, x / slice->across.step);
        trd_point ring[32];
        for (int at = 0; at < TRD_COUNT(ring); at++) {
            const double angle = 2 * M_PI * at / TRD_COUNT(ring);
            ring[at] = (trd_point){centre.x + RING_RADIUS * cos(angle),
                                   centre.y + RING_RADIUS * sin(angle)};
        }
        trd_draw_polygon(on->canvas, ring, TRD_COUNT(ring), TRD_HEAVIEST_PEN);
    }
}

/* Whether one part holds both ends of a row (`upright`) or column, but not all that is between. */
static bool crosses_seam(const trd_slice *slice, const trd_map_style *style, bool upright,
                         int32_t along)
{
    const trd_ruler *ruler = upright ? &slice->across : &slice->down;
    const int32_t owner = slice->owner[sample_by_line(slice, upright, 0, along)];
    if (ruler->axis < 0 || !style->problem->geometry.periodic[ruler->axis] || owner < 0 ||
        owner != slice->owner[sample_by_line(slice, upright, ruler->samples - 1, along)]) {
        return false;
    }
    for (int32_t line = 1; line < ruler->samples; line++) {
        if (slice->owner[sample_by_line(slice, upright, line, along)] != owner) {
            return true;
        }
    }
    return false;
}

bool trd_map_has_seam(const trd_slice *slice, const trd_map_style *style)
{
    bool found = false;
    for (int32_t row = 0; row < slice->down.samples && !found; row++) {
        found = crosses_seam(slice, style, true, row);
    }
    for (int32_t column = 0; column < slice->across.samples && !found; column++) {
        found = crosses_seam(slice, style, false, column);
    }
    return found;
}

static void mark_seams(const map *on)
{
    const int32_t rows = on->slice->down.samples;
    const int32_t columns = on->slice->across.samples;
    trd_path path = {.pool = on->pool};
    for (int32_t row = 0; row < rows; row++) {
        if (crosses_seam(on->slice, on->style, true, row)) {
            add_stroke(&path, place(on, row, 0), place(on, row + 1, 0));
            add_stroke(&path, place(on, row, columns), place(on, row + 1, columns));
        }
    }
    for (int32_t column = 0; column < columns; column++) {
        if (crosses_seam(on->slice, on->style, false, column)) {
            add_stroke(&path, place(on, 0, column), place(on, 0, column + 1));
            add_stroke(&path, place(on, rows, column), place(on, rows, column + 1));
        }
    }
    trd_draw_path(on->canvas, path.points, path.count, TRD_SEAM_PEN);
}

/* A line along the last row, with a tick at each of the two pivots about which it is mirrored. */
static void mark_fold(const map *on)
{
    const trd_stencil *stencil = &on->style->problem->stencil;
    const trd_ruler *x = &on->slice->across;
    if (!trd_has_fold(stencil)) {
        return;
    }
    const int32_t row = on->slice->down.samples;
    trd_draw_line(on->canvas, place(on, row, 0), place(on, row, x->samples), TRD_FOLD_PEN);
    const double first = (double)((trd_mirror_sum(stencil, x->axis) + 1) % x->cells) / 2;
    for (int pivot = 0; pivot < 2; pivot++) {
        const trd_point at = place(on, row, (first + pivot * x->cells / 2.0) / x->step);
        trd_draw_line(on->canvas, (trd_point){at.x, at.y - PIVOT_REACH},
                      (trd_point){at.x, at.y + PIVOT_REACH}, TRD_FOLD_PEN);
    }
}

/* A rectangle of samples, all of one part. */
typedef struct clearing {
    int32_t row;
    int32_t column;
    int32_t rows;
    int32_t columns;
} clearing;

/* The widest rectangle around a sample that is as tall as the run of its part above it. */
static clearing clearing_at(const trd_slice *slice, const int32_t *run, int32_t row, int32_t column)
{
    const int32_t *owner = &slice->owner[sample_at(slice, row, 0)];
    int32_t low = column;
    int32_t high = column + 1;
    while (low > 0 && owner[low - 1] == owner[column] && run[low - 1] >= run[column]) {
        low--;
    }
    while (high < slice->across.samples && owner[high] == owner[column] &&
           run[high] >= run[column]) {
        high++;
    }
    return (clearing){row + 1 - run[column], low, run[column], high - low};
}

/* The largest rectangle in each part. `run` counts the samples of one part that end in a row. */
static void find_clearings(const trd_slice *slice, int32_t *run, clearing *best)
{
    for (int32_t row = 0; row < slice->down.samples; row++) {
        const int32_t *owner = &slice->owner[sample_at(slice, row, 0)];
        for (int32_t x = 0; x < slice->across.samples; x++) {
            run[x] = owner_of(slice, sample_at(slice, row - 1, x)) == owner[x] ? run[x] + 1 : 1;
        }
        for (int32_t x = 0; x < slice->across.samples; x++) {
            if (owner[x] < 0 || (x > 0 && owner[x - 1] == owner[x] && run[x - 1] == run[x])) {
                continue;
            }
            const clearing found = clearing_at(slice, run, row, x);
            if (found.rows * found.columns > best[owner[x]].rows * best[owner[x]].columns) {
                best[owner[x]] = found;
            }
        }
    }
}

static void number_parts(const map *on)
{
    clearing best[MOST_NUMBERED_PARTS] = {{0}};
    int32_t *run = TRD_NEW(on->pool, on->slice->across.samples, int32_t);
    if (run == NULL || on->style->parts > MOST_NUMBERED_PARTS) {
        return;
    }
    find_clearings(on->slice, run, best);
    for (int32_t part = 0; part < on->style->parts; part++) {
        const clearing *room = &best[part];
        const trd_point a = place(on, room->row, room->column);
        const trd_point b = place(on, room->row + room->rows, room->column + room->columns);
        const trd_digits number = trd_format_int(part);
        const double width = trd_text_width(number.text, NUMBER_SIZE);
        if (b.x - a.x < width + 12 || fabs(b.y - a.y) < NUMBER_SIZE + 7) {
            continue;
        }
        /* On a pale pill, since the colours under it may be any. */
        const trd_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
        trd_draw_line(on->canvas, (trd_point){middle.x - width / 2 + 3, middle.y},
                      (trd_point){middle.x + width / 2 - 3, middle.y},
                      (trd_pen){trd_fade(TRD_PAPER, 0.7), NUMBER_SIZE + 3, 0});
        trd_draw_text(on->canvas, (trd_point){middle.x, middle.y + 3.5},
                      (trd_font){.size = NUMBER_SIZE, .colour = TRD_INK, .align = TRD_CENTRE}, "%s",
                      number.text);
    }
}

void trd_draw_part_map(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                       const trd_map_style *style, trd_pool *pool)
{
    trd_pool scratch = {0};
    const map on = {canvas, rect, slice, style, &scratch};
    draw_weights(&on);
    draw_borders(&on);
    mark_seams(&on);
    mark_heaviest(&on);
    mark_fold(&on);
    number_parts(&on);
    trd_pool_close(&scratch, pool);
}
