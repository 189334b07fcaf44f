#include "support/check.h"

#include <string.h>

#include "base/arithmetic.h"
#include "model/geometry.h"
#include "model/topology.h"

static void assert_topology(const char *text, int64_t nodes, const char *wraps)
{
    trd_topology topology;
    assert_true(trd_names_topology(text));
    assert_ok(trd_topology_parse(text, &topology, &error));
    assert_int_equal(topology.nodes, nodes);
    assert_int_equal(topology.axes, strlen(wraps));
    for (int axis = 0; axis < topology.axes; axis++) {
        assert_int_equal(topology.periodic[axis], wraps[axis] == '1');
    }
}

TEST(each_form_is_read)
{
    assert_topology("torus:8x8x4", 256, "111");
    assert_topology("mesh:5", 5, "0");
    assert_topology("torus:8x3x1:1,0,1", 24, "101");
    assert_topology("hypercube:6", 64, "000000");
    assert_topology("torus:1000000x1000000", INT64_C(1000000000000), "11");
    assert_false(trd_names_topology("torus.csv"));
}

TEST(a_faulty_topology_is_explained)
{
    static const char *const cases[][2] = {
        {"ring:8", "expected torus:"},
        {"torus:", "whole sides"},
        {"torus:8x", "whole sides"},
        {"torus:8x-8", "whole sides"},
        {"torus:8.5", "whole sides"},
        {"mesh:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1", "1 to 24"},
        {"mesh:8x0", "axis 1 has side 0"},
        {"torus:8x8:1", "each of the 2 axes"},
        {"torus:8x8:1,2", "0 or 1"},
        {"torus:8x8:1,1:", "0 or 1"},
        {"hypercube:0", "1 to 24"},
        {"hypercube:25", "1 to 24"},
        {"torus:100000000x100000000", "2^53"},
        {"torus:4294967296x4294967296", "2^53"},
    };
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        trd_topology topology;
        assert_fails(trd_topology_parse(cases[at][0], &topology, &error), TOROID_BAD_INPUT,
                     cases[at][1]);
    }
}

TEST(cells_are_numbered_row_major)
{
    trd_geometry geometry;
    assert_ok(trd_geometry_make(3, (int64_t[]){2, 3, 4}, &geometry, &error));
    assert_string_equal(trd_cell_label(&geometry, 1).text, "(0, 0, 1)");
    assert_string_equal(trd_cell_label(&geometry, 20).text, "(1, 2, 0)");
    assert_string_equal(trd_sides_label(3, geometry.side).text, "2x3x4");
    const trd_box whole = trd_whole_box(&geometry);
    assert_int_equal(trd_box_cells(&geometry, &whole), 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_read),
        cmocka_unit_test(a_faulty_topology_is_explained),
        cmocka_unit_test(cells_are_numbered_row_major),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
