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
        layout.parts += part_of_tile == NULL || part_of_tile[tile] != TRD_NO_PART;
    }
    layout.boxes = TRD_NEW(pool, layout.parts, trd_box);
    for (int64_t tile = 0; tile < tiles && layout.boxes != NULL; tile++) {
        const int64_t part = part_of_tile != NULL ? part_of_tile[tile] : tile;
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
    }
    if (unpainted != TRD_NO_PART) {
        while (owner[first] == TRD_NO_PART) {
            first++;
        }
        return first;
    }
    for (int64_t cell = first; cell < end; cell++) {
        owner[cell] = part;
    }
    return -1;
}

static int64_t paint_box(const trd_geometry *geometry, const trd_box *box, int axis, int64_t first,
                         int32_t part, int32_t *owner)
{
    const int32_t side = geometry->side[axis];
    const int32_t low = box->low[axis];
    const int32_t high = box->high[axis];
    if (axis == geometry->axes - 1) {
        const int64_t clash = paint_span(owner, first + low, first + TRD_MIN(high, side), part);
        return clash >= 0 ? clash : paint_span(owner, first, first + high - side, part);
    }
    int64_t clash = -1;
    for (int32_t at = low; at < high && clash < 0; at++) {
        const int64_t offset = (at < side ? at : at - side) * geometry->stride[axis];
        clash = paint_box(geometry, box, axis + 1, first + offset, part, owner);
    }
    return clash;
}

toroid_status trd_layout_paint(const trd_layout *layout, const trd_geometry *geometry,
                               int32_t *owner, toroid_error *error)
{
    const size_t bytes = (size_t)geometry->cells * sizeof *owner;
    if (layout->kind == TRD_BY_OWNERS) {
        memcpy(owner, layout->owner, bytes);
        return TOROID_OK;
    }
    memset(owner, 0xff, bytes); /* TRD_NO_PART in every cell */
    for (int32_t part = 0; part < layout->parts; part++) {
        const int64_t clash = paint_box(geometry, &layout->boxes[part], 0, 0, part, owner);
        if (clash >= 0) {
            return TRD_REJECT(error, "boxes %" PRId32 " and %" PRId32 " both hold cell %s",
                              owner[clash], part, trd_cell_label(geometry, clash).text);
        }
    }
    return TOROID_OK;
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
