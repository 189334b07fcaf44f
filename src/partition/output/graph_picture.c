/* The map is a slice through the heaviest part, at one z. A box fills its rectangle, and any other
 * vertex the pixels within reach to which it is the nearest. */
#include "partition/output/graph_picture.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "draw/claims.h"
#include "draw/legend.h"
#include "model/adjacency.h"
#include "partition/output/load_chart.h"
#include "partition/output/part_map.h"

enum {
    PAGE_WIDTH = 1000,
    LEFT = TRD_MARGIN + TRD_MAP_LEFT,
    MAP_WIDTH = PAGE_WIDTH - LEFT - TRD_MARGIN,
    MAP_HEIGHT = 720,
    PIXELS_PER_UNIT = 2,
    FARTHEST_REACH = 96, /* in pixels */
    COLOURS = 10
};

typedef struct graph_map {
    const trd_adjacency *graph;
    const int32_t *owner;
    int32_t vertices;
    int32_t heaviest;
    double low[3];
    double high[3];
    double z;
    double zoom; /* pixels per unit of x and y */
    bool from_top;
    trd_image image;
    int32_t *shown; /* per pixel, 1 + its vertex */
    float *nearest; /* and the square of the distance to it */
} graph_map;

/* A vertex's lower or upper end along an axis. */
static double extent(const graph_map *map, int32_t vertex, int axis, bool upper)
{
    if (map->graph->positions != NULL) {
        return map->graph->positions[(int64_t)3 * vertex + axis];
    }
    const trd_box *box = &map->graph->boxes[vertex];
    return axis >= map->graph->box_axes ? upper : upper ? box->high[axis] : box->low[axis];
}

static bool is_drawn(const graph_map *map, int32_t vertex)
{
    const double sum = extent(map, vertex, 0, false) + extent(map, vertex, 1, false) +
                       extent(map, vertex, 2, false);
    return map->owner[vertex] != TRD_NO_PART && isfinite(sum);
}

/* False if there is nothing to show. */
static bool frame_map(graph_map *map)
{
    double z_sum = 0;
    double count = 0;
    for (int axis = 0; axis < 3; axis++) {
        map->low[axis] = HUGE_VAL;
        map->high[axis] = -HUGE_VAL;
    }
    for (int32_t vertex = 0; vertex < map->vertices; vertex++) {
        for (int axis = 0; axis < 3 && is_drawn(map, vertex); axis++) {
            map->low[axis] = fmin(map->low[axis], extent(map, vertex, axis, false));
            map->high[axis] = fmax(map->high[axis], extent(map, vertex, axis, true));
        }
        if (map->owner[vertex] == map->heaviest && is_drawn(map, vertex)) {
            z_sum += (extent(map, vertex, 2, false) + extent(map, vertex, 2, true)) / 2;
            count++;
        }
    }
    const double span = fmax(map->high[0] - map->low[0], map->high[1] - map->low[1]);
    const double margin =
        map->graph->positions != NULL ? span * fmin(0.5 / sqrt(map->vertices), 0.1) : 0;
    for (int axis = 0; axis < 2; axis++) {
        map->low[axis] -= margin;
        map->high[axis] += margin;
    }
    map->z = count > 0 ? z_sum / count : map->low[2];
    map->zoom = PIXELS_PER_UNIT * fmin(MAP_WIDTH / (map->high[0] - map->low[0]),
                                       MAP_HEIGHT / (map->high[1] - map->low[1]));
    if (!(span > 0 && map->zoom > 0 && isfinite(map->zoom))) {
        return false;
    }
    map->image.width = (int32_t)ceil((map->high[0] - map->low[0]) * map->zoom);
    map->image.height = (int32_t)ceil((map->high[1] - map->low[1]) * map->zoom);
    return true;
}

/* In pixels, with the slice at a z of 0. */
static double place(const graph_map *map, int32_t vertex, int axis, bool upper)
{
    return (extent(map, vertex, axis, upper) - (axis < 2 ? map->low[axis] : map->z)) * map->zoom;
}

/* Most of the mean of its edges, among those that do not run round the map. */
static double reach_of(const graph_map *map, int32_t vertex)
{
    double sum = 0;
    int64_t count = 0;
    for (int64_t link = trd_first_link(map->graph, vertex);
         link < trd_first_link(map->graph, vertex + 1); link++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            square += pow(place(map, vertex, axis, false) -
                              place(map, trd_link_end(map->graph, link), axis, false),
                          2);
        }
        if (sqrt(square) < TRD_MAX(map->image.width, map->image.height) / 2.0) {
            sum += sqrt(square);
            count++;
        }
    }
    return TRD_CLAMP(0.85 * sum / (double)TRD_MAX(count, 1), 1.5, FARTHEST_REACH);
}

static void paint_vertex(const graph_map *map, int32_t vertex)
{
    const double reach = map->graph->positions != NULL ? reach_of(map, vertex) : 0;
    double low[3];
    double high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = place(map, vertex, axis, false);
        high[axis] = place(map, vertex, axis, true);
    }
    if (low[2] - reach > 0 || high[2] + reach <= 0) {
        return;
    }
    const double right = fmin(round(high[0] + reach), map->image.width);
    const double top = fmin(round(high[1] + reach), map->image.height);
    for (int32_t y = (int32_t)fmax(round(low[1] - reach), 0); y < top; y++) {
        const int64_t row =
            (int64_t)(map->from_top ? y : map->image.height - 1 - y) * map->image.width;
        for (int32_t x = (int32_t)fmax(round(low[0] - reach), 0); x < right; x++) {
            const double square =
                reach > 0 ? pow(x + 0.5 - low[0], 2) + pow(y + 0.5 - low[1], 2) + low[2] * low[2]
                          : 0;
            if (square <= reach * reach &&
                (map->shown[row + x] == 0 || square < map->nearest[row + x])) {
                map->shown[row + x] = vertex + 1;
                map->nearest[row + x] = (float)square;
            }
        }
    }
}

/* Each part takes a colour that none of its neighbours has yet, if one is left. */
static trd_colour *colour_parts(const graph_map *map, const toroid_plan *plan, int32_t parts,
                                trd_pool *pool)
{
    const trd_field *list = trd_field_of_kind(&plan->root, "parts", TRD_FIELD_LIST);
    trd_colour *colours = TRD_NEW(pool, parts, trd_colour);
    int *chosen = TRD_NEW(pool, parts, int);
    for (int32_t part = 0; part < parts && !pool->failed; part++) {
        const trd_field *near =
            list != NULL && part < list->count
                ? trd_field_of_kind(list->items[part], "neighbours", TRD_FIELD_INTS)
                : NULL;
        unsigned taken = 0;
        for (int64_t at = 0; near != NULL && at < near->count; at++) {
            taken |=
                near->ints[at] >= 0 && near->ints[at] < part ? 1U << chosen[near->ints[at]] : 0;
        }
        chosen[part] = part % COLOURS;
        for (int tries = 0; tries < COLOURS && (taken >> chosen[part] & 1); tries++) {
            chosen[part] = (chosen[part] + 1) % COLOURS;
        }
        colours[part] = part == map->heaviest
                            ? TRD_ACCENT
                            : trd_blend(trd_category(chosen[part]), TRD_PAPER, 0.55);
    }
    return colours;
}

/* Borders between parts are dark, and those between the boxes of one part light. */
static void colour_pixels(const graph_map *map, const trd_colour *colours)
{
    const int32_t width = map->image.width;
    for (int32_t at = 0; at < width * map->image.height; at++) {
        const int32_t own = map->shown[at] - 1;
        const int32_t before[] = {at % width > 0 ? map->shown[at - 1] - 1 : own,
                                  at >= width ? map->shown[at - width] - 1 : own};
        bool border = false;
        bool seam = false;
        for (int side = 0; side < 2 && own >= 0; side++) {
            border |= before[side] >= 0 && map->owner[before[side]] != map->owner[own];
            seam |= before[side] != own && map->graph->positions == NULL;
        }
        const trd_colour fill = own >= 0 ? colours[map->owner[own]] : TRD_PAPER;
        map->image.pixels[at] = border ? TRD_INK : seam ? trd_blend(fill, TRD_PAPER, 0.7) : fill;
    }
}

static void paint_map(graph_map *map, const toroid_plan *plan, int32_t parts, trd_pool *pool)
{
    const int64_t pixels = (int64_t)map->image.width * map->image.height;
    const trd_colour *colours = colour_parts(map, plan, parts, pool);
    map->image.pixels = TRD_NEW(pool, pixels, trd_colour);
    map->shown = TRD_NEW(pool, pixels, int32_t);
    map->nearest = TRD_NEW(pool, pixels, float);
    if (pool->failed) {
        return;
    }
    for (int32_t vertex = 0; vertex < map->vertices; vertex++) {
        if (is_drawn(map, vertex)) {
            paint_vertex(map, vertex);
        }
    }
    colour_pixels(map, colours);
}

static void draw_map(const graph_map *map, trd_canvas *canvas, double height)
{
    const double width = (double)map->image.width / PIXELS_PER_UNIT;
    const trd_rect rect = {LEFT + round((MAP_WIDTH - width) / 2), TRD_HEADING_HEIGHT, width,
                           height};
    trd_draw_image(canvas, rect, &map->image);
    trd_legend legend = {canvas, {LEFT, rect.y + height + 12, MAP_WIDTH, 0}, 0};
    char label[96];
    const bool sliced =
        map->graph->positions != NULL ? map->high[2] > map->low[2] : map->graph->box_axes == 3;
    char slice[64];
    trd_format(slice, sizeof slice, "; the map is a slice through it, at z = %.4g", map->z);
    trd_format(label, sizeof label, "heaviest: part %" PRId32 "%s", map->heaviest,
               sliced ? slice : "");
    trd_legend_patch(&legend, TRD_ACCENT, (trd_pen){0}, label);
}

toroid_status trd_draw_graph(const toroid_plan *plan, const trd_problem *problem,
                             const trd_layout *layout, bool from_top, const char *path,
                             trd_pool *pool, toroid_error *error)
{
    const trd_adjacency *graph = problem->grid->adjacency;
    const double heaviest = trd_number_at(&plan->root, "heaviest.part");
    if (layout->kind != TRD_BY_OWNERS || !(heaviest >= 0 && heaviest < layout->parts)) {
        return TRD_REFUSE(error, "cannot draw %s: the plan is not for a graph", path);
    }
    graph_map map = {.graph = graph,
                     .owner = layout->owner,
                     .vertices = problem->geometry.side[0],
                     .heaviest = (int32_t)heaviest,
                     .from_top = from_top};
    const bool mapped = (graph->positions != NULL || graph->boxes != NULL) && frame_map(&map);
    if (mapped) {
        paint_map(&map, plan, layout->parts, pool);
    }
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    const double height = (double)map.image.height / PIXELS_PER_UNIT;
    const double chart_top = TRD_HEADING_HEIGHT + (mapped ? ceil(height) + TRD_LEGEND_ROW + 26 : 0);
    trd_canvas *canvas = NULL;
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH,
                           chart_top + trd_load_charts_height(problem) + TRD_MARGIN, pool, &canvas,
                           error));
    trd_words title;
    trd_format(title.text, sizeof title.text, "%.60s: %" PRId64 " %s in %" PRId32 " part%s%s",
               trd_input_name(plan, "Graph"), problem->existing,
               graph->boxes != NULL ? "boxes" : "vertices", layout->parts,
               layout->parts == 1 ? "" : "s",
               trd_number_at(&plan->root, "scored") == 1 ? ", as given" : "");
    trd_draw_heading(canvas, title.text, trd_claim_words(plan).text);
    if (mapped) {
        draw_map(&map, canvas, height);
    }
    trd_draw_load_charts(canvas, (trd_rect){LEFT, chart_top, MAP_WIDTH, TRD_LOAD_CHART_HEIGHT},
                         plan, problem, pool);
    return trd_canvas_save(canvas, error);
}
