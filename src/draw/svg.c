/* The SVG back end. */
#include <string.h>

#include "base/arithmetic.h"
#include "draw/backend.h"

static double rounded(double length)
{
    return round(length * 100) / 100 + 0.0;
}

static void put_paint(trd_text *file, const char *use, trd_colour colour)
{
    trd_text_printf(file, " %s=\"#%06x\"", use, (unsigned)(colour & 0xffffffU));
    if (trd_opacity(colour) < 1) {
        trd_text_printf(file, " %s-opacity=\"%.2f\"", use, trd_opacity(colour));
    }
}

static void put_points(trd_text *file, const trd_point *points, int64_t count)
{
    bool pen_down = false;
    trd_text_put(file, " d=\"");
    for (int64_t at = 0; at < count; at++) {
        const bool drawable = trd_is_drawable(points[at]);
        if (drawable) {
            trd_text_printf(file, "%s%c%g %g", at % 16 == 15 ? "\n" : "", pen_down ? 'L' : 'M',
                            rounded(points[at].x), rounded(points[at].y));
        }
        pen_down = drawable;
    }
    trd_text_put(file, "\"/>\n");
}

static void start(trd_canvas *canvas)
{
    trd_text_printf(&canvas->file,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                    "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%g\" height=\"%g\" "
                    "viewBox=\"0 0 %g %g\" font-family=\"Helvetica, Arial, sans-serif\" "
                    "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
                    "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
                    canvas->width, canvas->height, canvas->width, canvas->height);
}

static void fill(trd_canvas *canvas, const trd_point *corners, int64_t count, trd_colour colour)
{
    trd_text_put(&canvas->file, "<path");
    put_paint(&canvas->file, "fill", colour);
    put_points(&canvas->file, corners, count);
}

static void stroke(trd_canvas *canvas, const trd_point *points, int64_t count, trd_pen pen)
{
    trd_text_printf(&canvas->file, "<path fill=\"none\" stroke-width=\"%g\"", rounded(pen.width));
    put_paint(&canvas->file, "stroke", pen.colour);
    if (pen.dash > 0) {
        trd_text_printf(&canvas->file, " stroke-dasharray=\"%g\"", rounded(pen.dash));
    }
    put_points(&canvas->file, points, count);
}

#ifdef TRD_HAVE_PNG
static void put_base64(trd_text *file, const uint8_t *bytes, int64_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int64_t at = 0; at < length; at += 3) {
        const int taken = (int)TRD_MIN(3, length - at);
        uint32_t bits = 0;
        char group[] = "====";
        for (int byte = 0; byte < taken; byte++) {
            bits |= (uint32_t)bytes[at + byte] << (16 - 8 * byte);
        }
        for (int digit = 0; digit <= taken; digit++) {
            group[digit] = digits[bits >> (18 - 6 * digit) & 63];
        }
        trd_text_append(file, group, 4);
    }
}

/* Some viewers smooth every image, so a coarse one is enlarged before it is embedded. */
static void image(trd_canvas *canvas, trd_rect rect, const trd_image *source)
{
    const int32_t across = (int32_t)ceil(TRD_MIN(rect.width, canvas->width) / source->width);
    const int32_t down = (int32_t)ceil(TRD_MIN(rect.height, canvas->height) / source->height);
    trd_pool scratch = {0};
    trd_image large = {source->width * across, source->height * down, NULL};
    large.pixels = TRD_NEW(&scratch, (int64_t)large.width * large.height, trd_colour);
    if (large.pixels != NULL) {
        for (int64_t y = 0; y < large.height; y++) {
            for (int64_t x = 0; x < large.width; x++) {
                large.pixels[y * large.width + x] =
                    source->pixels[y / down * source->width + x / across];
            }
        }
        trd_text png = {.pool = &scratch};
        trd_encode_png(&large, &png);
        trd_text_printf(&canvas->file,
                        "<image x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" "
                        "preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                        "style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,",
                        rounded(rect.x), rounded(rect.y), rounded(rect.width),
                        rounded(rect.height));
        put_base64(&canvas->file, (const uint8_t *)png.bytes, png.length);
        trd_text_put(&canvas->file, "\"/>\n");
    }
    trd_pool_close(&scratch, canvas->pool);
}
#else
/* Without libpng, each run of like pixels is a rectangle. */
static void image(trd_canvas *canvas, trd_rect rect, const trd_image *source)
{
    trd_text_printf(&canvas->file,
                    "<g shape-rendering=\"crispEdges\" transform=\"matrix(%g 0 0 %g %g %g)\">\n",
                    rect.width / source->width, rect.height / source->height, rect.x, rect.y);
    for (int32_t y = 0; y < source->height; y++) {
        const trd_colour *row = source->pixels + (int64_t)y * source->width;
        for (int32_t first = 0, x = 1; x <= source->width; x++) {
            if (x == source->width || row[x] != row[first]) {
                trd_text_printf(&canvas->file, "<path fill=\"#%06x\" d=\"M%d %dH%dv1H%d\"/>\n",
                                (unsigned)(row[first] & 0xffffffU), first, y, x, first);
                first = x;
            }
        }
    }
    trd_text_put(&canvas->file, "</g>\n");
}
#endif

/* The bytes of the character at `text`, or 0 unless it is sound UTF-8 that XML allows. */
static int character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0x20, 0x80, 0x800, 0x10000};
    const int length = text[0] < 0x80 ? 1 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    if (length > 1 && (text[0] < 0xc0 || text[0] > 0xf4)) {
        return 0;
    }
    uint32_t code = length == 1 ? text[0] : text[0] & (0x7fU >> length);
    for (int at = 1; at < length; at++) {
        if ((text[at] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[at] & 0x3fU);
    }
    const bool barred = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !barred ? length : 0;
}

static void put_escaped(trd_text *file, const char *text)
{
    while (*text != '\0') {
        const int length = character_length((const unsigned char *)text);
        if (length == 0) {
            trd_text_put(file, "?");
        } else if (strchr("<>&", *text) != NULL) {
            trd_text_put(file, *text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;");
        } else {
            trd_text_append(file, text, length);
        }
        text += TRD_MAX(length, 1);
    }
}

static void text(trd_canvas *canvas, trd_point at, trd_font font, const char *words)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    trd_text *file = &canvas->file;
    trd_text_printf(file, "<text x=\"%g\" y=\"%g\" font-size=\"%g\"%s%s", rounded(at.x),
                    rounded(at.y), rounded(font.size), anchors[font.align],
                    font.bold ? " font-weight=\"bold\"" : "");
    if (font.upward) {
        trd_text_printf(file, " transform=\"rotate(-90 %g %g)\"", rounded(at.x), rounded(at.y));
    }
    put_paint(file, "fill", font.colour);
    trd_text_put(file, ">");
    put_escaped(file, words);
    trd_text_put(file, "</text>\n");
}

static void finish(trd_canvas *canvas)
{
    trd_text_put(&canvas->file, "</svg>\n");
}

const trd_backend trd_svg_backend = {start, fill, stroke, image, text, finish};
