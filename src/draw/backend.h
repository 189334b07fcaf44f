/* What a file format does for a canvas. */
#ifndef TRD_DRAW_BACKEND_H
#define TRD_DRAW_BACKEND_H

#include <math.h>

#include "base/text.h"
#include "draw/canvas.h"

typedef struct trd_backend {
    void (*start)(trd_canvas *canvas);
    void (*fill)(trd_canvas *canvas, const trd_point *corners, int64_t count, trd_colour colour);
    void (*stroke)(trd_canvas *canvas, const trd_point *points, int64_t count, trd_pen pen);
    void (*image)(trd_canvas *canvas, trd_rect rect, const trd_image *image);
    void (*text)(trd_canvas *canvas, trd_point at, trd_font font, const char *text);
    void (*finish)(trd_canvas *canvas); /* leaves the whole file in `file` */
} trd_backend;

struct trd_canvas {
    const trd_backend *backend;
    trd_pool *pool;
    const char *path;
    double width;
    double height;
    trd_text file;
    struct trd_raster *raster; /* for a PNG */
};

extern const trd_backend trd_svg_backend;
extern const trd_backend trd_raster_backend;

/* False for NaN too. The limit keeps every pixel position within an int32_t. */
static inline bool trd_is_drawable(trd_point point)
{
    return fabs(point.x) < 1e6 && fabs(point.y) < 1e6;
}

/* Appends a PNG file. Only with TRD_HAVE_PNG. */
void trd_encode_png(const trd_image *image, trd_text *file);

#endif
