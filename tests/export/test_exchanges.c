#include <stdlib.h>

#include "export/plans.h"
#include "support/ghost_cases.h"

enum { MARGIN = 8, ROOM = 12 + 2 * MARGIN, MOST_ROWS = 1 << 15 };

typedef struct filling {
    uint8_t times[ROOM][ROOM][ROOM];
} filling;

static void fill(const ghost_case *it, const toroid_exchange *row, filling *filled)
{
    int cells = 1;
    for (int axis = 0; axis < it->axes; axis++) {
        assert_true(row->size[axis] > 0 && row->source[axis] >= 0);
        assert_true(row->source[axis] + row->size[axis] <= it->side[axis]);
        cells *= (int)row->size[axis];
    }
    for (int cell = 0; cell < cells; cell++) {
        int position[GHOST_AXES] = {0};
        int source[GHOST_AXES] = {0};
        for (int axis = 0, rest = cell; axis < it->axes; rest /= (int)row->size[axis++]) {
            const int64_t step = rest % row->size[axis];
            position[axis] = (int)(row->start[axis] + step);
            source[axis] =
                (int)(row->source[axis] + (row->mirrored ? row->size[axis] - 1 - step : step));
        }
        assert_int_equal(ghost_case_role(it, row->part, position), GHOST_FILLED);
        assert_int_equal(ghost_case_cell(it, source), ghost_case_cell(it, position));
        assert_int_equal(ghost_case_owner(it, ghost_case_cell(it, source)), row->from);
        const int *start = it->start[row->part];
        filled->times[position[0] - start[0] + MARGIN][position[1] - start[1] + MARGIN]
                     [position[2] - start[2] + MARGIN]++;
    }
}

static void check_receives(const ghost_case *it, int part, const toroid_exchange *rows,
                           int64_t count)
{
    filling filled = {0};
    for (int64_t at = 0; at < count; at++) {
        assert_int_equal(rows[at].part, part);
        fill(it, &rows[at], &filled);
    }
    for (int at = 0; at < ROOM * ROOM * ROOM; at++) {
        const int index[] = {at / ROOM / ROOM, at / ROOM % ROOM, at % ROOM};
        const int *start = it->start[part];
        const int position[] = {start[0] + index[0] - MARGIN, start[1] + index[1] - MARGIN,
                                start[2] + index[2] - MARGIN};
        assert_true(filled.times[index[0]][index[1]][index[2]] ==
                    (ghost_case_role(it, part, position) == GHOST_FILLED));
    }
}

/* `all` are those that the parts receive, in the order of the parts. */
static void check_sends(const toroid_halo *halo, int part, const toroid_exchange *all,
                        int64_t total, toroid_exchange *sent)
{
    int64_t count = 0;
    int64_t matched = 0;
    assert_ok(toroid_halo_sends(halo, part, sent, MOST_ROWS, &count, &error));
    for (int64_t at = 0; at < total; at++) {
        if (all[at].from == part) {
            assert_true(matched < count);
            assert_int_equal(sent[matched].part, all[at].part);
            assert_memory_equal(sent[matched].start, all[at].start, sizeof sent->start);
            assert_memory_equal(sent[matched].size, all[at].size, sizeof sent->size);
            assert_memory_equal(sent[matched++].source, all[at].source, sizeof sent->source);
        }
    }
    assert_int_equal(matched, count);
}

TEST(each_ghost_is_filled_once_by_its_owner)
{
    trd_random random = trd_random_new(0, 0);
    toroid_exchange *all = calloc(2 * (size_t)MOST_ROWS, sizeof *all);
    assert_non_null(all);
    for (int round = 0; round < 600; round++) {
        ghost_case it = ghost_case_random(&random);
        ghost_case_cut(&it, &random, trd_random_between(&random, 1, GHOST_PARTS - 1));
        toroid_plan *plan = ghost_case_plan(&it);
        toroid_halo *halo = NULL;
        assert_ok(toroid_halo_new(plan, NULL, &halo, &error));
        toroid_plan_free(plan);
        int64_t total = 0;
        for (int part = 0; part < it.parts; part++) {
            int64_t count = 0;
            assert_ok(
                toroid_halo_receives(halo, part, all + total, MOST_ROWS - total, &count, &error));
            check_receives(&it, part, all + total, count);
            total += count;
        }
        for (int part = 0; part < it.parts; part++) {
            check_sends(halo, part, all, total, all + MOST_ROWS);
        }
        toroid_halo_free(halo);
    }
    free(all);
}

static void assert_table(const toroid_plan *plan, const char *settings, const char *rows)
{
    static const char header[] =
        "part,from,start_0,start_1,size_0,size_1,source_0,source_1,mirrored\n";
    toroid_options *options = options_of("as=exchanges %s", settings);
    char *text = NULL;
    assert_ok(toroid_export_text(plan, NULL, options, &text, &error));
    assert_memory_equal(text, header, strlen(header));
    assert_string_equal(text + strlen(header), rows);
    toroid_text_free(text);
    toroid_options_free(options);
}

#define RING "'sides': [2, 4], 'periodic': [0, 1]"

TEST(the_table_is_for_star_1_unless_told_otherwise)
{
    toroid_plan *plan = plan_of(RING, "", "'cuts': [[0], [0, 1]]");
    assert_table(plan, "",
                 "0,1,0,1,2,1,0,1,0\n0,1,0,-1,2,1,0,3,0\n1,0,0,0,2,1,0,0,0\n1,0,0,4,2,1,0,0,0\n");
    assert_table(plan, "fold=F stencil=star:1,0",
                 "0,1,2,0,1,1,1,3,1\n1,0,2,3,1,1,1,0,1\n1,1,2,1,1,2,1,1,1\n");
    toroid_plan_free(plan);
}

TEST(a_dropped_tile_fills_no_ghost)
{
    toroid_plan *plan = plan_of(RING, "", "'cuts': [[0], [0, 1, 2]], 'part_of_tile': [1, -1, 0]");
    assert_table(plan, "", "0,1,0,4,2,1,0,0,0\n1,0,0,-1,2,1,0,3,0\n");
    toroid_plan_free(plan);
}

TEST(bad_input_is_named)
{
    toroid_halo *halo = NULL;
    toroid_plan *plan =
        plan_of(RING ", 'parts': 2", "", "'owners': {'values': [0, 1], 'lengths': [3, 5]}");
    assert_fails(toroid_halo_new(plan, NULL, &halo, &error), TOROID_BAD_INPUT, "--method free");
    toroid_plan_free(plan);
    plan = plan_of(RING, "",
                   "'boxes': [{'start': [0, 0], 'size': [2, 3]},"
                   "{'start': [0, 2], 'size': [2, 2]}]");
    assert_fails(toroid_halo_new(plan, NULL, &halo, &error), TOROID_BAD_PLAN, "overlap");
    toroid_plan_free(plan);

    plan = plan_of(RING, "", "'cuts': [[0], [0, 1]]");
    toroid_options *options = options_of("as=petsc fold=F");
    char *text = NULL;
    assert_fails(toroid_export_text(plan, NULL, options, &text, &error), TOROID_BAD_INPUT,
                 "only --as exchanges");
    toroid_options_free(options);
    toroid_exchange row;
    int64_t count = 0;
    assert_fails(toroid_halo_new(NULL, NULL, &halo, &error), TOROID_BAD_INPUT, "NULL");
    assert_fails(toroid_halo_new(plan, NULL, NULL, &error), TOROID_BAD_INPUT, "NULL");
    assert_fails(toroid_halo_sends(NULL, 0, &row, 1, &count, &error), TOROID_BAD_INPUT, "NULL");
    assert_ok(toroid_halo_new(plan, NULL, &halo, &error));
    assert_fails(toroid_halo_sends(halo, 2, &row, 1, &count, &error), TOROID_BAD_INPUT,
                 "no part 2");
    assert_fails(toroid_halo_receives(halo, 0, &row, 1, &count, &error), TOROID_BAD_INPUT,
                 "has 2 exchanges");
    assert_ok(toroid_halo_receives(halo, 1, NULL, 0, &count, &error));
    assert_int_equal(count, 2);
    toroid_halo_free(halo);
    toroid_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ghost_is_filled_once_by_its_owner),
        cmocka_unit_test(the_table_is_for_star_1_unless_told_otherwise),
        cmocka_unit_test(a_dropped_tile_fills_no_ghost),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
