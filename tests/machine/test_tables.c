/* Matrices and lists of pairs. */
#include <sys/stat.h>
#include <unistd.h>

#include "support/machines.h"

#define ONE_WAY "0 5 7 / 6 0 9 / 8 4 0"
#define BOTH_WAYS "0 5 7 / 5 0 9 / 7 9 0"
#define HOSTS " @ a:0 b:0 c:0"

TEST(a_square_matrix_has_any_separator)
{
    assert_machine("0,5,7\n6,0,9\n8,4,0\n", "", ONE_WAY);
    assert_machine("Latency in us\n\n 1  5  7\n 6  1  9\n 8  4  1\n", "", ONE_WAY);
    assert_machine("3\n0\t5\t7\r\n6\t0\t9\r\n8\t4\t0", "", ONE_WAY);
    assert_machine(",5,7\n6,,9\n8,4,\n,,\n", "", ONE_WAY);
    assert_machine("X 5 7\n6 X 9\n8 4 X\n", "", ONE_WAY);
    assert_machine("0;1,5\n2,25;0\n", "", "0 1.5 / 2.25 0");
    assert_machine("0,1,2\n1,0,1\n2,1,0\n", "", "0 1 2 / 1 0 1 / 2 1 0");
    assert_machine("0,3\n4,0\n", "", "0 3 / 4 0");
    assert_machine("0\n", "", "0");
}

TEST(a_triangle_holds_for_both_ways)
{
    assert_machine(",,\n5,,\n7,9,\n", "", BOTH_WAYS);
    assert_machine("5\n7 9\n", "", BOTH_WAYS);
    assert_machine("0\n5,0\n7,9,0\n", "", BOTH_WAYS);
    assert_machine("5 7\n9\n", "", BOTH_WAYS);
    assert_machine("0 5 7\n0 9\n0\n", "", BOTH_WAYS);
    assert_machine(",5,7\n,,9\n,,\n", "", BOTH_WAYS);
    assert_machine("0,5,7\n,0,9\n,,0\n", "", BOTH_WAYS);
    assert_machine("0,0,0\n5,0,0\n7,9,0\n", "", BOTH_WAYS);
    assert_machine("0,0,0\n5,0,0\n7,9,0\n", "missing=zero", "0 0 0 / 5 0 0 / 7 9 0");
    assert_machine(",a,b,c\na,,,\nb,5,,\nc,7,9,\n", "", BOTH_WAYS HOSTS);
    assert_machine("a\nb 5\nc 7 9\n", "", BOTH_WAYS HOSTS);
    assert_machine("a 0\nb 5 0\nc 7 9 0\n", "", BOTH_WAYS HOSTS);
    assert_machine(",a,b,c\na,,5,7\nb,,,9\nc,,,\n", "", BOTH_WAYS HOSTS);
}

TEST(labels_name_hosts_or_units)
{
    assert_machine("host,a,b,c\na,0,5,7\nb,6,0,9\nc,8,4,0\n", "", ONE_WAY HOSTS);
    assert_machine("host,a,b,c\nc,8,4,0\na,0,5,7\nb,6,0,9\n", "", ONE_WAY HOSTS);
    assert_machine("a,b,c\n0,5,7\n6,0,9\n8,4,0\n", "", ONE_WAY HOSTS);
    assert_machine("a b c\n0 5 7\n6 0 9\n8 4 0\n", "header=row", ONE_WAY HOSTS);
    assert_machine("a 0 5 7\nb 6 0 9\nc 8 4 0\n", "nodes=c,a", "0 8 / 7 0 @ c:0 a:0");
    assert_no_machine("a 0 5 7\nb 6 0 9\nc 8 4 0\n", "nodes=d", "names d, which is not among");
    assert_machine(",0,1,2\n0,0,5,7\n1,6,0,9\n2,8,4,0\n", "", ONE_WAY);
    assert_machine("0,1,2\n0,5,7\n6,0,9\n8,4,0\n", "", ONE_WAY);
    assert_machine("1,0,5,7\n2,6,0,9\n3,8,4,0\n", "", ONE_WAY);
    assert_machine("   0  1  2\n0  0  5  7\n1  6  0  9\n2  8  4  0\n", "", ONE_WAY);
    assert_machine("0,10,20\n10,0,3\n20,4,0\n", "header=both", "0 3 / 4 0");
    assert_no_machine(",1,2\n1,,3\n2,4,\n", "", "line 1: it could be labels or values");
    assert_machine("GPU0,0,3\nGPU2,4,0\n", "", "0 3 / 4 0 @ localhost:0 localhost:2");
    assert_machine("gpu01,0,3\ngpu02,4,0\n", "", "0 3 / 4 0 @ gpu01:0 gpu02:0");
    assert_machine("a:4,0,3\nb:1,4,0\n", "", "0 3 / 4 0 @ a:4 b:1");
    assert_machine("0,3\n4,0\n", "units=core nodes=a,b network-cost=9",
                   "0 3 9 9 / 4 0 9 9 / 9 9 0 3 / 9 9 4 0 @ a:0 a:1 b:0 b:1");
    assert_no_machine("a,0,3\na,4,0\n", "", "line 2: the label \"a\" comes twice");
}

TEST(a_gap_is_named_and_never_zero)
{
    assert_no_machine("0,5,7\n6,0,\n8,4,0\n", "", "line 2: the value from 1 to 2 is missing");
    assert_no_machine(",,,\n5,,,\n7,NA,,\n1,2,3,\n", "",
                      "line 3: the value from 2 to 1 is missing");
    assert_no_machine("0,5.5,7\n6,0,9\n0,4,0\n", "", "line 3: the value from 2 to 0 is 0");
    assert_machine("0,5.5,7\n6,0,9\n0,4,0\n", "missing=zero", "0 5.5 7 / 6 0 9 / 0 4 0");
    assert_machine("0,5.5,7\n6,0,nan\n0,nan,0\n", "missing=estimate", "0 5.5 7 / 6 0 7 / 7 7 0");
    assert_no_machine("0,-1\n1,0\n", "", "line 1: the value from 0 to 1 is negative");
    assert_no_machine("0,5,7\n6,0,oops\n8,4,0\n", "", "line 2, field 3: \"oops\" is not a number");
    assert_no_machine("0,5,7\n6,0\n8,4,0\n", "", "line 2: it has 2 values");
    assert_no_machine("0,5,7,1\n6,0,9,1\n", "", "2 rows of 4 values");
    assert_no_machine("nothing to see\n", "", "line 1: it has no rows of numbers");
    assert_no_machine("# only this\n", "", "it is empty");

    toroid_machine *machine = machine_from(save_text("machine", "0,0,7\n0,0,9\n8,4,0\n"), "");
    assert_string_equal(machine->description, "3 x 3 matrix, 2 sends at cost 0");
    toroid_machine_free(machine);
}

TEST(bandwidths_become_costs)
{
    assert_machine("99,2\n4,99\n", "values=bandwidth", "0 0.5 / 0.25 0");
    assert_machine("Bandwidth (GB/s)\n99,2\n4,99\n", "message-size=8", "0 4 / 2 0");
    assert_machine("Bandwidth (GB/s)\n99,2\n4,99\n", "values=cost", "0 2 / 4 0");
    assert_no_machine("0,0\n4,0\n", "values=bandwidth", "line 1: the value from 0 to 1 is missing");
    const char *tables = "Device: 0, Some GPU, pciBusID: 1\n"
                         "Unidirectional P2P=Enabled Bandwidth Matrix (GB/s)\n"
                         "D\\D 0 1\n0 800.0 2.0\n1 4.0 800.0\n"
                         "P2P=Enabled Latency Matrix (us)\n"
                         "GPU 0 1\n0 3.1 2.5\n1 2.6 3.1\n\n"
                         "CPU 0 1\n0 3.9 2.8\n1 2.9 3.9\n";
    assert_machine(tables, "", "0 0.5 / 0.25 0 @ localhost:0 localhost:1");
    assert_machine(tables, "measure=latency", "0 2.5 / 2.6 0 @ localhost:0 localhost:1");
    assert_no_machine("Monday\n0 1\n1 0\nTuesday\n0 2\n2 0\n", "", "\"Monday\", \"Tuesday\"");
}

TEST(a_list_of_pairs_is_a_matrix)
{
    assert_machine("a b 5\na c 7\nb c 9\n", "", BOTH_WAYS HOSTS);
    assert_machine("0 1 5\n0 2 7\n1 2 9\n", "", BOTH_WAYS);
    assert_machine("i,j,latency\n1,0,5\n2,0,7\n2,1,9\n", "", BOTH_WAYS);
    assert_no_machine("a b 900 nanoseconds\nb a 2 microseconds\n", "", "line 2: its unit");
    assert_machine("10,2,8\n1,2,6\n1,10,3\n2,1,1\n2,10,4\n10,1,7\n", "", "0 6 3 / 1 0 4 / 7 8 0");
    assert_machine("Measured today\none;other;us\na;b;1,5\nb;a;2,5\n", "",
                   "0 1.5 / 2.5 0 @ a:0 b:0");
    const char *list = "dst_host,tier,src_host,min_rtt,avg_rtt,bandwidth\n"
                       "b,gold,a,1,2,8\nb,tin,a,3,6,8\na,gold,b,4,5,2\na,gold,a,0,0,0\n";
    assert_machine(list, "", "0 4 / 5 0 @ a:0 b:0");
    assert_machine(list, "measure=min repeats=least", "0 1 / 4 0 @ a:0 b:0");
    assert_machine(list, "measure=bandwidth", "0 0.125 / 0.5 0 @ a:0 b:0");
    assert_machine(list, "message-size=16 repeats=most", "0 8 / 13 0 @ a:0 b:0");
    assert_no_machine(list, "measure=speed", "--measure: min_rtt, avg_rtt, bandwidth");
    assert_no_machine("from,to,us\na,b,about 5\nb,a,6\n", "",
                      "line 2, field 3: \"about 5\" is not a number");
    assert_no_machine("from,to,us\na,b,\nb,a,6\na,c,1\nc,a,1\nb,c,1\nc,b,1\n", "",
                      "line 2: the value from a to b is missing");
    assert_no_machine("a b 5\nb c 9\n", "", "from a to c is missing");
    assert_machine("a b 5\nb c 9\n", "nodes=c,b", "0 9 / 9 0 @ c:0 b:0");
    assert_no_machine("a b 5\na c\nb c 9\n", "", "line 2 has 2 fields");
}

TEST(a_qaplib_file_has_two_matrices)
{
    const char *file = "3 250\n\n0 5 7 6\n0 9 8 4 0\n\n0 1 0\n1 0 2\n0 2 0\n";
    assert_machine(file, "", ONE_WAY);
    assert_machine(file, "measure=second", "0 1 0 / 1 0 2 / 0 2 0");
    assert_no_machine("3\n0 5 7\n6 0 9\n8 4 0\n0 1 0\n", "", "have 18 numbers, but 12 follow");
}

TEST(a_folder_holds_ping_times)
{
    assert_int_equal(mkdir("pings", 0700), 0);
    save_text("pings/b.dat", "0.1/0.2/0.3/0.0:b\n4/6/9/1:a\n");
    save_text("pings/a.dat", "3/5/8/1:b\n");
    check_machine("pings", "", TOROID_OK, "0 5 / 6 0 @ a:0 b:0", __FILE__, __LINE__);
    check_machine("pings", "measure=min", TOROID_OK, "0 3 / 4 0 @ a:0 b:0", __FILE__, __LINE__);
    save_text("pings/a.dat", "timed out\n");
    check_machine("pings", "", TOROID_BAD_INPUT, "a.dat: line 1", __FILE__, __LINE__);
    assert_int_equal(unlink("pings/a.dat") + unlink("pings/b.dat") + rmdir("pings"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_matrix_has_any_separator),
        cmocka_unit_test(a_triangle_holds_for_both_ways),
        cmocka_unit_test(labels_name_hosts_or_units),
        cmocka_unit_test(a_gap_is_named_and_never_zero),
        cmocka_unit_test(bandwidths_become_costs),
        cmocka_unit_test(a_list_of_pairs_is_a_matrix),
        cmocka_unit_test(a_qaplib_file_has_two_matrices),
        cmocka_unit_test(a_folder_holds_ping_times),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
