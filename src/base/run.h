/* What one call of a job shares among its tasks: the effort, the seed, the clock and the threads.
 */
#ifndef TRD_BASE_RUN_H
#define TRD_BASE_RUN_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/options.h"

typedef enum trd_effort { TRD_FAST, TRD_NORMAL, TRD_THOROUGH } trd_effort;

typedef struct trd_run {
    trd_effort effort;
    bool exact;
    uint64_t seed;
    int threads;

    double started;
    double deadline;
    double next_report;
    toroid_progress_fn report;
    void *user;
    pthread_t caller;
    atomic_bool stopped;

    /* For the callback alone. They change at unforeseeable times, so no search may read them. */
    _Atomic double cost;
    _Atomic double bound;
    _Atomic int64_t nodes;
} trd_run;

void trd_run_start(trd_run *run, const toroid_options *options);

/* Looks at the clock and lets the callback run. True once the search must end. Any thread. */
bool trd_run_poll(trd_run *run);

/* Tells the callback of a plan or a bound; it keeps the best of each. Any thread. */
void trd_run_note_cost(trd_run *run, double cost);
void trd_run_note_bound(trd_run *run, double bound);

/* Forgets the cost and bound, before the run turns to another problem. */
void trd_run_forget(trd_run *run);

static inline double trd_by_effort(const trd_run *run, double fast, double normal, double thorough)
{
    return run->effort == TRD_FAST ? fast : run->effort == TRD_NORMAL ? normal : thorough;
}

/* One task's allowance of work. A unit is a step of a few nanoseconds, such as one table look-up;
 * counting those, not seconds, makes the plan repeatable. */
typedef struct trd_budget {
    trd_run *run;
    int64_t left;
    int64_t next_poll; /* the value of `left` at which to look at the clock */
} trd_budget;

/* `work` may be infinite. */
trd_budget trd_budget_new(trd_run *run, double work);

bool trd_budget_poll(trd_budget *budget);

/* False once the allowance is used up or the run has been stopped. */
static inline bool trd_spend(trd_budget *budget, int64_t work)
{
    budget->left -= work;
    return budget->left > budget->next_poll || trd_budget_poll(budget);
}

static inline bool trd_budget_left(const trd_budget *budget)
{
    return budget->left > 0;
}

/* `scratch` is the task's own pool, released when it returns. */
typedef void (*trd_task_fn)(void *context, int64_t task, trd_pool *scratch);

/* Runs tasks 0 to count - 1, in any order, on the run's threads; in order on one thread when called
 * from within a task. A task that runs out of memory marks `pool` as failed. */
void trd_run_tasks(trd_run *run, int64_t count, trd_task_fn task, void *context, trd_pool *pool);

/* The same, for one of many rounds that last a millisecond or so. On a busy machine the threads
 * take longer to meet than to work, so after such a round the next few run on one thread.
 * `*alone_until` starts at 0 and passes from round to round. */
void trd_run_round(trd_run *run, int64_t count, trd_task_fn task, void *context, trd_pool *pool,
                   double *alone_until);

#endif
