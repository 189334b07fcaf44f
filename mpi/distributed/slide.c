/* Slides the walls between boxes, on the lattice of all allowed cuts.
 *
 * Each round weighs a band on both sides of every face. From those it foresees the loads of boxes
 * whose walls stay within the bands, and balances them down the tree of cuts. */
#include <math.h>
#include <string.h>

#include "distributed/search.h"
#include "partition/methods/boxes/recover.h"

enum { LOW, HIGH };
enum { INSIDE, OUTSIDE };
/* Up to so many parts, both roundings of each wall are followed down to the leaves. */
enum { MOST_LOOKED_AHEAD = 16, MOST_SETBACKS = 3 };

static const double first_reach = 0.15;
static const double least_gain = 1e-4;

typedef struct leaf {
    trd_box box;
    trd_part part;
    double speed;
    int32_t band[TRD_AXES];         /* its thickness */
    double density[TRD_AXES][2][2]; /* the weight per layer: by face, and by side of the face */
} leaf;

typedef struct wall {
    int32_t at;       /* when the round began */
    int32_t limit[2]; /* the lowest and highest position */
} wall;

typedef struct slider {
    trd_distributed_search *search;
    const trd_prefix_sums *sums;
    trd_bisection_tree tree;
    leaf *leaves;
    wall *walls; /* one for each node */
    trd_box *boxes;
    trd_box *room;
    double target;
    bool held_back; /* some wall wanted to go beyond its band */
} slider;

static double surface_of(const trd_prefix_sums *sums, const trd_box *box)
{
    double volume = 1;
    double faces = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const double width = (double)(box->high[axis] - box->low[axis]) * sums->axis[axis].block;
        volume *= width;
        faces += (sums->axis[axis].halo + 1e-9) / width;
    }
    return volume * faces;
}

/* Exact for weights that are a product of one factor per axis, each even within the bands. */
static double foresee_load(const slider *work, const leaf *known, const trd_box *box)
{
    double weight = known->part.weight;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        const int32_t growth[] = {known->box.low[axis] - box->low[axis],
                                  box->high[axis] - known->box.high[axis]};
        double gain = 0;
        for (int face = LOW; face <= HIGH; face++) {
            gain += growth[face] * known->density[axis][face][growth[face] > 0 ? OUTSIDE : INSIDE];
        }
        weight += known->part.weight > 0 ? gain * weight / known->part.weight : gain;
    }
    const double growth = surface_of(work->sums, box) / surface_of(work->sums, &known->box);
    return known->part.load + (weight - known->part.weight) / known->speed +
           known->part.halo * (growth - 1);
}

typedef struct tally {
    double work; /* load times speed */
    double speed;
} tally;

static void add_loads(const slider *work, const trd_box_region *region, trd_tree_node *node,
                      tally *totals)
{
    if (region->parts == 1) {
        const leaf *known = &work->leaves[region->first];
        totals->work += foresee_load(work, known, &region->box) * known->speed;
        totals->speed += known->speed;
        return;
    }
    for (int side = LOW; side <= HIGH; side++) {
        const trd_box_region half = trd_side_of(region, node, side);
        add_loads(work, &half, trd_child(node, side), totals);
    }
}

/* The mean load on one side of a wall, or the target if that is more. */
static double side_load(const slider *work, const trd_box_region *region, trd_tree_node *node,
                        int side)
{
    const trd_box_region half = trd_side_of(region, node, side);
    tally totals = {0, 0};
    add_loads(work, &half, trd_child(node, side), &totals);
    return fmax(totals.work / totals.speed, work->target);
}

/* Finds the two neighbouring positions between which the heavier side stops being so; the better
 * comes first. */
static void bracket(slider *work, const trd_box_region *region, trd_tree_node *node, int32_t *best)
{
    const wall *own = &work->walls[node - work->tree.nodes];
    node->at = own->at;
    const int heavy = side_load(work, region, node, HIGH) > side_load(work, region, node, LOW);
    const int32_t way = heavy == HIGH ? 1 : -1;
    int32_t short_of = -1;
    int32_t past = (own->limit[heavy] - own->at) * way + 1;
    const int32_t beyond = past;
    double loads[] = {HUGE_VAL, HUGE_VAL};
    while (past - short_of > 1) {
        const int32_t steps = short_of < 0 ? 0 : short_of + (past - short_of) / 2;
        node->at = own->at + way * steps;
        const double giving = side_load(work, region, node, heavy);
        const double taking = side_load(work, region, node, !heavy);
        *(giving > taking ? &short_of : &past) = steps;
        loads[giving <= taking] = fmax(giving, taking);
    }
    work->held_back |= past == beyond && short_of > 0;
    const int32_t ends[] = {TRD_MAX(short_of, 0), TRD_MIN(past, beyond - 1)};
    const int better = loads[1] < loads[0];
    best[0] = own->at + way * ends[better];
    best[1] = own->at + way * ends[!better];
}

/* Returns the largest load that is foreseen. */
static double balance(slider *work, const trd_box_region *region, trd_tree_node *node)
{
    if (region->parts == 1) {
        return fmax(foresee_load(work, &work->leaves[region->first], &region->box), work->target);
    }
    int32_t positions[2];
    bracket(work, region, node, positions);
    const bool both = region->parts <= MOST_LOOKED_AHEAD && positions[0] != positions[1];
    const size_t bytes = both ? (size_t)(region->parts - 1) * sizeof *node : 0;
    trd_tree_node kept[MOST_LOOKED_AHEAD];
    double largest[] = {0, 0};
    for (int turn = 0; turn <= both; turn++) {
        memcpy(kept, node, bytes);
        node->at = positions[turn];
        for (int side = LOW; side <= HIGH; side++) {
            const trd_box_region half = trd_side_of(region, node, side);
            largest[turn] = fmax(largest[turn], balance(work, &half, trd_child(node, side)));
        }
    }
    if (both && largest[1] < largest[0]) {
        return largest[1];
    }
    memcpy(node, kept, bytes);
    return largest[0];
}

/* The wall, or NULL, at each face of a region. */
typedef struct faces {
    wall *wall[TRD_AXES][2];
} faces;

/* Each face may take its share of what the box has beyond the least width. */
static void limit_by_leaf(const slider *work, const leaf *known, const faces *around)
{
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        const int32_t low = known->box.low[axis];
        const int32_t high = known->box.high[axis];
        const int32_t spare = TRD_MAX(0, TRD_MIN(high - trd_first_end(work->sums, axis, low),
                                                 trd_last_start(work->sums, axis, high) - low));
        wall *below = around->wall[axis][LOW];
        wall *above = around->wall[axis][HIGH];
        const int32_t shared = above == NULL ? spare : below == NULL ? 0 : spare / 2;
        if (below != NULL) {
            below->limit[HIGH] =
                TRD_MIN(below->limit[HIGH], low + TRD_MIN(shared, known->band[axis]));
        }
        if (above != NULL) {
            above->limit[LOW] =
                TRD_MAX(above->limit[LOW], high - TRD_MIN(spare - shared, known->band[axis]));
        }
    }
}

static void limit_walls(const slider *work, const trd_box_region *region, trd_tree_node *node,
                        const faces *around)
{
    if (region->parts == 1) {
        limit_by_leaf(work, &work->leaves[region->first], around);
        return;
    }
    wall *own = &work->walls[node - work->tree.nodes];
    *own = (wall){node->at, {0, INT32_MAX}};
    for (int side = LOW; side <= HIGH; side++) {
        const trd_box_region half = trd_side_of(region, node, side);
        faces inner = *around;
        inner.wall[node->axis][!side] = own;
        limit_walls(work, &half, trd_child(node, side), &inner);
    }
}

/* `kind` counts through the axes, their faces, and the sides of a face. The grid's own ends stay.
 */
static trd_box band_of(const trd_prefix_sums *sums, const leaf *known, int kind)
{
    const int axis = kind / 4;
    const int face = kind / 2 % 2;
    const int32_t side = sums->lattice.side[axis];
    const int32_t at = face == LOW ? known->box.low[axis] : known->box.high[axis];
    const int32_t thickness = at > 0 && at < side ? known->band[axis] : 0;
    const bool upwards = (face == HIGH) == (kind % 2 == OUTSIDE);
    trd_box band = known->box;
    band.low[axis] = upwards ? at : TRD_MAX(at - thickness, 0);
    band.high[axis] = upwards ? TRD_MIN(at + thickness, side) : at;
    return band;
}

static toroid_status weigh_bands(slider *work, const trd_loads *loads, double reach,
                                 trd_pool *scratch)
{
    const trd_prefix_sums *sums = work->sums;
    const int kinds = 4 * sums->lattice.axes;
    const int32_t count = loads->count * kinds;
    const trd_layout bands = {.parts = count, .boxes = TRD_NEW(scratch, count, trd_box)};
    TRD_TRY(trd_pool_check(scratch, "the bands along the walls", work->search->error));
    for (int32_t at = 0; at < loads->count; at++) {
        const int32_t part = work->tree.part_of_leaf[at];
        leaf *known = &work->leaves[at];
        *known = (leaf){.box = work->boxes[part],
                        .part = loads->parts[part],
                        .speed = trd_speed_of(&sums->request->problem, part)};
        for (int kind = 0; kind < kinds; kind++) {
            const int32_t width = known->box.high[kind / 4] - known->box.low[kind / 4];
            known->band[kind / 4] = (int32_t)ceil(reach * width);
            bands.boxes[at * kinds + kind] = band_of(sums, known, kind);
        }
    }
    const trd_layout real = trd_layout_on_grid(sums, &bands, scratch);
    TRD_TRY(trd_pool_check(scratch, "the bands along the walls", work->search->error));
    trd_amount *amounts = NULL;
    TRD_TRY(trd_ask_amounts(work->search->local_block, (trd_boxes){real.boxes, count}, NULL,
                            scratch, &amounts));
    for (int32_t at = 0; at < count; at++) {
        const int axis = at % kinds / 4;
        const int32_t layers = bands.boxes[at].high[axis] - bands.boxes[at].low[axis];
        /* A band of land alone is trimmed off, unless the boxes must cover the grid. */
        const bool kept = amounts[at].count > 0 || sums->request->method->covers_grid;
        const double weight =
            kept ? trd_weight_with_land(&sums->request->problem, &real.boxes[at], &amounts[at]) : 0;
        work->leaves[at / kinds].density[axis][at / 2 % 2][at % 2] = weight / TRD_MAX(layers, 1);
    }
    return TOROID_OK;
}

static double target_of(const trd_problem *problem, const trd_loads *loads, double slack)
{
    tally totals = {0, 0};
    for (int32_t part = 0; part < loads->count; part++) {
        totals.work += loads->parts[part].load * trd_speed_of(problem, part);
        totals.speed += trd_speed_of(problem, part);
    }
    const double mean = totals.work / totals.speed;
    return slack > 0 ? mean + slack * (loads->cost - mean) : 0;
}

static toroid_status offer_tree(slider *work, trd_pool *scratch, trd_measured_plan *measured)
{
    const trd_layout on_lattice = {.parts = work->tree.root.parts, .boxes = work->boxes};
    trd_boxes_by_part(&work->tree, work->tree.nodes, work->room, work->boxes);
    const trd_layout layout = trd_layout_on_grid(work->sums, &on_lattice, scratch);
    TRD_TRY(trd_pool_check(scratch, "the boxes", work->search->error));
    return trd_offer_trimmed(work->search, &layout, scratch, measured);
}

/* False if no wall moved. */
static bool move_walls(slider *work)
{
    work->held_back = false;
    limit_walls(work, &work->tree.root, work->tree.nodes, &(faces){0});
    balance(work, &work->tree.root, work->tree.nodes);
    for (int32_t node = 0; node < work->tree.root.parts - 1; node++) {
        if (work->tree.nodes[node].at != work->walls[node].at) {
            return true;
        }
    }
    return false;
}

/* While some wall is held back, a round may raise the cost: the box behind that wall has yet to
 * pass its gain on. So the bands narrow only once they are wide enough, or the cost stands still.
 */
static toroid_status slide(slider *work, double slack, trd_pool *scratch)
{
    trd_distributed_search *search = work->search;
    const int rounds = (int)trd_by_effort(search->run, 10, 16, 30);
    trd_measured_plan measured;
    TRD_TRY(offer_tree(work, scratch, &measured));
    work->target = target_of(&search->request->problem, &measured.loads, slack);
    double reach = first_reach;
    for (int round = 0, setbacks = 0; round < rounds && setbacks < MOST_SETBACKS; round++) {
        TRD_TRY(weigh_bands(work, &measured.loads, reach, scratch));
        if (!move_walls(work) || trd_run_poll(search->run)) {
            break;
        }
        const double before = measured.loads.cost;
        trd_pool_free(scratch);
        TRD_TRY(offer_tree(work, scratch, &measured));
        const double gain = 1 - measured.loads.cost / before;
        setbacks += !(gain > least_gain);
        reach /= work->held_back && fabs(gain) > least_gain ? 1.1 : 4;
    }
    return TOROID_OK;
}

toroid_status trd_slide_walls(trd_distributed_search *search, const trd_layout *layout,
                              double slack)
{
    trd_pool pool = {0};
    trd_pool scratch = {0};
    slider work = {.search = search,
                   .sums = &search->sums,
                   .leaves = TRD_NEW(&pool, layout->parts, leaf),
                   .walls = TRD_NEW(&pool, layout->parts, wall),
                   .boxes = TRD_NEW(&pool, layout->parts, trd_box),
                   .room = TRD_NEW(&pool, layout->parts, trd_box)};
    const trd_layout start = trd_layout_on_lattice(work.sums, layout, &pool);
    const bool slides = !pool.failed && trd_recover_tree(work.sums, start.boxes, &pool, &work.tree);
    toroid_status status = trd_pool_check(&pool, "the tree of cuts", search->error);
    if (slides && status == TOROID_OK) {
        status = slide(&work, slack, &scratch);
    }
    trd_pool_free(&scratch);
    trd_pool_free(&pool);
    return status;
}
