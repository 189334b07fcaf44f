/* Numbers the groups of processors for the exact searches. Processors of equal speed are of one
 * kind, and a group's number has a digit per kind: how many of them it holds. So the numbers of two
 * groups add up to that of their union, and a group comes after all that it contains. */
#ifndef TRD_TILE_GROUPS_H
#define TRD_TILE_GROUPS_H

#include "tile/problem.h"

enum { TRD_TILE_MOST_KINDS = 22, TRD_TILE_MOST_GROUPS = 1 << TRD_TILE_MOST_KINDS };

typedef struct trd_tile_groups {
    int kinds;
    int32_t first_rank[TRD_TILE_MOST_KINDS + 1];
    int32_t stride[TRD_TILE_MOST_KINDS + 1];
    int32_t count;
    double *area;
    double *roots; /* the sum of the square roots of a group's areas */
    int32_t taken[TRD_TILE_MOST_KINDS];
} trd_tile_groups;

/* Counts through the groups within one, in ascending order. */
typedef struct trd_tile_subgroup {
    int32_t number;
    int digits;
    struct {
        int32_t value;
        int32_t most;
        int32_t stride;
    } digit[TRD_TILE_MOST_KINDS];
} trd_tile_subgroup;

/* Only for a problem whose trd_tile_splits is finite. */
trd_tile_groups trd_tile_groups_new(const trd_tile_problem *problem, trd_pool *pool);

/* The kind of a group's largest member. */
int trd_tile_top_kind(const trd_tile_groups *groups, int32_t group);

static inline bool trd_tile_is_single(const trd_tile_groups *groups, int32_t group)
{
    return groups->stride[trd_tile_top_kind(groups, group)] == group;
}

/* The next rank of a kind that no leaf has been made of. */
static inline int32_t trd_tile_take_rank(trd_tile_groups *groups, int kind)
{
    return groups->first_rank[kind] + groups->taken[kind]++;
}

/* Starts at the empty group. */
trd_tile_subgroup trd_tile_subgroups(const trd_tile_groups *groups, int32_t group);

/* False after the whole group. */
static inline bool trd_tile_next_subgroup(trd_tile_subgroup *part)
{
    for (int at = 0; at < part->digits; at++) {
        if (part->digit[at].value < part->digit[at].most) {
            part->digit[at].value++;
            part->number += part->digit[at].stride;
            return true;
        }
        part->number -= part->digit[at].value * part->digit[at].stride;
        part->digit[at].value = 0;
    }
    return false;
}

/* Gives each way to split `group` in two once; the other half is `group` - part->number. */
static inline bool trd_tile_next_split(trd_tile_subgroup *part, int32_t group)
{
    return trd_tile_next_subgroup(part) && 2 * part->number <= group;
}

#endif
