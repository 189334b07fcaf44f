/* The graph readers. */
#include <stdlib.h>
#include <string.h>

#include "model/graph.h"
#include "support/reading.h"

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* `expected` is the number of vertices and the sorted edges, as "3: a-b b-c"; or part of a refusal.
 */
static void check_graph(const char *text, const char *settings, toroid_status status,
                        const char *expected)
{
    toroid_options *options = options_of("%s", settings);
    toroid_graph *graph = NULL;
    assert_fails(toroid_graph_read(save_text("graph", text), options, &graph, &error), status,
                 status == TOROID_OK ? "" : expected);
    toroid_options_free(options);
    if (graph == NULL) {
        return;
    }
    char edges[16][48];
    for (int64_t at = 0; at < graph->edge_count; at++) {
        trd_digits digits[2];
        const char *a = trd_vertex_name(graph, graph->edges[at].a, &digits[0]);
        const char *b = trd_vertex_name(graph, graph->edges[at].b, &digits[1]);
        const bool swap = strcmp(a, b) > 0;
        trd_format(edges[at], sizeof edges[at], " %s-%s", swap ? b : a, swap ? a : b);
    }
    qsort(edges, (size_t)graph->edge_count, sizeof *edges, compare_texts);
    trd_text found = {.pool = &graph->pool};
    trd_text_printf(&found, "%d:", graph->vertices);
    for (int64_t at = 0; at < graph->edge_count; at++) {
        trd_text_put(&found, edges[at]);
    }
    assert_string_equal(found.bytes, expected);
    toroid_graph_free(graph);
}

#define assert_graph(text, settings, expected) check_graph(text, settings, TOROID_OK, expected)
#define assert_no_graph(text, settings, words) check_graph(text, settings, TOROID_BAD_INPUT, words)

TEST(edge_lists_come_in_many_forms)
{
    assert_graph("# names\na b\n\nb\tc # last\n", "", "3: a-b b-c");
    assert_graph("c d\np q\n", "", "4: c-d p-q");
    assert_graph("Source,Target,Weight\nNew York,Oslo,2\nOslo,\"Rome\",3\n", "",
                 "3: New York-Oslo Oslo-Rome");
    assert_graph("My little graph\nleft;right\n7;8\n8;9\n9;7\n", "", "3: 7-8 7-9 8-9");
    assert_graph("0 1 {}\n1 2 {'weight': 2, 'hue': 1}\n2 0 {}\n", "", "3: 0-1 0-2 1-2");
    assert_graph("1.000e+00 2.0\n2 3\n", "", "3: 1-2 2-3");
    assert_graph("3 4\n0 1\n1 2\n2 0\n0 0\n", "", "3: 0-0 0-1 0-2 1-2");
}

TEST(a_header_picks_the_columns)
{
    assert_graph("id,source,target\n0,1,2\n1,2,3\n2,3,1\n", "", "3: 1-2 1-3 2-3");
    assert_graph("Our links\n,From,To,km\n0,a,b,5\n1,b,c,6\n2,c,a,7\n", "", "3: a-b a-c b-c");
    assert_graph("Our links\nsource,target\na,b\nb,c\n", "", "3: a-b b-c");
    assert_graph("Links from A to B\na b 1 2\n", "", "2: a-b");
    assert_graph("source kind target\na road b\nb rail c\n", "", "3: a-b b-c");
    assert_graph("Links from here to there\n1 2 9\n2 3 9\n", "", "3: 1-2 2-3");
    assert_graph("source,target,from,to\na,b,1,2\nb,c,3,4\n", "", "3: a-b b-c");
    assert_no_graph("one,other,from,to\na,b,1,2\n", "", "line 1: the ends of the edges could be");
}

TEST(the_description_says_what_was_left_out)
{
    toroid_graph *graph = NULL;
    const char *path = save_text("graph", "Our links\nid,u,v\n0,1,2\n1,2,3\n");
    assert_ok(toroid_graph_read(path, NULL, &graph, &error));
    assert_string_equal(graph->description,
                        "edge list in columns 2 and 3 of 3, 2 lines of titles or labels skipped");
    toroid_graph_free(graph);
}

TEST(repeated_edges_are_cycles_unless_merged)
{
    assert_graph("a b\nb a\nb c\nc c\n", "", "3: a-b a-b b-c c-c");
    assert_graph("a b\nb a\nb c\n", "duplicates=merge", "3: a-b b-c");
    assert_no_graph("a b\nb a\nb c\nc b\n", "", "--duplicates merge");
    assert_graph("a b\nb a\nb c\nc b\n", "duplicates=cycle", "3: a-b a-b b-c b-c");
}

TEST(doubtful_edge_lists_are_refused)
{
    assert_no_graph("# nothing\n", "", "no edges");
    assert_no_graph("source,target\n", "", "no edges");
    assert_graph("a,b\n", "", "2: a-b");
    assert_no_graph("1,1,0\n0,0,1\n1,0,0\n", "", "adjacency matrix");
    assert_no_graph("0 5 2\n5 0 1\n2 1 0\n", "", "adjacency matrix");
    assert_graph("0 5 2\n5 0 1\n2 1 0\n", "format=edges", "4: 0-5 0-5 1-2");
    assert_graph("0 1 5\n1 2 5\n2 0 5\n", "", "3: 0-1 0-2 1-2");
    assert_no_graph("a b\nc\n", "", "line 2 has 1 field");
    assert_no_graph("a b\nb c d\nd a\n", "", "line 2 has 3 fields");
    assert_no_graph("a -- b\n", "", "without \"--\"");
    assert_no_graph("a b\xff\n", "", "not printable");
    assert_no_graph("1 2\n2 3\n3 NA\n", "", "one is \"NA\"");
    assert_graph("1 2\n2 3\n3 NA\n", "format=edges", "4: 1-2 2-3 3-NA");
    assert_no_graph("4 4\n1 2\n2 3\n3 4\n1 3\n", "", "could be an edge, or the numbers");
}

TEST(metis_files_are_told_from_edge_lists)
{
    assert_graph("% four\n4 2\n2 4\n1\n\n1\n", "", "4: 1-2 1-4");
    assert_graph("3 3\n2 3\n1 3\n1 2\n", "", "3: 1-2 1-3 2-3");
    assert_graph("3 3\n2 3\n1 3\n1 2\n", "format=edges", "3: 1-2 1-3 2-3 3-3");
    assert_graph("3 2 011 2\n5 5 2 9\n6 6 1 9 3 8\n7 7 2 8\n", "", "3: 1-2 2-3");
    assert_no_graph("4 3\n2 3 4\n1\n1\n2\n", "", "vertex 1 lists 4, but 4 does not list 1");
    assert_no_graph("4 9\n2 3 4\n1\n1\n1\n", "", "promises 9 edges");
    assert_no_graph("4 3\n2 3 4\n1\n1\n", "", "cut short");
    assert_no_graph("4 3\n2 3 5\n1\n1\n1\n", "", "line 2: \"5\" is not a vertex from 1 to 4");
}

TEST(dimacs_and_matrix_market_files_are_read)
{
    assert_graph("c hello\np edge 4 2\ne 1 2\nc\nn 1 7\ne 2 4\n", "", "4: 1-2 2-4");
    assert_graph("p tw 3 2\n1 2\n2 3\n", "", "3: 1-2 2-3");
    assert_graph("p sp 2 2\na 1 2 5\na 2 1 5\n", "", "2: 1-2");
    assert_no_graph("p edge 3 3\ne 1 2\n", "", "promises 3 edges, but there are 1");
    assert_no_graph("p edge 3 1\ne 1 0\n", "", "line 2: \"0\" is not a vertex");
    assert_graph("%%MatrixMarket matrix coordinate pattern general\n3 3 4\n1 1\n1 2\n2 1\n3 2\n",
                 "", "3: 1-2 2-3");
    assert_no_graph("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n", "", "square");
    assert_no_graph("1 2\n", "format=mtx", "no Matrix Market banner");
}

TEST(a_vertex_is_the_same_however_its_number_is_written)
{
    check_graph("1E+00,2\n2.0,3e+00\n3,1\n", "", TOROID_OK, "3: 1-2 1-3 2-3");
    check_graph("1;2\n2;3\n3;1.000\n", "", TOROID_BAD_INPUT, "\"1.000\"");
    check_graph("sep=,\nOur links,\n,\na,b\nb,c\nc,a\n", "", TOROID_OK, "3: a-b a-c b-c");
    check_graph("a,1 b,1\nb,1 c,1\n", "separator=space", TOROID_OK, "3: a,1-b,1 b,1-c,1");
}

TEST(edges_are_read_as_pandas_and_networkx_write_them)
{
    assert_graph(",0,1\n0,5,6\n1,6,7\n2,7,5\n", "", "3: 5-6 5-7 6-7");
    assert_graph("from_bus,to_bus,r\nA,B,1\nB,C,2\n", "", "3: A-B B-C");
    assert_graph("line,bus0,bus1\nL1,A,B\nL2,B,C\n", "", "3: A-B B-C");
    assert_graph("0,1\na,b\nb,c\n", "", "3: a-b b-c");
    assert_graph("parent,child\na,b\nb,c\n", "", "3: a-b b-c");
    assert_graph("#a.py\n# GMT Thu\n# \na b c\nb c\nc d\nd\n", "", "4: a-b a-c b-c c-d");
    assert_graph("#a.py\n# GMT Thu\n# \na,b,c\nb\nc\n", "separator=comma", "3: a-b a-c");
    assert_graph("one,other,km\nA,B,1\nB,C,2\n", "", "3: A-B B-C");
    assert_graph("0 1 {}\n1 2 {\"weight\": 3}\n", "", "3: 0-1 1-2");
    assert_graph("(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n", "", "3: (0, 0)-(0, 1) (0, 0)-(1, 0)");
    assert_graph("#a.py\n# GMT Thu Jan  1 00:00:00 1970\n# \n0 1 2\n1 2\n2\n3\n", "",
                 "4: 0-1 0-2 1-2");
}

TEST(no_edge_vanishes)
{
    assert_no_graph("source,target\na,b\nb,#c\n#c,a\n", "", "line 4: it could be a comment");
    assert_no_graph("#c,a\na,b\nb,#c\n", "", "line 1: it could be a comment");
    assert_graph("a,b\nb,#c\n\"#c\",a\n# b,a\n", "", "3: #c-a #c-b a-b");
    assert_no_graph("#c,a\na,b\n", "", "line 1: it could be a comment");
    assert_no_graph("a b\nb #c\nc a\n", "", "a # after a blank starts a comment");
    assert_no_graph("('a', 'b')\n('b', 'c')\n", "", "parentheses");
    assert_graph("u_1 v_1\nu_2 v_1\n", "", "3: u_1-v_1 u_2-v_1");
    assert_graph("link_1,link_2,road\nlink_2,link_3,rail\n", "", "3: link_1-link_2 link_2-link_3");
    assert_graph("a b\nb c\nc a\n1 2\n", "", "5: 1-2 a-b a-c b-c");
    assert_graph("US,CA\nCA,MX\nMX,NA\n", "", "4: CA-MX CA-US MX-NA");
    assert_graph("source,target\na,b\nc,1\n2,c\n", "", "5: 1-c 2-c a-b");
    assert_graph("source,target\na,b\n1,c\n2,c\n", "", "5: 1-c 2-c a-b");
    assert_graph("source target\nhead end\na b\n", "", "4: a-b end-head");
    assert_graph("start end\nend tail\ntail a\n", "", "4: a-tail end-start end-tail");
    assert_no_graph("id,a,red\nb,a,blue\n", "", "line 1: it could be a header or an edge");
    assert_no_graph("u,a,red\nv,u,red\na,u,blue\n", "", "line 1: it starts with a vertex");
    assert_graph("1 2\n#2 3\n", "", "2: 1-2");
    assert_graph("u v\nv w\nw u\n", "", "3: u-v u-w v-w");
    assert_graph("a b heavy\nb c 2\nc a 3\n", "", "3: a-b a-c b-c");
    assert_no_graph("a\nb c\nc d\n", "", "line 1");
    assert_no_graph("a b\nb\tc\nc\ta\n", "", "line 1: it starts with a vertex");
    assert_no_graph("(0, 1)\n(1, 2)\n", "", "parentheses");
    assert_no_graph("L1,A,B\nL2,B,C\n", "", "line 1: column 3 names a vertex");
    assert_no_graph("cable,bus0,bus1\n1,5,6\n2,6,7\n", "", "line 1: the ends of the edges");
}

TEST(a_declared_format_is_read_as_that_or_refused)
{
    assert_graph("3 2 % a path\n2\n1 3 % the middle\n2\n", "", "3: 1-2 2-3");
    assert_no_graph("6 6\n2 6\n1 3\n2 4\n3 5\n", "", "METIS graph, which --format edges overrides");
    assert_graph("c=====\np tw 3 1\n1 2\n", "", "3: 1-2");
    assert_no_graph("p hs 4 2\n1 2 3\n2 3 4\n", "", "line 1: \"p hs\" declares a hypergraph");
    assert_no_graph("graph [\nnode [\n", "", "it is GML");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_lists_come_in_many_forms),
        cmocka_unit_test(a_header_picks_the_columns),
        cmocka_unit_test(the_description_says_what_was_left_out),
        cmocka_unit_test(repeated_edges_are_cycles_unless_merged),
        cmocka_unit_test(doubtful_edge_lists_are_refused),
        cmocka_unit_test(metis_files_are_told_from_edge_lists),
        cmocka_unit_test(dimacs_and_matrix_market_files_are_read),
        cmocka_unit_test(a_vertex_is_the_same_however_its_number_is_written),
        cmocka_unit_test(edges_are_read_as_pandas_and_networkx_write_them),
        cmocka_unit_test(no_edge_vanishes),
        cmocka_unit_test(a_declared_format_is_read_as_that_or_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
