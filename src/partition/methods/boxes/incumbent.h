/* Keeps the best of the lists of boxes that the searches come up with. */
#ifndef TRD_PARTITION_METHODS_BOXES_INCUMBENT_H
#define TRD_PARTITION_METHODS_BOXES_INCUMBENT_H

#include "partition/methods/boxes/split.h"

typedef struct trd_contest {
    trd_search *search;
    trd_estimator estimator;
    trd_box *best;
    double cost;  /* of the best; infinite until a valid plan has been entered */
    double value; /* its cost, and when rebalancing the price of what it moves */
} trd_contest;

/* Running out of memory is noted in the search's pool, here and below. */
trd_contest trd_contest_new(trd_search *search);

/* Judges a box for each part, unless they break a constraint. Spare parts, whose boxes have no
 * volume, first get a piece of a heavy box; jagged strips are cut only along `last_axis` for that.
 * `boxes` is changed. For one thread at a time. */
void trd_enter(trd_contest *contest, trd_box *boxes, int last_axis);

/* True once no plan could be better. */
static inline bool trd_contest_won(const trd_contest *contest)
{
    return contest->value <= contest->search->bound.value;
}

/* A rate for the estimator at which a part that fills "max-cells" costs as much as the best plan.
 */
double trd_cell_rate(const trd_contest *contest);

/* Visits the cells, since the table knows nothing of neighbours. False without memory. */
bool trd_loads_of_boxes(const trd_table *table, const trd_box *boxes, trd_pool *pool,
                        trd_loads *loads);

/* The steps of trd_enter. */
bool trd_fill_spare_parts(const trd_estimator *estimator, int last_axis, trd_pool *scratch,
                          trd_box *boxes);
double trd_weight_moved(const trd_table *table, const trd_box *from, const trd_box *to);

/* Renumbers boxes, so that each takes the part of an earlier box with which it shares much. */
void trd_match_parts(const trd_table *table, const trd_box *earlier, trd_pool *scratch,
                     trd_box *boxes);

/* Each of these enters plans. */
void trd_enter_fresh_plans(trd_contest *contest);
void trd_enter_narrowest_boxes(trd_contest *contest);
void trd_polish_winner(trd_contest *contest);
void trd_enter_slid_plans(trd_contest *contest);
void trd_enter_for_few_neighbours(trd_contest *contest);

/* Tries every plan of a tiny lattice, and raises the bound if it gets through them. */
enum { TRD_MOST_ENUMERATED_BLOCKS = 64 };
void trd_enter_every_plan(trd_contest *contest);

#endif
