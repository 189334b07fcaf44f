/* Rounds of moves. Before each, the parts are dealt into new teams of near neighbours, so that no
 * border stays shut for long. The teams do not depend on the number of threads. */
#ifndef TRD_PARTITION_METHODS_FREE_GROUPS_H
#define TRD_PARTITION_METHODS_FREE_GROUPS_H

#include "partition/methods/free/moves.h"

enum { TRD_MOST_TEAMS = 64 };

typedef struct trd_league {
    trd_arena *arena;
    trd_random *random;
    int32_t count;
    trd_team *teams;
    int64_t border; /* nodes on all the lists */

    struct trd_seat *seats;
    int32_t *order;  /* the parts, team by team */
    int64_t *listed; /* per part, its nodes on the lists */
    int32_t *sorted; /* room for all the lists, part by part */
    int64_t work;    /* of each team in this round */
    double alone_until;
} trd_league;

/* Sets the grips and finds the border. Running out of memory is noted in the state's pool, at the
 * latest by trd_league_close, which must follow in any case. */
trd_league trd_league_open(trd_arena *arena, trd_random *random);
void trd_league_close(trd_league *league);

void trd_league_play(trd_league *league, trd_run *run, int64_t work);

#endif
