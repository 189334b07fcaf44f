#include "partition/problem/features.h"

#include <assert.h>

#include "base/arithmetic.h"

static const trd_feature features[] = {
    {TRD_PROCESS_GRID, TRD_OPTION_GRID, "--grid", true},
    {TRD_SYMMETRIC, TRD_OPTION_SYMMETRIC, "--symmetric", true},
    {TRD_DROP_LAND, TRD_OPTION_DROP_LAND, "--drop-land", true},
    {TRD_EQUAL_TILES, TRD_OPTION_TILES, "--tiles", true},
    {TRD_CONNECTED, TRD_OPTION_CONNECTED, "--connected", true},
    {TRD_MIN_WIDTH, TRD_OPTION_MIN_WIDTH, "--min-width", true},
    {TRD_MAX_SIZE, TRD_OPTION_MAX_SIZE, "--max-size", true},
    {TRD_STRIPS, TRD_OPTION_STRIPS, "--strips", true},
    {TRD_WRAP, TRD_OPTION_WRAP, "--wrap", true},
    {TRD_BLOCKS, TRD_OPTION_BLOCK, "--block", true},
    {TRD_BLOCKS, TRD_OPTION_NO_CUT, "--no-cut", true},
    {TRD_MAX_CELLS, TRD_OPTION_MAX_CELLS, "--max-cells", true},

    {TRD_GRAPH, TRD_NO_OPTION, "a graph", false},
    {TRD_SPARSE, TRD_NO_OPTION, "a sparse matrix", false},
    {TRD_HOLES, TRD_NO_OPTION, "a grid with holes", false},
    {TRD_PERIODIC_AXES, TRD_NO_OPTION, "a periodic axis", false},
    {TRD_FOLD, TRD_NO_OPTION, "--fold", false},
    {TRD_GHOSTS, TRD_OPTION_STENCIL, "--stencil", false},
    {TRD_WIDE_BINS, TRD_NO_OPTION, "bins that are wider than --cutoff", false},
    {TRD_LAND_WEIGHT, TRD_OPTION_LAND_WEIGHT, "--land-weight", false},
    {TRD_EDGE_WEIGHTS, TRD_NO_OPTION, "--edge-weights", false},
    {TRD_SPEEDS, TRD_NO_OPTION, "--speeds", false},
    {TRD_PHASES, TRD_NO_OPTION, "--phases", false},
    {TRD_MACHINE, TRD_NO_OPTION, "--machine", false},
    {TRD_NEIGHBOUR_COST, TRD_OPTION_NEIGHBOUR_COST, "--neighbour-cost", false},
};

const trd_feature *trd_feature_at(int index)
{
    return index < TRD_COUNT(features) ? &features[index] : NULL;
}

/* An option that is set to its default asks for nothing. */
static bool asks_for(const toroid_options *options, trd_option_id id)
{
    const trd_option *option = trd_option_of(id);
    if (!trd_option_is_set(options, id) || *option->fallback == '\0') {
        return trd_option_is_set(options, id);
    }
    return option->kind == TRD_CHOICE ? !trd_option_equals(options, id, option->fallback)
                                      : trd_option_real(options, id) != trd_option_real(NULL, id);
}

trd_features trd_features_of_options(const toroid_options *options)
{
    trd_features present = 0;
    for (int at = 0; at < TRD_COUNT(features); at++) {
        if (features[at].option != TRD_NO_OPTION && asks_for(options, features[at].option)) {
            present |= features[at].bit;
        }
    }
    return present;
}

trd_features trd_features_of_problem(const trd_problem *problem)
{
    trd_features present = 0;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        present |= problem->geometry.periodic[axis] ? TRD_PERIODIC_AXES : 0;
    }
    present |= trd_has_fold(&problem->stencil) ? TRD_FOLD : 0;
    present |= problem->grid->sparse ? TRD_SPARSE : 0;
    present |= problem->grid->adjacency != NULL ? TRD_GRAPH : 0;
    present |= problem->particles != NULL ? TRD_GHOSTS : 0;
    present |= problem->wide_bins ? TRD_WIDE_BINS : 0;
    present |= problem->has_holes ? TRD_HOLES : 0;
    present |= problem->has_edge_weights ? TRD_EDGE_WEIGHTS : 0;
    present |= problem->phases.count > 1 ? TRD_PHASES : 0;
    present |= problem->speed != NULL ? TRD_SPEEDS : 0;
    return present;
}

const trd_feature *trd_feature_beyond(trd_features present, trd_features allowed)
{
    for (int at = 0; at < TRD_COUNT(features); at++) {
        if (present & ~allowed & features[at].bit) {
            return &features[at];
        }
    }
    assert((present & ~allowed) == 0);
    return NULL;
}
