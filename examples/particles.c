/* Balances a clump of particles over 16 ranks, and finds the rank of each particle. */
#include <stdio.h>
#include <stdlib.h>

#include <toroid/toroid.h>

enum { PARTICLES = 200000, AXES = 3, RANKS = 16 };

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / 0x1p53;
}

/* x, y and z of each particle in turn, thickest in the middle of a cube from 0 to 30. */
static void scatter(double *points)
{
    uint64_t state = 1;
    for (int at = 0; at < PARTICLES * AXES; at++) {
        points[at] = 0;
        for (int term = 0; term < 3; term++) {
            points[at] += 10 * uniform(&state);
        }
    }
}

static toroid_status make_plan(const double *points, toroid_plan **plan, toroid_error *error)
{
    const char *settings[][2] = {
        {"bins", "32x32x32"}, {"domain", "0:30"}, {"periodic", "1,1,1"}, {"halo", "1"}};
    toroid_options *options = NULL;
    toroid_grid *grid = NULL;
    toroid_status status = toroid_options_new(&options, error);
    for (size_t at = 0; at < sizeof settings / sizeof *settings && status == TOROID_OK; at++) {
        status = toroid_options_set(options, settings[at][0], settings[at][1], error);
    }
    if (status == TOROID_OK) {
        status = toroid_grid_from_points(points, PARTICLES, AXES, options, &grid, error);
    }
    if (status == TOROID_OK) {
        /* With the same options, so that the plan records the domain for the locator. */
        status = toroid_partition(grid, RANKS, options, plan, error);
    }
    toroid_grid_free(grid);
    toroid_options_free(options);
    return status;
}

static toroid_status count_by_rank(const toroid_plan *plan, const double *points, int64_t *held,
                                   toroid_error *error)
{
    toroid_locator *locator = NULL;
    const toroid_status status = toroid_locator_new(plan, NULL, &locator, error);
    for (int64_t particle = 0; particle < PARTICLES && status == TOROID_OK; particle++) {
        const int32_t rank = toroid_locate_point(locator, &points[particle * AXES]);
        if (rank >= 0) {
            held[rank]++;
        }
    }
    toroid_locator_free(locator);
    return status;
}

int main(void)
{
    static double points[PARTICLES * AXES];
    scatter(points);

    toroid_error error;
    toroid_plan *plan = NULL;
    int64_t held[RANKS] = {0};
    int64_t planned[RANKS] = {0};
    if (make_plan(points, &plan, &error) != TOROID_OK ||
        count_by_rank(plan, points, held, &error) != TOROID_OK ||
        toroid_plan_get_ints(plan, "parts.*.weight", planned, RANKS, NULL, &error) != TOROID_OK) {
        fprintf(stderr, "%s\n", error.message);
        toroid_plan_free(plan);
        return EXIT_FAILURE;
    }
    toroid_plan_free(plan);

    int disagreements = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        printf("rank %2d holds %lld particles\n", rank, (long long)held[rank]);
        disagreements += held[rank] != planned[rank];
    }
    return disagreements == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
