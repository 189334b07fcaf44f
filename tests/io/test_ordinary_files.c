/* Files as other programs and people write them: each gives the right value, or names its fault. */
#include "base/arithmetic.h"
#include "base/options.h"
#include "place/pattern/pattern.h"
#include "support/machines.h"

#define FILE_OF(text) save_text("file", (text))

TEST(a_grid_is_read_as_pandas_r_and_numpy_write_it)
{
    static const char *const forms[] = {
        ",0,1,2\n0,7,2,9\n1,4,8,6\n",
        ",a,b,c\n5,7,2,9\n3,4,8,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",7,2,9\n\"2\",4,8,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 7 2 9\n\"2\" 4 8 6\n",
        "a b c\nnorth 7 2 9\nsouth 4 8 6\n",
        "# a b c\n7.0e+00 2.0e+00 9.0e+00\n4.0e+00 8.0e+00 6.0e+00\n",
        "Depths\n------\n7 2 9\n4 8 6\n"};
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        assert_reads(FILE_OF(forms[at]), "", "2x3: 7 2 9 4 8 6");
    }
}

TEST(what_is_no_grid_is_refused_by_its_name)
{
    assert_refused(FILE_OF("lon,lat,depth\n0,0,10\n0,1,20\n1,0,35\n1,1,15\n"), "",
                   "line 1: its columns, such as \"lon\", are coordinates");
    assert_reads("file", "header=row", "4x3: 0 0 10 0 1 20 1 0 35 1 1 15");
    assert_refused(FILE_OF("# lon lat depth\n0 0 10\n0 1 20\n"), "",
                   "--header none if it is a grid");
    assert_reads("file", "header=none", "2x3: 0 0 10 0 1 20");
    assert_reads(FILE_OF("x_1,x_2\n5,3\n1,4\n"), "", "2x2: 5 3 1 4");
    assert_reads(FILE_OF("4 4\n2 4\n1 3\n2 4\n1 3\n"), "", "4: 1 1 1 1");
    assert_reads("file", "header=none", "5x2: 4 4 2 4 1 3 2 4 1 3");
    assert_reads(FILE_OF("2 4\n2 2\n2 1\n"), "", "3x2: 2 4 2 2 2 1");
    assert_refused(FILE_OF("0011\n0111\n1110\n"), "", "line 1: \"0011\" could be one number or");
    assert_refused(FILE_OF("1111\n1101\n"), "", "a cell for each digit");
    assert_reads("file", "separator=space", "2x1: 1111 1101");
    assert_reads(FILE_OF("100\n110\n"), "", "2x1: 100 110");
}

TEST(no_row_or_column_of_a_grid_vanishes)
{
    assert_refused(FILE_OF("--,--,--\n--,6,7\n--,2,3\n"), "", "line 1, field 1: \"--\"");
    assert_refused(FILE_OF("land,6,7\nland,2,3\n"), "", "every row starts with \"land\"");
    assert_refused(FILE_OF("12kg,6,7\n13kg,2,3\n"), "", "\"12kg\" is not a number");
    assert_refused(FILE_OF("x,2,3\n4,5,6,7\n8,9,1,2\n"), "", "line 1");
    assert_refused(FILE_OF("a,b,c\n1,2,3\n4,5,6,7\n8,9,1\n"), "", "line 3 has 4 fields");
    assert_reads(FILE_OF("id,a,b\nnorth,,\nsouth,1,2\n"), "", "2x2: nan nan 1 2");
}

TEST(particles_are_taken_by_the_names_of_their_columns)
{
    const char *bins = "bins=2x2 domain=0:4";
    assert_reads(FILE_OF("y,x\n3,0\n3,1\n0,2\n"), bins, "2x2: 0 2 1 0");
    assert_reads(FILE_OF("# mass y x\n9 3 0\n9 3 1\n9 0 2\n"), bins, "2x2: 0 2 1 0");
    assert_reads(FILE_OF(",x (nm),y (nm)\n0,0,3\n1,1,3\n2,2,0\n"), bins, "2x2: 0 2 1 0");
    assert_reads(FILE_OF(",0,1\n0,0,3\n1,1,3\n2,2,0\n"), bins, "2x2: 0 2 1 0");
    assert_reads(FILE_OF("pos_y,pos_x\n3,0\n3,1\n0,2\n"), bins, "2x2: 0 2 1 0");
    assert_refused(FILE_OF("id,x\n1,0\n2,1\n"), bins, "the column \"id\" is no coordinate");
    assert_refused(FILE_OF("x,mass\n1,0\n2,1\n"), bins, "the column \"mass\" is no coordinate");
    assert_refused(FILE_OF("id,x,y\n1,0,3\n2,1,1,3\n"), bins, "line 3 has 4 fields");
    assert_refused(FILE_OF("id,x,y,mass\n1,0,3,9\n2,1,3\n"), bins, "line 3 has 3 fields");
}

static void check_list(const char *name, const char *text, toroid_status status,
                       const char *expected)
{
    toroid_options *options = options_of("seed=1");
    assert_fails(toroid_options_read_list(options, name, FILE_OF(text), &error), status,
                 status == TOROID_OK ? "" : expected);
    trd_pool pool = {0};
    trd_text found = {.pool = &pool};
    const trd_list list = trd_option_list(options, trd_option_named(name)->id);
    for (int64_t at = 0; at < list.count; at++) {
        trd_text_printf(&found, "%s%g", at > 0 ? " " : "", list.values[at]);
    }
    if (status == TOROID_OK) {
        assert_string_equal(found.bytes, expected);
    }
    trd_pool_free(&pool);
    toroid_options_free(options);
}

TEST(a_list_takes_ranges_repeats_and_labels)
{
    check_list("busy", "0-3,8\n", TOROID_OK, "0 1 2 3 8");
    check_list("busy", "5\n7-8\n", TOROID_OK, "5 7 8");
    check_list("speeds", "3x3.5\n1\n", TOROID_OK, "3.5 3.5 3.5 1");
    check_list("speeds", "n[01-02,07] 35\nn9 9\n", TOROID_OK, "35 35 35 9");
    check_list("speeds", "rank,speed\n0,2.5\n2,4\n1,3\n", TOROID_OK, "2.5 3 4");
    check_list("speeds", "host,cores,speed\na,8,2\nb,4,3\n", TOROID_OK, "2 3");
    check_list("speeds", ",0\n0,2.5\n1,3\n", TOROID_OK, "2.5 3");
    check_list("speeds", "\"x\"\n\"1\" 2.5\n\"2\" 3\n", TOROID_OK, "2.5 3");
    check_list("speeds", "Speeds\nn1 2\nn2 3\n", TOROID_OK, "2 3");
    check_list("speeds", "rank,speed\n0,2\n2,4\n", TOROID_BAD_INPUT, "each rank once");
    check_list("speeds", "host,speed\nalpha,\nbeta,3\n", TOROID_BAD_INPUT, "line 2");
    check_list("speeds", "host,speed\nalpha,fast\nbeta,3\n", TOROID_BAD_INPUT, "line 2");
    check_list("speeds", "n1,1 GHz\nn2,3\n", TOROID_BAD_INPUT, "line 1: \"1 GHz\"");
    check_list("speeds", "alpha\nbeta 3\n", TOROID_BAD_INPUT, "line 1");
    check_list("speeds", "speed\nfast\n3\n", TOROID_BAD_INPUT, "line 2");
    check_list("speeds", "n1 1,250\nn2 2,400\n", TOROID_BAD_INPUT, "--separator");
    check_list("speeds", "%%MatrixMarket matrix array real general\n2 1\n4\n5\n", TOROID_BAD_INPUT,
               "Matrix Market");
    check_list("busy", "0-9999999999\n", TOROID_BAD_INPUT, "limit of 4194304 numbers");
}

static uint64_t traffic_of(const char *text, toroid_status status, const char *words)
{
    toroid_pattern *pattern = NULL;
    assert_fails(toroid_pattern_read(FILE_OF(text), NULL, &pattern, &error), status, words);
    const uint64_t hash = pattern != NULL ? pattern->hash : 0;
    toroid_pattern_free(pattern);
    return hash;
}

TEST(traffic_goes_by_its_labels)
{
    static const char *const forms[] = {
        ",a,b,c\nc,8,0,0\na,0,5,7\nb,6,0,0\n",
        ",10,11,9\n10,0,0,6\n11,0,0,8\n9,5,7,0\n",
        ",r10,r11,r9\nr10,0,0,6\nr11,0,0,8\nr9,5,7,0\n",
        ",a,b,c\n0,0,5,7\n1,6,0,0\n2,8,0,0\n",
        "i,j,bytes\n2,0,8\n0,1,5\n0,2,7\n1,0,6\n",
        "src,dst,bytes\n2,0,8\n0,1,2\n0,2,7\n1,0,6\n0,1,3\n",
        ",to,from,messages,bytes\n0,0,2,1,8\n1,1,0,1,5\n2,2,0,1,7\n3,0,1,1,6\n"};
    const uint64_t plain = traffic_of("0,5,7\n6,0,0\n8,0,0\n", TOROID_OK, "");
    assert_int_not_equal(traffic_of("0,6,8\n5,0,0\n7,0,0\n", TOROID_OK, ""), plain);
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        assert_int_equal(traffic_of(forms[at], TOROID_OK, ""), plain);
    }
    traffic_of(",a,b\na,0,1\nc,1,0\n", TOROID_BAD_INPUT, "line 3: the label \"c\" is not among");
    traffic_of(",0,2\n0,0,1\n2,1,0\n", TOROID_BAD_INPUT, "leave out some ranks");
    traffic_of("from,to,size,unit\n0,1,9,KB\n1,0,2,MB\n", TOROID_BAD_INPUT, "line 3: its unit");
    traffic_of("0,1\n1,0\n\nthe end\n", TOROID_BAD_INPUT, "line 4");
}

TEST(a_bandwidth_is_no_cost)
{
    assert_machine("# bandwidth\n0,2\n4,0\n", "", "0 0.5 / 0.25 0");
    assert_machine("GB/s,a,b\na,0,2\nb,4,0\n", "", "0 0.5 / 0.25 0 @ a:0 b:0");
    assert_machine("from,to,value,unit\na,b,2,GB/s\nb,a,4,GB/s\n", "", "0 0.5 / 0.25 0 @ a:0 b:0");
    assert_machine("# over 100 Gb/s Ethernet\n0,2\n4,0\n", "", "0 2 / 4 0");
    assert_machine("# cost = 1 / bandwidth\n0,2\n4,0\n", "", "0 2 / 4 0");
    assert_no_machine("# bandwidth and latency\n0,2\n4,0\n", "", "--values");
}

TEST(no_measurement_is_lost_or_moved)
{
    assert_no_machine("from,to,latency,unit\na,b,900,ns\nb,a,1.2,us\n", "", "line 3: its unit");
    assert_no_machine("a b 900 ns\nb a 1.2 us\n", "", "line 2: its unit");
    assert_no_machine("from,to,latency\na,b,2,1\nb,a,2,9\n", "", "line 2 has 4 fields");
    assert_no_machine("0,1,2,3\n1,0,1,2\n2,1,0,1\n", "", "3 rows of 4 values");
    assert_no_machine("a,b,failed\na,c,1\nb,c,2\n", "", "line 1");
    assert_machine(",10,11,9\n10,0,9,6\n11,4,0,8\n9,5,7,0\n", "", "0 5 7 / 6 0 9 / 8 4 0");
    assert_machine("%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1.5\n", "",
                   "0 1.5 / 1.5 0");
    assert_no_machine("%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1\n3 2 2\n", "",
                      "from 0 to 2 is missing");
    assert_machine("SwitchName=s Nodes=n[1-2],n2\n", "", "0 2 / 2 0 @ n1:0 n2:0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_read_as_pandas_r_and_numpy_write_it),
        cmocka_unit_test(what_is_no_grid_is_refused_by_its_name),
        cmocka_unit_test(no_row_or_column_of_a_grid_vanishes),
        cmocka_unit_test(particles_are_taken_by_the_names_of_their_columns),
        cmocka_unit_test(a_list_takes_ranges_repeats_and_labels),
        cmocka_unit_test(traffic_goes_by_its_labels),
        cmocka_unit_test(a_bandwidth_is_no_cost),
        cmocka_unit_test(no_measurement_is_lost_or_moved),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
