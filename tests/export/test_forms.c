#include "export/plans.h"

#define FLAT "'sides': [4, 10], 'periodic': [0, 1], 'cells': 40, 'holes': false"
#define WITH_HOLES "'sides': [4, 10], 'periodic': [0, 1], 'cells': 20, 'holes': true"
#define SOLID "'sides': [8, 4, 10], 'periodic': [0, 0, 0]"
#define CUTS "'cuts': [[0, 1], [0, 2, 7]]"
#define PAIR "'boxes': [{'start': [0, 8], 'size': [4, 5]}, {'start': [0, 3], 'size': [4, 5]}]"
#define FREE "'owners': {'values': [1, -1, 0], 'lengths': [2, 1, 3]}"
#define PART(neighbour)                                                                            \
    "{'cells': 20, 'weight': 2.5, 'load': 6.5, 'neighbours': [" #neighbour "], 'edges': [8],"      \
    "'traffic': [4]}"

/* Exports a plan, and frees it. `words` must be in the text, or in the message of a failure. */
static void expect(toroid_plan *plan, const toroid_grid *grid, const char *settings,
                   toroid_status status, const char *words)
{
    toroid_options *options = options_of("%s", settings);
    char *text = NULL;
    assert_fails(toroid_export_text(plan, grid, options, &text, &error), status,
                 status == TOROID_OK ? "" : words);
    assert_true((text != NULL) == (status == TOROID_OK));
    if (text != NULL && strstr(text, words) == NULL) {
        fail_msg("expected \"%s\" in \"%s\"", words, text);
    }
    toroid_text_free(text);
    toroid_options_free(options);
    toroid_plan_free(plan);
}

static void writes(toroid_plan *plan, const char *settings, const char *words)
{
    expect(plan, NULL, settings, TOROID_OK, words);
}

static void refuses(toroid_plan *plan, const char *settings, const char *words)
{
    expect(plan, NULL, settings, TOROID_BAD_INPUT, words);
}

TEST(a_form_must_be_chosen)
{
    refuses(plan_of(FLAT, "", CUTS), "", "--as: csv, exchanges, netcdf, metis");
    refuses(plan_of(FLAT, "", CUTS), "as=netcdf", "needs a file");
    refuses(NULL, "as=csv", "NULL");
    toroid_plan *sweep = NULL;
    assert_ok(toroid_plan_from_json(
        "{\"format\": \"toroid-plan\", \"version\": 1, \"job\": \"sweep\"}", &sweep, &error));
    refuses(sweep, "as=csv", "\"sweep\" has no form");
}

TEST(csv_lists_boxes_and_neighbours)
{
    writes(plan_of(FLAT, "", PAIR ", 'parts': [" PART(1) "," PART(0) "]"), "as=csv",
           "part,start_0,start_1,size_0,size_1,cells,weight,load,neighbour_count,neighbours,edges,"
           "traffic\n0,0,8,4,5,20,2.5,6.5,1,1,8,4\n1,0,3,4,5,20,2.5,6.5,1,0,8,4\n");
    refuses(plan_of("'sides': [6], 'periodic': [0], 'parts': 2", "", FREE), "as=csv", "--as metis");
}

TEST(no_file_gets_what_its_name_does_not_say)
{
    toroid_plan *plan = plan_of(FLAT, "", CUTS);
    toroid_options *options = options_of("as=metis");
    assert_fails(toroid_export(plan, NULL, options, "absent/a.npy", &error), TOROID_BAD_INPUT,
                 "would not be a .npy file");
    assert_fails(toroid_plan_save(plan, "absent/a.csv", &error), TOROID_BAD_INPUT,
                 "would not be a .csv file");
    toroid_options_free(options);
    toroid_plan_free(plan);
    options = options_of("as=rankfile command");
    assert_ok(toroid_plan_from_json(
        "{\"format\": \"toroid-plan\", \"version\": 1, \"job\": \"place\"}", &plan, &error));
    assert_fails(toroid_export(plan, NULL, options, "absent/rankfile", &error), TOROID_BAD_INPUT,
                 "take the place of the rankfile");
    toroid_options_free(options);
    toroid_plan_free(plan);
}

TEST(a_damaged_list_of_parts_is_rejected)
{
    expect(plan_of(FLAT, "", PAIR ", 'parts': [" PART(1) "]"), NULL, "as=csv", TOROID_BAD_PLAN,
           "its 2 parts");
    expect(plan_of(FLAT, "", PAIR ", 'parts': [" PART(1) "," PART(2) "]"), NULL, "as=csv",
           TOROID_BAD_PLAN, "parts.1");
    expect(plan_of(FLAT, "", PAIR ", 'parts': [3.5, " PART(0) "]"), NULL, "as=csv", TOROID_BAD_PLAN,
           "parts.0");
}

TEST(metis_has_a_line_for_each_cell_that_exists)
{
    writes(
        plan_of("'sides': [2, 3], 'periodic': [0, 1], 'cells': 6", "", "'cuts': [[0, 1], [1, 2]]"),
        "as=metis", "1\n0\n1\n3\n2\n3\n");
    writes(
        plan_of("'sides': [6], 'periodic': [0], 'parts': 2, 'cells': 5, 'holes': true", "", FREE),
        "as=metis", "1\n1\n0\n0\n0\n");
    expect(plan_of("'sides': [6], 'periodic': [0], 'parts': 2, 'cells': 6", "", FREE), NULL,
           "as=metis", TOROID_BAD_PLAN, "for 6 cells, but its parts hold only 5");
    refuses(plan_of("'sides': [6], 'periodic': [0], 'parts': 2, 'cells': 4", "", FREE), "as=metis",
            "for 4 cells, but its parts hold 5");
    refuses(plan_of(FLAT ", 'sparse': true", "", CUTS), "as=metis", "sparse matrix");
}

TEST(lammps_takes_x_from_the_last_axis_of_an_array)
{
    writes(plan_of(FLAT, "", CUTS), "as=lammps", "\nprocessors 3 2 1 map xyz\n");
    writes(plan_of(FLAT, "", CUTS), "as=lammps", "\nbalance 0.0 x 0.2 0.7 y 0.25\n");
    writes(plan_of(FLAT, "", "'cuts': [[0], [0]]"), "as=lammps", "\nbalance 0.0 x uniform\n");
}

TEST(x_comes_first_for_particles_or_by_name_or_by_choice)
{
    const char *first = "\nprocessors 2 3 1 map zyx\n";
    writes(plan_of(FLAT, "'bins': [4, 10]", CUTS), "as=lammps", first);
    writes(plan_of(FLAT ", 'axis_names': ['lon', 'lat']", "", CUTS), "as=lammps", first);
    writes(plan_of(FLAT, "", CUTS), "as=lammps axis-order=xyz", first);
    writes(plan_of(FLAT, "'bins': [4, 10]", CUTS), "as=lammps axis-order=zyx", "processors 3 2 1");
    writes(plan_of(SOLID, "'bins': [8, 4, 10]", "'cuts': [[0, 1], [0], [0, 3]]"), "as=lammps",
           "\nbalance 0.0 x 0.125 z 0.3\n");
}

TEST(exports_follow_the_directions_that_a_plan_records)
{
    const char *cuts = "'cuts': [[0, 1], [0, 1, 2], [0]]";
    writes(plan_of(FLAT ", 'axis_directions': ['x', 'y']", "", CUTS), "as=petsc", "M = 4, m = 2");
    writes(plan_of(FLAT ", 'axis_directions': ['', 'y']", "", CUTS), "as=petsc", "M = 4, m = 2");
    writes(plan_of(FLAT ", 'axis_directions': ['x', 'y']", "", CUTS), "as=petsc axis-order=zyx",
           "M = 10, m = 3");
    writes(plan_of(FLAT ", 'axis_directions': ['z', 'x']", "", CUTS), "as=petsc", "N = 4, n = 2");
    writes(plan_of(FLAT ", 'axis_directions': ['z', 'x']", "", CUTS), "as=lammps",
           "processors 3 1 2 map xzy");
    writes(plan_of(SOLID ", 'axis_directions': ['y', 'x', 'z']", "", cuts), "as=lammps",
           "processors 3 2 1 map zxy");
    writes(plan_of(SOLID ", 'axis_directions': ['y', 'x', '']", "", cuts), "as=petsc",
           "(10 cells).\n// Arguments of DMDACreate3d:\nconst PetscInt M = 4, m = 3");
    refuses(plan_of(FLAT ", 'axis_directions': ['z', 'x']", "", CUTS), "as=nemo", "--no-cut 0");
    refuses(plan_of(FLAT ", 'axis_directions': ['x', 'x']", "", CUTS), "as=petsc",
            "both marked as x");
}

TEST(petsc_gets_the_width_of_each_slab)
{
    writes(plan_of(FLAT, "", CUTS), "as=petsc",
           "(4 cells).\n// Arguments of DMDACreate2d:\n"
           "const PetscInt M = 10, m = 3, lx[] = {2, 5, 3};\n"
           "const PetscInt N = 4, n = 2, ly[] = {1, 3};\n");
    writes(plan_of(SOLID, "", "'cuts': [[0, 1], [0], [0, 3]]"), "as=petsc",
           "P = 8, p = 2, lz[] = {1, 7};");
}

TEST(ranks_may_be_renumbered_only_at_equal_speeds)
{
    const char *speeds = "'speeds': [1, 1, 1, 1, 1, 2]";
    writes(plan_of(FLAT, "", CUTS), "as=petsc axis-order=xyz", "numbered otherwise");
    refuses(plan_of(FLAT, speeds, CUTS), "as=petsc axis-order=xyz", "speeds would go to the wrong");
    writes(plan_of(FLAT, speeds, CUTS), "as=petsc", "lx[] = {2, 5, 3}");
    writes(plan_of(FLAT, speeds, CUTS), "as=lammps axis-order=xyz", "map zyx");
}

TEST(boxes_serve_if_they_line_up)
{
    writes(
        plan_of(FLAT, "",
                "'boxes': [{'start': [0, 4], 'size': [4, 6]}, {'start': [0, 0], 'size': [4, 4]}]"),
        "as=petsc", "lx[] = {4, 6}");
    refuses(
        plan_of(FLAT, "",
                "'boxes': [{'start': [0, 0], 'size': [4, 4]}, {'start': [0, 4], 'size': [2, 6]},"
                "{'start': [2, 4], 'size': [2, 6]}]"),
        "as=petsc", "--method rectilinear");
    refuses(
        plan_of(WITH_HOLES, "",
                "'boxes': [{'start': [0, 0], 'size': [4, 3]}, {'start': [0, 4], 'size': [4, 6]}]"),
        "as=petsc", "--method rectilinear");
}

TEST(a_process_grid_cannot_hold_everything)
{
    refuses(plan_of(FLAT, "", "'cuts': [[0], [1, 5]]"), "as=lammps", "without --wrap");
    refuses(plan_of(FLAT, "", PAIR), "as=petsc", "without --wrap");
    refuses(plan_of(WITH_HOLES, "", CUTS ", 'part_of_tile': [0, 1, -1, 2, 3, 4]"), "as=petsc",
            "drops 1 of its 6");
    refuses(plan_of("'sides': [6], 'periodic': [0], 'parts': 2", "", FREE), "as=lammps", "--grid");
    refuses(plan_of(FLAT ", 'sparse': true", "", CUTS), "as=petsc", "sparse matrix");
    refuses(plan_of(SOLID, "", "'cuts': [[0, 4], [0], [0]]"), "as=mask_table", "--no-cut 0");
    refuses(plan_of("'sides': [2, 2, 2, 2], 'periodic': [0, 0, 0, 0]", "",
                    "'cuts': [[0, 1], [0], [0], [0]]"),
            "as=lammps", "only 3 axes");
}

TEST(ocean_codes_take_only_their_own_cuts)
{
    const char *fms = "'cuts': [[0], [0, 2], [0, 4, 6]]";
    const char *nemo = "'cuts': [[0], [0, 2], [0, 4, 7]]";
    writes(plan_of(SOLID, "", fms), "as=mask_table", "0\n3,2\n");
    writes(plan_of(SOLID, "", nemo), "as=nemo",
           "&nammpp\n   jpni = 3\n   jpnj = 2\n   ! jpnij = 6");
    refuses(plan_of(SOLID, "", nemo), "as=mask_table", "at 6 where the plan has 7");
    refuses(plan_of(SOLID, "", fms), "as=nemo", "--tiles nemo");
}

/* Tiles of 6 by 6, of which the one in column 1 and row 2, counting from 1, is dropped. */
#define SEA "'sides': [12, 18], 'periodic': [0, 1], 'holes': true, 'cells': 1"
#define TILES "'cuts': [[0, 6], [0, 6, 12]], 'part_of_tile': [0, 1, 2, -1, 3, 4]"

static void with_wet_cell(int row, int column, toroid_plan *plan, const char *settings,
                          toroid_status status, const char *words)
{
    uint8_t wet[12][18] = {{0}};
    wet[row][column] = 1;
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(wet, TOROID_UINT8, 2, (int64_t[]){12, 18}, NULL, &grid, &error));
    expect(plan, grid, settings, status, words);
    toroid_grid_free(grid);
}

TEST(a_tile_is_masked_only_if_its_halo_is_land)
{
    const struct {
        const char *options;
        const char *form;
        int halo;
    } cases[] = {{"'holes': true", "as=mask_table", 4},
                 {"'holes': true, 'land-halo': 2", "as=mask_table", 2},
                 {"'holes': true, 'land-halo': 0", "as=mask_table", 1},
                 {"'holes': true", "as=nemo", 1}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        const int halo = cases[at].halo;
        for (int cell = 0; cell < 12 * 18; cell++) {
            const int row = cell / 18;
            const int column = cell % 18;
            const bool near = row >= 6 - halo && (column < 6 + halo || column >= 18 - halo);
            const bool inside = row >= 6 && column < 6;
            const char *reason = inside ? "is in no part" : "--land-halo";
            const toroid_status refusal = inside ? TOROID_BAD_PLAN : TOROID_BAD_INPUT;
            with_wet_cell(row, column, plan_of(SEA, cases[at].options, TILES), cases[at].form,
                          near ? refusal : TOROID_OK, near ? reason : "\n");
        }
    }
}

TEST(a_mask_table_counts_columns_and_rows_from_1)
{
    with_wet_cell(0, 0, plan_of(SEA, "'holes': true", TILES), "as=mask_table", TOROID_OK,
                  "1\n3,2\n1,2\n");
    with_wet_cell(0, 0, plan_of(SEA, "'holes': true", TILES), "as=mask_table axis-order=xyz",
                  TOROID_OK, "1\n2,3\n2,1\n");
    with_wet_cell(0, 0, plan_of(SEA ", 'axis_directions': ['x', 'y']", "'holes': true", TILES),
                  "as=mask_table", TOROID_OK, "1\n2,3\n2,1\n");
}

TEST(nothing_is_masked_without_the_right_grid)
{
    expect(plan_of(SEA, "'holes': true", TILES), NULL, "as=mask_table", TOROID_BAD_INPUT,
           "the grid is needed");
    with_wet_cell(0, 0, plan_of(WITH_HOLES, "", "'cuts': [[0], [0, 5]], 'part_of_tile': [0, -1]"),
                  "as=mask_table", TOROID_BAD_INPUT, "4x10 grid, and this one is 12x18");
}

TEST(boxes_may_leave_out_holes_alone)
{
    const char *boxes = "'boxes': [{'start': [0, 0], 'size': [2, 2]}, {'start': [2, 0], 'size': "
                        "[2, 2]}], 'parts': [" PART(1) "," PART(0) "]";
    with_wet_cell(3, 1, plan_of(SEA, "'holes': true", boxes), "as=csv", TOROID_OK, "\n1,2,0,2,2,");
    with_wet_cell(3, 2, plan_of(SEA, "'holes': true", boxes), "as=csv", TOROID_BAD_PLAN, "(3, 2)");
    with_wet_cell(3, 2, plan_of(SEA, "'holes': true", boxes), "as=metis", TOROID_BAD_PLAN,
                  "(3, 2)");
    writes(plan_of(SEA, "'holes': true", boxes), "as=csv", "\n1,2,0,2,2,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exports_follow_the_directions_that_a_plan_records),
        cmocka_unit_test(a_form_must_be_chosen),
        cmocka_unit_test(csv_lists_boxes_and_neighbours),
        cmocka_unit_test(no_file_gets_what_its_name_does_not_say),
        cmocka_unit_test(a_damaged_list_of_parts_is_rejected),
        cmocka_unit_test(metis_has_a_line_for_each_cell_that_exists),
        cmocka_unit_test(lammps_takes_x_from_the_last_axis_of_an_array),
        cmocka_unit_test(x_comes_first_for_particles_or_by_name_or_by_choice),
        cmocka_unit_test(petsc_gets_the_width_of_each_slab),
        cmocka_unit_test(ranks_may_be_renumbered_only_at_equal_speeds),
        cmocka_unit_test(boxes_serve_if_they_line_up),
        cmocka_unit_test(a_process_grid_cannot_hold_everything),
        cmocka_unit_test(ocean_codes_take_only_their_own_cuts),
        cmocka_unit_test(a_tile_is_masked_only_if_its_halo_is_land),
        cmocka_unit_test(a_mask_table_counts_columns_and_rows_from_1),
        cmocka_unit_test(nothing_is_masked_without_the_right_grid),
        cmocka_unit_test(boxes_may_leave_out_holes_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
