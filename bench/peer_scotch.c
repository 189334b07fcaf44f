#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* It needs the headers above. */
#include <scotch.h>

#include "graph.h"

_Static_assert(sizeof(SCOTCH_Num) == sizeof(int32_t), "Scotch must be built with 32-bit indices");

static bool partition(const graph *cells, int setting, int32_t *part, result *outcome)
{
    SCOTCH_Graph built;
    SCOTCH_Strat strategy;
    setenv("SCOTCH_PTHREAD_NUMBER", "1", 1);
    SCOTCH_graphInit(&built);
    SCOTCH_stratInit(&strategy);
    bool sound = SCOTCH_graphBuild(&built, 0, cells->vertices, cells->first, NULL, cells->weight,
                                   NULL, cells->first[cells->vertices], cells->neighbour,
                                   cells->edge_weight) == 0 &&
                 SCOTCH_graphCheck(&built) == 0;
    if (sound && setting > 0) {
        sound = SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATBALANCE, cells->parts, 0.001) == 0;
    }
    SCOTCH_randomReset();
    clock_start(outcome);
    sound = sound && SCOTCH_graphPart(&built, cells->parts, &strategy, part) == 0;
    clock_stop(outcome);
    SCOTCH_stratExit(&strategy);
    SCOTCH_graphExit(&built);
    return sound;
}

const peer scotch_peer = {"Scotch", {"default", "balance, 0.1%"}, partition};
