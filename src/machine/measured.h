/* Numbers between pairs as a file gives them, before they are checked and become costs. */
#ifndef TRD_MACHINE_MEASURED_H
#define TRD_MACHINE_MEASURED_H

#include "io/text/table_matrix.h"
#include "io/text/table_pairs.h"
#include "machine/build.h"

/* Starts as {.matrix.labels.pool = pool}. */
typedef struct trd_measured {
    trd_matrix matrix;
    bool bandwidths; /* larger is better, unless the option "values" says otherwise */
    bool gpus;
} trd_measured;

/* Sets `bandwidths` by the `name` of the values, or else by the nearest title or comment above them
 * that says what they are. */
toroid_status trd_find_what_is_measured(const toroid_machine *machine, const trd_table *table,
                                        trd_span name, trd_measured *measured, toroid_error *error);

/* Where the labels are numbers, it puts the rows and columns in their order. */
toroid_status trd_order_measured(trd_measured *measured, toroid_error *error);

/* Keeps the rows and columns of the hosts that the option "nodes" names, if the labels are hosts.
 */
toroid_status trd_narrow_measured(const toroid_machine *machine, trd_measured *measured,
                                  toroid_error *error);

/* Makes the machine and its host map from values that are all costs. */
toroid_status trd_make_labelled(toroid_machine *machine, const trd_measured *measured,
                                trd_pool *pool, toroid_error *error);

/* Narrows, turns the values into costs, and makes the machine. */
toroid_status trd_make_measured(toroid_machine *machine, trd_measured *measured, trd_pool *pool,
                                toroid_error *error);

#endif
