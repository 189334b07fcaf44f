/* The class of a plan and its constraints: what a request refuses, and what verify rejects. */
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "partition/problem/layout.h"
#include "partition/problem/problem.h"
#include "support/check.h"

/* A grid drawn row by row, as "aab/a.b": a letter is a cell of that part, and a dot a hole. */
typedef struct drawing {
    int64_t sides[2];
    int32_t weight[64];
    int32_t owner[64];
    int32_t parts;
} drawing;

static drawing drawn(const char *rows)
{
    drawing d = {.sides = {0, (int64_t)strcspn(rows, "/")}};
    int cells = 0;
    for (; *rows != '\0'; rows++) {
        if (*rows != '/') {
            d.weight[cells] = *rows != '.';
            d.owner[cells] = *rows != '.' ? *rows - 'a' : TRD_NO_PART;
            d.parts = TRD_MAX(d.parts, d.owner[cells] + 1);
            cells++;
        }
    }
    d.sides[0] = d.sides[1] > 0 ? cells / d.sides[1] : 0;
    return d;
}

/* Verifies a plan that has the given layout and options, and no other claim but its cost. NULL
 * `words` means that it must pass. Cells weigh nothing, so that every layout costs 0. */
static void check_plan(const char *rows, int32_t parts, const char *settings, const char *layout,
                       const char *words)
{
    const drawing d = drawn(rows);
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    toroid_options *options = options_of("halo=0 weight=0 cells=above:0 %s", settings);
    trd_problem problem;
    trd_run run;
    char text[1024];
    assert_ok(toroid_grid_borrow(d.weight, TOROID_INT32, 2, d.sides, NULL, &grid, &error));
    trd_run_start(&run, options);
    assert_ok(trd_problem_make(grid, options, &run, &problem, &error));
    trd_format(text, sizeof text,
               "{\"format\": \"toroid-plan\", \"version\": 1, \"job\": \"partition\", \"cost\": 0, "
               "\"lower_bound\": 0, \"inputs\": [{\"hash\": \"%016" PRIx64 "\"}], \"problem\": "
               "{\"sides\": [%d, %d], \"periodic\": [%d, %d], \"parts\": %d}, %s}",
               problem.hash, (int)d.sides[0], (int)d.sides[1], problem.geometry.periodic[0],
               problem.geometry.periodic[1], parts, layout);
    assert_ok(toroid_plan_from_json(text, &plan, &error));
    trd_put_options(&plan->root, options, "partition");
    toroid_error found = {""};
    const toroid_status status = toroid_partition_verify(plan, grid, NULL, NULL, &found);
    if (words == NULL ? status != TOROID_OK
                      : status != TOROID_BAD_PLAN || strstr(found.message, words) == NULL) {
        fail_msg("%s, %s, %s: \"%s\"", rows, settings, layout, found.message);
    }
    toroid_plan_free(plan);
    toroid_options_free(options);
    toroid_grid_free(grid);
}

/* `boxes` holds four digits for each: the start, then the size. */
static void check_boxes(const char *rows, const char *settings, const char *boxes,
                        const char *words)
{
    char layout[512] = "\"boxes\": [";
    const int32_t parts = (int32_t)(strlen(boxes) + 1) / 5;
    for (int32_t part = 0; part < parts; part++) {
        const char *box = boxes + (ptrdiff_t)5 * part;
        trd_format(layout + strlen(layout), sizeof layout - strlen(layout),
                   "{\"start\": [%c, %c], \"size\": [%c, %c]}%c", box[0], box[1], box[2], box[3],
                   part + 1 < parts ? ',' : ']');
    }
    check_plan(rows, parts, settings, layout, words);
}

static void check_owners(const char *rows, const char *settings, const char *words)
{
    const drawing d = drawn(rows);
    char values[256] = "";
    char lengths[256] = "";
    for (int cell = 0; cell < d.sides[0] * d.sides[1]; cell++) {
        trd_format(values + strlen(values), sizeof values - strlen(values), ",%d", d.owner[cell]);
        trd_format(lengths + strlen(lengths), sizeof lengths - strlen(lengths), ",1");
    }
    char layout[600];
    char all[128];
    trd_format(layout, sizeof layout, "\"owners\": {\"values\": [%s], \"lengths\": [%s]}",
               values + 1, lengths + 1);
    trd_format(all, sizeof all, "method=free %s", settings);
    check_plan(rows, d.parts, all, layout, words);
}

static const char full[] = "aaaa/aaaa/aaaa/aaaa";

TEST(boxes_hold_each_cell_once)
{
    check_boxes(full, "", "0041 0143", NULL);
    check_boxes(full, "", "0042 0143", "both hold cell (0, 1)");
    check_boxes(full, "", "0041 0242", "cell (0, 1) is in no part");
    check_boxes(full, "", "0041 0144", "leaves the grid");
    check_boxes("a.a", "", "0011 0211", NULL);
    check_boxes("aa.", "", "0012 0211", "part 1 holds no cell");
    check_plan("aaa", 2, "", "\"boxes\": [{\"start\": [0, 0], \"size\": [1, 3]}]",
               "1 parts, not 2");
}

TEST(boxes_keep_the_constraints)
{
    check_boxes(full, "min-width=2,1", "0041 0143", NULL);
    check_boxes(full, "min-width=2", "0041 0143", "axis 1, box 0 is narrower");
    check_boxes(full, "block=2", "0042 0242", NULL);
    check_boxes(full, "block=3", "0043 0341", NULL);
    check_boxes(full, "block=2", "0043 0341", "--block");
    check_boxes(full, "no-cut=0", "0042 0242", NULL);
    check_boxes(full, "no-cut=1", "0042 0242", "--no-cut");
    check_boxes(full, "max-cells=12", "0041 0143", NULL);
    check_boxes(full, "max-cells=11", "0041 0143", "part 1 holds 12 cells");
    check_boxes("a.a.a", "max-cells=2", "0014 0411", NULL);
    check_boxes(full, "periodic=0,1 wrap", "0142 0342", NULL);
    check_boxes(full, "periodic=0,1", "0142 0342", "without --wrap");
    check_boxes(full, "periodic=0,1 wrap block=2", "0142 0342", "--block");
    check_boxes(full, "speeds=1,2,3", "0041 0143", "3 processors for 2 parts");
}

TEST(jagged_boxes_lie_in_strips)
{
    static const char pinwheel[] = "0013 0331 3113 1031 1122";
    check_boxes(full, "method=jagged", "0021 0123 2023 2321", NULL);
    check_boxes(full, "method=jagged", "0012 1032 0232 3212", NULL);
    check_boxes(full, "method=boxes", pinwheel, NULL);
    check_boxes(full, "method=jagged", pinwheel, "not jagged");
    check_boxes(full, "method=jagged", "0014 1032 1212 2222", "not jagged");
    check_boxes("aa.", "method=jagged", "0012 0211", NULL);
    check_boxes("a.a", "method=jagged", "0011 0211", "not jagged");
    check_boxes(full, "method=rectilinear", "0042 0242", "not in the form");
}

TEST(cuts_keep_the_constraints)
{
    static const char cross[] = "\"cuts\": [[0, 1], [0, 2]]";
    check_plan(full, 4, "grid=2x2", cross, NULL);
    check_plan(full, 4, "grid=4x1", cross, "not those of --grid");
    check_plan(full, 4, "grid=2x2 min-width=2", cross, "axis 0, slab 0 is narrower");
    check_plan(full, 4, "grid=2x2 block=2", cross, "--block");
    check_plan(full, 4, "symmetric", cross, "--symmetric");
    check_plan(full, 4, "symmetric", "\"cuts\": [[0, 1], [0, 1]]", NULL);
    check_plan(full, 2, "grid=1x2 periodic=0,1", "\"cuts\": [[0], [1, 2]]", "without --wrap");
    check_plan("aaaaaaa", 3, "tiles=nemo", "\"cuts\": [[0], [0, 3, 5]]", NULL);
    check_plan("aaaaaaa", 3, "tiles=fms", "\"cuts\": [[0], [0, 3, 5]]", "--tiles");
    check_plan("aaaaaaa", 3, "tiles=fms", "\"cuts\": [[0], [0, 3, 4]]", NULL);
}

TEST(only_land_is_dropped)
{
    static const char last[] = "\"cuts\": [[0], [0, 2, 4]], \"part_of_tile\": [0, 1, -1]";
    check_plan("aaa...", 2, "drop-land", last, NULL);
    check_plan("aaa...", 3, "drop-land", last, NULL);
    check_plan("aaa...", 1, "drop-land", last, "2 parts, not 1");
    check_plan("aaa..a", 2, "drop-land", last, "cell (0, 5) is in no part");
    check_plan("aaa...", 2, "method=rectilinear", last, "without --drop-land");
    check_plan("aaa...", 2, "drop-land land-halo=1", last, NULL);
    check_plan("aaa...", 2, "drop-land land-halo=2", last, "cell (0, 2) lies within its halo");
    check_plan("aaa...", 2, "drop-land land-halo=1 periodic=0,1", last, "cell (0, 0) lies within");
    check_plan("aaa...", 2, "drop-land tiles=fms", last, "halo of 4");
    check_plan("aaa...", 2, "drop-land", "\"cuts\": [[0], [0, 2, 4]], \"part_of_tile\": [0, 0, -1]",
               "repeated");
}

TEST(free_parts_keep_the_constraints)
{
    check_owners("abba/aaba", "", NULL);
    check_owners("abba/aaba", "connected", "part 0 is not connected");
    check_owners("abba/aaba", "connected periodic=0,1", NULL);
    check_owners("ab/ba", "connected", "not connected");
    check_owners("ab.a/ab.a", "connected", NULL);
    check_owners("ab.aba", "connected", "not connected");
    check_owners("aabb/a.bb", "block=2", NULL);
    check_owners("aabb/abbb", "block=2", "cell (1, 1) is parted");
    check_owners("aab/abb", "no-cut=0", "--no-cut");
    check_owners("aab/aab", "max-cells=3", "part 0 holds 4 cells");
    check_owners("aac", "", "part 1 holds no cell");
    check_plan("a.", 1, "method=free", "\"owners\": {\"values\": [0], \"lengths\": [2]}",
               "is a hole");
    check_plan("aa", 1, "method=free", "\"owners\": {\"values\": [0], \"lengths\": [1]}",
               "leave out");
}

TEST(requests_without_meaning_or_room_are_refused)
{
    static const struct {
        int parts;
        const char *settings;
        const char *words;
    } cases[] = {
        {0, "", "say how many parts"},
        {-1, "", "--parts must be 1 to"},
        {25, "", "more parts than cells"},
        {0, "grid=2", "a number for each axis"},
        {5, "grid=2x2", "makes 4 parts"},
        {0, "grid=5x1", "axis 0 has 4 cells"},
        {0, "grid=2x2 method=boxes", "--grid is for --method rectilinear"},
        {2, "drop-land method=free", "--drop-land is for"},
        {2, "connected", "--connected is for"},
        {2, "method=free min-width=2", "--min-width is for"},
        {4, "symmetric", "square grid"},
        {2, "drop-land speeds=1,2", "--speeds cannot go"},
        {2, "land-halo=1", "without --drop-land"},
        {2, "tiles=nemo wrap", "--wrap cannot go"},
        {2, "no-cut=2", "there is no axis 2"},
        {2, "no-cut=0,1", "room for 1 part, not 2"},
        {7, "min-width=2", "room for 6 parts"},
        {5, "block=3", "room for 4 parts"},
        {2, "max-cells=11", "cannot hold 24 cells"},
        {2, "block=1,1,1", "give 1, or 2"},
    };
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_read("mesh:4x6", NULL, &grid, &error));
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        toroid_options *options = options_of("%s", cases[at].settings);
        toroid_plan *plan = NULL;
        assert_fails(toroid_partition(grid, cases[at].parts, options, &plan, &error),
                     TOROID_BAD_INPUT, cases[at].words);
        toroid_options_free(options);
    }
    toroid_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_hold_each_cell_once),
        cmocka_unit_test(boxes_keep_the_constraints),
        cmocka_unit_test(jagged_boxes_lie_in_strips),
        cmocka_unit_test(cuts_keep_the_constraints),
        cmocka_unit_test(only_land_is_dropped),
        cmocka_unit_test(free_parts_keep_the_constraints),
        cmocka_unit_test(requests_without_meaning_or_room_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
