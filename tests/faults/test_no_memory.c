/* Each allocation fails in turn, from reading the input to exporting the plan. Under ASan this also
 * finds what a failure leaks. */
#include <stdio.h>
#include <string.h>

#include "support/errands.h"
#include "support/failing.h"
#include "support/reading.h"

/* A job may do without memory that would only have bettered its plan, which must then verify. */
static void fail_in_turn(const errand *task)
{
    toroid_options *options = options_of("effort=fast %s", task->options);
    int failures = 0;
    bool reached = true;
    /* A long search repeats itself, so past a thousand its calls are sampled. */
    for (int64_t call = 1; reached; call += call < 1000 ? 1 : call / 50) {
        toroid_error error = {""};
        char *json = NULL;
        /* Replacing a file would wait for the disk. */
        remove("plan.json");
        remove("plan.svg");
        remove("plan.out");
        calls_left = call;
        const toroid_status status = run_errand(task, options, "plan", &json, &error);
        reached = calls_left <= 0;
        calls_left = 0;
        const bool clean = status == TOROID_NO_MEMORY && strstr(error.message, "memory") != NULL;
        if (status != TOROID_OK && !(reached && clean && json == NULL)) {
            fail_msg("%s %s, call %d: status %d, %s", task->job, task->options, (int)call, status,
                     error.message);
        }
        failures += status != TOROID_OK;
        toroid_text_free(json);
    }
    assert_true(failures > 3);
    toroid_options_free(options);
}

TEST(every_job_and_reader_reports_that_memory_ran_out)
{
    for (const errand *task = errands; task->job != NULL; task++) {
        fail_in_turn(task);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_and_reader_reports_that_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, prepare_errands, leave_scratch_folder);
}
