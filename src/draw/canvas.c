#include "draw/canvas.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "draw/backend.h"
#include "io/output.h"

enum { LARGEST_SIDE = 8192 };

toroid_status trd_canvas_check_path(const char *path, toroid_error *error)
{
    if (path == NULL) {
        return TRD_REFUSE(error, "the picture has no file name");
    }
    if (!trd_has_ending(path, ".svg") && !trd_has_ending(path, ".png")) {
        return TRD_REFUSE(error, "cannot draw %s: a picture's name must end in .svg or .png", path);
    }
#ifndef TRD_HAVE_PNG
    if (trd_has_ending(path, ".png")) {
        return TRD_REFUSE(error, "cannot draw %s: this build has no libpng; ask for .svg", path);
    }
#endif
    return TOROID_OK;
}

static const trd_backend *backend_for(const char *path __attribute__((unused)))
{
#ifdef TRD_HAVE_PNG
    if (trd_has_ending(path, ".png")) {
        return &trd_raster_backend;
    }
#endif
    return &trd_svg_backend;
}

toroid_status trd_canvas_new(const char *path, double width, double height, trd_pool *pool,
                             trd_canvas **canvas, toroid_error *error)
{
    *canvas = NULL;
    TRD_TRY(trd_canvas_check_path(path, error));
    if (!(width >= 1 && width <= LARGEST_SIDE && height >= 1 && height <= LARGEST_SIDE)) {
        return TRD_REFUSE(error, "cannot draw %s: each side of a picture must be from 1 to %d",
                          path, LARGEST_SIDE);
    }
    trd_canvas *made = TRD_NEW(pool, 1, trd_canvas);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    *made = (trd_canvas){.backend = backend_for(path),
                         .pool = pool,
                         .path = path,
                         .width = ceil(width),
                         .height = ceil(height),
                         .file = {.pool = pool}};
    made->backend->start(made);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    *canvas = made;
    return TOROID_OK;
}

toroid_status trd_canvas_save(trd_canvas *canvas, toroid_error *error)
{
    canvas->backend->finish(canvas);
    return trd_write_text(canvas->path, &canvas->file, error);
}

typedef struct outline {
    trd_point points[5];
} outline;

static outline outline_of(trd_rect rect)
{
    const double right = rect.x + rect.width;
    const double bottom = rect.y + rect.height;
    return (outline){
        {{rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}, {rect.x, rect.y}}};
}

static bool all_drawable(const trd_point *points, int64_t count)
{
    for (int64_t at = 0; at < count; at++) {
        if (!trd_is_drawable(points[at])) {
            return false;
        }
    }
    return true;
}

void trd_fill_rect(trd_canvas *canvas, trd_rect rect, trd_colour colour)
{
    const outline corners = outline_of(rect);
    trd_fill_polygon(canvas, corners.points, 4, colour);
}

void trd_fill_polygon(trd_canvas *canvas, const trd_point *corners, int64_t count,
                      trd_colour colour)
{
    if (count >= 3 && all_drawable(corners, count)) {
        canvas->backend->fill(canvas, corners, count, colour);
    }
}

/* A line of no length, with its two round ends. */
void trd_fill_circle(trd_canvas *canvas, trd_point centre, double radius, trd_colour colour)
{
    trd_draw_line(canvas, centre, centre, (trd_pen){.colour = colour, .width = 2 * radius});
}

void trd_draw_line(trd_canvas *canvas, trd_point from, trd_point to, trd_pen pen)
{
    trd_draw_path(canvas, (trd_point[]){from, to}, 2, pen);
}

void trd_draw_rect(trd_canvas *canvas, trd_rect rect, trd_pen pen)
{
    const outline corners = outline_of(rect);
    trd_draw_polygon(canvas, corners.points, 4, pen);
}

void trd_draw_polygon(trd_canvas *canvas, const trd_point *corners, int64_t count, trd_pen pen)
{
    if (count < 2 || !all_drawable(corners, count)) {
        return;
    }
    trd_point *closed = TRD_NEW(canvas->pool, count + 1, trd_point);
    if (closed != NULL) {
        memcpy(closed, corners, (size_t)count * sizeof *corners);
        closed[count] = corners[0];
        trd_draw_path(canvas, closed, count + 1, pen);
        trd_pool_release(canvas->pool, closed);
    }
}

void trd_draw_path(trd_canvas *canvas, const trd_point *points, int64_t count, trd_pen pen)
{
    if (count >= 2 && pen.width > 0 && pen.width < LARGEST_SIDE) {
        canvas->backend->stroke(canvas, points, count, pen);
    }
}

void trd_path_add(trd_path *path, trd_point point)
{
    trd_point *points =
        trd_pool_grow(path->pool, path->points, &path->capacity, path->count + 1, sizeof point);
    if (points != NULL) {
        path->points = points;
        points[path->count++] = point;
    }
}

void trd_draw_image(trd_canvas *canvas, trd_rect rect, const trd_image *image)
{
    const outline corners = outline_of(rect);
    if (image->pixels != NULL && image->width > 0 && image->height > 0 && rect.width > 0 &&
        rect.height > 0 && all_drawable(corners.points, 4)) {
        canvas->backend->image(canvas, rect, image);
    }
}

/* `text` must have three bytes to spare. */
static void shorten(char *text, trd_font font)
{
    size_t length = strlen(text);
    while (length > 0 && trd_text_width(text, font.size) > font.room) {
        do {
            length--;
        } while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80);
        memcpy(text + length, "...", sizeof "...");
    }
}

void trd_draw_text(trd_canvas *canvas, trd_point at, trd_font font, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    trd_vformat(text, sizeof text - 3, format, arguments);
    va_end(arguments);
    if (font.room > 0) {
        shorten(text, font);
    }
    if (text[0] != '\0' && trd_is_drawable(at) && font.size > 0 && font.size < LARGEST_SIDE) {
        canvas->backend->text(canvas, at, font, text);
    }
}

void trd_draw_heading(trd_canvas *canvas, const char *title, const char *figures)
{
    const double room = canvas->width - 2 * TRD_MARGIN;
    trd_draw_text(canvas, (trd_point){TRD_MARGIN, 38},
                  (trd_font){.size = 20, .colour = TRD_INK, .bold = true, .room = room}, "%s",
                  title);
    trd_draw_text(canvas, (trd_point){TRD_MARGIN, 63},
                  (trd_font){.size = 14, .colour = TRD_MUTED, .room = room}, "%s", figures);
}
