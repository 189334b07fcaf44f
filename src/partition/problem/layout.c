#include "partition/problem/layout.h"

#include <string.h>

#include "base/arithmetic.h"

trd_cuts trd_cuts_new(int axes, const int32_t *slabs, trd_pool *pool)
{
    trd_cuts cuts = {0};
    for (int axis = 0; axis < axes; axis++) {
        cuts.slabs[axis] = slabs[axis];
        cuts.at[axis] = TRD_NEW(pool, (int64_t)slabs[axis] + 1, int32_t);
    }
    return cuts;
}

void trd_cuts_copy(int axes, trd_cuts *to, const trd_cuts *from)
{
    for (int axis = 0; axis < axes; axis++) {
        to->slabs[axis] = from->slabs[axis];
        memcpy(to->at[axis], from->at[axis], ((size_t)from->slabs[axis] + 1) * sizeof(int32_t));
    }
}

int64_t trd_tile_count(int axes, const int32_t *slabs)
{
    int64_t tiles = 1;
    for (int axis = 0; axis < axes; axis++) {
        if (!trd_multiply(tiles, slabs[axis], &tiles)) {
            return INT64_MAX;
        }
    }
    return tiles;
}

trd_box trd_tile_box(int axes, const trd_cuts *cuts, int64_t tile)
{
    trd_box box = {0};
    for (int axis = axes - 1; axis >= 0; axis--) {
        const int64_t slab = tile % cuts->slabs[axis];
        tile /= cuts->slabs[axis];
        box.low[axis] = cuts->at[axis][slab];
        box.high[axis] = cuts->at[axis][slab + 1];
    }
    return box;
}

trd_layout trd_layout_of_cuts(int axes, const trd_cuts *cuts, int32_t *part_of_tile, trd_pool *pool)
{
    const int64_t tiles = trd_tile_count(axes, cuts->slabs);
    trd_layout layout = {.kind = TRD_BY_CUTS, .cuts = *cuts, .part_of_tile = part_of_tile};
    for (int64_t tile = 0; tile < tiles; tile++) {
        layout.parts += trd_part_of_tile(&layout, tile) != TRD_NO_PART;
    }
    layout.boxes = TRD_NEW(pool, layout.parts, trd_box);
    for (int64_t tile = 0; tile < tiles && layout.boxes != NULL; tile++) {
        const int32_t part = trd_part_of_tile(&layout, tile);
        if (part != TRD_NO_PART) {
            layout.boxes[part] = trd_tile_box(axes, cuts, tile);
        }
    }
    return layout;
}

/* Returns the first cell that already had an owner, or -1. */
static int64_t paint_span(int32_t *owner, int64_t first, int64_t end, int32_t part)
{
    int32_t unpainted = TRD_NO_PART;
    for (int64_t cell = first; cell < end; cell++) {
        unpainted &= owner[cell];
        owner[cell] = owner[cell] == TRD_NO_PART ? part : owner[cell];
    }
    while (unpainted != TRD_NO_PART && first < end && owner[first] == part) {
        first++;
    }
    return unpainted != TRD_NO_PART ? first : -1;
}

/* Paints the box from `low` to `high` along `axis`, which lie within the grid. */
static int64_t paint_box(const trd_geometry *geometry, const trd_box *box, int axis, int64_t first,
                         int32_t low, int32_t high, int32_t part, int32_t *owner)
{
    if (axis >= TRD_MIN(geometry->axes, TRD_AXES) - 1) {
        return paint_span(owner, first + low, first + high, part);
    }
    const int32_t start = box->low[axis + 1];
    const int32_t end = TRD_MIN(box->high[axis + 1], geometry->side[axis + 1]);
    const int32_t wrapped = box->high[axis + 1] - end;
    int64_t clash = -1;
    for (int32_t at = low; at < high && clash < 0; at++) {
        const int64_t line = first + at * geometry->stride[axis];
        clash = paint_box(geometry, box, axis + 1, line, start, end, part, owner);
        if (wrapped > 0 && clash < 0) {
            clash = paint_box(geometry, box, axis + 1, line, 0, wrapped, part, owner);
        }
    }
    return clash;
}

toroid_status trd_layout_paint_slab(const trd_layout *layout, const trd_geometry *geometry,
                                    int32_t low, int32_t high, int32_t *owner, toroid_error *error)
{
    const int64_t first = low * geometry->stride[0];
    const size_t bytes = (size_t)((high - low) * geometry->stride[0]) * sizeof *owner;
    if (layout->kind == TRD_BY_OWNERS) {
        memcpy(owner + first, layout->owner + first, bytes);
        return TOROID_OK;
    }
    memset(owner + first, 0xff, bytes); /* TRD_NO_PART in every cell */
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_box *box = &layout->boxes[part];
        for (int32_t turn = 0; turn < box->high[0]; turn += geometry->side[0]) {
            const int32_t start = TRD_MAX(box->low[0] - turn, low);
            const int32_t end = TRD_MIN(box->high[0] - turn, high);
            const int64_t clash =
                start < end ? paint_box(geometry, box, 0, 0, start, end, part, owner) : -1;
            if (clash >= 0) {
                return TRD_REJECT(error, "boxes %" PRId32 " and %" PRId32 " both hold cell %s",
                                  owner[clash], part, trd_cell_label(geometry, clash).text);
            }
        }
    }
    return TOROID_OK;
}

toroid_status trd_layout_paint(const trd_layout *layout, const trd_geometry *geometry,
                               int32_t *owner, toroid_error *error)
{
    return trd_layout_paint_slab(layout, geometry, 0, geometry->side[0], owner, error);
}

trd_layout trd_layout_copy(const trd_geometry *geometry, const trd_layout *layout, trd_pool *pool)
{
    trd_layout copy = {.kind = layout->kind,
                       .parts = layout->parts,
                       .boxes = TRD_NEW(pool, layout->parts, trd_box)};
    const bool by_cuts = layout->kind == TRD_BY_CUTS;
    const int64_t tiles = by_cuts ? trd_tile_count(geometry->axes, layout->cuts.slabs) : 0;
    if (by_cuts) {
        copy.cuts = trd_cuts_new(geometry->axes, layout->cuts.slabs, pool);
        copy.part_of_tile = layout->part_of_tile != NULL ? TRD_NEW(pool, tiles, int32_t) : NULL;
    }
    if (pool->failed) {
        return (trd_layout){0};
    }
    memcpy(copy.boxes, layout->boxes, (size_t)layout->parts * sizeof *copy.boxes);
    if (by_cuts) {
        trd_cuts_copy(geometry->axes, &copy.cuts, &layout->cuts);
    }
    if (copy.part_of_tile != NULL && layout->part_of_tile != NULL) {
        memcpy(copy.part_of_tile, layout->part_of_tile, (size_t)tiles * sizeof(int32_t));
    }
    return copy;
}
