/* The ranks of one collective call, and how they come to the same status. */
#ifndef TRD_MPI_COLLECTIVE_H
#define TRD_MPI_COLLECTIVE_H

#include "base/memory.h"
#include "toroid/mpi.h"

enum { TRD_ROOT = 0 };

typedef struct trd_team {
    MPI_Comm comm; /* a copy, so that no message meets one of the caller's */
    int rank;
    int size;
    trd_pool pool;
    toroid_error error;
} trd_team;

bool trd_mpi_is_running(void);

/* Refuses a communicator on which no collective call can be made; nothing is then to be closed. */
toroid_status trd_team_open(MPI_Comm comm, trd_team *team, toroid_error *error);

/* Returns `status`, and hands the team's message to the caller if that is a failure. */
toroid_status trd_team_close(trd_team *team, toroid_status status, toroid_error *error);

toroid_status trd_first_failure(trd_team *team, toroid_status status);

/* Gives every rank the status and the message of the first rank that failed. Inline, so that the
 * static analyser sees that no failure becomes a success. */
static inline toroid_status trd_agree(trd_team *team, toroid_status status)
{
    const toroid_status first = trd_first_failure(team, status);
    return first != TOROID_OK ? first : status;
}

static inline toroid_status trd_agree_on_memory(trd_team *team, const trd_pool *pool,
                                                const char *purpose)
{
    return trd_agree(team, trd_pool_check(pool, purpose, &team->error));
}

/* Returns the root's `word`. The others sleep until it comes, and so leave their cores free. */
int32_t trd_await_root(const trd_team *team, int32_t word);

/* Gives every rank the root's status and message. */
toroid_status trd_follow_root(trd_team *team, toroid_status status);

/* The same, and the root's plan with them. After a failure no rank has a plan. */
toroid_status trd_share_plan(trd_team *team, toroid_status status, toroid_plan **plan);

/* Whether `value` is the same as on the root. */
bool trd_same_as_root(const trd_team *team, uint64_t value);

#endif
