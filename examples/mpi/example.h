/* What the MPI examples share: their arguments, their clock, and ending on a fault.
 *
 * Built with SIMULATED for SimGrid, a program sends all its messages, but in place of its
 * arithmetic it tells the simulator how many flops that takes. So its times repeat exactly. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdbool.h>
#include <stddef.h>

#include <toroid/mpi.h>

/* An argument NAME=VALUE, with its default. A list of them ends with a NULL name. */
typedef struct setting {
    const char *name;
    const char *value;
    const char *help;
} setting;

typedef struct example {
    int rank; /* in MPI_COMM_WORLD */
    int ranks;
    setting *settings;
    toroid_options *options; /* the arguments that are no settings */
    toroid_error error;
} example;

/* Starts MPI, and fills in `settings` from the arguments. */
example example_start(int argc, char **argv, setting *settings);

/* Reports how many values are not those of the serial result, ends MPI and gives the exit status.
 */
int example_finish(example *run, int64_t compared, int64_t wrong);

const char *text_of(const example *run, const char *name);
int number_of(const example *run, const char *name, int least, int most);
/* The position of the value among `choices`, which end with NULL. */
int choice_of(const example *run, const char *name, const char *const *choices);
/* Whether "check" is set, and there is a result to check. */
bool wants_check(const example *run);

/* What the setting "machine" names: a file, a topology, "probe", or nothing for the ranks' nodes.
 */
toroid_machine *machine_of(example *run);

/* These end the whole job on a fault. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(const example *run, toroid_status status);
double figure_of(example *run, const toroid_plan *plan, const char *name);
void *allocate(int64_t count, size_t size);

/* Zeroed room for the numbers that are computed and sent. A simulation stores none of them. */
double *new_values(int64_t count);
void free_values(double *values);

/* Rank 0 prints the largest `value` of all ranks. */
void report(const char *name, double value);

/* Waits for all ranks, and gives MPI_Wtime. */
double start_clock(void);

/* False in a real run. In a simulation, lets the time for `flops` pass, and is true. */
bool simulate(double flops);

#endif
