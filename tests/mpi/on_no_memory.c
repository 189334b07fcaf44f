/* Memory runs out on one rank. Every rank then has the same status, and none leaks or hangs. */
#include "ranks.h"
#include "support/failing.h"

enum { SIDE = 12 };

typedef struct inputs {
    dealt grid;
    toroid_options *options;
    toroid_plan *earlier;
    toroid_plan *for_ranks; /* with a part for each */
} inputs;

typedef toroid_status (*attempt)(const inputs *given, toroid_plan **plan);

static toroid_status partition(const inputs *given, toroid_plan **plan)
{
    return partition_dealt(&given->grid, 3, given->options, plan, NULL);
}

static toroid_status rebalance(const inputs *given, toroid_plan **plan)
{
    return toroid_mpi_rebalance(MPI_COMM_WORLD, given->grid.piece, given->grid.start[own_rank],
                                given->earlier, NULL, plan, NULL);
}

static toroid_status reorder(const inputs *given, toroid_plan **plan)
{
    MPI_Comm cart = MPI_COMM_NULL;
    const toroid_status status = toroid_mpi_cart_create(MPI_COMM_WORLD, 1, &ranks, NULL, NULL, NULL,
                                                        given->options, &cart, plan, NULL);
    if (status == TOROID_OK) {
        MPI_Comm_free(&cart);
    }
    return status;
}

static toroid_status probe(const inputs *given, toroid_plan **plan __attribute__((unused)))
{
    toroid_machine *machine = NULL;
    const toroid_status status =
        toroid_mpi_probe(MPI_COMM_WORLD, NULL, given->options, &machine, NULL);
    toroid_machine_free(machine);
    return status;
}

static toroid_status exchange(const inputs *given, toroid_plan **plan __attribute__((unused)))
{
    const toroid_mpi_array whole = {.start = {-1, -1}, .size = {SIDE + 2, SIDE + 2}};
    char values[2][SIDE + 2][SIDE + 2] = {0};
    toroid_mpi_exchange *made = NULL;
    const toroid_status status = toroid_mpi_exchange_create(MPI_COMM_WORLD, given->for_ranks,
                                                            &whole, MPI_CHAR, NULL, &made, NULL);
    toroid_mpi_exchange_free(made);
    return status != TOROID_OK
               ? status
               : toroid_mpi_move(MPI_COMM_WORLD, given->for_ranks, &whole, values[0],
                                 given->for_ranks, &whole, values[1], MPI_CHAR, NULL);
}

/* Most of the root's allocations are the serial search's, so the steps between them grow. */
static void sweep(attempt call, const inputs *given, int victim)
{
    int failures = 0;
    for (int turn = 1, reached = 1; reached; turn += ranks + turn * ranks / 12) {
        toroid_plan *plan = NULL;
        calls_left = own_rank == victim ? turn : -1;
        const toroid_status status = call(given, &plan);
        int seen[] = {own_rank == victim && calls_left <= 0, status, -status};
        calls_left = -1;
        MPI_Allreduce(MPI_IN_PLACE, seen, TRD_COUNT(seen), MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        reached = seen[0];
        assert_int_equal(seen[1], -seen[2]);
        assert_true(status == TOROID_OK || (reached && status == TOROID_NO_MEMORY && plan == NULL));
        failures += status != TOROID_OK;
        toroid_plan_free(plan);
    }
    assert_true(failures > 0);
}

/* With `phased`, the problem has two phases, ghosts and a land weight. */
static void sweep_calls(bool phased)
{
    tiny problem = {.axes = 2, .side = {SIDE, SIDE}, .later_phases = phased};
    trd_random random = trd_random_new(1, 0);
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        problem.weight[cell] = trd_random_below(&random, 9);
        problem.phase[0][cell] = problem.weight[cell] * (cell % 3);
    }
    inputs given = {.grid = deal_tiny(&random, &problem),
                    .options = options_of("holes gather=1 effort=fast message-size=8 method=%s %s",
                                          ranks % 2 != phased ? "boxes" : "rectilinear",
                                          phased ? "stencil=box:1 land-weight=1" : "")};
    assert_int_equal(partition(&given, &given.earlier), TOROID_OK);
    assert_ok(partition_dealt(&given.grid, 0, given.options, &given.for_ranks, &error));
    const attempt calls[] = {partition, rebalance, reorder, probe, exchange};
    for (int at = 0; at < (phased ? 1 : TRD_COUNT(calls)); at++) {
        sweep(calls[at], &given, 0);
        if (ranks > 1) {
            sweep(calls[at], &given, ranks - 1);
        }
    }
    toroid_plan_free(given.earlier);
    toroid_plan_free(given.for_ranks);
    toroid_options_free(given.options);
    free_dealt(&given.grid);
}

TEST(every_call_survives)
{
    sweep_calls(false);
    sweep_calls(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_call_survives)};
    return run_on_ranks(tests, TRD_COUNT(tests));
}
