/* Which range to halve, and where. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_EXACT_BRANCH_H
#define TRD_PARTITION_METHODS_RECTILINEAR_EXACT_BRANCH_H

#include "partition/methods/rectilinear/exact/region.h"

typedef struct trd_cut_branch {
    int axis;
    int32_t cut;
    trd_range halves[2];
} trd_cut_branch;

/* False if every cut is fixed. */
bool trd_choose_branch(trd_search_node *node, trd_cut_branch *branch);

#endif
