#include "partition/output/halo.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "base/options.h"
#include "partition/output/forms.h"

_Static_assert((int)TOROID_GRID_AXES == (int)TRD_AXES, "an exchange has room for every axis");

static toroid_status read_stencil(const toroid_options *given, const trd_geometry *geometry,
                                  toroid_options *recorded, trd_stencil *stencil,
                                  toroid_error *error)
{
    static const trd_option_id replaceable[] = {TRD_OPTION_STENCIL, TRD_OPTION_FOLD};
    for (int at = 0; at < TRD_COUNT(replaceable); at++) {
        const char *value = trd_option_text(given, replaceable[at]);
        TRD_TRY(value != NULL ? trd_option_set(recorded, replaceable[at], value, error)
                              : TOROID_OK);
    }
    return trd_stencil_of_options(geometry, recorded, stencil, error);
}

toroid_status trd_halo_make(const toroid_plan *plan, const toroid_options *options, trd_pool *pool,
                            toroid_halo *halo, toroid_error *error)
{
    trd_geometry geometry;
    TRD_TRY(trd_layout_of_plan(plan, pool, &geometry, &halo->layout, error));
    if (halo->layout.kind == TRD_BY_OWNERS) {
        return TRD_REFUSE(error, "exchanges are between boxes, and the parts of --method free have "
                                 "any shape; partition with --method boxes, jagged or rectilinear");
    }
    TRD_TRY(trd_box_tree_make(&halo->layout, &geometry, pool, &halo->tree, error));
    TRD_TRY(trd_check_cells_held(plan, &geometry, &halo->layout, error));
    toroid_options *recorded = NULL;
    toroid_status status = trd_plan_options(plan, &recorded, error);
    if (status == TOROID_OK) {
        status = read_stencil(options, &geometry, recorded, &halo->stencil, error);
    }
    toroid_options_free(recorded);
    return status;
}

/* Splits images of positions among the boxes that hold their cells. */
typedef struct row_listing {
    const trd_box_tree *tree;
    int32_t part;
    int32_t only_from; /* or TRD_NO_PART for every part */
    const trd_box_image *image;
    trd_exchanges list;
    trd_pool *pool;
} row_listing;

static void add_exchange(void *context, const trd_box_piece *held)
{
    row_listing *work = context;
    const trd_box_image *image = work->image;
    trd_exchanges *list = &work->list;
    if (work->only_from != TRD_NO_PART && held->part != work->only_from) {
        return;
    }
    toroid_exchange *rows =
        trd_pool_grow(work->pool, list->rows, &list->capacity, list->count + 1, sizeof *rows);
    if (rows == NULL) {
        return;
    }
    list->rows = rows;
    toroid_exchange *row = memset(&rows[list->count++], 0, sizeof *row);
    row->part = work->part;
    row->from = held->part;
    row->mirrored = image->mirrored;
    for (int axis = 0; axis < work->tree->axes; axis++) {
        const int64_t before = held->box.low[axis] - image->source.low[axis];
        const int64_t after = image->source.high[axis] - held->box.high[axis];
        row->start[axis] = image->positions.low[axis] + (image->mirrored ? after : before);
        row->size[axis] = held->box.high[axis] - held->box.low[axis];
        row->source[axis] = held->box.low[axis];
    }
}

static void add_image(void *context, const trd_box_image *image)
{
    row_listing *work = context;
    work->image = image;
    trd_box_tree_visit(work->tree, &image->source, add_exchange, work);
}

static int compare_positions(const int64_t *a, const int64_t *b)
{
    int axis = 0;
    while (axis < TRD_AXES - 1 && a[axis] == b[axis]) {
        axis++;
    }
    return TRD_COMPARE(a[axis], b[axis]);
}

static int compare_exchanges(const void *left, const void *right)
{
    const toroid_exchange *a = left;
    const toroid_exchange *b = right;
    if (a->part != b->part || a->from != b->from) {
        return a->part != b->part ? TRD_COMPARE(a->part, b->part) : TRD_COMPARE(a->from, b->from);
    }
    const int order = compare_positions(a->source, b->source);
    return order != 0 ? order : compare_positions(a->start, b->start);
}

static trd_exchanges sorted(trd_exchanges list)
{
    if (list.count > 0) {
        qsort(list.rows, (size_t)list.count, sizeof *list.rows, compare_exchanges);
    }
    return list;
}

trd_exchanges trd_halo_receives(const toroid_halo *halo, int32_t part, trd_pool *pool)
{
    row_listing work = {.tree = &halo->tree, .part = part, .only_from = TRD_NO_PART, .pool = pool};
    trd_visit_ghosts(&halo->stencil, &halo->layout.boxes[part], add_image, &work);
    return sorted(work.list);
}

/* Holds every part with a ghost among the cells of `part`, and some more. With an F pivot or no
 * fold, one cell is within a width of another if that one is within the width of it. That is not so
 * with a T pivot, but what it mirrors lies within one cell of what an F pivot does. */
static trd_exchanges parts_near(const toroid_halo *halo, int32_t part, trd_pool *pool)
{
    trd_stencil symmetric = halo->stencil;
    const int margin = symmetric.boundary[0] == TRD_FOLD_T;
    symmetric.boundary[0] = margin ? TRD_FOLD_F : symmetric.boundary[0];
    symmetric.corners |= margin;
    for (int axis = 0; axis < symmetric.geometry.axes; axis++) {
        symmetric.width[axis] += margin;
    }
    row_listing work = {.tree = &halo->tree, .part = part, .only_from = TRD_NO_PART, .pool = pool};
    trd_visit_ghosts(&symmetric, &halo->layout.boxes[part], add_image, &work);
    return sorted(work.list);
}

trd_exchanges trd_halo_sends(const toroid_halo *halo, int32_t part, trd_pool *pool)
{
    const trd_exchanges near = parts_near(halo, part, pool);
    row_listing work = {.tree = &halo->tree, .only_from = part, .pool = pool};
    for (int64_t at = 0; at < near.count; at++) {
        work.part = near.rows[at].from;
        if (at == 0 || work.part != near.rows[at - 1].from) {
            trd_visit_ghosts(&halo->stencil, &halo->layout.boxes[work.part], add_image, &work);
        }
    }
    trd_pool_release(pool, near.rows);
    return sorted(work.list);
}

trd_exchanges trd_box_from_other_plan(const toroid_halo *halo, int32_t part,
                                      const toroid_halo *other, trd_pool *pool)
{
    row_listing work = {.tree = &other->tree, .part = part, .only_from = TRD_NO_PART, .pool = pool};
    trd_visit_images(&halo->stencil, &halo->layout.boxes[part], add_image, &work);
    return sorted(work.list);
}

toroid_status toroid_halo_new(const toroid_plan *plan, const toroid_options *options,
                              toroid_halo **halo, toroid_error *error)
{
    if (halo == NULL) {
        return TRD_REFUSE(error, "the place for the halo is NULL");
    }
    *halo = NULL;
    trd_pool pool = {0};
    toroid_halo *made = TRD_NEW(&pool, 1, toroid_halo);
    TRD_TRY(trd_pool_check(&pool, "the halo", error));
    const toroid_status status = trd_halo_make(plan, options, &pool, made, error);
    if (status != TOROID_OK) {
        trd_pool_free(&pool);
        return status;
    }
    made->pool = pool;
    *halo = made;
    return TOROID_OK;
}

typedef trd_exchanges (*list_fn)(const toroid_halo *halo, int32_t part, trd_pool *pool);

static toroid_status copy_list(list_fn make, const toroid_halo *halo, int32_t part,
                               toroid_exchange *rows, int64_t capacity, int64_t *count,
                               toroid_error *error)
{
    if (halo == NULL) {
        return TRD_REFUSE(error, "the halo is NULL");
    }
    if (part < 0 || part >= halo->layout.parts) {
        return TRD_REFUSE(error, "the plan has no part %" PRId32 "; its parts are 0 to %" PRId32,
                          part, halo->layout.parts - 1);
    }
    trd_pool pool = {0};
    const trd_exchanges list = make(halo, part, &pool);
    toroid_status status = trd_pool_check(&pool, "the exchanges", error);
    if (count != NULL) {
        *count = status == TOROID_OK ? list.count : 0;
    }
    if (status == TOROID_OK && rows != NULL && list.count > capacity) {
        status = TRD_REFUSE(error,
                            "part %" PRId32 " has %" PRId64 " exchanges, and there is room for "
                            "%" PRId64,
                            part, list.count, capacity);
    }
    if (status == TOROID_OK && rows != NULL && list.count > 0) {
        memcpy(rows, list.rows, (size_t)list.count * sizeof *rows);
    }
    trd_pool_free(&pool);
    return status;
}

toroid_status toroid_halo_receives(const toroid_halo *halo, int32_t part, toroid_exchange *rows,
                                   int64_t capacity, int64_t *count, toroid_error *error)
{
    return copy_list(trd_halo_receives, halo, part, rows, capacity, count, error);
}

toroid_status toroid_halo_sends(const toroid_halo *halo, int32_t part, toroid_exchange *rows,
                                int64_t capacity, int64_t *count, toroid_error *error)
{
    return copy_list(trd_halo_sends, halo, part, rows, capacity, count, error);
}

void toroid_halo_free(toroid_halo *halo)
{
    if (halo != NULL) {
        trd_pool pool = halo->pool;
        trd_pool_free(&pool);
    }
}
