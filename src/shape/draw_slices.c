/* A scene as flat slices through its last two axes, with rows running down. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "shape/scene.h"

enum { GAP = 8, LABEL_HEIGHT = 16, LABEL_SIZE = 11, LEAST_CELL = 5, MOST_CELL = 64 };

typedef struct slice {
    const trd_scene *scene;
    const uint8_t *bricks;
    int down; /* the axis; the next runs across */
    trd_point corner;
    trd_point scale;
} slice;

static trd_point point_at(const slice *view, int64_t row, int64_t column)
{
    int64_t *const *cut = &view->scene->cut[view->down];
    return (trd_point){view->corner.x + view->scale.x * (double)cut[1][column],
                       view->corner.y + view->scale.y * (double)cut[0][row]};
}

static void fill_bricks(trd_canvas *canvas, const slice *view, int64_t row, int64_t rows,
                        int64_t column, int64_t columns, trd_brick brick)
{
    const trd_point from = point_at(view, row, column);
    const trd_point to = point_at(view, row + rows, column + columns);
    trd_fill_rect(canvas, (trd_rect){from.x, from.y, to.x - from.x, to.y - from.y},
                  trd_brick_colour(brick));
}

static void add_stroke(trd_path *path, trd_point from, trd_point to)
{
    trd_path_add(path, from);
    trd_path_add(path, to);
    trd_path_add(path, TRD_PEN_UP);
}

/* Whether an external edge crosses wall `wall` of a line of bricks along `axis`. */
static bool is_cut(const slice *view, int axis, const uint8_t *line, int64_t stride, int64_t wall)
{
    const int64_t count = view->scene->count[axis];
    if (wall % count == 0 && !view->scene->ring[axis]) {
        /* On a ring that is cropped, the near wall leads to the free nodes that are not shown. */
        return wall == 0 && view->scene->cropped_ring[axis] && line[0] == TRD_CHOSEN_BRICK;
    }
    const bool before = line[(wall + count - 1) % count * stride] == TRD_CHOSEN_BRICK;
    const bool after = line[wall % count * stride] == TRD_CHOSEN_BRICK;
    return wall == 0 ? after && !before : wall == count ? before && !after : before != after;
}

static void draw_outline(trd_canvas *canvas, const slice *view, trd_path *path)
{
    const int64_t rows = view->scene->count[view->down];
    const int64_t columns = view->scene->count[view->down + 1];
    const double cell = fmin(view->scale.x, view->scale.y);
    path->count = 0;
    for (int64_t row = 0; row <= rows; row++) {
        for (int64_t column = 0; column <= columns; column++) {
            const trd_point corner = point_at(view, row, column);
            if (column < columns && is_cut(view, view->down, view->bricks + column, columns, row)) {
                add_stroke(path, corner, point_at(view, row, column + 1));
            }
            if (row < rows &&
                is_cut(view, view->down + 1, view->bricks + row * columns, 1, column)) {
                add_stroke(path, corner, point_at(view, row + 1, column));
            }
        }
    }
    trd_draw_path(canvas, path->points, path->count,
                  (trd_pen){TRD_ACCENT, TRD_CLAMP(cell / 8, 1, 3), 0});
}

static void draw_slice(trd_canvas *canvas, const slice *view, trd_path *path)
{
    const int64_t rows = view->scene->count[view->down];
    const int64_t columns = view->scene->count[view->down + 1];
    fill_bricks(canvas, view, 0, rows, 0, columns, TRD_FREE_BRICK);
    for (int64_t row = 0; row < rows; row++) {
        const uint8_t *line = view->bricks + row * columns;
        for (int64_t from = 0, to = 0; from < columns; from = to) {
            while (to < columns && line[to] == line[from]) {
                to++;
            }
            if (line[from] != TRD_FREE_BRICK) {
                fill_bricks(canvas, view, row, 1, from, to - from, (trd_brick)line[from]);
            }
        }
    }
    if (fmin(view->scale.x, view->scale.y) >= LEAST_CELL) {
        path->count = 0;
        for (int64_t row = 1; row < rows; row++) {
            add_stroke(path, point_at(view, row, 0), point_at(view, row, columns));
        }
        for (int64_t column = 1; column < columns; column++) {
            add_stroke(path, point_at(view, 0, column), point_at(view, rows, column));
        }
        trd_draw_path(canvas, path->points, path->count, (trd_pen){TRD_PAPER, 0.8, 0});
    }
    draw_outline(canvas, view, path);
}

/* Such as "3, 0-7": where the slice lies along the axes that it does not show. */
static void draw_label(trd_canvas *canvas, const slice *view, const int64_t *place, double room,
                       trd_text *label)
{
    label->length = 0;
    for (int axis = 0; axis < view->down; axis++) {
        const int64_t *cut = view->scene->cut[axis] + place[axis];
        trd_text_printf(label, "%s%" PRId64, axis > 0 ? "," : "", cut[0]);
        if (cut[1] > cut[0] + 1) {
            trd_text_printf(label, "-%" PRId64, cut[1] - 1);
        }
    }
    if (label->length > 0 && trd_text_width(label->bytes, LABEL_SIZE) <= room) {
        trd_draw_text(canvas, (trd_point){view->corner.x, view->corner.y - 4},
                      (trd_font){.size = LABEL_SIZE, .colour = TRD_MUTED}, "%s", label->bytes);
    }
}

void trd_draw_slices(trd_canvas *canvas, trd_rect frame, const trd_scene *scene, trd_pool *pool)
{
    slice view = {.scene = scene, .bricks = scene->bricks, .down = scene->axes - 2};
    const int64_t slices = trd_scene_slices(scene);
    /* A very thin slice is widened, so that it stays visible. */
    const double longer = (double)TRD_MAX(scene->shown[view.down], scene->shown[view.down + 1]);
    const double high = fmax((double)scene->shown[view.down], longer / 40);
    const double wide = fmax((double)scene->shown[view.down + 1], longer / 40);
    const double above = slices > 1 ? LABEL_HEIGHT : 0;
    int64_t across = 1;
    double scale = 0;
    for (int64_t count = 1; count <= slices; count++) {
        const double rows = (double)trd_divide_up(slices, count);
        const double fitting =
            fmin(fmin((frame.width + GAP) / (double)count - GAP, MOST_CELL * wide) / wide,
                 (frame.height / rows - above - (slices > 1) * 2) / high);
        if (fitting >= scale) {
            scale = fitting;
            across = count;
        }
    }
    view.scale = (trd_point){scale * wide / (double)scene->shown[view.down + 1],
                             scale * high / (double)scene->shown[view.down]};
    const trd_point pitch = {scale * wide + GAP, scale * high + above + 2};
    const double left = frame.x + (frame.width + GAP - pitch.x * (double)across) / 2;
    const double spare = frame.height - pitch.y * (double)trd_divide_up(slices, across);
    trd_path path = {.pool = pool};
    trd_text label = {.pool = pool};
    int64_t place[TRD_TOPOLOGY_AXES] = {0};
    for (int64_t at = 0; at < slices; at++) {
        const int64_t row = at / across;
        view.corner = (trd_point){left + pitch.x * (double)(at % across),
                                  frame.y + fmax(spare, 0) / 2 + above + pitch.y * (double)row};
        draw_slice(canvas, &view, &path);
        draw_label(canvas, &view, place, pitch.x - 2, &label);
        view.bricks += scene->count[view.down] * scene->count[view.down + 1];
        trd_next_position(view.down, scene->count, place);
    }
}
