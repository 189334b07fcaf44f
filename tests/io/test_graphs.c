/* Files with a graph to partition. */
#include "model/adjacency.h"
#include "support/reading.h"

#define FILE_OF(text) save_text("input", (text))

/* As "weight:neighbour*weight,neighbour", vertex by vertex, numbered from 0. */
static void assert_graph(const char *text, const char *options, const char *expected)
{
    trd_pool pool = {0};
    trd_text found = {.pool = &pool};
    toroid_grid *grid = grid_from(FILE_OF(text), options);
    const trd_adjacency *graph = grid->adjacency;
    assert_non_null(graph);
    for (int64_t vertex = 0; vertex < grid->geometry.cells; vertex++) {
        trd_text_printf(&found, "%s%g", vertex > 0 ? " " : "", trd_grid_value(grid, vertex));
        for (int phase = 0; phase < grid->later_phases; phase++) {
            trd_text_printf(&found, "/%g", trd_grid_value(grid->phases[phase], vertex));
        }
        const int64_t first = trd_first_link(graph, vertex);
        for (int64_t link = first; link < trd_first_link(graph, vertex + 1); link++) {
            trd_text_printf(&found, "%c%d", link > first ? ',' : ':', trd_link_end(graph, link));
            if (graph->weights != NULL) {
                trd_text_printf(&found, "*%g", trd_link_weight(graph, link));
            }
        }
    }
    assert_string_equal(found.bytes, expected);
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

TEST(metis_files_keep_their_weights)
{
    assert_graph("% a path\n4 2\n2\n1\t3 \r\n%\n2\n\n", "", "1:1 1:0,2 1:1 1");
    assert_graph("3 2 011\n5 2 7\n6 1 7 3 0.5\n0 2 0.5\n", "", "5:1*7 6:0*7,2*0.5 0:1*0.5");
    assert_graph("2 1 110 2\n9 1 2 2\n9 3 4 1\n", "", "1/2:1 3/4:0");
    assert_graph("2 0\n\n\n", "format=metis", "1 1");
    save_text("weights", "7\n8\n");
    assert_graph("2 1\n2\n1\n", "vertex-weights=weights phases=weights", "7/7:1 8/8:0");
    assert_refused(FILE_OF("3 2\n2\n1 3\n2\n"), "vertex-weights=weights",
                   "a list for the 3 vertices");
    assert_refused(FILE_OF("1,2\n3,4\n"), "vertex-weights=weights", "it is for a graph");
}

TEST(bad_metis_files_are_refused_with_the_line)
{
    assert_refused(FILE_OF("4 3\n2\n%\n1 3 4\n2\n3\n"), "",
                   "line 4: vertex 2 lists 4, but 4 does not");
    assert_refused(FILE_OF("4 3\n2\n1 2 3\n2 4\n3\n"), "", "line 3: vertex 2 lists itself");
    assert_refused(FILE_OF("4 3\n2\n1 3\n2 5\n3\n"), "",
                   "line 4: \"5\" is not a vertex from 1 to 4");
    assert_refused(FILE_OF("4 3\n1\n0 2\n1 3\n2\n"), "", "line 2: vertex 1 lists itself");
    assert_refused(FILE_OF("4 4\n2\n1 3\n2 4\n3\n"), "", "line 1: the header promises 4 edges");
    assert_refused(FILE_OF("5 3\n2\n1 3\n2 4\n3\n"), "", "line 5: the file is cut short");
    assert_refused(FILE_OF("3 2\n2\n1 3\n2\n3\n"), "", "line 5: more follows the 3 vertices");
    assert_refused(FILE_OF("2 2\n2 2\n1 1\n"), "format=metis", "line 2: vertex 1 lists 2 twice");
    assert_refused(FILE_OF("2 1 1\n2 3\n1 4\n"), "format=metis",
                   "line 2: vertex 1 lists 2, but 2 lists 1 with another");
    assert_refused(FILE_OF("2 1 10\n-1 2\n1 1\n"), "format=metis",
                   "line 2: \"-1\" is not a weight");
    assert_refused(FILE_OF("2 1 1\n2\n1 4\n"), "format=metis",
                   "line 2: a weight that the header promises");
}

TEST(a_faulty_ring_does_not_pass_for_a_table)
{
    assert_refused(FILE_OF("5 5\n2 5\n1 3\n2 4\n3 5\n4 2\n"), "", "does not list");
    assert_refused(FILE_OF("5 5\n2 5\n1 3\n2 4\n3 5\n4 6\n"), "", "line 6: \"6\" is not a vertex");
    assert_refused(FILE_OF("5 4\n2 5\n1 3\n2 4\n3 5\n4 1\n"), "", "promises 4 edges");
    assert_refused(FILE_OF("15 16\n2 16\n1 3\n2 4\n3 5\n4 6\n5 7\n6 8\n7 9\n8 10\n9 11\n10 12\n"
                           "11 13\n12 14\n13 15\n14 16\n15 1\n"),
                   "", "line 2: \"16\" is not a vertex from 1 to 15");
    assert_reads(FILE_OF("3 3\n2 3\n1 3\n1 2\n"), "format=grid", "4x2: 3 3 2 3 1 3 1 2");
    assert_reads(FILE_OF("2 2\n1 5\n3 4\n"), "", "3x2: 2 2 1 5 3 4");
}

TEST(edge_lists_keep_their_numbers_and_weights)
{
    assert_graph("4 2\n2 1\n1 2\n", "format=edges", "1:1 1:3,0 1 1:1");
    assert_graph("2 0 1.5\n0 1 4\n", "format=edges", "1:2*1.5,1*4 1:0*4 1:0*1.5");
    assert_graph("source,target,name,weight\nb,a,x,2\na,c,y,3\n", "format=edges",
                 "1:1*2 1:0*2,2*3 1:1*3");
    assert_graph("0 1 {}\n1 2 {}\n", "format=edges", "1:1 1:0,2 1:1");
    assert_refused(FILE_OF("0 1\n1 1\n"), "format=edges", "line 2: the edge joins \"1\" to itself");
    assert_refused(FILE_OF("0 1 2\n1 0 3\n"), "format=edges",
                   "from 0 to 1 is listed with two weights");
    assert_refused(FILE_OF("0 1 2\n1 2 -3\n"), "format=edges",
                   "line 2: \"-3\" in column 3 is not a weight");
    assert_refused(FILE_OF("0 1\n1 70000\n"), "format=edges", "number them from 0 or 1");
}

TEST(a_square_matrix_is_the_graph_of_its_rows)
{
    assert_graph(
        "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 1 2\n1 2 -1\n2 1 -1\n3 2 5\n",
        "format=mtx", "1:1 1:0,2 1:1");
    assert_refused(FILE_OF("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n"),
                   "format=mtx", "square");
}

#define BOXES "(3 0\n((0,0) (3,1) (0,0))\n((0,2) (1,4) (0,0))\n((4,2) (5,2) (0,0))\n)\n"

TEST(boxes_weigh_their_cells_and_share_faces_but_not_corners)
{
    assert_graph(BOXES, "", "8:1*2 6:0*2 2");
    assert_graph("1\n0\n7\n0\n" BOXES "3\nFabOnDisk: Cell_D_00000 0\n", "", "8:1*2 6:0*2 2");
    assert_graph(BOXES, "periodic=1,0 domain=0:6,0:5", "8:1*2 6:0*2,2*1 2:1*1");
    assert_graph(BOXES, "periodic=1,0 domain=0:8,0:5", "8:1*2 6:0*2 2");
    assert_graph("low,high,cost\n-4,-1,2.5\n0,9,7\n", "format=boxes periodic=1", "2.5:1*2 7:0*2");
    assert_refused(FILE_OF(BOXES), "periodic=1,0", "--periodic needs --domain");
    assert_refused(FILE_OF(BOXES), "domain=0:5,0:5", "not within --domain");
    assert_refused(FILE_OF(BOXES BOXES), "", "line 6: expected \")\" and no more");
    assert_refused(FILE_OF("(2 0\n((0) (3) (0))\n)\n"), "", "line 3: the list has fewer boxes");
    assert_refused(FILE_OF("(2 0\n((0) (3) (0))\n((3) (5) (0))\n)\n"), "", "boxes 0 and 1 overlap");
    assert_refused(FILE_OF("(1 0\n((0) (3) (1))\n)\n"), "", "line 2: the box is of nodes or faces");
    assert_refused(FILE_OF("(1 0\n((0,0) (3) (0))\n)\n"), "", "line 2: expected a box");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metis_files_keep_their_weights),
        cmocka_unit_test(bad_metis_files_are_refused_with_the_line),
        cmocka_unit_test(a_faulty_ring_does_not_pass_for_a_table),
        cmocka_unit_test(edge_lists_keep_their_numbers_and_weights),
        cmocka_unit_test(a_square_matrix_is_the_graph_of_its_rows),
        cmocka_unit_test(boxes_weigh_their_cells_and_share_faces_but_not_corners)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
