/* Every job, method and constraint against enumeration, with searches stopped at random steps.
 *
 *     test_differential_jobs [TIMES [SEED]]
 *
 * runs TIMES the usual number of rounds, from round SEED on. A failure names its round. */
#include <stdlib.h>

#include "trial.h"

typedef struct job {
    void (*try_one)(trd_random *random);
    int rounds;
    long round;
} job;

static double times = 1;
static long first_round;

static void run_rounds(void **state)
{
    job *tried = *state;
    const long end = first_round + (long)(times * tried->rounds);
    for (tried->round = first_round; tried->round < end; tried->round++) {
        trd_random random = trd_random_new((uint64_t)tried->round, 0);
        tried->try_one(&random);
    }
    tried->round = -1;
}

static int name_the_round(void **state)
{
    const job *tried = *state;
    if (tried->round >= 0) {
        print_error("in round %ld\n", tried->round);
    }
    return 0;
}

#define JOB(name, rounds)                                                                          \
    ((struct CMUnitTest){#name, run_rounds, NULL, name_the_round, &(job){try_##name, (rounds), 0}})

int main(int count, char **words)
{
    times = count > 1 ? strtod(words[1], NULL) : times;
    first_round = count > 2 ? strtol(words[2], NULL, 10) : 0;
    cmocka_set_test_filter(count > 3 ? words[3] : NULL);
    const struct CMUnitTest tests[] = {
        JOB(boxes, 400),  JOB(jagged, 300), JOB(free, 100),          JOB(rectilinear, 300),
        JOB(shape, 100),  JOB(place, 100),  JOB(tile, 60),           JOB(decycle, 100),
        JOB(fold, 500),   JOB(ghosts, 600), JOB(scored_ghosts, 300), JOB(free_ghosts, 150),
        JOB(phases, 300), JOB(caps, 400),   JOB(max_size, 400)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
