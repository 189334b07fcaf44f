/* A small typeface of pen strokes, so that a PNG needs no font files. */
#ifndef TRD_DRAW_FONT_H
#define TRD_DRAW_FONT_H

#include "draw/canvas.h"

/* Adds the strokes of a text of size 1 that starts at the origin, with y upwards. */
void trd_font_strokes(const char *text, trd_path *path);

#endif
