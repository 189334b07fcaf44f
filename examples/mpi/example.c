#include "example.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef SIMULATED
#include <simgrid/actor.h>
#endif

void give_up(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "error: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 2);
    abort();
}

void must(const example *run, toroid_status status)
{
    if (status != TOROID_OK) {
        give_up("%s", run->error.message);
    }
}

double figure_of(example *run, const toroid_plan *plan, const char *name)
{
    double value = 0;
    must(run, toroid_plan_get_real(plan, name, &value, &run->error));
    return value;
}

void *allocate(int64_t count, size_t size)
{
    void *block = calloc((size_t)count + 1, size);
    if (block == NULL) {
        give_up("no memory for %.0f MB", (double)count * (double)size / 1e6);
    }
    return block;
}

static setting *find(const example *run, const char *name)
{
    for (setting *known = run->settings; known->name != NULL; known++) {
        if (strcmp(known->name, name) == 0) {
            return known;
        }
    }
    return NULL;
}

static void print_usage(const example *run, const char *program)
{
    printf("Usage: %s [NAME=VALUE...]\n\n", program);
    for (const setting *known = run->settings; known->name != NULL; known++) {
        printf("  %s=%s\n      %s\n", known->name, known->value, known->help);
    }
    printf("\nAny other name is an option of toroid, such as effort=fast.\n");
}

example example_start(int argc, char **argv, setting *settings)
{
    example run = {.settings = settings};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.ranks);
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        if (run.rank == 0) {
            print_usage(&run, argv[0]);
        }
        MPI_Finalize();
        exit(0);
    }
    must(&run, toroid_options_new(&run.options, &run.error));
    for (int at = 1; at < argc; at++) {
        char name[64];
        const char *equals = strchr(argv[at], '=');
        if (equals == NULL) {
            give_up("\"%s\" is not NAME=VALUE; --help lists the names", argv[at]);
        }
        snprintf(name, sizeof name, "%.*s", (int)(equals - argv[at]), argv[at]);
        setting *known = find(&run, name);
        if (known != NULL) {
            known->value = equals + 1;
        } else {
            must(&run, toroid_options_set(run.options, name, equals + 1, &run.error));
        }
    }
    return run;
}

int example_finish(example *run, int64_t compared, int64_t wrong)
{
    int64_t totals[] = {compared, wrong};
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (run->rank == 0 && totals[0] > 0) {
        printf("%-22s%" PRId64 " of %" PRId64 "\n", "Wrong values", totals[1], totals[0]);
    }
    toroid_options_free(run->options);
    MPI_Finalize();
    return totals[1] == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

const char *text_of(const example *run, const char *name)
{
    const setting *known = find(run, name);
    return known != NULL ? known->value : "";
}

int number_of(const example *run, const char *name, int least, int most)
{
    const char *text = text_of(run, name);
    char *rest = NULL;
    const long number = strtol(text, &rest, 10);
    if (rest == text || *rest != '\0' || number < least || number > most) {
        give_up("%s must be a whole number from %d to %d, not \"%s\"", name, least, most, text);
    }
    return (int)number;
}

int choice_of(const example *run, const char *name, const char *const *choices)
{
    for (int at = 0; choices[at] != NULL; at++) {
        if (strcmp(choices[at], text_of(run, name)) == 0) {
            return at;
        }
    }
    give_up("%s cannot be \"%s\"; --help lists the choices", name, text_of(run, name));
}

bool wants_check(const example *run)
{
    return number_of(run, "check", 0, 1) == 1 && !simulate(0);
}

toroid_machine *machine_of(example *run)
{
    const char *source = text_of(run, "machine");
    toroid_machine *machine = NULL;
    if (strcmp(source, "probe") == 0) {
        must(run, toroid_mpi_probe(MPI_COMM_WORLD, NULL, run->options, &machine, &run->error));
    } else if (*source != '\0' && run->rank == 0) {
        must(run, toroid_machine_read(source, run->options, &machine, &run->error));
    }
    return machine;
}

void report(const char *name, double value)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%-22s%.7g\n", name, value);
    }
}

#ifdef SIMULATED

double *new_values(int64_t count)
{
    return SMPI_SHARED_MALLOC((size_t)(count + 1) * sizeof(double));
}

void free_values(double *values)
{
    SMPI_SHARED_FREE(values);
}

/* Ranks leave a barrier one after another, which over long links would blur the times. */
double start_clock(void)
{
    double latest = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &latest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    sg_actor_sleep_for(latest + 10 - MPI_Wtime());
    return MPI_Wtime();
}

bool simulate(double flops)
{
    smpi_execute_flops(flops);
    return true;
}

#else

double *new_values(int64_t count)
{
    return allocate(count, sizeof(double));
}

void free_values(double *values)
{
    free(values);
}

double start_clock(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

bool simulate(double flops)
{
    (void)flops;
    return false;
}

#endif
