/* Small placement problems, and their optima by enumeration. The messages and the costs are written
 * from their definitions; only the machine's distances and routes come from the library. */
#ifndef TESTS_SUPPORT_BEST_PLACEMENT_H
#define TESTS_SUPPORT_BEST_PLACEMENT_H

#include "base/random.h"
#include "support/check.h"

enum { MOST_SMALL_PROCESSORS = 64 };

typedef enum small_goal { SMALL_SUM, SMALL_MAX, SMALL_CONGESTION } small_goal;

typedef struct small_placing {
    toroid_machine *machine;
    toroid_pattern *pattern;
    char options[64];      /* the objective and the broadcast, as for options_of */
    char description[256]; /* for the message of a failure */
    small_goal goal;
    int32_t ranks;
    int32_t processors;
    int32_t rows;    /* of a SUMMA grid, else 0 */
    bool open;       /* any shape of that grid is allowed */
    int broadcast;   /* flat, tree or ring */
    double *traffic; /* ranks x ranks, but for SUMMA */
    /* Per processor, or all 0. Rank r may only be on a processor with the speed of processor r. */
    double speed[MOST_SMALL_PROCESSORS];
} small_placing;

/* Any kind of machine, with 2 to `most` processors, and any pattern and objective that suit it. */
small_placing random_placing(trd_random *random, int32_t most);

void free_placing(small_placing *placing);

/* By the problem's goal. `where[r]` is the processor of rank r; `rows` is 0 but for SUMMA. */
double placement_cost(const small_placing *placing, int32_t rows, const int32_t *where);

/* The same for a plan, which must give each rank a processor of its own, and of its speed. */
double cost_of_placement_plan(const small_placing *placing, const toroid_plan *plan);

/* The least cost on a grid of so many rows, and on any that is allowed. For up to 9 processors. */
double best_placement_with_rows(const small_placing *placing, int32_t rows);
double best_placement(const small_placing *placing);

#endif
