/* Partitions a made-up sea, of which each rank holds one tile, and prints the cost, the bound, the
 * seconds and the largest peak memory of any rank in bytes.
 *
 *     spread serial|spread|verified ROWS COLUMNS PARTS [OPTION=VALUE...]
 *
 * "serial" calls toroid_partition on one rank. "verified" has rank 0 check the plan afterwards on
 * the whole grid. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "toroid/mpi.h"

enum { WAVES = 6 };

#define CHECK(call)                                                                                \
    do {                                                                                           \
        toroid_error error;                                                                        \
        if ((call) != TOROID_OK) {                                                                 \
            give_up(error.message);                                                                \
        }                                                                                          \
    } while (0)

static _Noreturn void give_up(const char *message)
{
    fprintf(stderr, "spread: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static float wave_at(int wave, int axis, int64_t position, const int64_t *sides)
{
    const double turns = (1 + (wave * (2 + axis)) % 7) * (double)position / (double)sides[axis];
    return (float)cos(2 * M_PI * turns + wave * (1.7 + axis));
}

/* Whole weights up to about 100, with a third of the cells land. The caller frees both results. */
static float *make_sea(const int64_t *sides, const int64_t *start, const int64_t *size,
                       toroid_grid **grid)
{
    float *values = calloc((size_t)((size[0] + WAVES) * size[1]), sizeof *values);
    if (values == NULL) {
        give_up("no memory for the sea");
    }
    float *waves = values + size[0] * size[1];
    for (int64_t at = 0; at < WAVES * size[1]; at++) {
        waves[at] = wave_at((int)(at / size[1]), 1, start[1] + at % size[1], sides);
    }
    for (int64_t row = 0; row < size[0]; row++) {
        float *line = values + row * size[1];
        for (int wave = 0; wave < WAVES; wave++) {
            const float height = wave_at(wave, 0, start[0] + row, sides) * 60 / (float)(wave + 2);
            for (int64_t column = 0; column < size[1]; column++) {
                line[column] += height * waves[wave * size[1] + column];
            }
        }
        for (int64_t column = 0; column < size[1]; column++) {
            line[column] = line[column] < -10 ? 0 : (float)(int)(line[column] + 11);
        }
    }
    CHECK(toroid_grid_borrow(values, TOROID_FLOAT, 2, size, NULL, grid, &error));
    return values;
}

static toroid_options *read_options(char **words)
{
    toroid_options *options = NULL;
    CHECK(toroid_options_new(&options, &error));
    CHECK(toroid_options_set(options, "holes", "1", &error));
    CHECK(toroid_options_set(options, "periodic", "0,1", &error));
    for (; *words != NULL; words++) {
        char name[64];
        const size_t length = strcspn(*words, "=");
        snprintf(name, sizeof name, "%.*s", (int)length, *words);
        CHECK(toroid_options_set(options, name, (*words)[length] == '=' ? *words + length + 1 : "1",
                                 &error));
    }
    return options;
}

static void find_tile(const int64_t *sides, int rank, int64_t *start, int64_t *size)
{
    int ranks = 0;
    int dims[] = {0, 0};
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    CHECK(toroid_mpi_dims_create(ranks, 2, sides, NULL, dims, &error));
    const int place[] = {rank / dims[1], rank % dims[1]};
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = sides[axis] * place[axis] / dims[axis];
        size[axis] = sides[axis] * (place[axis] + 1) / dims[axis] - start[axis];
    }
}

static void report(const toroid_plan *plan, double seconds, int rank)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double own = 1024.0 * (double)usage.ru_maxrss;
    double peak = 0;
    double cost = 0;
    double bound = 0;
    MPI_Reduce(&own, &peak, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    CHECK(toroid_plan_get_real(plan, "cost", &cost, &error));
    CHECK(toroid_plan_get_real(plan, "lower_bound", &bound, &error));
    if (rank == 0) {
        printf("%.17g %.17g %.3f %.0f\n", cost, bound, seconds, peak);
    }
}

static void verify(const toroid_plan *plan, const int64_t *sides)
{
    toroid_grid *whole = NULL;
    float *values = make_sea(sides, (int64_t[]){0, 0}, sides, &whole);
    CHECK(toroid_partition_verify(plan, whole, NULL, NULL, &error));
    toroid_grid_free(whole);
    free(values);
}

int main(int count, char **words)
{
    MPI_Init(&count, &words);
    if (count < 5) {
        give_up("usage: spread serial|spread|verified ROWS COLUMNS PARTS [OPTION=VALUE...]");
    }
    const int64_t sides[] = {strtoll(words[2], NULL, 10), strtoll(words[3], NULL, 10)};
    const int64_t parts = strtoll(words[4], NULL, 10);
    toroid_options *options = read_options(words + 5);
    int rank = 0;
    int64_t start[2];
    int64_t size[2];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    find_tile(sides, rank, start, size);
    toroid_grid *piece = NULL;
    toroid_plan *plan = NULL;
    float *values = make_sea(sides, start, size, &piece);

    const double began = MPI_Wtime();
    CHECK(strcmp(words[1], "serial") == 0
              ? toroid_partition(piece, parts, options, &plan, &error)
              : toroid_mpi_partition(MPI_COMM_WORLD, 2, sides, piece, start, parts, options, &plan,
                                     &error));
    report(plan, MPI_Wtime() - began, rank);
    if (rank == 0 && strcmp(words[1], "verified") == 0) {
        verify(plan, sides);
    }
    toroid_plan_free(plan);
    toroid_grid_free(piece);
    toroid_options_free(options);
    free(values);
    MPI_Finalize();
    return 0;
}
