/* What a layout costs on the real grid, from the ranks' own sums. */
#include "distributed/search.h"

/* One measurement, with the summed weights or those of a phase. */
typedef struct measurement {
    const trd_local_block *local_block;
    const trd_problem *problem;
    const trd_layout *layout;
    trd_part *parts;
    trd_tally cut;
    trd_pool *scratch;
    toroid_error *error;
} measurement;

/* The edges of the full grid along an axis that lead on from a box, or into it. Those that do both
 * across a seam count twice. */
static int64_t edges_at_faces(const trd_stencil *stencil, const trd_box *box, int axis)
{
    const trd_geometry *geometry = &stencil->geometry;
    const trd_box whole = trd_whole_box(geometry);
    const int64_t face = trd_box_cells(geometry, box) / (box->high[axis] - box->low[axis]);
    int64_t edges = box->low[axis] > 0 ? face : 0;
    trd_face faces[TRD_MOST_FACES];
    for (int at = trd_box_faces(stencil, box, axis, faces) - 1; at >= 0; at--) {
        edges += trd_box_cells(geometry, &faces[at].outer);
    }
    for (int at = trd_box_faces(stencil, &whole, axis, faces) - 1; at >= 0; at--) {
        trd_box reached;
        const bool meets = trd_intersect(geometry->axes, &faces[at].outer, box, &reached);
        edges += meets ? trd_box_cells(geometry, &reached) : 0;
    }
    return edges;
}

/* Charges the edges at a box's faces that are in no contact, and so end on land in no box. */
static toroid_status charge_coast(const measurement *work, int axis, trd_overlaps contacts)
{
    const trd_problem *problem = work->problem;
    int64_t *shared = TRD_NEW(work->scratch, work->layout->parts, int64_t);
    TRD_TRY(trd_pool_check(work->scratch, "the faces of the boxes", work->error));
    for (int64_t at = 0; at < contacts.count; at++) {
        const int64_t edges = trd_box_cells(&problem->geometry, &contacts.list[at].shared);
        shared[contacts.list[at].first] += edges;
        shared[contacts.list[at].second / TRD_MOST_FACES] += edges;
    }
    for (int32_t part = 0; part < work->layout->parts; part++) {
        const int64_t all = edges_at_faces(&problem->stencil, &work->layout->boxes[part], axis);
        work->parts[part].halo += problem->halo[axis] * (double)(all - shared[part]);
    }
    return TOROID_OK;
}

static toroid_status tally_axis(measurement *work, int axis)
{
    const trd_problem *problem = work->problem;
    const trd_layout *layout = work->layout;
    trd_pool *scratch = work->scratch;
    const int64_t room = (int64_t)layout->parts * TRD_MOST_FACES;
    trd_face *sides = TRD_NEW(scratch, room, trd_face); /* those that a box lacks stay empty */
    trd_box *beyond = TRD_NEW(scratch, room, trd_box);
    TRD_TRY(trd_pool_check(scratch, "the faces of the boxes", work->error));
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
    TRD_TRY(trd_pool_check(scratch, "the faces of the boxes", work->error));
    for (int64_t at = 0; at < contacts.count; at++) {
        const trd_overlap *contact = &contacts.list[at];
        faces[at] = trd_face_source(&problem->stencil, &sides[contact->second], &contact->shared);
        axes[at] = axis;
    }
    /* Without holes, or if they count, every cell of a face has its edge. */
    trd_amount *edges = NULL;
    if (problem->has_holes && !problem->counts_land) {
        TRD_TRY(trd_ask_amounts(work->local_block, (trd_boxes){faces, contacts.count}, axes,
                                scratch, &edges));
    }
    for (int64_t at = 0; at < contacts.count; at++) {
        const int32_t a = contacts.list[at].first;
        const int32_t b = contacts.list[at].second / TRD_MOST_FACES;
        const int64_t count =
            edges != NULL ? edges[at].count : trd_box_cells(&problem->geometry, &faces[at]);
        if (a != b && count > 0) {
            trd_tally_add(&work->cut, TRD_MIN(a, b), TRD_MAX(a, b), count,
                          problem->halo[axis] * (double)count);
        }
    }
    return problem->counts_land ? charge_coast(work, axis, contacts) : TOROID_OK;
}

/* The cells that the ghosts of all the parts stand for. */
typedef struct ghost_sources {
    trd_box *boxes;
    int32_t *parts;
    int64_t count;
    int32_t part;
} ghost_sources;

/* Only counts, until there is room. */
static void add_source(void *context, const trd_box_image *image)
{
    ghost_sources *list = context;
    if (list->boxes != NULL) {
        list->boxes[list->count] = image->source;
        list->parts[list->count] = list->part;
    }
    list->count++;
}

static void visit_sources(const measurement *work, ghost_sources *list)
{
    list->count = 0;
    for (list->part = 0; list->part < work->layout->parts; list->part++) {
        trd_visit_ghosts(&work->problem->stencil, &work->layout->boxes[list->part], add_source,
                         list);
    }
}

static toroid_status list_sources(const measurement *work, ghost_sources *list)
{
    visit_sources(work, list);
    if (list->count > INT32_MAX) {
        return TRD_REFUSE(work->error, "--stencil gives the parts more than 2^31 boxes of ghosts");
    }
    list->boxes = TRD_NEW(work->scratch, list->count, trd_box);
    list->parts = TRD_NEW(work->scratch, list->count, int32_t);
    TRD_TRY(trd_pool_check(work->scratch, "the ghosts", work->error));
    visit_sources(work, list);
    return TOROID_OK;
}

static toroid_status tally_ghosts(measurement *work)
{
    const trd_problem *problem = work->problem;
    const trd_geometry *geometry = &problem->geometry;
    ghost_sources sources = {0};
    TRD_TRY(list_sources(work, &sources));
    const trd_overlaps owned =
        trd_overlaps_between(geometry->axes, (trd_boxes){work->layout->boxes, work->layout->parts},
                             (trd_boxes){sources.boxes, sources.count}, work->scratch);
    trd_box *boxes = TRD_NEW(work->scratch, owned.count, trd_box);
    int64_t *in_boxes = TRD_NEW(work->scratch, sources.count, int64_t);
    TRD_TRY(trd_pool_check(work->scratch, "the ghosts", work->error));
    for (int64_t at = 0; at < owned.count; at++) {
        boxes[at] = owned.list[at].shared;
        in_boxes[owned.list[at].second] += trd_box_cells(geometry, &boxes[at]);
    }
    trd_amount *amounts = NULL;
    TRD_TRY(trd_ask_amounts(work->local_block, (trd_boxes){boxes, owned.count}, NULL, work->scratch,
                            &amounts));
    for (int64_t at = 0; at < owned.count; at++) {
        const int32_t part = sources.parts[owned.list[at].second];
        const int64_t count =
            problem->counts_land ? trd_box_cells(geometry, &boxes[at]) : amounts[at].count;
        const double price =
            problem->halo[0] * (double)count +
            problem->ghost_weight * trd_weight_with_land(problem, &boxes[at], &amounts[at]);
        if (owned.list[at].first == part) {
            work->parts[part].halo += price;
        } else if (count > 0) {
            trd_tally_add(&work->cut, part, owned.list[at].first, count, price);
        }
    }
    for (int64_t at = 0; at < sources.count; at++) {
        const int64_t land = trd_box_cells(geometry, &sources.boxes[at]) - in_boxes[at];
        work->parts[sources.parts[at]].halo += trd_ghost_price(problem, TRD_HOLE) * (double)land;
    }
    return TOROID_OK;
}

/* `contents` are those of the boxes. They and the loads go in `pool`. */
static toroid_status measure_loads(measurement work, trd_pool *pool, trd_amount **contents,
                                   trd_loads *loads)
{
    const trd_problem *problem = work.problem;
    const trd_layout *layout = work.layout;
    work.cut.pool = work.scratch;
    work.parts = TRD_NEW(pool, layout->parts, trd_part);
    *loads = (trd_loads){.parts = work.parts, .count = layout->parts};
    TRD_TRY(trd_pool_check(pool, "the loads", work.error));
    TRD_TRY(trd_ask_amounts(work.local_block, (trd_boxes){layout->boxes, layout->parts}, NULL, pool,
                            contents));
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_amount *content = &(*contents)[part];
        work.parts[part].weight = trd_weight_with_land(problem, &layout->boxes[part], content);
        work.parts[part].cells = content->count;
    }
    TRD_TRY(problem->stencil.ghosts ? tally_ghosts(&work) : TOROID_OK);
    for (int axis = 0; axis < problem->geometry.axes && !problem->stencil.ghosts; axis++) {
        TRD_TRY(tally_axis(&work, axis));
    }
    return trd_loads_finish(problem, &work.cut, pool, loads, work.error);
}

static toroid_status measure_phases(measurement work, trd_pool *pool, trd_loads *loads)
{
    trd_loads *phases = TRD_NEW(pool, work.problem->phases.count, trd_loads);
    TRD_TRY(trd_pool_check(pool, "the loads", work.error));
    for (int phase = 0; phase < work.problem->phases.count; phase++) {
        const trd_local_block block = trd_local_block_of_phase(work.local_block, phase);
        trd_amount *contents = NULL;
        measurement alone = work;
        alone.local_block = &block;
        trd_pool_free(work.scratch);
        TRD_TRY(measure_loads(alone, pool, &contents, &phases[phase]));
    }
    trd_combine_phases(work.problem, phases, loads);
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
    const measurement work = {.local_block = search->local_block,
                              .problem = problem,
                              .layout = layout,
                              .scratch = scratch,
                              .error = search->error};
    trd_amount *contents = NULL;
    *measured = (trd_measured_plan){.moves = {.pairs = {.pool = pool}}};
    TRD_TRY(measure_loads(work, pool, &contents, &measured->loads));
    TRD_TRY(problem->phases.count > 1 ? measure_phases(work, pool, &measured->loads) : TOROID_OK);
    int64_t cells = 0;
    for (int32_t part = 0; part < layout->parts; part++) {
        cells += contents[part].count;
    }
    measured->contents = contents;
    measured->covers = cells == problem->existing;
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
