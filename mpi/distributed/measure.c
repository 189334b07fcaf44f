/* What a layout costs on the real grid, from the ranks' own sums. */
#include <math.h>
#include <string.h>

#include "distributed/search.h"

static toroid_status tally_axis(const trd_distributed_search *search, const trd_layout *layout,
                                int axis, trd_tally *cut, trd_pool *scratch)
{
    const trd_problem *problem = &search->request->problem;
    const int64_t room = (int64_t)layout->parts * TRD_MOST_FACES;
    trd_face *sides = TRD_NEW(scratch, room, trd_face); /* those that a box lacks stay empty */
    trd_box *beyond = TRD_NEW(scratch, room, trd_box);
    TRD_TRY(trd_pool_check(scratch, "the faces of the boxes", search->error));
    for (int64_t part = 0; part < layout->parts; part++) {
        trd_box_faces(&problem->stencil, &layout->boxes[part], axis, sides + part * TRD_MOST_FACES);
    }
    for (int64_t at = 0; at < room; at++) {
        beyond[at] = sides[at].outer;
    }
    const trd_overlaps contacts =
        trd_overlaps_between(problem->geometry.axes, (trd_boxes){layout->boxes, layout->parts},
                             (trd_boxes){beyond, room}, scratch);
    trd_box *faces = TRD_NEW(scratch, contacts.count, trd_box);
    int32_t *axes = TRD_NEW(scratch, contacts.count, int32_t);
    TRD_TRY(trd_pool_check(scratch, "the faces of the boxes", search->error));
    for (int64_t at = 0; at < contacts.count; at++) {
        const trd_overlap *contact = &contacts.list[at];
        faces[at] = trd_face_source(&problem->stencil, &sides[contact->second], &contact->shared);
        axes[at] = axis;
    }
    /* Without holes, every cell of a face has its edge. */
    trd_amount *edges = NULL;
    if (problem->has_holes) {
        TRD_TRY(trd_ask_amounts(search->local_block, (trd_boxes){faces, contacts.count}, axes,
                                scratch, &edges));
    }
    for (int64_t at = 0; at < contacts.count; at++) {
        const int32_t a = contacts.list[at].first;
        const int32_t b = contacts.list[at].second / TRD_MOST_FACES;
        const int64_t count =
            edges != NULL ? edges[at].count : trd_box_cells(&problem->geometry, &faces[at]);
        if (a != b && count > 0) {
            trd_tally_add(cut, TRD_MIN(a, b), TRD_MAX(a, b), count,
                          problem->halo[axis] * (double)count);
        }
    }
    return TOROID_OK;
}

static toroid_status measure_moves(const trd_distributed_search *search, const trd_layout *layout,
                                   trd_pool *scratch, trd_moves *moves)
{
    const trd_layout *earlier = search->earlier;
    const trd_overlaps shared = trd_overlaps_between(
        search->local_block->whole.axes, (trd_boxes){earlier->boxes, earlier->parts},
        (trd_boxes){layout->boxes, layout->parts}, scratch);
    trd_box *moved = TRD_NEW(scratch, shared.count, trd_box);
    TRD_TRY(trd_pool_check(scratch, "the moves", search->error));
    for (int64_t at = 0; at < shared.count; at++) {
        if (shared.list[at].first != shared.list[at].second) {
            moved[at] = shared.list[at].shared;
        }
    }
    trd_amount *amounts = NULL;
    TRD_TRY(trd_ask_amounts(search->local_block, (trd_boxes){moved, shared.count}, NULL, scratch,
                            &amounts));
    for (int64_t at = 0; at < shared.count; at++) {
        if (amounts[at].count > 0) {
            trd_tally_add(&moves->pairs, shared.list[at].first, shared.list[at].second,
                          amounts[at].count, amounts[at].weight);
            moves->cells += amounts[at].count;
            moves->weight += amounts[at].weight;
        }
    }
    trd_tally_sort(&moves->pairs);
    return trd_pool_check(moves->pairs.pool, "the moves", search->error);
}

static toroid_status measure(const trd_distributed_search *search, const trd_layout *layout,
                             trd_pool *pool, trd_pool *scratch, trd_measured_plan *measured)
{
    const trd_problem *problem = &search->request->problem;
    trd_part *parts = TRD_NEW(pool, layout->parts, trd_part);
    TRD_TRY(trd_pool_check(pool, "the loads", search->error));
    *measured = (trd_measured_plan){.loads = {.parts = parts, .count = layout->parts},
                                    .moves = {.pairs = {.pool = pool}}};
    trd_amount *amounts = NULL;
    TRD_TRY(trd_ask_amounts(search->local_block, (trd_boxes){layout->boxes, layout->parts}, NULL,
                            scratch, &amounts));
    int64_t cells = 0;
    for (int32_t part = 0; part < layout->parts; part++) {
        parts[part] = (trd_part){.weight = amounts[part].weight, .cells = amounts[part].count};
        cells += amounts[part].count;
    }
    measured->covers = cells == problem->existing;
    trd_tally cut = {.pool = scratch};
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        TRD_TRY(tally_axis(search, layout, axis, &cut, scratch));
    }
    TRD_TRY(trd_loads_finish(problem, &cut, pool, &measured->loads, search->error));
    return search->earlier != NULL ? measure_moves(search, layout, scratch, &measured->moves)
                                   : TOROID_OK;
}

toroid_status trd_measure_layout(const trd_distributed_search *search, const trd_layout *layout,
                                 trd_pool *pool, trd_measured_plan *measured)
{
    trd_pool scratch = {0};
    const toroid_status status = measure(search, layout, pool, &scratch, measured);
    trd_pool_free(&scratch);
    return status;
}

static toroid_status keep(trd_distributed_search *search, const trd_layout *layout)
{
    const int axes = search->local_block->whole.axes;
    trd_layout copy = *layout;
    copy.boxes = TRD_NEW(search->pool, layout->parts, trd_box);
    if (layout->kind == TRD_BY_CUTS) {
        copy.cuts = trd_cuts_new(axes, layout->cuts.slabs, search->pool);
    }
    TRD_TRY(trd_pool_check(search->pool, "the best plan", search->error));
    memcpy(copy.boxes, layout->boxes, (size_t)layout->parts * sizeof *copy.boxes);
    if (layout->kind == TRD_BY_CUTS) {
        trd_cuts_copy(axes, &copy.cuts, &layout->cuts);
    }
    search->best = copy;
    return TOROID_OK;
}

toroid_status trd_offer_layout(trd_distributed_search *search, const trd_layout *layout,
                               trd_pool *pool, trd_measured_plan *measured)
{
    const trd_request *request = search->request;
    TRD_TRY(trd_measure_layout(search, layout, pool, measured));
    const double value = trd_objective_value(trd_rebalancing_objective(request),
                                             measured->loads.cost, measured->moves.weight);
    if (!measured->covers || value >= search->value) {
        return TOROID_OK;
    }
    toroid_error broken;
    const toroid_status status = trd_check_rules(request, layout, &measured->loads, &broken);
    if (status != TOROID_OK) {
        return status == TOROID_BAD_PLAN ? TOROID_OK
                                         : TRD_FAIL(search->error, status, "%s", broken.message);
    }
    search->value = value;
    trd_run_note_cost(search->run, measured->loads.cost);
    return keep(search, layout);
}
