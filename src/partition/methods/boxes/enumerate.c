/* Every plan of boxes on a tiny lattice.
 *
 * Each block that must be covered lies in one box, so branching on all the boxes that hold the
 * first block still open, and on the part that takes each, reaches every plan. Parts of one kind
 * are alike, so only the first free one is tried. A branch ends only if a box alone is as costly as
 * the best plan, or if the parts left cannot hold the weight left at a lower cost. */
#include <math.h>
#include <stdlib.h>

#include "partition/methods/boxes/incumbent.h"
#include "partition/problem/rules.h"

typedef struct candidate_box {
    trd_box box;
    trd_content content;
    double weight; /* without the land, which other plans may leave out */
    uint64_t blocks;
} candidate_box;

typedef struct enumeration {
    trd_incumbent *incumbent;
    trd_budget budget;
    candidate_box *pieces;
    int64_t count;
    int64_t capacity;
    uint64_t needed; /* the blocks that some box must cover */
    trd_box boxes[TRD_MOST_ENUMERATED_BLOCKS];
} enumeration;

/* What the boxes so far have left. */
typedef struct leftover {
    uint64_t covered;
    uint64_t free_parts;
    double weight;
    double cells;
} leftover;

static uint64_t blocks_of(const trd_geometry *lattice, const trd_box *box)
{
    uint64_t blocks = 0;
    for (int64_t block = 0; block < lattice->cells; block++) {
        bool inside = true;
        for (int axis = 0; axis < lattice->axes; axis++) {
            const int32_t at = trd_coordinate(lattice, block, axis);
            inside &= at + (at < box->low[axis] ? lattice->side[axis] : 0) < box->high[axis];
        }
        blocks |= (uint64_t)inside << block;
    }
    return blocks;
}

static void add_piece(enumeration *work, const trd_box *box, trd_pool *pool)
{
    const trd_prefix_sums *sums = work->incumbent->search->sums;
    const candidate_box one = {*box, trd_box_content(sums, box), trd_weight_of_cells(sums, box),
                               blocks_of(&sums->lattice, box)};
    if (one.content.cells > sums->request->max_cells ||
        (one.content.cells == 0 && !sums->request->may_be_empty)) {
        return;
    }
    candidate_box *pieces =
        trd_pool_grow(pool, work->pieces, &work->capacity, work->count + 1, sizeof one);
    if (pieces != NULL) {
        work->pieces = pieces;
        pieces[work->count++] = one;
    }
}

static void list_pieces(enumeration *work, int axis, trd_box *box, trd_pool *pool)
{
    const trd_prefix_sums *sums = work->incumbent->search->sums;
    if (axis == TRD_AXES || axis == sums->lattice.axes) {
        add_piece(work, box, pool);
        return;
    }
    const int32_t side = sums->lattice.side[axis];
    for (int32_t low = 0; low < side; low++) {
        const int32_t last = sums->axis[axis].wraps && low > 0 ? low + side - 1 : side;
        for (int32_t high = low + 1; high <= last; high++) {
            box->low[axis] = low;
            box->high[axis] = high;
            if (trd_wide_enough(sums, axis, low, high) &&
                trd_oversize(sums, axis, low, high) == 0) {
                list_pieces(work, axis + 1, box, pool);
            }
        }
    }
}

static uint64_t needed_blocks(const trd_prefix_sums *sums)
{
    uint64_t needed = 0;
    for (int64_t block = 0; block < sums->lattice.cells; block++) {
        trd_box box = {0};
        for (int axis = 0; axis < sums->lattice.axes; axis++) {
            box.low[axis] = trd_coordinate(&sums->lattice, block, axis);
            box.high[axis] = box.low[axis] + 1;
        }
        const bool exists = trd_box_content(sums, &box).cells > 0;
        needed |= (uint64_t)(exists || trd_wants_jagged(sums->request)) << block;
    }
    return needed;
}

static void finish_plan(enumeration *work)
{
    const trd_search *search = work->incumbent->search;
    trd_box boxes[TRD_MOST_ENUMERATED_BLOCKS];
    for (int32_t part = 0; part < search->request->parts; part++) {
        boxes[part] = work->boxes[part];
    }
    if (trd_wants_jagged(search->request)) {
        trd_pool scratch = {0};
        const trd_layout layout = {
            .kind = TRD_BY_BOXES, .parts = search->request->parts, .boxes = boxes};
        const bool jagged = trd_is_jagged(&search->sums->lattice, &layout, -1, &scratch);
        trd_pool_close(&scratch, search->pool);
        if (!jagged) {
            return;
        }
    }
    trd_offer_boxes(work->incumbent, boxes, -1);
}

/* False if an earlier free part has its speed and cap. When rebalancing, that may move more than
 * need be. */
static bool is_first_of_its_kind(const trd_request *request, uint64_t free_parts, int32_t part)
{
    for (int32_t other = 0; other < part; other++) {
        if ((free_parts >> other & 1) &&
            trd_speed_of(&request->problem, other) == trd_speed_of(&request->problem, part) &&
            trd_cap_of(request, other) == trd_cap_of(request, part)) {
            return false;
        }
    }
    return free_parts >> part & 1;
}

static bool can_finish(const enumeration *work, const leftover *left)
{
    const trd_request *request = work->incumbent->search->request;
    const int parts = __builtin_popcountll(left->free_parts);
    double speed = 0;
    for (int32_t part = 0; part < request->parts; part++) {
        speed += left->free_parts >> part & 1 ? trd_speed_of(&request->problem, part) : 0;
    }
    return parts > 0 && parts <= __builtin_popcountll(work->needed & ~left->covered) &&
           left->cells <= parts * request->max_cells &&
           left->weight / speed * (1 - 1e-12) < work->incumbent->cost;
}

static void branch(enumeration *work, leftover left)
{
    const trd_prefix_sums *sums = work->incumbent->search->sums;
    const uint64_t open = work->needed & ~left.covered;
    work->incumbent->search->nodes++;
    if (open == 0 && left.free_parts == 0) {
        finish_plan(work);
    }
    if (!can_finish(work, &left) || !trd_spend(&work->budget, work->count)) {
        return;
    }
    for (const candidate_box *one = work->pieces; one < work->pieces + work->count; one++) {
        const bool fits = (one->blocks & open & -open) != 0 && (one->blocks & left.covered) == 0;
        for (int32_t part = 0; fits && part < sums->request->parts; part++) {
            if (is_first_of_its_kind(sums->request, left.free_parts, part) &&
                trd_within_cap(sums->request, one->content, part) &&
                trd_load(sums->request, one->content, part) < work->incumbent->cost) {
                work->boxes[part] = one->box;
                branch(work,
                       (leftover){left.covered | one->blocks,
                                  left.free_parts & ~((uint64_t)1 << part),
                                  left.weight - one->weight, left.cells - one->content.cells});
            }
        }
    }
}

void trd_offer_every_plan(trd_incumbent *incumbent)
{
    trd_search *search = incumbent->search;
    const trd_prefix_sums *sums = search->sums;
    const bool proving = trd_must_prove_boxes(search);
    enumeration work = {.incumbent = incumbent,
                        .budget = trd_budget_new(search->run, proving ? HUGE_VAL : 1e8),
                        .needed = needed_blocks(sums)};
    trd_pool pool = {0};
    trd_box box = trd_whole_box(&sums->lattice);
    const trd_content all = trd_box_content(sums, &box);
    const double weight = trd_weight_of_cells(sums, &box);
    list_pieces(&work, 0, &box, &pool);
    if (!pool.failed && search->request->parts <= sums->lattice.cells) {
        branch(&work,
               (leftover){0, UINT64_MAX >> (64 - search->request->parts), weight, all.cells});
    }
    trd_pool_close(&pool, search->pool);
    if (proving && trd_budget_left(&work.budget) && isfinite(incumbent->cost)) {
        trd_bound_raise(&search->bound, &search->request->problem, incumbent->cost,
                        "a search through all plans", true);
    }
}
