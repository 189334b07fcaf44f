/* What the tests that run on several ranks share. Every rank draws the same random numbers. */
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include "base/arithmetic.h"
#include "support/tiny.h"
#include "toroid/mpi.h"

enum { MOST_RANKS = 8 };

extern int own_rank;
extern int ranks;

/* Runs the tests between MPI_Init and MPI_Finalize. */
int run_on_ranks(const struct CMUnitTest *tests, size_t count);

void assert_same_everywhere(const char *text);
void assert_same_plan(const toroid_plan *plan);

/* As assert_fails, and every rank has the same message. */
#define assert_all_fail(call, status, words)                                                       \
    do {                                                                                           \
        toroid_error error = {""};                                                                 \
        check_status((call), (status), &error, (words), __FILE__, __LINE__);                       \
        assert_same_everywhere(error.message);                                                     \
    } while (0)

/* A row-major array that every rank has, but of which each hands toroid only its box. */
typedef struct dealt {
    int axes;
    int64_t side[TINY_AXES];
    int64_t start[MOST_RANKS][TINY_AXES];
    int64_t size[MOST_RANKS][TINY_AXES];
    toroid_grid *piece; /* NULL on a rank without cells */
    toroid_grid *phases[TINY_LATER_PHASES];
} dealt;

/* Cuts the grid at random. Of three or more ranks, one gets no cells. The caller frees the piece.
 */
dealt deal(trd_random *random, const double *values, int axes, const int64_t *side);

/* The same for a problem, with its phases. */
dealt deal_tiny(trd_random *random, const tiny *problem);
void free_dealt(const dealt *grid);

toroid_status partition_dealt(const dealt *grid, int64_t parts, const toroid_options *options,
                              toroid_plan **plan, toroid_error *error);

#endif
