/* The chosen bricks of a scene of three axes, seen from beyond its far corner. Axis 0 points up. */
#include <math.h>

#include "base/arithmetic.h"
#include "shape/scene.h"

enum { LABEL_ROOM = 28, LABEL_SIZE = 12 };

/* A unit step along each axis, on the page. The three differ, so that no corner hides another. */
static const trd_point direction[3] = {{0, -0.92}, {-0.64, 0.36}, {0.8, 0.28}};

typedef struct solid {
    trd_canvas *canvas;
    const trd_scene *scene;
    trd_point origin;
    double scale[3];
} solid;

static trd_point project(const solid *view, const int64_t *place)
{
    trd_point point = view->origin;
    for (int axis = 0; axis < 3; axis++) {
        const double length = view->scale[axis] * (double)view->scene->cut[axis][place[axis]];
        point.x += length * direction[axis].x;
        point.y += length * direction[axis].y;
    }
    return point;
}

/* The face across `axis` that runs from the walls `low` to the walls `high`. */
static void draw_face(const solid *view, int axis, const int64_t *low, const int64_t *high,
                      trd_colour colour, trd_pen pen)
{
    trd_point corners[4];
    for (int corner = 0; corner < 4; corner++) {
        int64_t place[3];
        place[axis] = high[axis];
        place[(axis + 1) % 3] = (corner / 2 == 1 ? high : low)[(axis + 1) % 3];
        place[(axis + 2) % 3] = (corner == 1 || corner == 2 ? high : low)[(axis + 2) % 3];
        corners[corner] = project(view, place);
    }
    trd_fill_polygon(view->canvas, corners, 4, colour);
    trd_draw_polygon(view->canvas, corners, 4, pen);
}

/* In row-major order a brick is drawn after all that it can hide. */
static void draw_bricks(const solid *view)
{
    const trd_scene *scene = view->scene;
    const trd_colour base = trd_brick_colour(TRD_CHOSEN_BRICK);
    const trd_colour shades[3] = {trd_blend(base, TRD_PAPER, 0.5), base,
                                  trd_blend(base, TRD_INK, 0.35)};
    const int64_t stride[3] = {scene->count[1] * scene->count[2], scene->count[2], 1};
    const bool single_nodes = trd_volume(3, scene->count) == trd_volume(3, scene->shown);
    int64_t low[3] = {0};
    const uint8_t *brick = scene->bricks;
    do {
        const int64_t high[3] = {low[0] + 1, low[1] + 1, low[2] + 1};
        for (int axis = 0; axis < 3 && *brick == TRD_CHOSEN_BRICK; axis++) {
            if (high[axis] == scene->count[axis] || brick[stride[axis]] != TRD_CHOSEN_BRICK) {
                const trd_colour seam = trd_blend(shades[axis], TRD_INK, single_nodes ? 0.4 : 0);
                draw_face(view, axis, low, high, shades[axis], (trd_pen){seam, 0.7, 0});
            }
        }
        brick++;
    } while (trd_next_position(3, scene->count, low));
}

void trd_draw_solid(trd_canvas *canvas, trd_rect frame, const trd_scene *scene)
{
    const int64_t longest = TRD_MAX(scene->shown[0], TRD_MAX(scene->shown[1], scene->shown[2]));
    trd_point span[3];
    double length[3];
    for (int axis = 0; axis < 3; axis++) {
        length[axis] = fmax((double)scene->shown[axis], (double)longest / 40);
        span[axis] =
            (trd_point){length[axis] * direction[axis].x, length[axis] * direction[axis].y};
    }
    const double scale =
        fmin((frame.width - 2 * LABEL_ROOM) / (span[2].x - span[1].x),
             (frame.height - 2 * LABEL_ROOM) / (span[1].y + span[2].y - span[0].y));
    solid view = {canvas,
                  scene,
                  {frame.x + (frame.width - scale * (span[1].x + span[2].x)) / 2,
                   frame.y + (frame.height - scale * (span[0].y + span[1].y + span[2].y)) / 2},
                  {0}};
    for (int axis = 0; axis < 3; axis++) {
        view.scale[axis] = scale * length[axis] / (double)scene->shown[axis];
    }
    const int64_t near[3] = {0, 0, 0};
    const trd_font font = {.size = LABEL_SIZE, .colour = TRD_MUTED, .align = TRD_CENTRE};
    for (int axis = 0; axis < 3; axis++) {
        int64_t wall[3] = {scene->count[0], scene->count[1], scene->count[2]};
        wall[axis] = 0;
        draw_face(&view, axis, near, wall, trd_blend(TRD_FAINT, TRD_PAPER, 0.2 + 0.2 * axis),
                  (trd_pen){trd_blend(TRD_MUTED, TRD_PAPER, 0.5), 1, 0});
    }
    draw_bricks(&view);
    for (int axis = 0; axis < 3; axis++) {
        int64_t end[3] = {0, 0, 0};
        end[axis] = scene->count[axis];
        const trd_point at = project(&view, end);
        trd_draw_text(canvas,
                      (trd_point){at.x + 14 * direction[axis].x, at.y + (axis > 0 ? 24 : -8)}, font,
                      "axis %d", scene->origin[axis]);
    }
}
