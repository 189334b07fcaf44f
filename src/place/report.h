/* A placement as a plan. */
#ifndef TRD_PLACE_REPORT_H
#define TRD_PLACE_REPORT_H

#include "place/place.h"

/* As the option "objective" has it. */
const char *trd_goal_name(trd_goal goal);

/* `placing` is as trd_placing_open left it. Every cost is worked out afresh. */
toroid_status trd_plan_of_placement(const trd_placing *placing, const trd_placement *placement,
                                    const toroid_options *options, toroid_plan **plan,
                                    toroid_error *error);

#endif
