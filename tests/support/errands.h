/* A small problem for each job, method and reader, for the tests that go through all of them. */
#ifndef TESTS_SUPPORT_ERRANDS_H
#define TESTS_SUPPORT_ERRANDS_H

#include "support/check.h"

typedef struct errand {
    const char *job;
    const char *source;
    const char *second; /* a pattern, owners to score, or the weights of an earlier plan */
    int count;          /* of parts or nodes */
    const char *options;
} errand;

/* Ends with a NULL job. */
extern const errand errands[];

/* For cmocka_run_group_tests: enters a scratch folder that holds the errands' files. */
int prepare_errands(void **state);

/* None of these asserts, so they may fail, and run on any thread. */
toroid_status solve_errand(const errand *task, const toroid_options *options, toroid_plan **plan,
                           toroid_error *error);
/* Both read the inputs that the plan names. */
toroid_status verify_any(const toroid_plan *plan, toroid_plan **report, toroid_error *error);
toroid_status draw_any(const toroid_plan *plan, const char *path, toroid_error *error);

bool can_be_verified(const errand *task);

/* Solves, saves, loads, verifies, draws and exports, into files whose names start with `stem`. The
 * caller frees `json`, which is the plan. */
toroid_status run_errand(const errand *task, const toroid_options *options, const char *stem,
                         char **json, toroid_error *error);

#endif
