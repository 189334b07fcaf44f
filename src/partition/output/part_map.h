/* One slice of a partition as a map: the weights in colour, under the borders of the parts. */
#ifndef TRD_PARTITION_OUTPUT_PART_MAP_H
#define TRD_PARTITION_OUTPUT_PART_MAP_H

#include "draw/legend.h"
#include "partition/output/slice.h"

enum {
    TRD_DROPPED_COLOUR = 0xcfd2d4,
    TRD_SEAM_COLOUR = 0xf0a32b,
    TRD_FOLD_COLOUR = 0x8a4fbf,
    TRD_NODE_COLOUR = 0xffd23f,
    /* What the ticks and the axes' names take beside the map and under it. */
    TRD_MAP_LEFT = 52,
    TRD_MAP_BELOW = 38
};

#define TRD_HEAVIEST_PEN ((trd_pen){.colour = TRD_ACCENT, .width = 2.5})
#define TRD_NODE_PEN ((trd_pen){.colour = TRD_NODE_COLOUR, .width = 2.2})
#define TRD_SEAM_PEN ((trd_pen){.colour = TRD_SEAM_COLOUR, .width = 3})
#define TRD_FOLD_PEN ((trd_pen){.colour = TRD_FOLD_COLOUR, .width = 3})

/* What all the maps of a picture share. */
typedef struct trd_map_style {
    const trd_problem *problem;
    int32_t parts;
    int32_t heaviest;      /* or TRD_NO_PART */
    int64_t heaviest_cell; /* one of its cells, or -1 */
    const int64_t *node;   /* of each part; NULL without a machine that has nodes */
    trd_shading shading;
    bool dark;        /* most of the map is, so its borders are white */
    bool from_bottom; /* where row 0 lies */
} trd_map_style;

/* The heaviest part shows its weights in warm colours. `share` is from 0 to 1. */
trd_colour trd_heaviest_shade(double share);

void trd_draw_part_map(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                       const trd_map_style *style, trd_pool *pool);

/* Whether a part runs round the end of an axis, which the map marks with TRD_SEAM_PEN. */
bool trd_map_has_seam(const trd_slice *slice, const trd_map_style *style);

void trd_draw_map_axes(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                       const trd_map_style *style);

/* Names a slice by its place along the axes that it does not show. */
void trd_draw_map_caption(trd_canvas *canvas, trd_rect rect, const trd_slice *slice,
                          const trd_map_style *style);

#endif
