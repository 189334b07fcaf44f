/* One way to draw, for SVG and PNG alike.
 *
 * The origin is the top left corner, y grows downwards, and a unit is about a pixel of a page.
 * Drawing never fails visibly: trd_canvas_save reports a lack of memory once, at the end. Whatever
 * lies outside the canvas is cut off, and a shape with a NaN or infinite coordinate is left out. */
#ifndef TRD_DRAW_CANVAS_H
#define TRD_DRAW_CANVAS_H

#include "base/memory.h"
#include "draw/palette.h"

enum {
    TRD_MARGIN = 24,        /* kept clear round a picture */
    TRD_HEADING_HEIGHT = 84 /* what trd_draw_heading takes of its top */
};

typedef struct trd_canvas trd_canvas;

typedef struct trd_point {
    double x;
    double y;
} trd_point;

typedef struct trd_rect {
    double x;
    double y;
    double width;
    double height;
} trd_rect;

typedef struct trd_pen {
    trd_colour colour;
    double width;
    double dash; /* the length of each dash and gap; 0 for a solid line */
} trd_pen;

typedef enum trd_align { TRD_LEFT, TRD_CENTRE, TRD_RIGHT } trd_align;

typedef struct trd_font {
    double size;
    trd_colour colour;
    trd_align align;
    bool bold;
    bool upward; /* turned to read from bottom to top */
    double room; /* a longer text is cut short with "..."; 0 for no limit */
} trd_font;

/* Points that grow as they are added. Starts as {.pool = pool}. */
typedef struct trd_path {
    trd_pool *pool;
    trd_point *points;
    int64_t count;
    int64_t capacity;
} trd_path;

/* Opaque pixels, row by row from the top. */
typedef struct trd_image {
    int32_t width;
    int32_t height;
    trd_colour *pixels;
} trd_image;

/* Refuses a path that ends in neither .svg nor .png, and .png in a build without libpng. */
toroid_status trd_canvas_check_path(const char *path, toroid_error *error);

/* A white canvas in the format that `path` names. It lives in `pool`, and borrows `path`. */
toroid_status trd_canvas_new(const char *path, double width, double height, trd_pool *pool,
                             trd_canvas **canvas, toroid_error *error);

/* Writes the file, whole or not at all. Call it once. */
toroid_status trd_canvas_save(trd_canvas *canvas, toroid_error *error);

void trd_fill_rect(trd_canvas *canvas, trd_rect rect, trd_colour colour);
void trd_fill_polygon(trd_canvas *canvas, const trd_point *corners, int64_t count,
                      trd_colour colour);
void trd_fill_circle(trd_canvas *canvas, trd_point centre, double radius, trd_colour colour);

/* Lines have round ends and joins. */
void trd_draw_line(trd_canvas *canvas, trd_point from, trd_point to, trd_pen pen);
void trd_draw_rect(trd_canvas *canvas, trd_rect rect, trd_pen pen);
void trd_draw_polygon(trd_canvas *canvas, const trd_point *corners, int64_t count, trd_pen pen);

/* Joins the points in order, lifting the pen at each TRD_PEN_UP. However the lines of one call
 * overlap, a translucent pen covers each place once. */
void trd_draw_path(trd_canvas *canvas, const trd_point *points, int64_t count, trd_pen pen);
#define TRD_PEN_UP ((trd_point){__builtin_nan(""), 0})

void trd_path_add(trd_path *path, trd_point point);

/* Stretches the image over `rect`, without smoothing. */
void trd_draw_image(trd_canvas *canvas, trd_rect rect, const trd_image *image);

/* `at` is on the baseline. The text is UTF-8 from anyone; a PNG shows "?" beyond ASCII. */
void trd_draw_text(trd_canvas *canvas, trd_point at, trd_font font, const char *format, ...)
    TRD_PRINTF(4, 5);

/* Exact in a PNG, and close in an SVG, whose viewer picks the typeface. */
double trd_text_width(const char *text, double size);

/* A title, and a line of figures under it. */
void trd_draw_heading(trd_canvas *canvas, const char *title, const char *figures);

#endif
