/* What a request has beyond a dense grid of cells with one halo. Methods and bounds each list the
 * features that they can take, so a new one is refused by every method, and turns off every bound,
 * until it is added to their rows. */
#ifndef TRD_PARTITION_PROBLEM_FEATURES_H
#define TRD_PARTITION_PROBLEM_FEATURES_H

#include "partition/problem/problem.h"

/* A set of the bits below. Each has a row in features.c. */
typedef uint32_t trd_features;

enum {
    /* Of the cost. */
    TRD_SPARSE = 1 << 0,
    TRD_HOLES = 1 << 1,
    TRD_PERIODIC_AXES = 1 << 2,
    TRD_EDGE_WEIGHTS = 1 << 3,
    TRD_SPEEDS = 1 << 4,
    TRD_NEIGHBOUR_COST = 1 << 5,
    TRD_PHASES = 1 << 30,
    TRD_MACHINE = 1 << 27,

    /* Of the class of plans. */
    TRD_WRAP = 1 << 6,
    TRD_BLOCKS = 1 << 7,
    TRD_MAX_CELLS = 1 << 8,
    TRD_MIN_WIDTH = 1 << 9,
    TRD_CONNECTED = 1 << 10,
    TRD_PROCESS_GRID = 1 << 11,
    TRD_SYMMETRIC = 1 << 12,
    TRD_EQUAL_TILES = 1 << 13,
    TRD_DROP_LAND = 1 << 14,

    /* Of the cost that a real code pays, and of the plans that it can run. */
    TRD_FOLD = 1 << 20,
    TRD_GHOSTS = 1 << 21,
    TRD_LAND_WEIGHT = 1 << 22,
    TRD_MAX_SIZE = 1 << 23,
    TRD_STRIPS = 1 << 24,
    TRD_WIDE_BINS = 1 << 28,

    /* The cells are the vertices of a graph. */
    TRD_GRAPH = 1 << 29,

    /* All that has a meaning there. */
    TRD_ON_GRAPHS = TRD_GRAPH | TRD_PHASES | TRD_GHOSTS | TRD_HOLES | TRD_SPEEDS |
                    TRD_NEIGHBOUR_COST | TRD_MAX_CELLS | TRD_CONNECTED,

    /* Short names for the rows. Never add to these, or a feature would go unproven. */
    TRD_EDGE_MODEL =
        TRD_HOLES | TRD_PERIODIC_AXES | TRD_EDGE_WEIGHTS | TRD_SPEEDS | TRD_NEIGHBOUR_COST,
    TRD_COMMON_CLASSES = TRD_WRAP | TRD_BLOCKS | TRD_MAX_CELLS,
    TRD_TILE_CLASSES = TRD_PROCESS_GRID | TRD_SYMMETRIC | TRD_EQUAL_TILES | TRD_DROP_LAND,
    TRD_CLASSES = TRD_COMMON_CLASSES | TRD_TILE_CLASSES | TRD_MIN_WIDTH | TRD_CONNECTED
};

typedef struct trd_feature {
    trd_features bit;
    trd_option_id option; /* which asks for it; TRD_NO_OPTION if the problem tells */
    const char *words;    /* for messages */
    bool of_class;        /* it leaves the cost of a given plan as it is */
} trd_feature;

/* NULL beyond the last. A bit may have several rows. */
const trd_feature *trd_feature_at(int index);

trd_features trd_features_of_options(const toroid_options *options);
trd_features trd_features_of_problem(const trd_problem *problem);

/* The first of `present` that is not among `allowed`, or NULL. */
const trd_feature *trd_feature_beyond(trd_features present, trd_features allowed);

#endif
