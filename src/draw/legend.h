/* Colour scales, and the legend that explains them and a picture's marks. */
#ifndef TRD_DRAW_LEGEND_H
#define TRD_DRAW_LEGEND_H

#include "draw/canvas.h"

enum { TRD_LEGEND_ROW = 24 };

/* Spreads values over trd_ramp. */
typedef struct trd_shading {
    double low;
    double high;
    bool logarithmic; /* then `low` is positive, and whatever lies below it is nearly white */
    double palest;    /* the place on the ramp that `low` gets */
} trd_shading;

/* From 0 for the palest to 1 for the darkest. */
double trd_shading_share(const trd_shading *shading, double value);
trd_colour trd_shade(const trd_shading *shading, double value);

/* Entries run from left to right and fill rows of TRD_LEGEND_ROW from the top of `area`. With a
 * NULL canvas they only take their places, which tells how high the legend will be. */
typedef struct trd_legend {
    trd_canvas *canvas;
    trd_rect area; /* its height grows with the entries */
    double used;   /* of the last row */
} trd_legend;

void trd_legend_shading(trd_legend *legend, const trd_shading *shading, const char *label);
/* A pen of no width leaves the outline out. */
void trd_legend_patch(trd_legend *legend, trd_colour fill, trd_pen outline, const char *label);
void trd_legend_line(trd_legend *legend, trd_pen pen, const char *label);

#endif
