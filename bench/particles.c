/* The section "particles": from a large dump of LAMMPS to a plan. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "measure.h"

typedef struct dump_task {
    const char *path;
    int64_t parts;
} dump_task;

/* A liquid that fills half of its box: a slab whose surfaces are waves. */
static bool write_dump(FILE *file, int64_t atoms)
{
    static const double steps[] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const double side = cbrt(2 * (double)atoms / 0.8);
    fprintf(file, "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n%" PRId64 "\n", atoms);
    fprintf(file, "ITEM: BOX BOUNDS pp pp pp\n0 %g\n0 %g\n0 %g\n", side, side, side);
    fputs("ITEM: ATOMS id type xs ys zs\n", file);
    for (int64_t atom = 1; atom <= atoms; atom++) {
        const double x = fmod((double)atom * steps[0], 1);
        const double y = fmod((double)atom * steps[1], 1);
        const double z = fmod((double)atom * steps[2], 1) / 2 + 0.2 + 0.05 * sin(6.2832 * x);
        fprintf(file, "%" PRId64 " 1 %g %g %g\n", atom, x, y, z);
    }
    return fclose(file) == 0;
}

static toroid_status plan_dump(const void *task, result *outcome)
{
    const dump_task *dump = task;
    toroid_error *error = &outcome->error;
    toroid_options *options = NULL;
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    TRY(toroid_options_new(&options, error));
    TRY(set_options(options, "for=lammps cutoff=2.8 threads=1", error));
    clock_start(outcome);
    TRY(toroid_grid_read(dump->path, options, &grid, error));
    TRY(toroid_partition(grid, dump->parts, options, &plan, error));
    clock_stop(outcome);
    TRY(toroid_plan_get_real(plan, "baseline.cost", &outcome->baseline, error));
    toroid_grid_free(grid);
    toroid_options_free(options);
    return take_plan(plan, outcome);
}

int bench_particles(const bench_settings *settings)
{
    const int64_t atoms = settings->quick ? 10000 : 10000000;
    char path[] = "toroid-dump-XXXXXX";
    const int descriptor = mkstemp(path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (file == NULL || !write_dump(file, atoms)) {
        unlink(path);
        give_up("cannot write a dump in this folder");
    }
    const dump_task task = {path, settings->quick ? 16 : 1024};
    const result outcome = measure(plan_dump, &task, settings->repeats);
    unlink(path);
    printf("\n## Particles\n\n"
           "`--for lammps --cutoff 2.8` on one thread. The time includes reading the dump.\n\n"
           "| Atoms | Ranks | Cost | Cost of `balance shift` | Seconds | CPU seconds | MB |\n"
           "|--:|--:|--:|--:|--:|--:|--:|\n| %" PRId64 " | %" PRId64 " |",
           atoms, task.parts);
    if (report_failure(&(bench_case){.name = "dump"}, &outcome)) {
        return 1;
    }
    printf(" %.0f | %.0f | %.1f | %.1f | %.0f |\n", outcome.cost, outcome.baseline, outcome.seconds,
           outcome.cpu_seconds, outcome.peak_bytes / 1e6);
    return 0;
}
