/* Recursive bisection that weighs every phase. A cut that halves a sum of the phases may leave all
 * of one phase on one side, which no later cut can mend. */
#ifndef TRD_PARTITION_METHODS_PHASE_BOXES_H
#define TRD_PARTITION_METHODS_PHASE_BOXES_H

#include "partition/bounds/phases.h"

enum { TRD_ANY_BOXES = -1 };

/* `phases` holds the problem of each phase alone. The boxes are jagged, with strips that divide
 * `first_axis` of the lattice, unless that is TRD_ANY_BOXES. False if it found none. They may still
 * break a constraint. */
bool trd_bisect_phases(const trd_search *search, const trd_blend_problem *phases, int first_axis,
                       trd_box *boxes);

#endif
