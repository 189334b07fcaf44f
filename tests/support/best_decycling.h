/* Seeded small multigraphs, and their smallest decycling sets by enumeration. */
#ifndef TESTS_SUPPORT_BEST_DECYCLING_H
#define TESTS_SUPPORT_BEST_DECYCLING_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_VERTICES = 16, MOST_EDGES = 72, NO_SET = 99 };

typedef struct small_graph {
    int vertices;
    int64_t edges;
    int64_t ends[2 * MOST_EDGES];
    unsigned pinned;
} small_graph;

/* Sparse and dense, simple or not, with hubs, or with two sides, which makes twins. */
small_graph small_graph_of(int seed);

bool leaves_forest(const small_graph *s, unsigned removed);
/* The size of the smallest set without a vertex of `pinned`, or NO_SET. */
int best_decycling(const small_graph *s, unsigned pinned);

#endif
