/* Any machine as nested groups of processors, such as switches, nodes and sockets. */
#ifndef TRD_MACHINE_LEVELS_H
#define TRD_MACHINE_LEVELS_H

#include "machine/machine.h"

enum { TRD_MOST_LEVELS = 8 };

/* Each group is a run of `order`. Two processors in different groups of a level cost at least that
 * level's `cost`, either way. Costs fall from level to level, and in the last each processor is a
 * group of its own. */
typedef struct trd_levels {
    int count;
    int32_t processors;
    int32_t *order;
    double cost[TRD_MOST_LEVELS];
    int32_t *group[TRD_MOST_LEVELS]; /* per place in `order` */
    int32_t *start[TRD_MOST_LEVELS]; /* per group its first place, and then `processors` */
} trd_levels;

/* Of the processors that `chosen` marks, or of all if that is NULL. Running out of memory is noted
 * in the pool. */
trd_levels trd_levels_of(const toroid_machine *machine, const bool *chosen, trd_pool *pool);

/* Between two processors; infinite if there is only one. */
double trd_least_cost(const toroid_machine *machine);

static inline int32_t trd_groups_at(const trd_levels *levels, int level)
{
    return levels->group[level][levels->processors - 1] + 1;
}

#endif
