/* Partitions on a machine: their cost, their bound, and what they are set against. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "machine/levels.h"
#include "partition/bounds/bounds.h"
#include "partition/problem/placement.h"
#include "support/machines.h"
#include "support/tiny.h"

enum { PROCESSORS = 4 };

/* With links that are free, cheaper than plain ones, or unlike in the two directions. */
static toroid_machine *random_machine(trd_random *random)
{
    static const char *const machines[][2] = {
        {"tree:2x2:10,1", ""},   {"tree:2x2:40,3", ""}, {"tree:2x2:0.5,0.125", ""},
        {"tree:2:6", "slots=2"}, {"torus:4", ""},       {"mesh:2", "slots=2 slot-cost=3"}};
    const int kind = trd_random_below(random, TRD_COUNT(machines) + 2);
    if (kind < TRD_COUNT(machines)) {
        return machine_from(machines[kind][0], machines[kind][1]);
    }
    double costs[PROCESSORS * PROCESSORS];
    toroid_machine *machine = NULL;
    for (int at = 0; at < TRD_COUNT(costs); at++) {
        costs[at] = 0.5 * trd_random_between(random, 1, 20);
    }
    assert_ok(toroid_machine_from_costs(costs, PROCESSORS, NULL, &machine, &error));
    return machine;
}

/* Each edge once, apart from the library. */
static double cost_of_edges(const tiny *problem, const toroid_machine *machine,
                            const int32_t *owner, const int64_t *processor)
{
    double load[PROCESSORS] = {0};
    for (int cell = 0; cell < problem->cells; cell++) {
        if (!tiny_exists(problem, cell)) {
            continue;
        }
        const int64_t own = processor[owner[cell]];
        load[own] += problem->weight[cell] / (problem->has_speeds ? problem->speed[own] : 1);
        for (int axis = 0; axis < problem->axes; axis++) {
            const int next = tiny_next(problem, cell, axis);
            if (next >= 0 && tiny_exists(problem, next)) {
                const int64_t other = processor[owner[next]];
                load[own] += problem->edge[axis][cell] * toroid_machine_cost(machine, own, other);
                load[other] += problem->edge[axis][cell] * toroid_machine_cost(machine, other, own);
            }
        }
    }
    return fmax(fmax(load[0], load[1]), fmax(load[2], load[3]));
}

/* Gives each part the box round its cells. Returns the tiles that all their planes would make. */
static int bound_parts(const tiny *problem, const int32_t *owner, trd_box *boxes)
{
    int tiles = 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        unsigned starts = 0;
        for (int part = 0; part < problem->parts; part++) {
            int32_t low = 31;
            int32_t high = 0;
            for (int cell = 0; cell < problem->cells; cell++) {
                const int at = tiny_coordinate(problem, cell, axis);
                low = owner[cell] == part && at < low ? at : low;
                high = owner[cell] == part && at >= high ? at + 1 : high;
            }
            boxes[part].low[axis] = low;
            boxes[part].high[axis] = high;
            starts |= 1U << (low & 31);
        }
        tiles *= __builtin_popcount(starts);
    }
    return tiles;
}

/* `code` has two bits for the processor of each cell. Infinite if that is no plan of the class. */
static double cost_of_code(const tiny *problem, const trd_request *request, unsigned code)
{
    int32_t owner[TINY_CELLS];
    int32_t processor[PROCESSORS];
    int32_t part_on[PROCESSORS] = {-1, -1, -1, -1};
    int parts = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        const unsigned on = code >> 2 * cell & 3;
        const bool held = tiny_exists(problem, cell) || request->method->covers_grid;
        if (held && part_on[on] < 0) {
            processor[parts] = (int32_t)on;
            part_on[on] = parts++;
        }
        owner[cell] = held ? part_on[on] : TRD_NO_PART;
    }
    trd_box boxes[PROCESSORS] = {0};
    const trd_layout_kind kind = request->method->kind;
    if (parts != problem->parts ||
        (bound_parts(problem, owner, boxes) != parts && kind == TRD_BY_CUTS)) {
        return HUGE_VAL;
    }
    trd_pool pool = {0};
    trd_loads loads;
    trd_problem placed = request->problem;
    const trd_layout layout = {.kind = kind == TRD_BY_OWNERS ? kind : TRD_BY_BOXES,
                               .parts = parts,
                               .boxes = kind == TRD_BY_OWNERS ? NULL : boxes,
                               .owner = owner};
    trd_place_parts(&placed, processor, parts, &pool);
    const bool valid = trd_loads_of_layout(&placed, &layout, &pool, &loads, NULL) == TOROID_OK;
    trd_pool_free(&pool);
    return valid ? loads.cost : HUGE_VAL;
}

static double least_cost(const tiny *problem, const tiny_input *input,
                         const toroid_machine *machine)
{
    trd_run run;
    trd_request request;
    trd_run_start(&run, NULL);
    assert_ok(trd_problem_make(input->grid, input->options, &run, &request.problem, &error));
    assert_ok(trd_open_processors(&request.problem, PROCESSORS, problem->parts, &error));
    assert_ok(trd_request_complete(&request, problem->parts, input->options, &error));
    assert_ok(trd_use_machine(&request, machine, &error));
    double least = HUGE_VAL;
    for (unsigned code = 0; code < 1U << 2 * problem->cells; code++) {
        least = fmin(least, cost_of_code(problem, &request, code));
    }
    /* In a plan, cell prices never pass the cost, which would hide a fault in them. */
    trd_search search = {
        .request = &request, .run = &run, .bound.value = least * request.problem.scale};
    assert_ok(trd_narrow_gap(&search, &(trd_loads){.cost = 2 * least + 1}, &error));
    assert_true(search.bound.value <= least * request.problem.scale * (1 + 1e-12));
    return least;
}

static void check_tiny(trd_random *random, unsigned features, const char *method)
{
    const tiny problem = tiny_random(random, 6, PROCESSORS, features);
    tiny_input input = tiny_open(&problem, method);
    toroid_machine *machine = random_machine(random);
    toroid_plan *plan = NULL;
    if (problem.has_speeds) {
        assert_ok(
            toroid_options_set_list(input.options, "speeds", problem.speed, PROCESSORS, &error));
    }
    toroid_error why = {""};
    if (toroid_partition_on(input.grid, machine, problem.parts, input.options, &plan, &why) !=
        TOROID_OK) {
        assert_non_null(strstr(method, "rectilinear"));
        assert_int_not_equal(
            toroid_partition(input.grid, problem.parts, input.options, &plan, NULL), TOROID_OK);
    } else {
        assert_true(number_in(plan, "lower_bound") <=
                    least_cost(&problem, &input, machine) * (1 + 1e-12));
        const toroid_inputs inputs = {.grid = input.grid, .machine = machine};
        assert_ok(toroid_verify(plan, &inputs, NULL, NULL, &error));
    }
    if (plan != NULL && !problem.ghosts && !problem.counts_land && problem.neighbour_cost == 0) {
        int32_t owner[TINY_CELLS];
        int64_t processor[PROCESSORS];
        assert_ok(toroid_partition_owners(plan, input.grid, owner, problem.cells, &error));
        assert_ok(
            toroid_plan_get_ints(plan, "processor_of_rank", processor, PROCESSORS, NULL, &error));
        const double cost = cost_of_edges(&problem, machine, owner, processor);
        assert_true(fabs(number_in(plan, "cost") - cost) <= 1e-9 * cost);
    }
    toroid_plan_free(plan);
    toroid_machine_free(machine);
    tiny_close(&input);
}

TEST(the_bound_is_never_above_the_optimum_and_the_cost_is_true)
{
    static const char *const methods[] = {"method=boxes effort=fast", "method=free", "method=boxes",
                                          "method=rectilinear", "method=free effort=fast"};
    static const unsigned features[] = {TINY_EDGES | TINY_SPEEDS | TINY_NEIGHBOURS,
                                        TINY_GHOSTS | TINY_SPEEDS, TINY_FOLD};
    trd_random random = trd_random_new(18, 0);
    for (int trial = 0; trial < 600; trial++) {
        check_tiny(&random, features[trial % TRD_COUNT(features)],
                   methods[trial % TRD_COUNT(methods)]);
    }
}

TEST(levels_never_overstate_a_cost)
{
    trd_random random = trd_random_new(19, 0);
    for (int trial = 0; trial < 200; trial++) {
        trd_pool pool = {0};
        toroid_machine *machine = random_machine(&random);
        const trd_levels levels = trd_levels_of(machine, NULL, &pool);
        assert_true(levels.cost[levels.count - 1] == trd_least_cost(machine));
        for (int at = 0; at < levels.count * PROCESSORS * PROCESSORS; at++) {
            const int a = at % PROCESSORS;
            const int b = at / PROCESSORS % PROCESSORS;
            const int level = at / PROCESSORS / PROCESSORS;
            assert_true(levels.group[level][a] == levels.group[level][b] ||
                        trd_distance(machine, levels.order[a], levels.order[b]) >=
                            levels.cost[level]);
        }
        toroid_machine_free(machine);
        trd_pool_free(&pool);
    }
}

/* The plan, which has been verified; or with the option "cuts", the score. */
static toroid_plan *plan_on(const char *source, const toroid_machine *machine, int parts,
                            const char *words)
{
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    toroid_options *options = options_of("%s", words);
    assert_ok(toroid_grid_read(source, NULL, &grid, &error));
    assert_ok(strstr(words, "cuts=") != NULL
                  ? toroid_score_on(grid, NULL, machine, options, &plan, &error)
                  : toroid_partition_on(grid, machine, parts, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    toroid_options_free(options);
    toroid_grid_free(grid);
    return plan;
}

/* Each rank has 16 x 16 cells, two sides inside its node and two outside: 256 + 32 + 320. */
TEST(nested_squares_are_found_and_the_bound_counts_their_surcharge)
{
    toroid_machine *machine = machine_from("tree:16x4:10,1", "");
    toroid_plan *plan = plan_on("torus:128x128", machine, 0, "halo=1 effort=fast");
    assert_true(number_in(plan, "cost") <= 608);
    assert_in_range(number_in(plan, "lower_bound"), 480, 608);
    toroid_plan_free(plan);
    toroid_machine_free(machine);
}

/* Part 1 has 4 cells, and 2 ghosts from each side: at 3 x 2 + 0.5, and at 3 x 10 + 0.5. */
TEST(only_the_halo_of_a_ghost_crosses_a_link)
{
    toroid_machine *machine = machine_from("tree:2x2:10,2", "");
    toroid_plan *plan =
        plan_on("mesh:16", machine, 0, "cuts=0,4,8,12 stencil=star:2 halo=3 ghost-weight=0.5");
    assert_true(number_in(plan, "cost") == 4 + 2 * 6.5 + 2 * 30.5);
    toroid_plan_free(plan);
    toroid_machine_free(machine);
}

static double load_as_placed(const toroid_plan *partition, const toroid_machine *machine,
                             const char *words)
{
    toroid_pattern *pattern = NULL;
    toroid_plan *placed = NULL;
    toroid_options *options = options_of("%s", words);
    assert_ok(toroid_pattern_from_plan(partition, &pattern, &error));
    assert_ok(toroid_place(machine, pattern, options, &placed, &error));
    const double load = number_in(placed, "slowest.load");
    toroid_plan_free(placed);
    toroid_pattern_free(pattern);
    toroid_options_free(options);
    return load;
}

TEST(no_plan_is_worse_than_the_plain_one_as_placed)
{
    static const char *const machines[][2] = {
        {"tree:3x4:10,1", ""}, {"torus:4x3", ""}, {"mesh:3", "slots=4"}};
    static const char *const requests[] = {
        "effort=fast",
        "effort=fast method=jagged stencil=box:1 ghost-weight=0.25",
        "effort=fast grid=3x4 speeds=4x2,8x1",
        "effort=fast method=free fold=F periodic=0,1",
        "effort=fast method=free stencil=star:2 speeds=4x2,8x1",
        "effort=fast wrap block=2 max-cells=80 min-width=4"};
    for (int at = 0; at < TRD_COUNT(machines) * TRD_COUNT(requests); at++) {
        const char *const *named = machines[at % TRD_COUNT(machines)];
        const char *words = requests[at / TRD_COUNT(machines)];
        toroid_machine *machine = machine_from(named[0], named[1]);
        toroid_plan *plain = plan_on("torus:26x30", NULL, 12, words);
        toroid_plan *joint = plan_on("torus:26x30", machine, 0, words);
        assert_true(number_in(joint, "cost") <=
                    load_as_placed(plain, machine, "effort=fast") * (1 + 1e-12));
        toroid_plan_free(joint);
        toroid_plan_free(plain);
        toroid_machine_free(machine);
    }
}

/* A sea with round islands, and a coast that leaves whole slabs dry. */
static const char *save_islands(void)
{
    enum { SIDE = 40 };
    char text[2 * SIDE * SIDE + 1] = "";
    for (int at = 0; at < SIDE * SIDE; at++) {
        const int y = at / SIDE;
        const int x = at % SIDE;
        const bool land = x > 30 || hypot(y % 22 - 9, x % 17 - 7) < 6;
        text[(ptrdiff_t)2 * at] = "01259"[land ? 0 : 1 + (x + 2 * y) / 9 % 4];
        text[(ptrdiff_t)2 * at + 1] = ",\n"[x + 1 == SIDE];
    }
    return save_text("islands.csv", text);
}

TEST(dropping_land_never_costs_more_and_no_dry_tile_has_a_rank)
{
    static const char *const machines[] = {"tree:4x6:10,1", "tree:3x12:5,1", "torus:5x6"};
    static const char *const requests[] = {"", "periodic=1,1 wrap", "stencil=box:1", "tiles=nemo"};
    const char *sea = save_islands();
    for (int at = 0; at < TRD_COUNT(machines) * TRD_COUNT(requests); at++) {
        toroid_machine *machine = machine_from(machines[at % TRD_COUNT(machines)], "");
        toroid_plan *plans[2];
        for (int drops = 0; drops < 2; drops++) {
            char words[128];
            snprintf(words, sizeof words, "holes effort=fast method=rectilinear %s %s",
                     requests[at / TRD_COUNT(machines)], drops ? "drop-land land-halo=0" : "");
            plans[drops] = plan_on(sea, machine, 0, words);
        }
        assert_true(number_in(plans[1], "cost") <= number_in(plans[0], "cost"));
        for (int part = 0; part < toroid_plan_parts(plans[1]); part++) {
            char cells[32];
            snprintf(cells, sizeof cells, "parts.%d.cells", part);
            assert_true(number_in(plans[1], cells) > 0);
        }
        toroid_plan_free(plans[0]);
        toroid_plan_free(plans[1]);
        toroid_machine_free(machine);
    }
}

TEST(fewer_parts_take_the_fast_processors_and_export_as_a_rankfile)
{
    toroid_machine *machine = machine_from("nodes", "nodes=a,b slots=2 slot-cost=1");
    toroid_plan *plan = plan_on("mesh:40", machine, 2, "halo=1 speeds=1,1,4,4");
    toroid_options *options = options_of("as=rankfile");
    char *text = NULL;
    assert_true(number_in(plan, "cost") == 20.0 / 4 + 1);
    assert_true(load_as_placed(plan, machine, "speeds=1,1,4,4") == 6);
    assert_ok(toroid_export_text(plan, NULL, options, &text, &error));
    assert_string_equal(text, "rank 0=b slot=0\nrank 1=b slot=1\n");
    toroid_text_free(text);
    toroid_options_free(options);
    toroid_plan_free(plan);
    toroid_machine_free(machine);
}

TEST(an_export_does_not_replace_the_machine)
{
    const char *path = save_text("links.csv", "0,3\n3,0\n");
    toroid_machine *machine = machine_from(path, "");
    toroid_plan *plan = plan_on("mesh:8", machine, 0, "");
    assert_fails(toroid_export(plan, NULL, NULL, "links.csv", &error), TOROID_BAD_INPUT,
                 "is an input");
    toroid_plan_free(plan);
    toroid_machine_free(machine);
}

/* On the fastest three, the slow rank is alone on its node. In order, a fast one is: 12 / 3 + 24.
 */
TEST(no_plan_is_worse_than_the_equal_split)
{
    static const char *const requests[] = {
        "halo=1 speeds=1,1,3,3", "halo=1 speeds=1,1,3,3 method=jagged",
        "halo=1 speeds=1,1,3,3 method=free", "halo=1 speeds=1,1,3,3 method=rectilinear"};
    toroid_machine *machine = machine_from("nodes", "nodes=a,b slots=2");
    for (int at = 0; at < TRD_COUNT(requests); at++) {
        toroid_plan *plan = plan_on("torus:6x6", machine, 3, requests[at]);
        assert_true(number_in(plan, "baseline.cost") == 28);
        assert_true(number_in(plan, "cost") <= 28);
        toroid_plan_free(plan);
    }
    toroid_machine_free(machine);
}

/* No process grid has 7 tiles here, so the baseline is a bisection. Its cost must not depend on
 * where the plan's own parts run. */
TEST(a_baseline_runs_in_the_default_order)
{
    toroid_machine *machine = machine_from("tree:4x2:10,1", "");
    toroid_plan *slow = plan_on("mesh:6x6", machine, 7, "halo=0 speeds=7x1,100");
    assert_true(number_in(slow, "baseline.cost") == 6);
    assert_true(number_in(slow, "cost") < 6);
    toroid_plan_free(slow);
    toroid_machine_free(machine);
}

TEST(what_cannot_go_with_a_machine_is_refused_by_name)
{
    static const char *const refused[][2] = {{"exact", "--exact"},
                                             {"for=petsc", "--for"},
                                             {"max-cells=30,30,30,40", "a cap for each part"},
                                             {"speeds=1,2", "the machine has 4 processors"},
                                             {"grid=3x2", "only 4 processors"}};
    toroid_machine *machine = machine_from("torus:4", "");
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_grid_read("mesh:8x8", NULL, &grid, &error));
    for (int at = 0; at < TRD_COUNT(refused); at++) {
        toroid_options *options = options_of("%s", refused[at][0]);
        assert_fails(toroid_partition_on(grid, machine, 0, options, &plan, &error),
                     TOROID_BAD_INPUT, refused[at][1]);
        toroid_options_free(options);
    }
    toroid_plan *earlier = plan_on("mesh:8x8", machine, 0, "");
    assert_fails(toroid_rebalance(grid, earlier, NULL, &plan, &error), TOROID_BAD_INPUT,
                 "--machine");
    toroid_plan_free(earlier);
    toroid_grid_free(grid);
    toroid_machine_free(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_is_never_above_the_optimum_and_the_cost_is_true),
        cmocka_unit_test(levels_never_overstate_a_cost),
        cmocka_unit_test(nested_squares_are_found_and_the_bound_counts_their_surcharge),
        cmocka_unit_test(only_the_halo_of_a_ghost_crosses_a_link),
        cmocka_unit_test(no_plan_is_worse_than_the_plain_one_as_placed),
        cmocka_unit_test(dropping_land_never_costs_more_and_no_dry_tile_has_a_rank),
        cmocka_unit_test(fewer_parts_take_the_fast_processors_and_export_as_a_rankfile),
        cmocka_unit_test(an_export_does_not_replace_the_machine),
        cmocka_unit_test(no_plan_is_worse_than_the_equal_split),
        cmocka_unit_test(a_baseline_runs_in_the_default_order),
        cmocka_unit_test(what_cannot_go_with_a_machine_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
