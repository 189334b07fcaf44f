/* Threads that use the library at once get what each would alone. `./dev test --full` runs it under
 * ThreadSanitizer. */
#include <pthread.h>

#include "base/arithmetic.h"
#include "support/job_cases.h"
#include "support/reading.h"

enum { THREADS = 2 };

typedef struct worker {
    const job_case *task;
    const toroid_options *options;
    const char *stem;
    char *json;
    toroid_error error;
} worker;

static void *work(void *context)
{
    worker *own = context;
    run_job_case(own->task, own->options, own->stem, &own->json, &own->error);
    return NULL;
}

static void run_together(void *(*start)(void *), void *first, void *second)
{
    pthread_t threads[THREADS];
    assert_int_equal(pthread_create(&threads[0], NULL, start, first), 0);
    assert_int_equal(pthread_create(&threads[1], NULL, start, second), 0);
    assert_int_equal(pthread_join(threads[0], NULL), 0);
    assert_int_equal(pthread_join(threads[1], NULL), 0);
}

static void assert_same_file(const char *a, const char *b)
{
    trd_pool pool = {0};
    assert_string_equal(load_file(a, &pool).bytes, load_file(b, &pool).bytes);
    trd_pool_free(&pool);
}

/* The threads come first, so that they are the first to meet any state that is set up lazily. */
TEST(each_job_gives_what_it_would_alone)
{
    for (const job_case *task = job_cases; task->job != NULL; task++) {
        toroid_options *options = options_of("effort=fast %s", task->options);
        worker workers[] = {{task, options, "first", NULL, {""}},
                            {task, options, "second", NULL, {""}},
                            {task, options, "alone", NULL, {""}}};
        run_together(work, &workers[0], &workers[1]);
        work(&workers[THREADS]);
        for (int at = 0; at <= THREADS; at++) {
            assert_string_equal(workers[at].error.message, "");
            assert_string_equal(workers[at].json, workers[THREADS].json);
            toroid_text_free(workers[at].json);
        }
        assert_same_file("first.svg", "alone.svg");
        assert_same_file("second.svg", "alone.svg");
        toroid_options_free(options);
    }
}

typedef struct sharer {
    const toroid_grid *grid;
    const toroid_machine *machine;
    const toroid_pattern *pattern;
    const toroid_graph *graph;
    toroid_plan *plans[3];
} sharer;

static void *share(void *context)
{
    sharer *own = context;
    toroid_partition(own->grid, 5, NULL, &own->plans[0], NULL);
    toroid_place(own->machine, own->pattern, NULL, &own->plans[1], NULL);
    toroid_decycle(own->graph, NULL, &own->plans[2], NULL);
    return NULL;
}

TEST(threads_may_share_their_inputs)
{
    toroid_grid *grid = grid_from("later.csv", "");
    toroid_machine *machine = NULL;
    toroid_pattern *pattern = NULL;
    toroid_graph *graph = NULL;
    assert_ok(toroid_machine_read("costs.csv", NULL, &machine, &error));
    assert_ok(toroid_pattern_read("traffic.csv", NULL, &pattern, &error));
    assert_ok(toroid_graph_read("named.txt", NULL, &graph, &error));
    sharer first = {grid, machine, pattern, graph, {NULL}};
    sharer second = first;
    run_together(share, &first, &second);
    for (int at = 0; at < TRD_COUNT(first.plans); at++) {
        assert_true(number_in(first.plans[at], "cost") == number_in(second.plans[at], "cost"));
        toroid_plan_free(first.plans[at]);
        toroid_plan_free(second.plans[at]);
    }
    toroid_grid_free(grid);
    toroid_machine_free(machine);
    toroid_pattern_free(pattern);
    toroid_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_gives_what_it_would_alone),
                                       cmocka_unit_test(threads_may_share_their_inputs)};
    return cmocka_run_group_tests(tests, prepare_job_cases, leave_scratch_folder);
}
