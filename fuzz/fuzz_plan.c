/* Saved plans: reading, writing, verifying and exporting them.
 *
 * The plans in the corpus were made from the inputs below, which stand in for any that a plan
 * names. */
#include <string.h>

#include "support.h"

static const char grid_text[] = "3,1,4,1,5,9\n2,6,0,0,5,8\n9,7,0,3,2,3\n8,4,6,2,6,4\n";

static void check_round_trip(const toroid_plan *plan)
{
    char *first = NULL;
    char *second = NULL;
    toroid_plan *again = NULL;
    REQUIRE(toroid_plan_to_json(plan, &first, NULL) == TOROID_OK);
    REQUIRE(toroid_plan_from_json(first, &again, NULL) == TOROID_OK);
    REQUIRE(toroid_plan_to_json(again, &second, NULL) == TOROID_OK);
    REQUIRE(strcmp(first, second) == 0);
    toroid_text_free(first);
    toroid_text_free(second);
    toroid_plan_free(again);
}

static bool is_placement(const toroid_plan *plan)
{
    const char *name = NULL;
    return toroid_plan_get_text(plan, "job", &name, NULL) == TOROID_OK &&
           strcmp(name, "place") == 0;
}

static void try_exports(const toroid_plan *plan, const toroid_grid *grid, const char *const *forms)
{
    toroid_error error = {""};
    toroid_options *options = options_from("");
    for (; *forms != NULL; forms++) {
        char *text = NULL;
        REQUIRE(toroid_options_set(options, "as", *forms, NULL) == TOROID_OK);
        accepted(toroid_export_text(plan, grid, options, &text, &error), &error);
        toroid_text_free(text);
    }
    toroid_options_free(options);
}

static void check_partition(const toroid_plan *plan)
{
    static const char *const forms[] = {"csv",  "metis",     "lammps",    "petsc", "mask_table",
                                        "nemo", "chameleon", "exchanges", NULL};
    toroid_error error = {""};
    toroid_grid *grid = NULL;
    toroid_locator *locator = NULL;
    toroid_pattern *pattern = NULL;
    REQUIRE(toroid_grid_read(save("grid", grid_text, strlen(grid_text)), NULL, &grid, NULL) ==
            TOROID_OK);
    accepted(toroid_partition_verify(plan, grid, NULL, NULL, &error), &error);
    try_exports(plan, grid, forms);
    if (accepted(toroid_locator_new(plan, NULL, &locator, &error), &error)) {
        REQUIRE(toroid_locate_cell(locator, (const int64_t[6]){1, 2}) >= -1);
    }
    accepted(toroid_pattern_from_plan(plan, &pattern, &error), &error);
    toroid_pattern_free(pattern);
    toroid_locator_free(locator);
    toroid_grid_free(grid);
}

static void check_placement(const toroid_plan *plan)
{
    static const char *const forms[] = {"rankfile", "slurm", "hydra", "cray",
                                        "blacs",    "cuda",  NULL};
    toroid_error error = {""};
    toroid_machine *machine = NULL;
    toroid_pattern *pattern = NULL;
    toroid_options *options = options_from("nodes=a,b");
    REQUIRE(toroid_machine_read("tree:2x3", options, &machine, NULL) == TOROID_OK);
    REQUIRE(toroid_pattern_read("summa:6", NULL, &pattern, NULL) == TOROID_OK);
    accepted(toroid_place_verify(plan, machine, pattern, NULL, NULL, &error), &error);
    try_exports(plan, NULL, forms);
    toroid_pattern_free(pattern);
    toroid_machine_free(machine);
    toroid_options_free(options);
}

static void check_decycling(const toroid_plan *plan)
{
    toroid_error error = {""};
    toroid_graph *graph = NULL;
    REQUIRE(toroid_graph_read("torus:3x4", NULL, &graph, NULL) == TOROID_OK);
    accepted(toroid_decycle_verify(plan, graph, NULL, NULL, &error), &error);
    toroid_graph_free(graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    toroid_error error = {""};
    toroid_plan *plan = NULL;
    if (accepted(toroid_plan_load(save("input", data, size), &plan, &error), &error)) {
        check_round_trip(plan);
        check_partition(plan);
        if (is_placement(plan)) {
            check_placement(plan);
        }
        check_decycling(plan);
        accepted(toroid_tile_verify(plan, NULL, NULL, &error), &error);
        accepted(toroid_shape_verify(plan, NULL, NULL, &error), &error);
    }
    toroid_plan_free(plan);
    return 0;
}
