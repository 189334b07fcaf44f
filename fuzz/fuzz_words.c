/* What is typed on the command line: a topology, a tree, a pattern or NAME=VALUE. */
#include <stdlib.h>
#include <string.h>

#include "model/topology.h"
#include "support.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void try_cuts(const toroid_options *options)
{
    toroid_error error = {""};
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    REQUIRE(toroid_grid_read("torus:4x6", NULL, &grid, NULL) == TOROID_OK);
    accepted(toroid_score(grid, NULL, options, &plan, &error), &error);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

/* Some values are parsed only when they are used. */
static void try_option(const char *name, const char *value)
{
    toroid_error error = {""};
    toroid_options *options = options_from("effort=fast");
    const bool names_file = strcmp(name, "mask") == 0 || strcmp(name, "edge-weights") == 0;
    if (accepted(toroid_options_set(options, name, value, &error), &error) && !names_file) {
        try_grid("torus:4x6", options);
        try_machine("nodes", options);
        try_machine("tree:2x2", options);
        if (strcmp(name, "cuts") == 0) {
            try_cuts(options);
        }
    }
    toroid_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = as_text(data, size);
    char *equals = strchr(text, '=');
    if (trd_names_topology(text)) {
        try_grid(text, NULL);
        try_graph(text, NULL);
        try_machine(text, NULL);
    } else if (starts_with(text, "tree:")) {
        try_machine(text, NULL);
    } else if (starts_with(text, "summa:") || starts_with(text, "stencil:")) {
        try_pattern(text, NULL);
    } else if (equals != NULL) {
        *equals = '\0';
        try_option(text, equals + 1);
    }
    free(text);
    return 0;
}
