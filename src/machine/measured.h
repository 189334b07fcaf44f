/* Numbers between pairs as a file gives them, before they are checked and become costs. */
#ifndef TRD_MACHINE_MEASURED_H
#define TRD_MACHINE_MEASURED_H

#include "machine/build.h"

/* Starts as {.labels.pool = pool}. */
typedef struct trd_measured {
    int32_t count;
    double *value;    /* count x count; NaN where there is none */
    int64_t *line;    /* per row, where it starts; 0 where no one line holds it */
    trd_names labels; /* `count` of them, or none */
    bool bandwidths;  /* larger is better, unless the option "values" says otherwise */
    bool gpus;
    bool exact; /* made up and not measured, so that a 0 is a cost */
} trd_measured;

/* Makes room, with every value missing. */
toroid_status trd_measured_start(trd_measured *measured, int64_t count, toroid_error *error);

/* Whether a title or the name of a column speaks of bandwidth. */
bool trd_names_bandwidth(trd_span text);

/* Keeps the rows and columns of the hosts that the option "nodes" names, if the labels are hosts.
 */
toroid_status trd_narrow_measured(const toroid_machine *machine, trd_measured *measured,
                                  toroid_error *error);

/* Makes and seats the machine from values that are all costs. */
toroid_status trd_make_labelled(toroid_machine *machine, const trd_measured *measured,
                                trd_pool *pool, toroid_error *error);

/* Narrows, turns the values into costs, and makes the machine. */
toroid_status trd_make_measured(toroid_machine *machine, trd_measured *measured, trd_pool *pool,
                                toroid_error *error);

#endif
