/* Bad input on one rank gives every rank the same error, and hangs none. */
#include <math.h>
#include <stdio.h>

#include "ranks.h"

enum { ROWS = 4, COLUMNS = 5 };

/* Rank r gives rows 4r to 4r + 3, unless a test spoils that. */
typedef struct slab {
    double values[ROWS * COLUMNS];
    int64_t sides[2];
    int64_t start[2];
    bool has_phase;
    bool absent;
    const char *options;
} slab;

static slab own_slab(void)
{
    slab own = {.sides = {(int64_t)ROWS * ranks, COLUMNS},
                .start = {(int64_t)ROWS * own_rank, 0},
                .options = ""};
    for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
        own.values[cell] = 1;
    }
    return own;
}

static bool is_last(void)
{
    return own_rank == ranks - 1;
}

static toroid_status partition(const slab *own, int parts, toroid_error *failure)
{
    toroid_grid *piece = NULL;
    toroid_plan *plan = NULL;
    toroid_options *options = options_of("effort=fast %s", own->options);
    assert_ok(toroid_grid_borrow(own->values, TOROID_DOUBLE, 2, (int64_t[]){ROWS, COLUMNS}, NULL,
                                 &piece, &error));
    toroid_grid *phase = NULL;
    if (own->has_phase) {
        assert_ok(toroid_grid_borrow(own->values, TOROID_DOUBLE, 2, (int64_t[]){ROWS, COLUMNS},
                                     NULL, &phase, &error));
        assert_ok(toroid_grid_add_phase(piece, phase, &error));
    }
    const toroid_status status =
        toroid_mpi_partition(MPI_COMM_WORLD, 2, own->sides, own->absent ? NULL : piece, own->start,
                             parts, options, &plan, failure);
    assert_true((plan != NULL) == (status == TOROID_OK));
    toroid_plan_free(plan);
    toroid_grid_free(piece);
    toroid_grid_free(phase);
    toroid_options_free(options);
    return status;
}

TEST(a_nan_on_one_rank_is_named_by_its_place_in_the_whole_grid)
{
    slab own = own_slab();
    char place[32];
    snprintf(place, sizeof place, "(%d, 3)", ROWS * (ranks - 1) + 2);
    own.values[2 * COLUMNS + 3] = is_last() ? NAN : 1;
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, place);
    own.options = "cells=finite";
    assert_ok(partition(&own, 2, &error));
    own.values[2 * COLUMNS + 3] = is_last() ? -1 : 1;
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, place);
}

TEST(pieces_must_lie_within_the_grid_and_apart)
{
    slab own = own_slab();
    own.start[1] = is_last();
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "do not lie within");
    if (ranks > 1) {
        own = own_slab();
        own.start[0] -= is_last();
        assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "both hold cell");
    }
}

TEST(only_holes_may_lie_in_no_piece)
{
    slab own = own_slab();
    own.sides[1]++;
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "the pieces hold");
    own.options = "holes";
    assert_ok(partition(&own, 2, &error));
    own.absent = true;
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "cell");
}

TEST(the_ranks_must_describe_the_same_grid)
{
    if (ranks > 1) {
        slab own = own_slab();
        own.sides[0] += is_last();
        assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "not those of rank 0");
        own = own_slab();
        own.options = is_last() ? "periodic=1,0" : "";
        assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "not those of rank 0");
    }
}

TEST(requests_that_cannot_be_met_are_refused)
{
    slab own = own_slab();
    assert_all_fail(partition(&own, 1000, &error), TOROID_BAD_INPUT, "more parts than cells");
    own.options = is_last() ? "method=free" : "";
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "needs the whole grid");
    own.options = "max-size=3";
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "--max-size needs the whole");
    own.options = "combine=max";
    assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "no meaning without --phases");
    own.options = "";
    own.has_phase = is_last();
    if (ranks > 1) {
        assert_all_fail(partition(&own, 2, &error), TOROID_BAD_INPUT, "only 1 of the 2 phases");
    }
}

TEST(null_arguments_on_one_rank_are_refused)
{
    const slab own = own_slab();
    toroid_plan *plan = NULL;
    MPI_Comm made = MPI_COMM_NULL;
    assert_all_fail(toroid_mpi_partition(MPI_COMM_WORLD, 2, own.sides, NULL, NULL, 0, NULL,
                                         is_last() ? NULL : &plan, &error),
                    TOROID_BAD_INPUT, "`plan` is NULL");
    assert_all_fail(toroid_mpi_partition(MPI_COMM_WORLD, 2, is_last() ? NULL : own.sides, NULL,
                                         NULL, 0, NULL, &plan, &error),
                    TOROID_BAD_INPUT, "`sides` is NULL");
    assert_all_fail(toroid_mpi_rebalance(MPI_COMM_WORLD, NULL, NULL, NULL, NULL, &plan, &error),
                    TOROID_BAD_INPUT, "NULL");
    assert_all_fail(toroid_mpi_summa_create(MPI_COMM_WORLD, 1, 1, NULL, NULL,
                                            is_last() ? NULL : &made, NULL, NULL, &error),
                    TOROID_BAD_INPUT, "new communicator");
    assert_all_fail(toroid_mpi_reorder(MPI_COMM_WORLD, NULL, NULL, NULL, &made, NULL, &error),
                    TOROID_BAD_INPUT, "`pattern`");
    assert_all_fail(toroid_mpi_probe(MPI_COMM_NULL, NULL, NULL, NULL, &error), TOROID_BAD_INPUT,
                    "MPI_COMM_NULL");
}

static toroid_status make_ring(int length, const toroid_machine *machine, toroid_error *error)
{
    MPI_Comm made = MPI_COMM_SELF;
    const toroid_status status = toroid_mpi_cart_create(MPI_COMM_WORLD, 1, &length, (int[]){1},
                                                        NULL, machine, NULL, &made, NULL, error);
    assert_true(made == MPI_COMM_NULL);
    return status;
}

TEST(a_process_grid_must_fit_the_ranks_and_be_the_same_on_each)
{
    toroid_machine *machine = NULL;
    assert_ok(toroid_machine_read("torus:3x3", NULL, &machine, &error));
    assert_all_fail(make_ring(ranks, machine, &error), TOROID_BAD_INPUT, "has 9 processors");
    toroid_machine_free(machine);
    assert_all_fail(make_ring(ranks + 1, NULL, &error), TOROID_BAD_INPUT, "the communicator only");
    assert_all_fail(make_ring(is_last() ? 0 : 1, NULL, &error), TOROID_BAD_INPUT, "along axis 0");
    if (ranks > 1) {
        assert_all_fail(make_ring(1 + is_last(), NULL, &error), TOROID_BAD_INPUT,
                        "not that of rank 0");
    }
}

TEST(the_probe_reports_a_bad_size_and_a_file_that_cannot_be_written)
{
    toroid_options *options = options_of("message-size=0.5");
    assert_all_fail(toroid_mpi_probe(MPI_COMM_WORLD, NULL, options, NULL, &error), TOROID_BAD_INPUT,
                    "whole number of bytes");
    assert_ok(toroid_options_set_int(options, "message-size", 8, &error));
    assert_all_fail(toroid_mpi_probe(MPI_COMM_WORLD, "no/such/folder.csv", options, NULL, &error),
                    TOROID_SYSTEM_ERROR, "no/such/folder.csv");
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nan_on_one_rank_is_named_by_its_place_in_the_whole_grid),
        cmocka_unit_test(pieces_must_lie_within_the_grid_and_apart),
        cmocka_unit_test(only_holes_may_lie_in_no_piece),
        cmocka_unit_test(the_ranks_must_describe_the_same_grid),
        cmocka_unit_test(requests_that_cannot_be_met_are_refused),
        cmocka_unit_test(null_arguments_on_one_rank_are_refused),
        cmocka_unit_test(a_process_grid_must_fit_the_ranks_and_be_the_same_on_each),
        cmocka_unit_test(the_probe_reports_a_bad_size_and_a_file_that_cannot_be_written),
    };
    const bool refuses_early = toroid_mpi_probe_f(0, NULL, NULL, NULL, NULL) == TOROID_BAD_INPUT;
    return run_on_ranks(tests, TRD_COUNT(tests)) + !refuses_early;
}
