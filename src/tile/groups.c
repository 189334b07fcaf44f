#include "tile/groups.h"

#include "tile/methods.h"

/* Rebuilding a tree recurses up to once per processor. */
enum { MOST_PROCESSORS = 2048 };

static int32_t end_of_kind(const trd_tile_problem *problem, int32_t start)
{
    int32_t end = start + 1;
    while (end < problem->count && problem->area[end] == problem->area[start]) {
        end++;
    }
    return end;
}

double trd_tile_splits(const trd_tile_problem *problem)
{
    double groups = 1;
    double splits = 0.5;
    for (int32_t start = 0; start < problem->count;) {
        const int32_t members = end_of_kind(problem, start) - start;
        groups *= members + 1;
        splits *= (members + 1.0) * (members + 2) / 2;
        start += members;
    }
    return groups <= TRD_TILE_MOST_GROUPS && problem->count <= MOST_PROCESSORS ? splits : HUGE_VAL;
}

trd_tile_groups trd_tile_groups_new(const trd_tile_problem *problem, trd_pool *pool)
{
    trd_tile_groups groups = {.stride = {1}};
    for (int32_t start = 0; start < problem->count; groups.kinds++) {
        const int32_t end = end_of_kind(problem, start);
        groups.first_rank[groups.kinds + 1] = end;
        groups.stride[groups.kinds + 1] = groups.stride[groups.kinds] * (end - start + 1);
        start = end;
    }
    groups.count = groups.stride[groups.kinds];
    groups.area = TRD_NEW(pool, groups.count, double);
    groups.roots = TRD_NEW(pool, groups.count, double);
    for (int32_t group = 1; group < groups.count && !pool->failed; group++) {
        const int kind = trd_tile_top_kind(&groups, group);
        const int32_t members = group / groups.stride[kind];
        const int32_t rest = group % groups.stride[kind];
        const double area = problem->area[groups.first_rank[kind]];
        groups.area[group] = groups.area[rest] + members * area;
        groups.roots[group] = groups.roots[rest] + members * sqrt(area);
    }
    return groups;
}

int trd_tile_top_kind(const trd_tile_groups *groups, int32_t group)
{
    int kind = groups->kinds - 1;
    while (kind > 0 && groups->stride[kind] > group) {
        kind--;
    }
    return kind;
}

trd_tile_subgroup trd_tile_subgroups(const trd_tile_groups *groups, int32_t group)
{
    trd_tile_subgroup part = {0};
    for (int kind = 0; kind < groups->kinds; kind++) {
        const int32_t members = group % groups->stride[kind + 1] / groups->stride[kind];
        if (members > 0) {
            part.digit[part.digits].most = members;
            part.digit[part.digits++].stride = groups->stride[kind];
        }
    }
    return part;
}
