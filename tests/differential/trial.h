/* One random problem with a known optimum, and what every job's plans must make of it. */
#ifndef TESTS_DIFFERENTIAL_TRIAL_H
#define TESTS_DIFFERENTIAL_TRIAL_H

#include "base/random.h"
#include "support/check.h"

typedef struct trial {
    const void *problem;
    toroid_options *options;
    toroid_status (*solve)(const struct trial *trial, toroid_plan **plan, toroid_error *error);
    /* Asserts that the plan is valid and verifies. Returns its cost, worked out afresh. */
    double (*measure)(const struct trial *trial, const toroid_plan *plan);

    /* The optimum lies from `least` to `most`. Both are infinite if there is no plan. */
    double least;
    double most;
    bool provable; /* by the option "exact" */
    /* A count to maximise, in place of "cost". Every figure above is then negated. */
    const char *gain;
} trial;

/* Solves at a random effort, to the end and then with stops at random steps. */
void run_trial(const trial *trial, trd_random *random);

static inline bool one_in(trd_random *random, int chances)
{
    return trd_random_below(random, chances) == 0;
}

/* Each makes a problem of its job, with random constraints, and runs its trial. */
void try_boxes(trd_random *random);
void try_jagged(trd_random *random);
void try_free(trd_random *random);
void try_rectilinear(trd_random *random);
void try_fold(trd_random *random);
void try_max_size(trd_random *random);
void try_ghosts(trd_random *random);
void try_scored_ghosts(trd_random *random);
void try_free_ghosts(trd_random *random);
void try_phases(trd_random *random);
void try_caps(trd_random *random);
void try_shape(trd_random *random);
void try_place(trd_random *random);
void try_tile(trd_random *random);
void try_decycle(trd_random *random);

#endif
