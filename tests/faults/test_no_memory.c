/* Each allocation fails in turn, from reading the input to exporting the plan. Under ASan this also
 * finds what a failure leaks. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/failing.h"
#include "support/job_cases.h"
#include "support/reading.h"

/* A job may do without memory that would only have bettered its plan, which must then verify. */
static void fail_in_turn(const job_case *task)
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
        const toroid_status status = run_job_case(task, options, "plan", &json, &error);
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
    for (const job_case *task = job_cases; task->job != NULL; task++) {
        fail_in_turn(task);
    }
}

static toroid_status read_traffic(const char *path, toroid_error *error)
{
    toroid_pattern *pattern = NULL;
    const toroid_status status = toroid_pattern_read(path, NULL, &pattern, error);
    toroid_pattern_free(pattern);
    return status;
}

static toroid_status read_machine(const char *path, toroid_error *error)
{
    toroid_machine *machine = NULL;
    const toroid_status status = toroid_machine_read(path, NULL, &machine, error);
    toroid_machine_free(machine);
    return status;
}

static toroid_status read_speeds(const char *path, toroid_error *error)
{
    toroid_options *options = NULL;
    toroid_status status = toroid_options_new(&options, error);
    status =
        status == TOROID_OK ? toroid_options_read_list(options, "speeds", path, error) : status;
    toroid_options_free(options);
    return status;
}

static void fail_while(toroid_status (*reading)(const char *, toroid_error *), const char *path)
{
    int64_t call = 0;
    for (bool reached = true; reached;) {
        toroid_error error = {""};
        calls_left = ++call;
        const toroid_status status = reading(path, &error);
        reached = calls_left <= 0;
        calls_left = 0;
        if (reached ? status != TOROID_NO_MEMORY || strstr(error.message, "memory") == NULL
                    : status != TOROID_OK) {
            fail_msg("%s, call %d: status %d, %s", path, (int)call, status, error.message);
        }
    }
    assert_true(call > 3);
}

static const char *save_utf16(const char *path, const char *text)
{
    char bytes[128] = "\xff\xfe";
    const size_t length = strlen(text);
    assert_true(2 + 2 * length <= sizeof bytes);
    for (size_t at = 0; at < length; at++) {
        bytes[2 + 2 * at] = text[at];
    }
    return save_bytes(path, bytes, 2 + 2 * (int64_t)length);
}

TEST(so_do_the_readers_that_no_job_case_uses)
{
    fail_while(read_traffic,
               save_text("traffic.asc", "ncols 2\nnrows 2\nxllcorner 0\ncellsize 1\n-9999 1 2 0"));
    fail_while(read_speeds, save_utf16("speeds", "host,speed\na,1\nb,2\n"));
    fail_while(read_traffic, save_utf16("qaplib", "2\n0 1 1 0\n0 2 2 0\n"));
    fail_while(read_traffic,
               save_utf16("dense", "%%MatrixMarket matrix array real general\n2 2\n0\n1\n2\n0\n"));
    fail_while(read_machine, "dense");
    fail_while(read_machine, save_text("pairs", "from,to,us\n1,0,2\n0,1,3\n"));
    fail_while(read_traffic, "pairs");
    save_text("run.0.prof", "E 0 1 8 bytes\n");
    fail_while(read_traffic, save_text("run.1.prof", "E 1 0 8 bytes\n"));

    toroid_options *options = options_of("effort=fast");
    toroid_plan *plan = NULL;
    assert_ok(
        solve_job_case(&(job_case){"partition", "hill.csv", NULL, 3, ""}, options, &plan, &error));
    assert_ok(toroid_plan_save(plan, "parts.json", &error));
    toroid_plan_free(plan);
    toroid_options_free(options);
    fail_while(read_traffic, "parts.json");

    assert_int_equal(mkdir("pings", S_IRWXU), 0);
    save_text("pings/a", "1/2/3/0:b\n");
    save_text("pings/b", "1/2/3/0:a\n");
    fail_while(read_machine, "pings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_and_reader_reports_that_memory_ran_out),
        cmocka_unit_test(so_do_the_readers_that_no_job_case_uses),
    };
    return cmocka_run_group_tests(tests, prepare_job_cases, leave_scratch_folder);
}
