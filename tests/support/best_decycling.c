#include "support/best_decycling.h"

#include <string.h>

#include "base/random.h"

small_graph small_graph_of(int seed)
{
    trd_random random = trd_random_new((uint64_t)seed, 0);
    small_graph s = {.vertices = trd_random_between(&random, 4, MOST_VERTICES - 2)};
    const int wanted = trd_random_between(&random, s.vertices, (2 + seed % 4) * s.vertices);
    const int kind = trd_random_below(&random, 6);
    const int few = trd_random_between(&random, 2, 4);
    bool joined[MOST_VERTICES][MOST_VERTICES] = {{false}};
    for (int at = 0; at < wanted; at++) {
        const bool narrow = kind == 1 || (kind == 2 && at % 2 == 0);
        const int a = trd_random_below(&random, narrow ? few : s.vertices);
        const int b = trd_random_below(&random, s.vertices);
        if (kind == 0 || (a != b && (!joined[a][b] || (kind == 3 && at % 3 == 0)))) {
            joined[a][b] = joined[b][a] = true;
            s.ends[2 * s.edges] = a < b ? a : b;
            s.ends[2 * s.edges++ + 1] = a < b ? b : a;
        }
    }
    for (int count = seed % 3 == 0 ? trd_random_below(&random, 5) : 0; count > 0; count--) {
        s.pinned |= 1U << trd_random_below(&random, s.vertices);
    }
    return s;
}

static int top_of(const int *above, int64_t vertex)
{
    return above[vertex] < 0 ? (int)vertex : top_of(above, above[vertex]);
}

bool leaves_forest(const small_graph *s, unsigned removed)
{
    int above[MOST_VERTICES];
    memset(above, -1, sizeof above);
    for (const int64_t *ends = s->ends; ends < s->ends + 2 * s->edges; ends += 2) {
        if ((removed >> ends[0] | removed >> ends[1]) & 1) {
            continue;
        }
        const int a = top_of(above, ends[0]);
        const int b = top_of(above, ends[1]);
        if (a == b) {
            return false;
        }
        above[a] = b;
    }
    return true;
}

int best_decycling(const small_graph *s, unsigned pinned)
{
    int best = NO_SET;
    for (unsigned removed = 0; removed < 1U << s->vertices; removed++) {
        if (!(removed & pinned) && __builtin_popcount(removed) < best &&
            leaves_forest(s, removed)) {
            best = __builtin_popcount(removed);
        }
    }
    return best;
}
