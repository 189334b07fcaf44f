/* The section "spread": a grid that is spread over MPI ranks, beside the serial call. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

typedef struct trial {
    char *rows;
    char *columns;
    char *parts;
    char *method;
    char *ranks;
    bool simulated;
} trial;

/* Each has its full size first, then that of a quick trial. */
static const trial trials[][2] = {
    {{"10000", "20000", "1024", "method=boxes", "4", false},
     {"1000", "2000", "16", "method=boxes", "4", false}},
    {{"10000", "20000", "1024", "method=rectilinear", "4", false},
     {"1000", "2000", "16", "method=rectilinear", "4", false}},
    {{"4096", "4096", "1024", "method=boxes", "1024", true},
     {"512", "512", "64", "method=boxes", "64", true}},
};

/* What mpi/spread.c prints. */
enum { COST, BOUND, SECONDS, BYTES, FIGURES };

static bool run(char *const *words, double *figures)
{
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execvp(words[0], words);
        give_up("cannot start %s; ./dev bench installs it", words[0]);
    }
    FILE *output = child > 0 && close(ends[1]) == 0 ? fdopen(ends[0], "r") : NULL;
    if (output == NULL) {
        give_up("cannot start a process");
    }
    char line[256] = "";
    char *rest = line;
    while (fgets(line, sizeof line, output) != NULL) {
    }
    for (int at = 0; at < FIGURES; at++) {
        figures[at] = strtod(rest, &rest);
    }
    fclose(output);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0 && figures[BYTES] > 0;
}

static bool run_here(const trial *chosen, char *ranks, char *mode, double *figures)
{
    static char launcher[] = BENCH_SOURCE "/../tests/mpi/launch.sh";
    static char program[] = BENCH_PROGRAMS "/spread";
    return run((char *[]){"bash", launcher, ranks, program, mode, chosen->rows, chosen->columns,
                          chosen->parts, chosen->method, NULL},
               figures);
}

static bool simulate(const trial *chosen, double *figures)
{
    static char platform[] = BENCH_SOURCE "/mpi/cluster.xml";
    static char program[] = BENCH_PROGRAMS "/spread.so";
    return run((char *[]){"smpirun", "-np", chosen->ranks, "-platform", platform,
                          "--cfg=smpi/privatization:no", "--cfg=smpi/simulate-computation:no",
                          "--cfg=smpi/host-speed:1Gf", "--log=root.thres:error", program,
                          "verified", chosen->rows, chosen->columns, chosen->parts, chosen->method,
                          NULL},
               figures);
}

static int print_row(const trial *chosen)
{
    double serial[FIGURES];
    double spread[FIGURES];
    printf("| %s x %s | %s, %s | %s%s |", chosen->rows, chosen->columns, chosen->parts,
           strchr(chosen->method, '=') + 1, chosen->ranks, chosen->simulated ? ", simulated" : "");
    if (!run_here(chosen, "1", "serial", serial) ||
        !(chosen->simulated ? simulate(chosen, spread)
                            : run_here(chosen, chosen->ranks, "verified", spread))) {
        printf(" failed |\n");
        return 1;
    }
    printf(" %.3f | %.1f%% | %.1f%% |", spread[COST] / serial[COST],
           100 * (serial[COST] / serial[BOUND] - 1), 100 * (spread[COST] / spread[BOUND] - 1));
    if (chosen->simulated) {
        printf(" | | | | |\n");
    } else {
        printf(" %.0f | %.0f | %.2f | %.1f | %.1f |\n", serial[BYTES] / 1e6, spread[BYTES] / 1e6,
               spread[BYTES] / serial[BYTES], serial[SECONDS], spread[SECONDS]);
    }
    return spread[BOUND] > serial[COST];
}

int bench_spread(const bench_settings *settings)
{
    printf(
        "\n## Spread grids\n\n"
        "A sea of 4-byte weights, at normal effort, with one thread a rank. Memory is the peak of "
        "a whole process,\nwith its input. Each spread plan is then verified on the whole grid.\n\n"
        "| Cells | Parts | Ranks | Cost over serial | Gap, serial | Gap, spread | MB, serial "
        "| MB, largest rank | Share | Seconds, serial | Seconds, spread |\n"
        "|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    int failures = 0;
    for (int at = 0; at < COUNT(trials); at++) {
        failures += print_row(&trials[at][settings->quick]);
    }
    return failures;
}
