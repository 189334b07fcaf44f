#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/netcdf/netcdf_grid.h"
#include "io/text/tokenizer.h"
#include "model/graph.h"

enum { MOST_CELLS = 4096, MOST_PROCESSORS = 16 };

void require(bool condition, const char *claim)
{
    if (!condition) {
        fprintf(stderr, "not true: %s\n", claim);
        abort();
    }
}

bool accepted(toroid_status status, toroid_error *error)
{
    if (status != TOROID_OK) {
        require(status == TOROID_BAD_INPUT || status == TOROID_BAD_PLAN ||
                    status == TOROID_NO_MEMORY,
                error->message);
        REQUIRE(error->message[0] != '\0');
    }
    error->message[0] = '\0';
    return status == TOROID_OK;
}

static char scratch[PATH_MAX / 2];

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static const char *in_scratch(const char *name)
{
    static char path[PATH_MAX];
    if (scratch[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/toroid-XXXXXX", parent != NULL ? parent : "/tmp");
        REQUIRE(mkdtemp(scratch) != NULL);
        atexit(remove_scratch);
    }
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

const char *save(const char *name, const void *data, size_t size)
{
    const char *path = in_scratch(name);
    remove(path); /* truncating would wait for the disk */
    FILE *file = fopen(path, "wb");
    REQUIRE(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *make_folder(const char *name)
{
    const char *path = in_scratch(name);
    mkdir(path, S_IRWXU);
    return path;
}

char *as_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    REQUIRE(text != NULL);
    return memcpy(text, data, size);
}

toroid_options *options_from(const char *settings)
{
    toroid_options *options = NULL;
    REQUIRE(toroid_options_new(&options, NULL) == TOROID_OK);
    char name[32];
    char value[32];
    for (int used = 0; sscanf(settings, " %31[^=]=%31s%n", name, value, &used) == 2;
         settings += used) {
        REQUIRE(toroid_options_set(options, name, value, NULL) == TOROID_OK);
    }
    return options;
}

bool is_netcdf(const char *path)
{
    trd_input input;
    const bool found = trd_input_open(path, &input, NULL) == TOROID_OK && trd_is_netcdf(&input);
    trd_input_close(&input, TOROID_OK, NULL);
    return found;
}

bool is_xml(const char *path)
{
    trd_input input;
    bool found = false;
    if (trd_input_open(path, &input, NULL) == TOROID_OK) {
        trd_tokenizer tokenizer = trd_tokenizer_of(&input, NULL);
        trd_span line;
        trd_span word = {"", 0};
        found = trd_next_line(&tokenizer, &line, NULL) == TOROID_OK &&
                trd_next_field(&line, ' ', &word) && word.length > 0 && word.start[0] == '<';
    }
    trd_input_close(&input, TOROID_OK, NULL);
    return found;
}

void try_grid(const char *source, const toroid_options *options)
{
    static double weights[MOST_CELLS];
    toroid_error error = {""};
    toroid_grid *grid = NULL;
    if (!accepted(toroid_grid_read(source, options, &grid, &error), &error)) {
        REQUIRE(grid == NULL);
        return;
    }
    double cells = 1;
    for (int32_t axis = 0; axis < toroid_grid_axes(grid); axis++) {
        cells *= (double)toroid_grid_side(grid, axis);
    }
    REQUIRE(cells >= 1);
    if (cells <= MOST_CELLS &&
        accepted(toroid_grid_weights(grid, options, weights, (int64_t)cells, &error), &error)) {
        for (int cell = 0; cell < (int)cells; cell++) {
            REQUIRE(weights[cell] == -1 || (weights[cell] >= 0 && isfinite(weights[cell])));
        }
    }
    toroid_grid_free(grid);
}

void try_machine(const char *source, const toroid_options *options)
{
    toroid_error error = {""};
    toroid_machine *machine = NULL;
    if (!accepted(toroid_machine_read(source, options, &machine, &error), &error)) {
        REQUIRE(machine == NULL);
        return;
    }
    const int64_t count = toroid_machine_processors(machine);
    REQUIRE(count >= 1);
    const int64_t step = count / MOST_PROCESSORS + 1;
    for (int64_t from = 0; from < count; from += step) {
        for (int64_t to = count - 1; to >= 0; to -= step) {
            const double cost = toroid_machine_cost(machine, from, to);
            REQUIRE(isfinite(cost) && cost >= 0 && (from != to || cost == 0));
        }
    }
    toroid_machine_free(machine);
}

void try_pattern(const char *source, const toroid_options *options)
{
    toroid_error error = {""};
    toroid_pattern *pattern = NULL;
    const bool made = accepted(toroid_pattern_read(source, options, &pattern, &error), &error);
    REQUIRE(made ? toroid_pattern_ranks(pattern) >= 1 : pattern == NULL);
    toroid_pattern_free(pattern);
}

void try_graph(const char *source, const toroid_options *options)
{
    toroid_error error = {""};
    toroid_graph *graph = NULL;
    if (!accepted(toroid_graph_read(source, options, &graph, &error), &error)) {
        REQUIRE(graph == NULL);
        return;
    }
    for (int64_t at = 0; at < graph->edge_count; at++) {
        const trd_edge edge = graph->edges[at];
        REQUIRE(TRD_MIN(edge.a, edge.b) >= 0 && TRD_MAX(edge.a, edge.b) < graph->vertices);
    }
    toroid_graph_free(graph);
}

void try_each(void (*attempt)(const char *, const toroid_options *), const char *source,
              const char *const *settings)
{
    for (; *settings != NULL; settings++) {
        toroid_options *options = options_from(*settings);
        attempt(source, options);
        toroid_options_free(options);
    }
}
