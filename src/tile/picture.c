/* The zones, each with its processor and speed. Colour shows speed, and a heavy line a
 * border between nodes. */
#include <string.h>

#include "base/number.h"
#include "draw/legend.h"
#include "tile/blocks.h"
#include "tile/tile_plan.h"
#include "toroid/tile.h"

enum { LONG_SIDE = 720, LEAST_SIDE = 60, MOST_KINDS_NAMED = 8, LEGEND_GAP = 16, MOST_CORNERS = 6 };

typedef struct tiling_picture {
    trd_tile_layout layout;
    trd_pool *pool;
    trd_canvas *canvas;
    trd_rect frame;
    trd_tile_shape shown; /* the blocks, or a sample of them where they are smaller than a pixel */
    trd_rect *label_room; /* by processor */
    double kinds[MOST_KINDS_NAMED]; /* the speeds, from the fastest down */
    int kind_count;                 /* 0 if there are more than that */
    trd_shading shading;
} tiling_picture;

static void find_kinds(tiling_picture *scene)
{
    const trd_tile_problem *problem = &scene->layout.problem;
    const double slowest = problem->speed[problem->processor[0]];
    const double fastest = problem->speed[problem->processor[problem->count - 1]];
    scene->shading = (trd_shading){slowest, fastest, fastest > 20 * slowest, 0};
    for (int32_t rank = problem->count - 1; rank >= 0; rank--) {
        const double speed = problem->speed[problem->processor[rank]];
        if (scene->kind_count > 0 && speed == scene->kinds[scene->kind_count - 1]) {
            continue;
        }
        if (scene->kind_count == MOST_KINDS_NAMED) {
            scene->kind_count = 0;
            return;
        }
        scene->kinds[scene->kind_count++] = speed;
    }
}

static trd_colour colour_of(const tiling_picture *scene, double speed)
{
    for (int kind = 0; kind < scene->kind_count; kind++) {
        if (scene->kinds[kind] == speed) {
            return trd_blend(trd_category(kind), TRD_PAPER, 0.55);
        }
    }
    return trd_shade(&scene->shading, speed);
}

static trd_pen edge_pen(const tiling_picture *scene)
{
    const trd_tile_problem *problem = &scene->layout.problem;
    const bool fine = problem->count > 500 || problem->kernel != TRD_TILE_PRODUCT;
    return (trd_pen){TRD_INK, fine ? 0.4 : problem->nodes != NULL ? 0.8 : 1.2, 0};
}

static trd_pen node_pen(const tiling_picture *scene)
{
    return (trd_pen){TRD_INK, 4 * edge_pen(scene).width, 0};
}

static trd_rect place_box(const tiling_picture *scene, trd_tile_rect box)
{
    const trd_rect frame = scene->frame;
    return (trd_rect){frame.x + box.x * frame.width, frame.y + box.y * frame.height,
                      box.width * frame.width, box.height * frame.height};
}

static void offer_room(const tiling_picture *scene, int32_t processor, trd_rect room)
{
    trd_rect *best = &scene->label_room[processor];
    if (room.width * room.height > best->width * best->height) {
        *best = room;
    }
}

/* Returns how many corners it has. */
static int outline_of(const tiling_picture *scene, const trd_tile_zone *zone, trd_point *outline)
{
    const trd_rect a = place_box(scene, zone->boxes[0]);
    const trd_rect b = place_box(scene, zone->boxes[zone->count - 1]);
    /* An L is a full-height box, and a lower one to its left. */
    const trd_point corners[] = {{a.x, a.y},
                                 {a.x + a.width, a.y},
                                 {a.x + a.width, a.y + a.height},
                                 {b.x, b.y + b.height},
                                 {b.x, b.y},
                                 {a.x, b.y}};
    memcpy(outline, corners, sizeof corners);
    return zone->count == 1 ? 4 : MOST_CORNERS;
}

static void draw_zones(const tiling_picture *scene)
{
    const trd_tile_layout *layout = &scene->layout;
    trd_point outline[MOST_CORNERS];
    for (int32_t at = 0; at < layout->problem.count; at++) {
        const trd_tile_zone *zone = &layout->zones[at];
        const int count = outline_of(scene, zone, outline);
        trd_fill_polygon(scene->canvas, outline, count,
                         colour_of(scene, layout->problem.speed[at]));
        trd_draw_polygon(scene->canvas, outline, count, edge_pen(scene));
        offer_room(scene, at, place_box(scene, zone->boxes[0]));
        offer_room(scene, at, place_box(scene, zone->boxes[zone->count - 1]));
    }
    for (int32_t at = 0; layout->nodes != NULL && at < layout->nodes->problem.count; at++) {
        const int count = outline_of(scene, &layout->nodes->zones[at], outline);
        trd_draw_polygon(scene->canvas, outline, count, node_pen(scene));
    }
}

static int32_t owner_shown(const tiling_picture *scene, const int32_t *owners, int32_t row,
                           int32_t column)
{
    const trd_tile_shape blocks = scene->layout.problem.blocks;
    return owners[(int64_t)row * blocks.rows / scene->shown.rows * blocks.columns +
                  (int64_t)column * blocks.columns / scene->shown.columns];
}

static trd_point corner_at(const tiling_picture *scene, int32_t row, int32_t column)
{
    return (trd_point){scene->frame.x + scene->frame.width * column / scene->shown.columns,
                       scene->frame.y + scene->frame.height * row / scene->shown.rows};
}

static void add_segment(trd_path *path, trd_point from, trd_point to)
{
    trd_path_add(path, from);
    trd_path_add(path, to);
    trd_path_add(path, TRD_PEN_UP);
}

/* The edges between owners, across one axis, joined into runs. */
static void add_edges(const tiling_picture *scene, const int32_t *owners, bool upright,
                      trd_path *path)
{
    const int32_t lines = upright ? scene->shown.columns : scene->shown.rows;
    const int32_t length = upright ? scene->shown.rows : scene->shown.columns;
    for (int32_t line = 1; line < lines; line++) {
        int32_t start = 0;
        for (int32_t at = 0; at <= length; at++) {
            if (at < length && (upright ? owner_shown(scene, owners, at, line - 1) !=
                                              owner_shown(scene, owners, at, line)
                                        : owner_shown(scene, owners, line - 1, at) !=
                                              owner_shown(scene, owners, line, at))) {
                continue;
            }
            if (at > start) {
                add_segment(path,
                            upright ? corner_at(scene, start, line) : corner_at(scene, line, start),
                            upright ? corner_at(scene, at, line) : corner_at(scene, line, at));
            }
            start = at + 1;
        }
    }
}

static void draw_block_lines(const tiling_picture *scene)
{
    const trd_tile_shape shown = scene->shown;
    trd_path lines = {.pool = scene->pool};
    for (int32_t row = 1; row < shown.rows && scene->frame.height >= 6 * shown.rows; row++) {
        add_segment(&lines, corner_at(scene, row, 0), corner_at(scene, row, shown.columns));
    }
    for (int32_t at = 1; at < shown.columns && scene->frame.width >= 6 * shown.columns; at++) {
        add_segment(&lines, corner_at(scene, 0, at), corner_at(scene, shown.rows, at));
    }
    trd_draw_path(scene->canvas, lines.points, lines.count,
                  (trd_pen){trd_fade(TRD_PAPER, 0.5), 0.6, 0});
    lines.count = 0;
    add_edges(scene, scene->layout.owners, false, &lines);
    add_edges(scene, scene->layout.owners, true, &lines);
    trd_draw_path(scene->canvas, lines.points, lines.count, edge_pen(scene));
    if (scene->layout.nodes != NULL) {
        lines.count = 0;
        add_edges(scene, scene->layout.nodes->owners, false, &lines);
        add_edges(scene, scene->layout.nodes->owners, true, &lines);
        trd_draw_path(scene->canvas, lines.points, lines.count, node_pen(scene));
    }
}

/* A label goes in the largest rectangle that one run of a row's blocks keeps above itself. */
static void draw_blocks(tiling_picture *scene)
{
    const trd_tile_problem *problem = &scene->layout.problem;
    const int32_t *owners = scene->layout.owners;
    const trd_tile_shape shown = scene->shown =
        (trd_tile_shape){TRD_MIN(problem->blocks.rows, (int32_t)scene->frame.height),
                         TRD_MIN(problem->blocks.columns, (int32_t)scene->frame.width)};
    const trd_image image = {shown.columns, shown.rows,
                             TRD_NEW(scene->pool, (int64_t)shown.rows * shown.columns, trd_colour)};
    int32_t *top = TRD_NEW(scene->pool, shown.columns, int32_t);
    for (int32_t row = 0; row < shown.rows && !scene->pool->failed; row++) {
        for (int32_t column = 0, left = 0, highest = 0; column < shown.columns; column++) {
            const int32_t owner = owner_shown(scene, owners, row, column);
            image.pixels[row * shown.columns + column] = colour_of(scene, problem->speed[owner]);
            top[column] =
                row > 0 && owner_shown(scene, owners, row - 1, column) == owner ? top[column] : row;
            if (column == 0 || owner_shown(scene, owners, row, column - 1) != owner ||
                (highest - top[column]) * 2 > row + 1 - top[column]) {
                left = column;
                highest = 0;
            }
            highest = TRD_MAX(highest, top[column]);
            const trd_point from = corner_at(scene, highest, left);
            const trd_point to = corner_at(scene, row + 1, column + 1);
            offer_room(scene, owner, (trd_rect){from.x, from.y, to.x - from.x, to.y - from.y});
        }
    }
    if (!scene->pool->failed) {
        trd_draw_image(scene->canvas, scene->frame, &image);
        draw_block_lines(scene);
    }
}

/* As much as fits: the processor, and under it the speed. */
static void draw_label(const tiling_picture *scene, int32_t processor)
{
    const trd_rect room = scene->label_room[processor];
    const double speed = scene->layout.problem.speed[processor];
    const trd_digits name = trd_format_int(processor);
    char detail[32];
    trd_format(detail, sizeof detail, "speed %.5g", speed);
    const double size =
        fmin(18, fmin(room.height - 2, (room.width - 3) / trd_text_width(name.text, 1)));
    if (!(size >= 6)) {
        return;
    }
    const bool dark = scene->kind_count == 0 && trd_shading_share(&scene->shading, speed) > 0.55;
    const bool both = room.height >= 44 && room.width >= trd_text_width(detail, 11) + 6;
    trd_font font = {.size = size, .colour = dark ? TRD_PAPER : TRD_INK, .align = TRD_CENTRE};
    trd_point at = {room.x + room.width / 2, room.y + room.height / 2 + (both ? -1 : 0.36 * size)};
    trd_draw_text(scene->canvas, at, font, "%s", name.text);
    if (both) {
        font.size = 11;
        trd_draw_text(scene->canvas, (trd_point){at.x, at.y + 15}, font, "%s", detail);
    }
}

/* Returns its height. */
static double draw_legend(const tiling_picture *scene)
{
    const double top = scene->frame.y + scene->frame.height + LEGEND_GAP;
    trd_legend legend = {scene->canvas, {TRD_MARGIN, top, LONG_SIDE, 0}, 0};
    for (int kind = 0; kind < scene->kind_count; kind++) {
        char label[32];
        trd_format(label, sizeof label, "speed %.6g", scene->kinds[kind]);
        trd_legend_patch(&legend, colour_of(scene, scene->kinds[kind]), (trd_pen){TRD_INK, 0.8, 0},
                         label);
    }
    if (scene->kind_count == 0) {
        trd_legend_shading(&legend, &scene->shading, "speed");
    }
    return legend.area.height;
}

static void describe_blocks(const trd_tile_problem *problem, const trd_field *root, char *text,
                            size_t size)
{
    const bool product = problem->kernel == TRD_TILE_PRODUCT;
    const trd_field *timed = trd_field_at(root, product ? "blocks" : "factorisation");
    const trd_field *counted =
        product && problem->nodes != NULL ? trd_field_at(root, "nodes") : timed;
    trd_format(text, size, "time %.4g and %.0f blocks %s%s; block-cyclic: %.4g and %.0f",
               trd_number_at(timed, "time"), trd_number_at(counted, product ? "moved" : "sent"),
               product ? "moved a step" : "sent", problem->nodes != NULL ? " between nodes" : "",
               trd_number_at(timed, "block_cyclic.time"),
               trd_number_at(counted, product ? "block_cyclic.moved" : "block_cyclic.sent"));
}

static void describe_zones(const tiling_picture *scene, const trd_field *root, char *text,
                           size_t size)
{
    const trd_tile_problem *problem = &scene->layout.problem;
    char proof[64] = "proven optimal";
    if (trd_number_at(root, "optimal") != 1) {
        trd_format(proof, sizeof proof, "at most %.2f%% above the best",
                   ceil(1e4 * trd_number_at(root, "gap")) / 100);
    }
    trd_format(text, size, "%s%s %.6g, %s",
               problem->scheme == TRD_TILE_GRID     ? "time"
               : problem->objective == TRD_TILE_SUM ? "sum of width + height"
                                                    : "largest width + height",
               problem->nodes != NULL ? " of the nodes" : "",
               trd_tile_cost(&scene->layout, scene->pool), proof);
}

static void draw_title(const tiling_picture *scene, const trd_field *root)
{
    static const char *const purposes[] = {"", " for LU", " for Cholesky"};
    const trd_tile_problem *problem = &scene->layout.problem;
    char nodes[32] = "";
    char blocks[64] = "";
    char title[160];
    char figures[192];
    if (problem->nodes != NULL) {
        trd_format(nodes, sizeof nodes, " on %d nodes", problem->nodes->count);
    }
    if (scene->layout.owners != NULL) {
        trd_format(blocks, sizeof blocks, ", %dx%d blocks%s", problem->blocks.rows,
                   problem->blocks.columns, purposes[problem->kernel]);
        describe_blocks(problem, root, figures, sizeof figures);
    } else {
        describe_zones(scene, root, figures, sizeof figures);
    }
    trd_format(title, sizeof title, "%d processor%s%s, scheme %s%s", problem->count,
               problem->count == 1 ? "" : "s", nodes, trd_tile_scheme_name(problem->scheme),
               blocks);
    trd_draw_heading(scene->canvas, title, figures);
}

static toroid_status draw(const toroid_plan *plan, const char *path, trd_pool *pool,
                          toroid_error *error)
{
    tiling_picture scene = {.pool = pool};
    const trd_tile_problem *problem = &scene.layout.problem;
    TRD_TRY(trd_tile_read_layout(plan, pool, &scene.layout, error));
    scene.label_room = TRD_NEW(pool, problem->count, trd_rect);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    find_kinds(&scene);
    const double scale = LONG_SIDE / fmax(problem->width, problem->height);
    scene.frame =
        (trd_rect){TRD_MARGIN, TRD_HEADING_HEIGHT, fmax(LEAST_SIDE, round(problem->width * scale)),
                   fmax(LEAST_SIDE, round(problem->height * scale))};
    const double height =
        scene.frame.y + scene.frame.height + LEGEND_GAP + draw_legend(&scene) + TRD_MARGIN;
    TRD_TRY(trd_canvas_new(path, LONG_SIDE + 2 * TRD_MARGIN, height, pool, &scene.canvas, error));
    draw_title(&scene, &plan->root);
    if (scene.layout.owners != NULL) {
        draw_blocks(&scene);
    } else {
        draw_zones(&scene);
    }
    for (int32_t at = 0; at < problem->count; at++) {
        draw_label(&scene, at);
    }
    trd_draw_rect(scene.canvas, scene.frame, (trd_pen){TRD_INK, 1.2, 0});
    draw_legend(&scene);
    return trd_canvas_save(scene.canvas, error);
}

toroid_status toroid_tile_draw(const toroid_plan *plan, const char *path, toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(plan, path, error));
    trd_pool pool = {0};
    const toroid_status status = draw(plan, path, &pool, error);
    trd_pool_free(&pool);
    return status;
}
