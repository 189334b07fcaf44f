#include "support/reading.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/number.h"

static char folder[] = "scratch-XXXXXX";

int enter_scratch_folder(void **state __attribute__((unused)))
{
    return mkdtemp(folder) != NULL ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
    return remove(path);
}

int leave_scratch_folder(void **state __attribute__((unused)))
{
    return chdir("..") == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

const char *save_bytes(const char *path, const void *bytes, int64_t length)
{
    remove(path); /* some file systems flush a file that is emptied and written again */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, (size_t)length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *save_text(const char *path, const char *text)
{
    return save_bytes(path, text, (int64_t)strlen(text));
}

const char *save_gzip(const char *path, const void *bytes, int64_t length)
{
    gzFile file = gzopen(path, "wb1");
    assert_non_null(file);
    assert_int_equal(gzwrite(file, bytes, (unsigned)length), length);
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

trd_text load_file(const char *path, trd_pool *pool)
{
    trd_text text = {.pool = pool};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char chunk[4096];
    for (size_t got = 0; (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        trd_text_append(&text, chunk, (int64_t)got);
    }
    fclose(file);
    return text;
}

void feed_standard_input(const void *bytes, int64_t length)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, (size_t)length), length);
    close(ends[1]);
    if (ends[0] != STDIN_FILENO) {
        assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
        close(ends[0]);
    }
}

toroid_grid *grid_from(const char *source, const char *options)
{
    toroid_options *set = options_of("%s", options);
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_read(source, set, &grid, &error));
    toroid_options_free(set);
    return grid;
}

const char *grid_as_text(const toroid_grid *grid, trd_pool *pool)
{
    trd_text text = {.pool = pool};
    trd_text_printf(&text, "%s:", trd_sides_label(grid->geometry.axes, grid->geometry.side).text);
    for (int64_t at = 0; grid->sparse && at < grid->entries.count; at++) {
        trd_text_printf(&text, " %d,%d", grid->entries.row[at], grid->entries.column[at]);
    }
    for (int64_t cell = 0; !grid->sparse && cell < grid->geometry.cells; cell++) {
        const bool absent = grid->absent != NULL && grid->absent[cell];
        trd_text_printf(&text, " %s",
                        absent ? "_" : trd_format_real(trd_grid_value(grid, cell)).text);
    }
    return text.bytes;
}

double cost_on_a_line(const char *path)
{
    toroid_machine *machine = NULL;
    toroid_pattern *pattern = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_machine_read("mesh:3", NULL, &machine, &error));
    assert_ok(toroid_pattern_read(path, NULL, &pattern, &error));
    assert_ok(toroid_place(machine, pattern, NULL, &plan, &error));
    const double cost = number_in(plan, "cost");
    toroid_plan_free(plan);
    toroid_pattern_free(pattern);
    toroid_machine_free(machine);
    return cost;
}

void check_reading(const char *source, const char *options, toroid_status status,
                   const char *expected, const char *file, int line)
{
    toroid_options *set = options_of("%s", options);
    toroid_grid *grid = NULL;
    toroid_error error = {""};
    const toroid_status found = toroid_grid_read(source, set, &grid, &error);
    toroid_options_free(set);
    trd_pool pool = {0};
    const char *text = grid != NULL ? grid_as_text(grid, &pool) : error.message;
    const bool sound =
        found == status && (grid != NULL) == (status == TOROID_OK) &&
        (grid != NULL ? strcmp(text, expected) == 0 : strstr(text, expected) != NULL);
    if (!sound) {
        print_error("expected \"%s\", got \"%s\"\n", expected, text);
    }
    trd_pool_free(&pool);
    toroid_grid_free(grid);
    if (!sound) {
        _fail(file, line);
    }
}
