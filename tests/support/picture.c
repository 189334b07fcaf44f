#include "support/picture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef TRD_HAVE_PNG
#include <png.h>
#endif

#include "base/text.h"
#include "support/check.h"

enum { PIXELS_PER_UNIT = 2 };

const char *picture_path(trd_pool *pool, const char *ending)
{
    trd_text path = {.pool = pool};
    trd_text_printf(&path, "picture-%ld%s", (long)getpid(), ending);
    return path.bytes;
}

const char *take_svg(trd_pool *pool, const char *path)
{
    trd_text text = {.pool = pool};
    char block[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (size_t length = 1; length > 0;) {
        length = fread(block, 1, sizeof block, file);
        trd_text_append(&text, block, (int64_t)length);
    }
    fclose(file);
    unlink(path);
    return text.bytes;
}

void need_png(void)
{
#ifndef TRD_HAVE_PNG
    skip();
#endif
}

trd_image take_png(trd_pool *pool __attribute__((unused)), const char *path)
{
    trd_image image = {0};
#ifdef TRD_HAVE_PNG
    png_image header = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&header, path));
    header.format = PNG_FORMAT_RGB;
    const int64_t count = (int64_t)header.width * header.height;
    uint8_t *rgb = TRD_NEW(pool, 3 * count, uint8_t);
    assert_true(png_image_finish_read(&header, NULL, rgb, 0, NULL));
    image = (trd_image){(int32_t)header.width, (int32_t)header.height,
                        TRD_NEW(pool, count, trd_colour)};
    for (int64_t at = 0; at < count; at++) {
        image.pixels[at] = rgb[3 * at] << 16 | rgb[3 * at + 1] << 8 | rgb[3 * at + 2];
    }
#endif
    unlink(path);
    return image;
}

trd_colour colour_at(const trd_image *image, double x, double y)
{
    const int64_t column = (int64_t)(PIXELS_PER_UNIT * x);
    const int64_t row = (int64_t)(PIXELS_PER_UNIT * y);
    assert_in_range(column, 0, image->width - 1);
    assert_in_range(row, 0, image->height - 1);
    return image->pixels[row * image->width + column];
}

trd_rect extent_of(const trd_image *image, trd_rect within, trd_colour colour)
{
    const double pixel = 1.0 / PIXELS_PER_UNIT;
    trd_point low = {INFINITY, INFINITY};
    trd_point high = {0, 0};
    for (int64_t at = 0; at < (int64_t)image->width * image->height; at++) {
        const int64_t row = at / image->width;
        const trd_point p = {pixel * (double)(at % image->width), pixel * (double)row};
        if (image->pixels[at] == colour && p.x >= within.x && p.x < within.x + within.width &&
            p.y >= within.y && p.y < within.y + within.height) {
            low = (trd_point){fmin(low.x, p.x), fmin(low.y, p.y)};
            high = (trd_point){fmax(high.x, p.x + pixel), fmax(high.y, p.y + pixel)};
        }
    }
    return high.x > 0 ? (trd_rect){low.x, low.y, high.x - low.x, high.y - low.y} : (trd_rect){0};
}

int count_of(const char *text, const char *words)
{
    int count = 0;
    for (const char *at = strstr(text, words); at != NULL; at = strstr(at + 1, words)) {
        count++;
    }
    return count;
}
