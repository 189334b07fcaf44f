#include "partition/methods/phase_boxes.h"

#include <math.h>

typedef struct phase_bisection {
    const trd_search *search;
    const trd_blend_problem *phases;
    int first_axis;
    trd_box *boxes;
    int64_t work;
} phase_bisection;

/* A box, and the consecutive parts that are to share it. */
typedef struct phase_region {
    trd_box box;
    int32_t first;
    int32_t parts;
    int turn; /* jagged boxes cannot go back to the axes before this one in their order */
} phase_region;

typedef struct phase_cut {
    int turn;
    int32_t at;
    int32_t parts; /* on the low side */
    double cost;   /* infinite if there is no cut */
} phase_cut;

/* The largest load in each phase, in the user's weights. */
typedef struct peaks {
    double load[TRD_MOST_PHASES];
} peaks;

static int axis_of(const phase_bisection *work, int turn)
{
    return (TRD_MAX(work->first_axis, 0) + turn) % work->search->sums->lattice.axes;
}

/* Some part reaches a phase's bound in any case, so a load below it only breaks ties. */
static double cost_of(const phase_bisection *work, const peaks *found)
{
    const trd_phases *phases = &work->search->request->problem.phases;
    double cost = 0;
    double sum = 0;
    for (int phase = 0; phase < phases->count; phase++) {
        const trd_blend_problem *alone = &work->phases[phase];
        const double bound = alone->search.bound.value / alone->request.problem.scale;
        cost = trd_cost_with_phase(phases->add, cost, TRD_MAX(found->load[phase], bound));
        sum += found->load[phase];
    }
    return cost + sum / 64;
}

static phase_region side_of(const phase_bisection *work, phase_region region, phase_cut cut,
                            int side)
{
    const int axis = axis_of(work, cut.turn);
    *(side == 0 ? &region.box.high[axis] : &region.box.low[axis]) = cut.at;
    region.first += side == 0 ? 0 : cut.parts;
    region.parts = side == 0 ? cut.parts : region.parts - cut.parts;
    region.turn = work->first_axis == TRD_ANY_BOXES ? 0 : cut.turn;
    return region;
}

/* The parts on one side of a cut. */
typedef struct side_parts {
    int32_t count;
    double speed;
    double caps;
    double room; /* the most boxes that one slab has room for */
} side_parts;

static side_parts parts_of(const phase_bisection *work, phase_region side, int axis)
{
    const trd_request *request = work->search->request;
    side_parts sum = {side.parts, 0, 0, 1};
    for (int32_t part = side.first; part < side.first + side.parts; part++) {
        sum.speed += trd_speed_of(&request->problem, part);
        sum.caps += trd_cap_of(request, part);
    }
    for (int turn = side.turn; turn < work->search->sums->lattice.axes; turn++) {
        const int other = axis_of(work, turn);
        const int32_t slabs =
            trd_most_slabs(work->search->sums, other, side.box.low[other], side.box.high[other]);
        sum.room *= other != axis ? slabs : 1;
    }
    return sum;
}

/* The best place for a cut with the given turn and parts, if each side shared its content evenly.
 */
static phase_cut place_cut(phase_bisection *work, const phase_region *region, phase_cut best)
{
    const trd_request *request = work->search->request;
    const int count = request->problem.phases.count;
    const int axis = axis_of(work, best.turn);
    const int32_t low = region->box.low[axis];
    const int32_t high = region->box.high[axis];
    const side_parts sides[] = {parts_of(work, side_of(work, *region, best, 0), axis),
                                parts_of(work, side_of(work, *region, best, 1), axis)};
    trd_axis_scan scans[TRD_MOST_PHASES];
    trd_prefix ends[TRD_MOST_PHASES][2];
    for (int phase = 0; phase < count; phase++) {
        trd_scan_open(&scans[phase], &work->phases[phase].sums, &region->box, axis);
        ends[phase][0] = trd_prefix_at(&scans[phase], low);
        ends[phase][1] = trd_prefix_at(&scans[phase], high);
    }
    for (int32_t at = low + 1; at < high; at++) {
        peaks found = {{0}};
        bool fits =
            trd_most_slabs(work->search->sums, axis, low, at) * sides[0].room >= sides[0].count &&
            trd_most_slabs(work->search->sums, axis, at, high) * sides[1].room >= sides[1].count;
        for (int phase = 0; phase < count && fits; phase++) {
            const trd_prefix middle = trd_prefix_at(&scans[phase], at);
            const trd_content held[] = {trd_between(&scans[phase], &ends[phase][0], &middle),
                                        trd_between(&scans[phase], &middle, &ends[phase][1])};
            for (int side = 0; side < 2; side++) {
                const double load =
                    trd_shared_load(held[side], sides[side].speed, sides[side].count);
                found.load[phase] =
                    fmax(found.load[phase], load / work->phases[phase].request.problem.scale);
                fits &= held[side].cells <= sides[side].caps &&
                        (request->may_be_empty || held[side].cells >= sides[side].count);
            }
        }
        const double cost = fits ? cost_of(work, &found) : HUGE_VAL;
        best = cost < best.cost ? (phase_cut){best.turn, at, best.parts, cost} : best;
    }
    work->work += (int64_t)(high - low + 8) * count;
    return best;
}

static bool divide(phase_bisection *work, phase_region region, int depth, peaks *found);

static bool divide_sides(phase_bisection *work, phase_region region, phase_cut cut, int depth,
                         peaks *found)
{
    return isfinite(cut.cost) && divide(work, side_of(work, region, cut, 0), depth, found) &&
           divide(work, side_of(work, region, cut, 1), depth, found);
}

/* With a `depth` of 0 it halves the parts, and goes by the estimate. Otherwise it also tries other
 * shares, and judges each cut by the boxes that a search of less depth makes of its sides. */
static phase_cut choose_cut(phase_bisection *work, phase_region region, int depth)
{
    const int32_t parts = region.parts;
    const int32_t shares[] = {parts / 2, parts - parts / 2, parts / 3, parts - parts / 3};
    phase_cut best = {.cost = HUGE_VAL};
    for (int turn = region.turn; turn < work->search->sums->lattice.axes; turn++) {
        for (int at = 0; at < (depth > 0 ? TRD_COUNT(shares) : 2); at++) {
            const bool repeats = at < 2 ? at == 1 && parts % 2 == 0 : parts / 3 == parts / 2;
            if (repeats || shares[at] % parts == 0) {
                continue;
            }
            phase_cut cut = place_cut(work, &region, (phase_cut){turn, 0, shares[at], HUGE_VAL});
            if (depth > 0) {
                peaks found = {{0}};
                cut.cost = divide_sides(work, region, cut, depth - 1, &found)
                               ? cost_of(work, &found)
                               : HUGE_VAL;
            }
            best = cut.cost < best.cost ? cut : best;
        }
    }
    return best;
}

/* Fills in the region's boxes, and takes their loads into `found`. */
static bool divide(phase_bisection *work, phase_region region, int depth, peaks *found)
{
    if (region.parts > 1) {
        return !(depth > 0 && trd_run_poll(work->search->run)) &&
               divide_sides(work, region, choose_cut(work, region, depth), depth, found);
    }
    work->boxes[region.first] = region.box;
    for (int phase = 0; phase < work->search->request->problem.phases.count; phase++) {
        const trd_blend_problem *alone = &work->phases[phase];
        const double load =
            trd_load(&alone->request, trd_box_content(&alone->sums, &region.box), region.first);
        found->load[phase] = fmax(found->load[phase], load / alone->request.problem.scale);
    }
    return true;
}

bool trd_bisect_phases(const trd_search *search, const trd_blend_problem *phases, int first_axis,
                       trd_box *boxes)
{
    const trd_geometry *lattice = &search->sums->lattice;
    const phase_region whole = {trd_whole_box(lattice), 0, search->request->parts, 0};
    phase_bisection work = {search, phases, first_axis, boxes, 0};
    const bool found = divide(&work, whole, 0, &(peaks){{0}});
    /* Each step of depth repeats the work for every cut that it tries, at each level of the tree.
     */
    const double growth = 1 + 2 * lattice->axes * log2(whole.parts);
    double expected = (double)work.work * growth;
    int depth = 0;
    for (; depth < 3 && expected < trd_by_effort(search->run, 3e6, 3e7, 3e8); depth++) {
        expected *= growth;
    }
    return depth > 0 ? divide(&work, whole, depth, &(peaks){{0}}) : found;
}
