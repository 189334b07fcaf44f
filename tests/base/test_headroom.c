#include <math.h>
#include <sys/stat.h>

#include "base/headroom.h"
#include "support/reading.h"

static void make_folders(const char *const *paths)
{
    for (; *paths != NULL; paths++) {
        assert_int_equal(mkdir(*paths, 0777), 0);
    }
}

TEST(a_group_is_held_to_the_least_limit_above_it)
{
    make_folders((const char *[]){"new", "new/job", "new/job/step", NULL});
    save_text("new/memory.max", "9000\n");
    save_text("new/job/memory.max", "4000\n");
    save_text("new/job/step/memory.max", "max\n");
    assert_true(trd_group_memory_limit(save_text("groups", "0::/job/step\n"), "new") == 4000);
    assert_true(trd_group_memory_limit(save_text("groups", "0::/\n"), "new") == 9000);

    make_folders((const char *[]){"old", "old/memory", "old/memory/job", NULL});
    save_text("old/memory/job/memory.limit_in_bytes", "7000\n");
    save_text("groups", "5:cpuset:/other\n4:memory:/job\n0::/\n");
    assert_true(trd_group_memory_limit("groups", "old") == 7000);
    assert_true(isinf(trd_group_memory_limit("absent", "old")));
}

TEST(what_no_computer_holds_is_refused_with_its_size)
{
    assert_ok(trd_check_memory(1e8, "a table", &error));
    assert_fails(trd_check_memory(2.5e15, "a table", &error), TOROID_NO_MEMORY,
                 "for a table: at least 2500.0 TB more is needed, and ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_held_to_the_least_limit_above_it),
        cmocka_unit_test(what_no_computer_holds_is_refused_with_its_size),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
