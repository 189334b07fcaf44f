/* The direct bounds, with their hypotheses. */
#include <assert.h>
#include <math.h>

#include "partition/bounds/bounds.h"
#include "partition/bounds/phases.h"
#include "partition/methods/rectilinear/exact/exact.h"

/* Without holes the grid is in one piece, so each of two or more parts has a neighbour. */
static toroid_status add_neighbour(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    (void)scratch;
    (void)error;
    const trd_request *request = search->request;
    if (request->parts > 1 && !request->may_be_empty) {
        search->bound.value += trd_neighbour_load(&request->problem);
    }
    return TOROID_OK;
}

/* Whatever else a load holds, the parts share out the cells, and one of them has the heaviest. */
static toroid_status share_weight(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    (void)scratch;
    (void)error;
    const trd_problem *problem = &search->request->problem;
    const trd_speeds speeds = trd_speeds_of(search->request);
    const trd_box whole = trd_whole_box(&search->sums->lattice);
    trd_bound_raise(&search->bound, problem,
                    trd_weight_of_cells(search->sums, &whole) / speeds.total,
                    "the total weight over the parts", false);
    trd_bound_raise(&search->bound, problem,
                    trd_in_units(problem, problem->heaviest) / speeds.fastest, "the heaviest cell",
                    false);
    return TOROID_OK;
}

typedef struct bound_row {
    toroid_status (*raise)(trd_search *search, trd_pool *scratch, toroid_error *error);
    trd_bound_stage stage;
    bool costly; /* it takes further passes over the cells, and further memory */
    /* The features under which it is proven. Add one only with a proof in the bound's own file. */
    trd_features holds_with;
} bound_row;

/* A fold only adds edges, and so lowers no load: a bound that sees the edges of the lines alone
 * holds with it. The bound on neighbours follows the fold where it looks for bodies of cells. */
enum { EDGES = TRD_EDGE_MODEL | TRD_FOLD };

/* A bound for a class holds for the fewer plans that "max-size" and "strips" leave of it. */
enum { CLASSES = TRD_CLASSES | TRD_MAX_SIZE | TRD_STRIPS };

/* The rows before add_neighbour must leave out the cost per neighbour. */
static const bound_row bounds[] = {
    {trd_phase_bound, TRD_BEFORE_SUMS, false, UINT32_MAX}, /* it asks this table for each phase */
    {trd_entropy_bound, TRD_BEFORE_SUMS, false, EDGES | CLASSES},
    {trd_speed_class_bound, TRD_BEFORE_SUMS, true, EDGES | CLASSES},
    {trd_scan_bound, TRD_WITH_SUMS, false, EDGES | CLASSES | TRD_SPARSE},
    {trd_heavy_cell_bound, TRD_WITH_SUMS, false, EDGES | CLASSES | TRD_SPARSE},
    {trd_cap_bound, TRD_WITH_SUMS, false, EDGES | CLASSES | TRD_GHOSTS | TRD_LAND_WEIGHT},
    {add_neighbour, TRD_WITH_SUMS, false,
     (EDGES & ~TRD_HOLES) | (CLASSES & ~TRD_DROP_LAND) | TRD_SPARSE},
    {trd_neighbour_bound, TRD_WITH_SUMS, true, EDGES | CLASSES},
    {trd_rectilinear_bound, TRD_WITH_SUMS, false, EDGES | CLASSES | TRD_SPARSE},
    {share_weight, TRD_WITH_SUMS, false, EDGES | CLASSES | TRD_GHOSTS | TRD_LAND_WEIGHT},
};

static bool applies(const bound_row *row, const trd_search *search)
{
    const trd_request *request = search->request;
    const bool hurried =
        search->run->effort == TRD_FAST && request->problem.geometry.cells > 1 << 20;
    return (request->features & ~row->holds_with) == 0 && !(row->costly && hurried);
}

toroid_status trd_direct_bounds(trd_search *search, trd_bound_stage stage, toroid_error *error)
{
    assert(stage == TRD_BEFORE_SUMS || search->sums != NULL);
    if (stage == TRD_BEFORE_SUMS) {
        search->bound = (trd_bound){0, "no load is negative", false};
    }
    for (int at = 0; at < TRD_COUNT(bounds); at++) {
        if (bounds[at].stage == stage && applies(&bounds[at], search)) {
            trd_pool scratch = {0};
            const toroid_status status = bounds[at].raise(search, &scratch, error);
            trd_pool_free(&scratch);
            TRD_TRY(status);
        }
    }
    if (stage == TRD_WITH_SUMS) {
        trd_note_bound(search, search->bound.value);
    }
    return TOROID_OK;
}
