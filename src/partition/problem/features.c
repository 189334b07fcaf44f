#include "partition/problem/features.h"

#include <assert.h>

#include "base/arithmetic.h"

static const trd_feature features[] = {
    {TRD_PROCESS_GRID, "grid", "--grid", true},
    {TRD_SYMMETRIC, "symmetric", "--symmetric", true},
    {TRD_DROP_LAND, "drop-land", "--drop-land", true},
    {TRD_EQUAL_TILES, "tiles", "--tiles", true},
    {TRD_CONNECTED, "connected", "--connected", true},
    {TRD_MIN_WIDTH, "min-width", "--min-width", true},
    {TRD_WRAP, "wrap", "--wrap", true},
    {TRD_BLOCKS, "block", "--block", true},
    {TRD_BLOCKS, "no-cut", "--no-cut", true},
    {TRD_MAX_CELLS, "max-cells", "--max-cells", true},

    {TRD_SPARSE, NULL, "a sparse matrix", false},
    {TRD_HOLES, NULL, "a grid with holes", false},
    {TRD_PERIODIC_AXES, NULL, "a periodic axis", false},
    {TRD_EDGE_WEIGHTS, NULL, "--edge-weights", false},
    {TRD_SPEEDS, NULL, "--speeds", false},
    {TRD_NEIGHBOUR_COST, "neighbour-cost", "--neighbour-cost", false},
};

const trd_feature *trd_feature_at(int index)
{
    return index < TRD_COUNT(features) ? &features[index] : NULL;
}

/* An option that is set to its default asks for nothing. */
static bool asks_for(const toroid_options *options, const char *name)
{
    const trd_option *option = trd_option_named(name);
    if (!trd_option_is_set(options, name) || *option->fallback == '\0') {
        return trd_option_is_set(options, name);
    }
    return option->kind == TRD_CHOICE
               ? !trd_option_equals(options, name, option->fallback)
               : trd_option_real(options, name) != trd_option_real(NULL, name);
}

trd_features trd_features_of_options(const toroid_options *options)
{
    trd_features present = 0;
    for (int at = 0; at < TRD_COUNT(features); at++) {
        if (features[at].option != NULL && asks_for(options, features[at].option)) {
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
    present |= problem->grid->sparse ? TRD_SPARSE : 0;
    present |= problem->has_holes ? TRD_HOLES : 0;
    present |= problem->has_edge_weights ? TRD_EDGE_WEIGHTS : 0;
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
