/* The section "simulated": the MPI examples under SimGrid, with toroid's plan and without. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "platforms.h"

/* Flops per second. A stencil waits for memory, and so gets far less than the BLAS does. */
static const double blas_speed = 100e9;
static const double stencil_speed = 2e9;

/* The exchange sends each column with room for the deepest. */
static const double face_bytes = 75 * sizeof(double);

typedef struct workload {
    const char *name;
    const char *program;
    const char *arguments;
    bool quick; /* it is part of a quick trial */
} workload;

static const workload workloads[] = {
    {"SUMMA, flat sends, order 2,048", "summa", "order=2048 broadcast=flat", true},
    {"SUMMA, ring, order 2,048", "summa", "order=2048 broadcast=ring", false},
    {"SUMMA, tree, order 2,048", "summa", "order=2048 broadcast=tree", false},
    {"SUMMA, flat sends, order 16,384", "summa", "order=16384 broadcast=flat", false},
    {"Tiles, unequal hosts", "tiled", "blocks=32 size=1024 speeds=8x2,24x0.75,32x0.25", true},
    {"Tiles, equal hosts", "tiled", "blocks=32 size=1024", false},
    {"Ocean", "heat", "steps=10 mixing=20 radius=0 period=0", true},
    {"Ocean, no mixing", "heat", "steps=10 mixing=0 radius=0 period=0", false},
    {"Ocean, cut for the machine", "heat", "steps=10 mixing=20 radius=0 period=0 joint=1", false},
    {"Ocean, no mixing, cut for the machine", "heat", "steps=10 mixing=0 radius=0 period=0 joint=1",
     false},
    {"Hot spot, one plan", "heat", "steps=120 mixing=20 drift=15 period=0", false},
    {"Hot spot, rebalanced", "heat", "steps=120 mixing=20 drift=15 period=40 search=100 thrifty=1",
     false},
};

/* What an example prints; NaN where it does not. */
typedef struct figures {
    double seconds;
    double flops; /* of the rank that takes longest over them */
    double share; /* predicted, of the default's communication */
    double cost;  /* predicted, of all the steps */
} figures;

static _Noreturn void start_simulator(const char *program, char *arguments, int output)
{
    char path[4096];
    char ranks[16];
    snprintf(path, sizeof path, "%s/%s.so", BENCH_PROGRAMS, program);
    snprintf(ranks, sizeof ranks, "%d", HOSTS);
    /* In the model CM02 a link is as fast as it says. The default is fitted to one Ethernet. */
    char *words[40] = {"smpirun",
                       "-np",
                       ranks,
                       "-platform",
                       "platform.xml",
                       "-hostfile",
                       "hosts",
                       "--cfg=smpi/simulate-computation:no",
                       "--cfg=smpi/host-speed:1Gf",
                       "--cfg=network/model:CM02",
                       "--cfg=smpi/shared-malloc-blocksize:16777216",
                       "--cfg=network/TCP-gamma:0",
                       "--log=root.thres:error",
                       path};
    int count = 0;
    while (words[count] != NULL) {
        count++;
    }
    if (strcmp(program, "heat") == 0) {
        words[count++] = "ocean=" BENCH_OCEAN;
    }
    for (char *word = strtok(arguments, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    dup2(output, STDOUT_FILENO);
    execvp(words[0], words);
    give_up("cannot start smpirun; ./dev bench installs SimGrid");
}

static void read_figure(const char *line, const char *name, double *value)
{
    if (strncmp(line, name, strlen(name)) == 0) {
        *value = strtod(line + strlen(name), NULL);
    }
}

static figures simulate(const workload *work, const platform *chosen, bool planned)
{
    char arguments[400];
    const bool heat = strcmp(work->program, "heat") == 0;
    const int length =
        snprintf(arguments, sizeof arguments, "%s plan=%d %s", work->arguments, planned,
                 strcmp(work->program, "tiled") != 0 ? chosen->machine : chosen->hosts);
    if (heat) {
        /* On a machine, the halo is multiplied by the cost of each link. */
        const bool joint = planned && strstr(work->arguments, "joint=1") != NULL;
        const double cost = joint ? chosen->cost : 1;
        snprintf(arguments + length, sizeof arguments - (size_t)length,
                 " halo=%.0f neighbour-cost=%.0f %s",
                 face_bytes / chosen->bandwidth * stencil_speed / cost,
                 chosen->latency * stencil_speed, joint ? chosen->prices : "");
    }
    write_platform(chosen, heat ? stencil_speed : blas_speed);
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        start_simulator(work->program, arguments, ends[1]);
    }
    FILE *output = child > 0 && close(ends[1]) == 0 ? fdopen(ends[0], "r") : NULL;
    if (output == NULL) {
        give_up("cannot start a process");
    }
    figures found = {NAN, NAN, NAN, NAN};
    for (char line[256]; fgets(line, sizeof line, output) != NULL;) {
        read_figure(line, "Seconds", &found.seconds);
        read_figure(line, "Flops", &found.flops);
        read_figure(line, "Communication share", &found.share);
        read_figure(line, "Predicted cost", &found.cost);
    }
    fclose(output);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
        found.seconds = NAN;
    }
    return found;
}

/* A placement or a tiling predicts only a share of the communication, so the default's time, less
 * its arithmetic, sets the scale. A partition predicts the whole. */
static double predicted_share(figures usual, figures planned)
{
    if (!isnan(planned.cost)) {
        return planned.cost / usual.cost;
    }
    const double waiting = usual.seconds - usual.flops / blas_speed;
    return (planned.flops / blas_speed + planned.share * waiting) / usual.seconds;
}

static int print_row(const workload *work, const platform *chosen, bool first)
{
    const figures usual = simulate(work, chosen, false);
    const figures planned = simulate(work, chosen, true);
    const double share = planned.seconds / usual.seconds;
    printf("| %s | %s |", first ? work->name : "", chosen->name);
    if (isnan(share)) {
        printf(" failed |\n");
        return 1;
    }
    printf(" %.4g | %.4g | %.2f | %.2f |\n", usual.seconds, planned.seconds,
           predicted_share(usual, planned), share);
    if (share > 1.02) {
        fprintf(stderr, "toroid-bench: %s, %s: the plan is slower than the default\n", work->name,
                chosen->name);
    }
    return share > 1.02;
}

int bench_simulated(const bench_settings *settings)
{
    char home[4096];
    char folder[4096];
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/toroid-XXXXXX", temporary != NULL ? temporary : "/tmp");
    if (getcwd(home, sizeof home) == NULL || mkdtemp(folder) == NULL || chdir(folder) != 0) {
        give_up("cannot make a folder for the platforms");
    }
    printf("\n## Simulated runs\n\nOn %d hosts under SimGrid. The shares are of the default's time."
           "\n\n| Program | Platform | Default, s | Plan, s | Predicted share | Simulated share |\n"
           "|---|---|--:|--:|--:|--:|\n",
           HOSTS);
    int failures = 0;
    for (int work = 0; work < COUNT(workloads); work++) {
        for (int at = 0; at < PLATFORMS; at++) {
            if (!settings->quick || workloads[work].quick) {
                failures += print_row(&workloads[work], &platforms[at], at == 0);
            }
        }
    }
    remove("platform.xml");
    remove("hosts");
    remove("topology.conf");
    if (chdir(home) != 0 || rmdir(folder) != 0) {
        fprintf(stderr, "toroid-bench: %s is left behind\n", folder);
    }
    return failures;
}
