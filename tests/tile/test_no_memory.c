/* Each allocation fails in turn. */
#include "samples.h"
#include "support/failing.h"

static toroid_status tile_and_verify(const toroid_options *options, toroid_error *error)
{
    static const double speeds[] = {30, 9, 1, 2, 2, 7};
    toroid_plan *plan = NULL;
    toroid_status status = toroid_tile(speeds, TRD_COUNT(speeds), options, &plan, error);
    assert_true((plan != NULL) == (status == TOROID_OK));
    status = status == TOROID_OK ? toroid_tile_verify(plan, NULL, NULL, error) : status;
    toroid_plan_free(plan);
    return status;
}

TEST(every_scheme_reports_that_memory_ran_out)
{
    static const char *const kinds[] = {"scheme=strips lu",
                                        "scheme=grid",
                                        "scheme=columns objective=max straight",
                                        "scheme=free objective=max",
                                        "scheme=recursive",
                                        "scheme=recursive objective=max",
                                        "lu",
                                        "scheme=columns lu slots=2",
                                        "blocks=5 cholesky slots=2",
                                        "scheme=free hosts=0,0,1,2,2,0",
                                        "straight slots=4"};
    for (int kind = 0; kind < TRD_COUNT(kinds); kind++) {
        toroid_options *options = options_of("effort=fast blocks=6x9 %s", kinds[kind]);
        int failures = 0;
        /* The searches repeat themselves, so their later calls are sampled. */
        for (int64_t call = 1, reached = 1; reached != 0; call += call < 400 ? 1 : call / 40) {
            toroid_error error = {""};
            calls_left = call;
            const toroid_status status = tile_and_verify(options, &error);
            reached = calls_left <= 0;
            calls_left = 0;
            if (status != (reached != 0 ? TOROID_NO_MEMORY : TOROID_OK)) {
                fail_msg("%s, call %d: %s", kinds[kind], (int)call, error.message);
            }
            failures += status != TOROID_OK;
        }
        assert_true(failures > 10);
        toroid_options_free(options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_reports_that_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
