/* Reading back the pictures that a test drew. */
#ifndef TESTS_SUPPORT_PICTURE_H
#define TESTS_SUPPORT_PICTURE_H

#include "draw/canvas.h"

/* A name in the working folder that no other process uses. */
const char *picture_path(trd_pool *pool, const char *ending);

/* Both remove the file. A build without libpng skips the test that asks for pixels. */
const char *take_svg(trd_pool *pool, const char *path);
trd_image take_png(trd_pool *pool, const char *path);
void need_png(void);

/* The colour at a point of the canvas. */
trd_colour colour_at(const trd_image *image, double x, double y);

/* The least rectangle of the canvas that holds all of a colour; of no width if there is none. */
trd_rect extent_of(const trd_image *image, trd_rect within, trd_colour colour);

int count_of(const char *text, const char *words);

#endif
