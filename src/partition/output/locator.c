#include "toroid/locator.h"

#include "base/arithmetic.h"
#include "model/domain.h"
#include "partition/output/box_tree.h"
#include "partition/output/forms.h"

struct toroid_locator {
    trd_pool pool; /* owns the locator too */
    trd_geometry geometry;
    trd_domain domain;
    const int32_t *owner; /* of each cell, for free shapes; otherwise NULL, and the tree serves */
    trd_box_tree tree;
};

static toroid_status find_domain(const toroid_plan *plan, const toroid_options *options,
                                 toroid_locator *locator, toroid_error *error)
{
    const trd_geometry *geometry = &locator->geometry;
    trd_list ranges = trd_option_list(options, TRD_OPTION_DOMAIN);
    double ends[2 * TRD_AXES] = {0};
    const char *field =
        toroid_plan_has(plan, "options.domain") ? "options.domain" : "problem.domain";
    if (ranges.count == 0 && toroid_plan_has(plan, field)) {
        ranges.values = ends;
        TRD_TRY(toroid_plan_get_reals(plan, field, ends, TRD_COUNT(ends), &ranges.count, error));
    } else if (ranges.count == 0) {
        ranges = (trd_list){ends, 2 * (int64_t)geometry->axes};
        for (int axis = 0; axis < geometry->axes; axis++) {
            ends[2 * axis + 1] = geometry->side[axis];
        }
    }
    return trd_domain_make(geometry, ranges, &locator->domain, error);
}

static toroid_status fill_locator(const toroid_plan *plan, const toroid_options *options,
                                  trd_pool *pool, toroid_locator *locator, toroid_error *error)
{
    trd_layout layout;
    TRD_TRY(trd_layout_of_plan(plan, pool, &locator->geometry, &layout, error));
    TRD_TRY(trd_check_cells_held(plan, &locator->geometry, &layout, error));
    TRD_TRY(find_domain(plan, options, locator, error));
    if (layout.kind == TRD_BY_OWNERS) {
        locator->owner = layout.owner;
        return TOROID_OK;
    }
    TRD_TRY(trd_box_tree_make(&layout, &locator->geometry, pool, &locator->tree, error));
    trd_pool_release(pool, layout.boxes);
    return TOROID_OK;
}

toroid_status toroid_locator_new(const toroid_plan *plan, const toroid_options *options,
                                 toroid_locator **locator, toroid_error *error)
{
    if (locator == NULL) {
        return TRD_REFUSE(error, "the place for the locator is NULL");
    }
    *locator = NULL;
    trd_pool pool = {0};
    toroid_locator *made = TRD_NEW(&pool, 1, toroid_locator);
    TRD_TRY(trd_pool_check(&pool, "the locator", error));
    const toroid_status status = fill_locator(plan, options, &pool, made, error);
    if (status != TOROID_OK) {
        trd_pool_free(&pool);
        return status;
    }
    made->pool = pool;
    *locator = made;
    return TOROID_OK;
}

static int32_t owner_at(const toroid_locator *locator, const int32_t *place)
{
    if (locator->owner == NULL) {
        return trd_box_tree_find(&locator->tree, place);
    }
    int64_t cell = 0;
    for (int axis = 0; axis < locator->geometry.axes; axis++) {
        cell += place[axis] * locator->geometry.stride[axis];
    }
    return locator->owner[cell];
}

int32_t toroid_locate_cell(const toroid_locator *locator, const int64_t *index)
{
    if (locator == NULL || index == NULL) {
        return TRD_NO_PART;
    }
    int32_t place[TRD_AXES] = {0};
    for (int axis = 0; axis < locator->geometry.axes; axis++) {
        const int32_t side = locator->geometry.side[axis];
        const bool inside = index[axis] >= 0 && index[axis] < side;
        if (!inside && !locator->geometry.periodic[axis]) {
            return TRD_NO_PART;
        }
        place[axis] = (int32_t)(inside ? index[axis] : (index[axis] % side + side) % side);
    }
    return owner_at(locator, place);
}

int32_t toroid_locate_point(const toroid_locator *locator, const double *point)
{
    if (locator == NULL || point == NULL) {
        return TRD_NO_PART;
    }
    int32_t place[TRD_AXES] = {0};
    for (int axis = 0; axis < locator->geometry.axes; axis++) {
        place[axis] = trd_domain_bin(&locator->domain, axis, point[axis]);
        if (place[axis] < 0) {
            return TRD_NO_PART;
        }
    }
    return owner_at(locator, place);
}

void toroid_locator_free(toroid_locator *locator)
{
    if (locator != NULL) {
        trd_pool pool = locator->pool;
        trd_pool_free(&pool);
    }
}
