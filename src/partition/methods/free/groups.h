/* Rounds of moves. Before each, the parts are dealt into new groups of near neighbours, so that no
 * border stays shut for long. The groups do not depend on the number of threads. */
#ifndef TRD_PARTITION_METHODS_FREE_GROUPS_H
#define TRD_PARTITION_METHODS_FREE_GROUPS_H

#include "partition/methods/free/moves.h"

enum { TRD_MOST_GROUPS = 64 };

typedef struct trd_group_schedule {
    trd_annealing_state *annealing;
    trd_random *random;
    int32_t count;
    trd_thread_group *groups;
    int64_t border; /* nodes on all the lists */

    struct trd_part_position *positions;
    int32_t *order; /* the parts, group by group */
    int32_t *rank;  /* without coordinates: per part, its place in the queue */
    int32_t *queue;
    int64_t *listed; /* per part, its nodes on the lists */
    int32_t *sorted; /* room for all the lists, part by part */
    int64_t work;    /* of each group in this round */
    double alone_until;
} trd_group_schedule;

/* Sets the cached gains and finds the border. Running out of memory is noted in the state's pool,
 * at the latest by trd_schedule_close, which must follow in any case. */
trd_group_schedule trd_schedule_open(trd_annealing_state *annealing, trd_random *random);
void trd_schedule_close(trd_group_schedule *schedule);

void trd_schedule_run(trd_group_schedule *schedule, trd_run *run, int64_t work);

#endif
