/* The load of each part of a partition, against the lower bound. */
#ifndef TRD_PARTITION_OUTPUT_LOAD_CHART_H
#define TRD_PARTITION_OUTPUT_LOAD_CHART_H

#include "draw/canvas.h"
#include "partition/problem/problem.h"
#include "plan/plan.h"

enum { TRD_LOAD_CHART_HEIGHT = 118 };

double trd_load_charts_height(const trd_problem *problem);

/* A chart for each phase, the first in `rect` and the others below it. The ticks lie to the left,
 * as those of a map do. */
void trd_draw_load_charts(trd_canvas *canvas, trd_rect rect, const toroid_plan *plan,
                          const trd_problem *problem, trd_pool *pool);

#endif
