#include "model/reading.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/options.h"
#include "base/random.h"

/* Why an option with TRD_TRAIT_READING may not have been applied. */
static const char *const advice[TRD_OPTION_COUNT] = {
    [TRD_OPTION_VARIABLE] = "it is for a NetCDF file or an .npz archive",
    [TRD_OPTION_TIME] = "it is for a NetCDF file or a dump of LAMMPS",
    [TRD_OPTION_RAW_SHAPE] = "it is for a file without a header",
    [TRD_OPTION_RAW_TYPE] = "it goes with --raw-shape",
    [TRD_OPTION_CROP] = "it is for a file, so slice an array instead",
    [TRD_OPTION_HEADER] = "it is for a text file",
    [TRD_OPTION_DECIMAL] = "it is for a text file",
    [TRD_OPTION_SEPARATOR] = "it is for a text file",
    [TRD_OPTION_BINS] = "it is for the positions of particles",
    [TRD_OPTION_CUTOFF] = "it is for the positions of particles",
    [TRD_OPTION_WEIGHT_COLUMN] = "it is for particles, with --bins or --cutoff",
    [TRD_OPTION_BOUNDARY] = "it is for a file of LAMMPS",
    [TRD_OPTION_DOMAIN] = "the particles were counted in another one",
    [TRD_OPTION_VERTEX_WEIGHTS] = "it is for a graph that is read from a file",
    [TRD_OPTION_POSITIONS] = "give it to toroid_grid_read, or call toroid_grid_set_positions",
    [TRD_OPTION_MASK] = "give it to toroid_grid_read, or call toroid_grid_set_mask",
    [TRD_OPTION_EDGE_WEIGHTS] = "give it to toroid_grid_read, or call toroid_grid_set_edge_weights",
    [TRD_OPTION_PHASES] = "give it to toroid_grid_read, or call toroid_grid_add_phase",
    [TRD_OPTION_FEATURES] = "give it to toroid_grid_read, or call toroid_grid_add_feature",
};

/* 0 for an option that is not set. */
static uint64_t hash_of_value(const toroid_options *options, trd_option_id id)
{
    if (!trd_option_is_set(options, id)) {
        return 0;
    }
    const trd_list list = trd_option_list(options, id);
    const char *text = list.count > 0 ? "" : trd_option_text(options, id);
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

void trd_note_reading(toroid_grid *grid, const toroid_options *options, trd_option_id id)
{
    grid->source.read_with[id] = hash_of_value(options, id);
}

void trd_note_dialect(toroid_grid *grid, const toroid_options *options)
{
    for (trd_option_id id = 0; id < TRD_OPTION_COUNT; id++) {
        if (trd_option_of(id)->traits & TRD_TRAIT_DIALECT) {
            trd_note_reading(grid, options, id);
        }
    }
}

bool trd_was_read_with(const toroid_grid *grid, const toroid_options *options, trd_option_id id)
{
    return grid->source.read_with[id] == hash_of_value(options, id);
}

static bool bins_are_sides(const toroid_options *options, const trd_geometry *geometry)
{
    const trd_list bins = trd_option_list(options, TRD_OPTION_BINS);
    bool same = bins.count == geometry->axes;
    for (int axis = 0; axis < geometry->axes && same; axis++) {
        same = bins.values[axis] == geometry->side[axis];
    }
    return same;
}

/* Some have an effect on a grid that was not read with them. The locator and the exports use the
 * domain, and the bins of an array in which the caller has counted the particles, or that a cutoff
 * chose. The speeds may have come from a text file. */
static bool has_other_use(const toroid_grid *grid, const trd_geometry *whole,
                          const toroid_options *options, trd_option_id id)
{
    if (id == TRD_OPTION_DOMAIN) {
        return trd_was_read_with(grid, NULL, id);
    }
    if (id == TRD_OPTION_FORMAT) {
        return trd_option_equals(options, id, "auto") ||
               trd_option_equals(options, id, "grid") == (grid->adjacency == NULL);
    }
    if (id == TRD_OPTION_BINS) {
        return (grid->source.path == NULL || grid->particles != NULL) &&
               bins_are_sides(options, whole);
    }
    if (trd_option_of(id)->traits & TRD_TRAIT_DIALECT) {
        return trd_option_equals(options, id, "auto") ||
               (id != TRD_OPTION_HEADER && trd_option_is_set(options, TRD_OPTION_SPEEDS));
    }
    return false;
}

toroid_status trd_check_reading(const toroid_grid *grid, const trd_geometry *whole,
                                const toroid_options *options, toroid_error *error)
{
    for (trd_option_id id = 0; id < TRD_OPTION_COUNT; id++) {
        const char *name = trd_option_of(id)->name;
        if (!(trd_option_of(id)->traits & TRD_TRAIT_READING) || !trd_option_is_set(options, id) ||
            trd_was_read_with(grid, options, id) || has_other_use(grid, whole, options, id)) {
            continue;
        }
        if (grid->source.read_with[id] != 0) {
            return TRD_REFUSE(error, "the grid was read with another --%s", name);
        }
        return TRD_REFUSE(error, "--%s was not applied when this grid was made; %s", name,
                          advice[id] != NULL ? advice[id] : "give it to toroid_grid_read");
    }
    return TOROID_OK;
}
