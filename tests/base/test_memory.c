#include "support/check.h"

#include <string.h>

#include "base/text.h"

TEST(blocks_are_zeroed_and_aligned)
{
    trd_pool pool = {0};
    for (int64_t count = 0; count < 100; count++) {
        const char zeros[100] = "";
        char *block = TRD_NEW(&pool, count, char);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % _Alignof(max_align_t), 0);
        assert_memory_equal(block, zeros, count);
        memset(block, 1, count);
        trd_pool_release(&pool, block);
    }
    assert_null(pool.blocks);
}

TEST(an_impossible_size_is_remembered)
{
    trd_pool pool = {0};
    char *kept = trd_pool_text(&pool, "kept");
    assert_ok(trd_pool_check(&pool, "the loads", &error));
    assert_null(TRD_NEW(&pool, INT64_MAX / 4, double));
    assert_null(TRD_NEW(&pool, -1, char));
    assert_null(trd_pool_resize(&pool, kept, INT64_MAX, 2));
    assert_string_equal(kept, "kept");
    assert_non_null(TRD_NEW(&pool, 1, char));
    assert_fails(trd_pool_check(&pool, "the loads", &error), TOROID_NO_MEMORY, "the loads");

    trd_pool parent = {0};
    trd_pool_close(&pool, &parent);
    assert_true(parent.failed);
    assert_false(pool.failed);
    assert_null(pool.blocks);
}

TEST(growing_keeps_the_contents)
{
    trd_pool pool = {0};
    int64_t *values = NULL;
    int64_t capacity = 0;
    for (int64_t at = 0; at < 5000; at++) {
        values = trd_pool_grow(&pool, values, &capacity, at + 1, sizeof *values);
        values[at] = at;
        assert_non_null(TRD_NEW(&pool, 3, char));
    }
    assert_in_range(capacity, 5000, 10016);
    for (int64_t at = 0; at < 5000; at++) {
        assert_int_equal(values[at], at);
    }
    trd_pool_free(&pool);
}

TEST(a_detached_block_outlives_its_pool)
{
    for (int chosen = 0; chosen < 3; chosen++) {
        trd_pool pool = {0};
        char *texts[3];
        for (int at = 0; at < 3; at++) {
            texts[at] = trd_pool_text(&pool, "text");
        }
        trd_pool_detach(&pool, texts[chosen]);
        trd_pool_free(&pool);
        assert_string_equal(texts[chosen], "text");
        trd_block_free(texts[chosen]);
    }
}

TEST(text_grows_and_ends_in_a_nul)
{
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    trd_text_put(&text, "");
    assert_string_equal(text.bytes, "");
    trd_text_append(&text, "abc", 2);
    trd_text_printf(&text, "%500.1f", 0.5);
    assert_int_equal(text.length, 502);
    assert_memory_equal(text.bytes, "ab ", 3);
    assert_string_equal(text.bytes + 498, " 0.5");
    trd_pool_free(&pool);
}

TEST(messages_take_a_prefix_and_never_overflow)
{
    toroid_error error;
    assert_int_equal(TRD_REFUSE(&error, "line %d", 3), TOROID_BAD_INPUT);
    trd_prefix_message(&error, "%s", "a.csv");
    assert_string_equal(error.message, "a.csv: line 3");
    trd_prefix_message(&error, "%5000s", "");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
    assert_int_equal(TRD_REJECT(NULL, "unheard"), TOROID_BAD_PLAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_zeroed_and_aligned),
        cmocka_unit_test(an_impossible_size_is_remembered),
        cmocka_unit_test(growing_keeps_the_contents),
        cmocka_unit_test(a_detached_block_outlives_its_pool),
        cmocka_unit_test(text_grows_and_ends_in_a_nul),
        cmocka_unit_test(messages_take_a_prefix_and_never_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
