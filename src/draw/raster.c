/* The PNG back end. Each shape is first a mask of how much of each pixel it covers. */
#include "draw/backend.h"

#ifdef TRD_HAVE_PNG
#include "base/arithmetic.h"
#include "draw/font.h"

/* Two pixels to a unit stay sharp on dense screens. */
enum { SCALE = 2, SCANS_PER_PIXEL = 8 };

typedef struct pixel_span {
    int32_t low;
    int32_t high;
} pixel_span;

typedef struct trd_raster {
    trd_image image;
    uint8_t *mask;      /* all zero between shapes */
    pixel_span columns; /* the part of the mask in use */
    pixel_span rows;
    double *change; /* along one row, the change in coverage at each pixel */
} trd_raster;

static void start(trd_canvas *canvas)
{
    const int32_t width = SCALE * (int32_t)canvas->width;
    const int32_t height = SCALE * (int32_t)canvas->height;
    const int64_t count = (int64_t)width * height;
    const trd_raster made = {.image = {width, height, TRD_NEW(canvas->pool, count, trd_colour)},
                             .mask = TRD_NEW(canvas->pool, count, uint8_t),
                             .columns = {width, 0},
                             .rows = {height, 0},
                             .change = TRD_NEW(canvas->pool, width + 2, double)};
    canvas->raster = TRD_NEW(canvas->pool, 1, trd_raster);
    if (!canvas->pool->failed) {
        *canvas->raster = made;
        for (int64_t at = 0; at < count; at++) {
            made.image.pixels[at] = TRD_PAPER;
        }
    }
}

/* The pixels that lie between two positions, or within `reach` of them. */
static pixel_span pixels_between(double a, double b, double reach, int32_t limit)
{
    return (pixel_span){(int32_t)TRD_CLAMP(floor(TRD_MIN(a, b) - reach), 0, limit),
                        (int32_t)TRD_CLAMP(ceil(TRD_MAX(a, b) + reach), 0, limit)};
}

static pixel_span join(pixel_span a, pixel_span b)
{
    return (pixel_span){TRD_MIN(a.low, b.low), TRD_MAX(a.high, b.high)};
}

static void cover(trd_raster *raster, int32_t x, int32_t y, double share)
{
    uint8_t *cell = &raster->mask[(int64_t)y * raster->image.width + x];
    const uint8_t level = (uint8_t)(255 * TRD_CLAMP(share, 0, 1) + 0.5);
    *cell = TRD_MAX(*cell, level);
}

static void paint_mask(trd_raster *raster, trd_colour colour)
{
    const double strength = trd_opacity(colour) / 255;
    for (int64_t y = raster->rows.low; y < raster->rows.high; y++) {
        uint8_t *mask = raster->mask + y * raster->image.width;
        trd_colour *pixels = raster->image.pixels + y * raster->image.width;
        for (int32_t x = raster->columns.low; x < raster->columns.high; x++) {
            if (mask[x] != 0) {
                pixels[x] = trd_blend(pixels[x], colour, strength * mask[x]);
                mask[x] = 0;
            }
        }
    }
    raster->columns = (pixel_span){raster->image.width, 0};
    raster->rows = (pixel_span){raster->image.height, 0};
}

static trd_point scaled(trd_point point)
{
    return (trd_point){SCALE * point.x, SCALE * point.y};
}

/* An edge that crosses a scan line turns the coverage on or off for all that lies to its right. */
static void add_crossings(trd_raster *raster, trd_point a, trd_point b, int32_t y)
{
    const double sign = (a.y < b.y ? 1.0 : -1.0) / SCANS_PER_PIXEL;
    for (int scan = 0; scan < SCANS_PER_PIXEL; scan++) {
        const double height = y + (scan + 0.5) / SCANS_PER_PIXEL;
        if ((a.y <= height) != (b.y <= height)) {
            const double crossing = a.x + (b.x - a.x) * (height - a.y) / (b.y - a.y);
            const double x = TRD_CLAMP(crossing, raster->columns.low, raster->columns.high);
            raster->change[(int32_t)x] += sign * (1 - (x - floor(x)));
            raster->change[(int32_t)x + 1] += sign * (x - floor(x));
        }
    }
}

static void fill(trd_canvas *canvas, const trd_point *corners, int64_t count, trd_colour colour)
{
    trd_raster *raster = canvas->raster;
    for (int64_t at = 0; at < count; at++) {
        const trd_point p = scaled(corners[at]);
        raster->columns = join(raster->columns, pixels_between(p.x, p.x, 0, raster->image.width));
        raster->rows = join(raster->rows, pixels_between(p.y, p.y, 0, raster->image.height));
    }
    for (int32_t y = raster->rows.low; y < raster->rows.high; y++) {
        for (int64_t at = 0; at < count; at++) {
            add_crossings(raster, scaled(corners[at]), scaled(corners[(at + 1) % count]), y);
        }
        double coverage = 0;
        for (int32_t x = raster->columns.low; x < raster->columns.high + 2; x++) {
            coverage += raster->change[x];
            raster->change[x] = 0;
            if (x < raster->columns.high) {
                cover(raster, x, y, fabs(coverage));
            }
        }
    }
    paint_mask(raster, colour);
}

static trd_point between(trd_point a, trd_point b, double share)
{
    return (trd_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double distance_to_segment(trd_point p, trd_point a, trd_point b)
{
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double along = ((p.x - a.x) * dx + (p.y - a.y) * dy) / TRD_MAX(dx * dx + dy * dy, 1e-12);
    const trd_point nearest = between(a, b, TRD_CLAMP(along, 0, 1));
    return sqrt((p.x - nearest.x) * (p.x - nearest.x) + (p.y - nearest.y) * (p.y - nearest.y));
}

static void cover_segment(trd_raster *raster, trd_point a, trd_point b, double width)
{
    const double reach = width / 2 + 0.5;
    const pixel_span rows = pixels_between(a.y, b.y, reach, raster->image.height);
    raster->rows = join(raster->rows, rows);
    for (int32_t y = rows.low; y < rows.high; y++) {
        /* Only the stretch of the segment within reach of this row matters. */
        const bool level = fabs(b.y - a.y) < 1e-6;
        const double first = level ? 0 : (y + 0.5 - reach - a.y) / (b.y - a.y);
        const double last = level ? 1 : (y + 0.5 + reach - a.y) / (b.y - a.y);
        const pixel_span columns =
            pixels_between(between(a, b, TRD_CLAMP(first, 0, 1)).x,
                           between(a, b, TRD_CLAMP(last, 0, 1)).x, reach, raster->image.width);
        raster->columns = join(raster->columns, columns);
        for (int32_t x = columns.low; x < columns.high; x++) {
            const double share = reach - distance_to_segment((trd_point){x + 0.5, y + 0.5}, a, b);
            cover(raster, x, y, TRD_MIN(share, width));
        }
    }
}

/* `travelled` is the length of the path before `a`. */
static void cover_dashes(trd_raster *raster, trd_point a, trd_point b, double travelled,
                         trd_pen pen)
{
    const double length = hypot(b.x - a.x, b.y - a.y);
    const double dash = TRD_MAX(SCALE * pen.dash, 1);
    const double first = -fmod(travelled, 2 * dash);
    for (int32_t index = 0; length > 0 && first + 2 * dash * index < length; index++) {
        const double from = first + 2 * dash * index;
        if (from + dash > 0) {
            cover_segment(raster, between(a, b, TRD_MAX(from, 0) / length),
                          between(a, b, TRD_MIN(from + dash, length) / length), SCALE * pen.width);
        }
    }
}

static void stroke(trd_canvas *canvas, const trd_point *points, int64_t count, trd_pen pen)
{
    double travelled = 0;
    for (int64_t at = 1; at < count; at++) {
        const trd_point a = scaled(points[at - 1]);
        const trd_point b = scaled(points[at]);
        if (!trd_is_drawable(points[at - 1]) || !trd_is_drawable(points[at])) {
            travelled = 0;
        } else if (pen.dash > 0) {
            cover_dashes(canvas->raster, a, b, travelled, pen);
            travelled += hypot(b.x - a.x, b.y - a.y);
        } else {
            cover_segment(canvas->raster, a, b, SCALE * pen.width);
        }
    }
    paint_mask(canvas->raster, pen.colour);
}

static void image(trd_canvas *canvas, trd_rect rect, const trd_image *source)
{
    trd_image *target = &canvas->raster->image;
    const pixel_span columns =
        pixels_between(SCALE * rect.x, SCALE * (rect.x + rect.width), 0, target->width);
    const pixel_span rows =
        pixels_between(SCALE * rect.y, SCALE * (rect.y + rect.height), 0, target->height);
    for (int32_t y = rows.low; y < rows.high; y++) {
        const double down = ((y + 0.5) / SCALE - rect.y) / rect.height * source->height;
        for (int32_t x = columns.low; x < columns.high; x++) {
            const double across = ((x + 0.5) / SCALE - rect.x) / rect.width * source->width;
            if (down >= 0 && down < source->height && across >= 0 && across < source->width) {
                target->pixels[(int64_t)y * target->width + x] =
                    source->pixels[(int64_t)down * source->width + (int64_t)across];
            }
        }
    }
}

static void text(trd_canvas *canvas, trd_point at, trd_font font, const char *words)
{
    const double shift = trd_text_width(words, 1) * (double)font.align / 2;
    trd_path path = {.pool = canvas->pool};
    trd_font_strokes(words, &path);
    for (int64_t index = 0; index < path.count; index++) {
        const double along = font.size * (path.points[index].x - shift);
        const double up = font.size * path.points[index].y;
        path.points[index] = font.upward ? (trd_point){at.x - up, at.y - along}
                                         : (trd_point){at.x + along, at.y - up};
    }
    stroke(canvas, path.points, path.count,
           (trd_pen){.colour = font.colour, .width = font.size * (font.bold ? 0.115 : 0.082)});
    trd_pool_release(canvas->pool, path.points);
}

static void finish(trd_canvas *canvas)
{
    trd_encode_png(&canvas->raster->image, &canvas->file);
}

const trd_backend trd_raster_backend = {start, fill, stroke, image, text, finish};
#endif
