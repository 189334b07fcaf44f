/* The halo exchange and the move, against ghosts that are worked out position by position. */
#include <stdlib.h>

#include "ranks.h"
#include "support/ghost_cases.h"

enum { UNTOUCHED = -1 };

/* A rank's array of ints, with a random margin beyond the ghosts. */
typedef struct local {
    const ghost_case *it;
    toroid_mpi_array shape;
    int spacing; /* the ints in an element, of which only the first belongs to its type */
    int64_t count;
    int *values; /* NULL on a rank without a part */
} local;

typedef enum stage { BEFORE, EXCHANGED, EMPTY, MOVED } stage;

/* `earlier` is for the stage MOVED. */
static int expected_at(const local *array, int64_t index, stage when, const ghost_case *earlier)
{
    const toroid_mpi_array *shape = &array->shape;
    if (index % array->spacing != 0) {
        return UNTOUCHED - own_rank;
    }
    const int64_t item = index / array->spacing % shape->per_cell;
    int64_t rest = index / array->spacing / shape->per_cell;
    int position[GHOST_AXES] = {0};
    for (int step = 0; step < array->it->axes; step++) {
        const int axis = shape->column_major ? step : array->it->axes - 1 - step;
        position[axis] = (int)(shape->start[axis] + rest % shape->size[axis]);
        rest /= shape->size[axis];
    }
    const ghost_role role = ghost_case_role(array->it, own_rank, position);
    const int cell = ghost_case_cell(array->it, position);
    const bool known =
        role == GHOST_OWN ? when != EMPTY && (when != MOVED || ghost_case_owner(earlier, cell) >= 0)
                          : role == GHOST_FILLED && when == EXCHANGED;
    return known ? (int)(100 * (int64_t)cell + 10 * rest + item) : UNTOUCHED - own_rank;
}

/* Only the cells' layout is taken from `like`. */
static local local_new(const ghost_case *it, trd_random *random, const local *like, stage when)
{
    local array = {it, like->shape, like->spacing, 0, NULL};
    const int margin = trd_random_below(random, 2) * own_rank % 3;
    if (own_rank >= it->parts) {
        return array;
    }
    array.count = array.shape.per_cell * array.shape.layers * array.spacing;
    for (int axis = 0; axis < it->axes; axis++) {
        array.shape.start[axis] = it->start[own_rank][axis] - it->width[axis] - margin / 2;
        array.shape.size[axis] = it->size[own_rank][axis] + 2 * it->width[axis] + margin;
        array.count *= array.shape.size[axis];
    }
    array.values = calloc((size_t)array.count, sizeof *array.values);
    assert_non_null(array.values);
    for (int64_t index = 0; index < array.count; index++) {
        array.values[index] = expected_at(&array, index, when, NULL);
    }
    return array;
}

static const toroid_mpi_array *shape_of(const local *array)
{
    return array->values != NULL ? &array->shape : NULL;
}

static void check_and_free(local *array, stage when, const ghost_case *earlier)
{
    for (int64_t index = 0; index < array->count; index++) {
        assert_int_equal(array->values[index], expected_at(array, index, when, earlier));
    }
    free(array->values);
}

static local random_cells(trd_random *random, MPI_Datatype *element)
{
    local like = {.spacing = trd_random_between(random, 1, 2)};
    like.shape.per_cell = trd_random_between(random, 1, 2);
    like.shape.layers = trd_random_between(random, 1, 3);
    like.shape.column_major = trd_random_below(random, 2);
    MPI_Type_create_resized(MPI_INT, 0, like.spacing * (MPI_Aint)sizeof(int), element);
    MPI_Type_commit(element);
    return like;
}

/* Most plans have a part for every rank. */
static void cut(ghost_case *it, trd_random *random)
{
    const int fewer = trd_random_below(random, ranks);
    ghost_case_cut(it, random, trd_random_below(random, 4) == 0 ? ranks - fewer : ranks);
}

TEST(every_ghost_gets_its_cell_and_nothing_else_changes)
{
    trd_random random = trd_random_new(0, (uint64_t)ranks);
    for (int round = 0; round < 150; round++) {
        MPI_Datatype element;
        ghost_case it = ghost_case_random(&random);
        cut(&it, &random);
        const local like = random_cells(&random, &element);
        trd_random same = random;
        local first = local_new(&it, &random, &like, BEFORE);
        local second = local_new(&it, &same, &like, BEFORE);
        toroid_plan *plan = ghost_case_plan(&it);
        toroid_mpi_exchange *exchange = NULL;
        assert_ok(toroid_mpi_exchange_create(MPI_COMM_WORLD, plan, shape_of(&first), element, NULL,
                                             &exchange, &error));
        toroid_plan_free(plan);
        MPI_Type_free(&element);
        assert_ok(toroid_mpi_exchange_start(exchange, first.values, &error));
        assert_ok(toroid_mpi_exchange_start(exchange, second.values, &error));
        assert_ok(toroid_mpi_exchange_wait(exchange, &error));
        check_and_free(&first, EXCHANGED, NULL);
        check_and_free(&second, EXCHANGED, NULL);
        toroid_mpi_exchange_free(exchange);
    }
}

TEST(every_cell_moves_to_its_new_box)
{
    trd_random random = trd_random_new(1, (uint64_t)ranks);
    for (int round = 0; round < 60; round++) {
        MPI_Datatype element;
        ghost_case before = ghost_case_random(&random);
        ghost_case after = before;
        cut(&before, &random);
        cut(&after, &random);
        const local like = random_cells(&random, &element);
        local old = local_new(&before, &random, &like, BEFORE);
        local new = local_new(&after, &random, &like, EMPTY);
        toroid_plan *plans[] = {ghost_case_plan(&before), ghost_case_plan(&after)};
        assert_ok(toroid_mpi_move(MPI_COMM_WORLD, plans[0], shape_of(&old), old.values, plans[1],
                                  shape_of(&new), new.values, element, &error));
        check_and_free(&old, BEFORE, NULL);
        check_and_free(&new, MOVED, &before);
        toroid_plan_free(plans[0]);
        toroid_plan_free(plans[1]);
        MPI_Type_free(&element);
    }
}

/* A ring with two cells a part. */
static toroid_plan *ring_of(int parts, int width)
{
    ghost_case it = {
        .axes = 1, .side = {2 * parts}, .periodic = {true}, .width = {width}, .parts = parts};
    for (int part = 0; part < parts; part++) {
        it.start[part][0] = 2 * part;
        it.size[part][0] = 2;
    }
    return ghost_case_plan(&it);
}

static void assert_refused(const toroid_plan *plan, const toroid_mpi_array *shape,
                           MPI_Datatype element, const char *words)
{
    toroid_mpi_exchange *exchange = NULL;
    assert_all_fail(
        toroid_mpi_exchange_create(MPI_COMM_WORLD, plan, shape, element, NULL, &exchange, &error),
        TOROID_BAD_INPUT, words);
    assert_null(exchange);
}

TEST(one_ranks_fault_reaches_all)
{
    const bool last = own_rank == ranks - 1;
    toroid_plan *plan = ring_of(ranks, 1);
    toroid_plan *larger = ring_of(ranks + 1, 1);
    toroid_plan *other = ring_of(ranks, 0);
    const toroid_mpi_array right = {.start = {2 * own_rank - 1}, .size = {4}};
    toroid_mpi_array wrong = right;
    assert_refused(last ? NULL : plan, &right, MPI_INT, "NULL");
    assert_refused(plan, last ? NULL : &right, MPI_INT, "`array` is NULL");
    assert_refused(plan, &right, last ? MPI_DATATYPE_NULL : MPI_INT, "`element` is NULL");
    assert_refused(larger, &right, MPI_INT, "parts, and there are only");
    wrong.size[0] -= last;
    assert_refused(plan, &wrong, MPI_INT, "holds 3 positions");
    wrong = right;
    wrong.layers = -last;
    assert_refused(plan, &wrong, MPI_INT, "`layers`");
    if (ranks > 1) {
        wrong.layers = 1 + last;
        assert_refused(plan, &wrong, MPI_INT, "not that of rank 0");
        assert_refused(plan, &right, last ? MPI_DOUBLE : MPI_INT, "size of an element");
        assert_refused(last ? other : plan, &right, MPI_INT, "not those of rank 0");
    }
    int values[2][4] = {0};
    assert_all_fail(toroid_mpi_move(MPI_COMM_WORLD, plan, &right, values[0], plan, &right,
                                    values[!last], MPI_INT, &error),
                    TOROID_BAD_INPUT, "in place");
    assert_all_fail(toroid_mpi_move(MPI_COMM_WORLD, plan, &right, last ? NULL : values[0], plan,
                                    &right, values[1], MPI_INT, &error),
                    TOROID_BAD_INPUT, "`earlier_values` is NULL");
    assert_fails(toroid_mpi_exchange_start(NULL, values, &error), TOROID_BAD_INPUT, "NULL");
    toroid_plan_free(plan);
    toroid_plan_free(larger);
    toroid_plan_free(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ghost_gets_its_cell_and_nothing_else_changes),
        cmocka_unit_test(every_cell_moves_to_its_new_box),
        cmocka_unit_test(one_ranks_fault_reaches_all),
    };
    return run_on_ranks(tests, TRD_COUNT(tests));
}
