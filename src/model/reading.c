#include "model/reading.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/options.h"
#include "base/random.h"

static const struct {
    const char *name;
    const char *use;
} reading_options[TRD_READING_OPTIONS] = {
    {"variable", "it is for a NetCDF file or an .npz archive"},
    {"time", "it is for a NetCDF file"},
    {"header", "it is for a text file"},
    {"decimal", "it is for a text file"},
    {"separator", "it is for a text file"},
    {"bins", "it is for the positions of particles"},
    {"domain", "the particles were counted in another one"},
    {"mask", "give it to toroid_grid_read, or call toroid_grid_set_mask"},
    {"edge-weights", "give it to toroid_grid_read, or call toroid_grid_set_edge_weights"},
};

/* 0 for an option that is not set. */
static uint64_t hash_of_value(const toroid_options *options, const char *name)
{
    if (!trd_option_is_set(options, name)) {
        return 0;
    }
    const trd_list list = trd_option_list(options, name);
    const char *text = list.count > 0 ? "" : trd_option_text(options, name);
    uint64_t hash = 1;
    for (; *text != '\0'; text++) {
        hash = trd_mix(hash + (unsigned char)*text);
    }
    for (int64_t at = 0; at < list.count; at++) {
        uint64_t bits;
        memcpy(&bits, &list.values[at], sizeof bits);
        hash = trd_mix(hash + bits);
    }
    return hash | 1;
}

void trd_note_reading(toroid_grid *grid, const toroid_options *options, const char *names)
{
    for (int at = 0; at < TRD_READING_OPTIONS; at++) {
        if (trd_choice_index(names, reading_options[at].name) >= 0) {
            grid->source.read_with[at] = hash_of_value(options, reading_options[at].name);
        }
    }
}

bool trd_was_read_with(const toroid_grid *grid, const toroid_options *options, const char *name)
{
    for (int at = 0; at < TRD_READING_OPTIONS; at++) {
        if (strcmp(name, reading_options[at].name) == 0) {
            return grid->source.read_with[at] == hash_of_value(options, name);
        }
    }
    return false;
}

static bool bins_are_sides(const toroid_options *options, const trd_geometry *geometry)
{
    const trd_list bins = trd_option_list(options, "bins");
    bool same = bins.count == geometry->axes;
    for (int axis = 0; axis < geometry->axes && same; axis++) {
        same = bins.values[axis] == geometry->side[axis];
    }
    return same;
}

/* Some have an effect on a grid that was not read with them. The locator and the exports use the
 * domain, and the bins of an array in which the caller has counted the particles. The speeds may
 * have come from a text file. */
static bool has_other_use(const toroid_grid *grid, const trd_geometry *whole,
                          const toroid_options *options, const char *name)
{
    if (strcmp(name, "domain") == 0) {
        return trd_was_read_with(grid, NULL, name);
    }
    if (strcmp(name, "bins") == 0) {
        return grid->source.path == NULL && bins_are_sides(options, whole);
    }
    if (trd_choice_index("header|decimal|separator", name) >= 0) {
        return trd_option_equals(options, name, "auto") ||
               (strcmp(name, "header") != 0 && trd_option_is_set(options, "speeds"));
    }
    return false;
}

toroid_status trd_check_reading(const toroid_grid *grid, const trd_geometry *whole,
                                const toroid_options *options, toroid_error *error)
{
    for (int at = 0; at < TRD_READING_OPTIONS; at++) {
        const char *name = reading_options[at].name;
        if (!trd_option_is_set(options, name) || trd_was_read_with(grid, options, name) ||
            has_other_use(grid, whole, options, name)) {
            continue;
        }
        if (grid->source.read_with[at] != 0) {
            return TRD_REFUSE(error, "the grid was read with another --%s", name);
        }
        return TRD_REFUSE(error, "--%s was not applied when this grid was made; %s", name,
                          reading_options[at].use);
    }
    return TOROID_OK;
}
