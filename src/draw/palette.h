/* The colours that all pictures share. */
#ifndef TRD_DRAW_PALETTE_H
#define TRD_DRAW_PALETTE_H

#include <stdint.h>

/* 0xRRGGBB. The top byte is the transparency, so a plain colour is opaque. */
typedef uint32_t trd_colour;

enum {
    TRD_PAPER = 0xffffff,
    TRD_INK = 0x1b2733,    /* titles and outlines */
    TRD_MUTED = 0x5b6875,  /* labels and axes */
    TRD_FAINT = 0xe3e7eb,  /* grid lines, and what is unused */
    TRD_LAND = 0xe9e2d0,   /* holes */
    TRD_ACCENT = 0xe8442e, /* the one thing to look at */
};

/* `opacity` is from 0 to 1. */
trd_colour trd_fade(trd_colour colour, double opacity);
double trd_opacity(trd_colour colour);

/* `from` at a share of 0, `to` at 1. */
trd_colour trd_blend(trd_colour from, trd_colour to, double share);

/* From pale at 0 to deep blue at 1, for weights and densities. */
trd_colour trd_ramp(double share);

/* Colours that are easy to tell apart, for series and zones. They repeat after ten. */
trd_colour trd_category(int64_t index);

#endif
