/* Writing small input files, and checking the grids that are read from them. */
#ifndef TESTS_SUPPORT_READING_H
#define TESTS_SUPPORT_READING_H

#include "base/text.h"
#include "model/grid.h"
#include "support/check.h"

/* For cmocka_run_group_tests: the tests run in a new folder, which goes when they end. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Each returns `path`. */
const char *save_bytes(const char *path, const void *bytes, int64_t length);
const char *save_text(const char *path, const char *text);
const char *save_gzip(const char *path, const void *bytes, int64_t length);

trd_text load_file(const char *path, trd_pool *pool);

/* Makes standard input a pipe that holds the bytes, of which there may be a few thousand. */
void feed_standard_input(const void *bytes, int64_t length);

/* `options` is as for options_of. The caller frees the grid. */
toroid_grid *grid_from(const char *source, const char *options);

/* A grid as "2x3: 1 2 3 4 _ 6", with _ for a cell that is absent, or a sparse one as
 * "3x3: 0,0 2,1". */
const char *grid_as_text(const toroid_grid *grid, trd_pool *pool);

/* The cost of the best placement of the traffic in `path` on a line of 3 processors. */
double cost_on_a_line(const char *path);

void check_reading(const char *source, const char *options, toroid_status status,
                   const char *expected, const char *file, int line);

#define assert_reads(source, options, expected)                                                    \
    check_reading((source), (options), TOROID_OK, (expected), __FILE__, __LINE__)
#define assert_refused(source, options, words)                                                     \
    check_reading((source), (options), TOROID_BAD_INPUT, (words), __FILE__, __LINE__)

#endif
