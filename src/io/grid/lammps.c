/* What dump and data files share: their lines of atoms, and the box in which LAMMPS will cut. */
#include "io/grid/lammps.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/grid/grid_file.h"
#include "io/grid/points.h"
#include "io/source.h"
#include "model/reading.h"

/* The room that LAMMPS leaves at a shrink-wrapped face, as a share of the box. */
#define SHRINK_MARGIN 1e-4

/* An atom on a cut belongs above it. This keeps it there, however its fraction rounds. */
#define TIE_MARGIN 1e-12

bool trd_is_dump(const trd_input *input)
{
    return trd_input_starts_with(input, "ITEM: ", 6);
}

bool trd_is_lammps(const trd_input *input)
{
    const trd_span start = {input->buffer + input->start, input->end - input->start};
    return trd_is_dump(input) || (trd_mentions(start, "atoms") && trd_mentions(start, "xhi|avec"));
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == ',';
}

trd_span trd_lammps_word(trd_span *rest)
{
    const char *end = rest->start + rest->length;
    const char *first = rest->start;
    while (first < end && is_blank(*first)) {
        first++;
    }
    const char *last = first;
    while (last < end && !is_blank(*last) && *last != '#') {
        last++;
    }
    *rest = (trd_span){last, end - last};
    return (trd_span){first, last - first};
}

static bool read_finite(trd_span word, double *number)
{
    return trd_parse_real(word.start, (size_t)word.length, number) && isfinite(*number);
}

int trd_lammps_numbers(trd_span *rest, double *numbers, int most)
{
    int count = 0;
    for (trd_span after = *rest; count < most; *rest = after, count++) {
        const trd_span word = trd_lammps_word(&after);
        if (word.length == 0 || !read_finite(word, &numbers[count])) {
            break;
        }
    }
    return count;
}

bool trd_lammps_faces(trd_span text, char face[3][2])
{
    for (int axis = 0; axis < 3; axis++) {
        const trd_span word = trd_lammps_word(&text);
        if (trd_word_index(word, "p|pp|f|s|m|ff|fs|fm|sf|ss|sm|mf|ms|mm") < 0) {
            return false;
        }
        face[axis][0] = (char)(word.start[0] | ' ');
        face[axis][1] = (char)(word.start[word.length - 1] | ' ');
    }
    return trd_lammps_word(&text).length == 0;
}

void trd_lammps_set_box(trd_lammps_atoms *atoms, double (*ends)[2], const double *tilts)
{
    memset(atoms->edge, 0, sizeof atoms->edge);
    for (int axis = 0; axis < 3; axis++) {
        atoms->origin[axis] = ends[axis][0];
        atoms->edge[axis][axis] = ends[axis][1] - ends[axis][0];
    }
    atoms->edge[1][0] = tilts[0];
    atoms->edge[2][0] = tilts[1];
    atoms->edge[2][1] = tilts[2];
}

static int width_of(const trd_lammps_atoms *atoms)
{
    return atoms->column[3] >= 0 ? 4 : 3;
}

toroid_status trd_lammps_add_atom(trd_lammps_atoms *atoms, trd_span line, toroid_error *error)
{
    const int width = width_of(atoms);
    trd_pool *pool = &atoms->rows->pool;
    atoms->values = trd_pool_grow(pool, atoms->values, &atoms->capacity, (atoms->count + 1) * width,
                                  sizeof *atoms->values);
    TRD_TRY(trd_pool_check(pool, "the atoms", error));
    double *values = atoms->values + atoms->count++ * width;
    values[2] = 0;
    int64_t column = 0;
    for (trd_span word; (word = trd_lammps_word(&line)).length > 0; column++) {
        for (int at = 0; at < width; at++) {
            if (atoms->column[at] == column && !read_finite(word, &values[at])) {
                return TRD_REFUSE_LINE(atoms, error, "\"%s\" is no finite number",
                                       trd_quote(word).text);
            }
        }
    }
    return column == atoms->columns
               ? TOROID_OK
               : TRD_REFUSE_LINE(atoms, error,
                                 "it has %" PRId64 " fields, but an atom has %" PRId64, column,
                                 atoms->columns);
}

/* The option "boundary" wins over the file. A data file has none, and a guess would do harm: a
 * shrink-wrapped box moves every cut. */
static toroid_status settle_faces(trd_lammps_atoms *atoms, toroid_error *error)
{
    const char *given = trd_option_text(atoms->options, TRD_OPTION_BOUNDARY);
    const trd_list periodic = trd_option_list(atoms->options, TRD_OPTION_PERIODIC);
    if (given != NULL && !trd_lammps_faces(trd_span_of(given), atoms->face)) {
        return TRD_REFUSE(error,
                          "--boundary takes the three words of LAMMPS's command, as in p,p,fs, not "
                          "\"%s\"",
                          trd_quote(trd_span_of(given)).text);
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool stated = periodic.count == 3;
        const bool wraps = stated && periodic.values[axis] != 0;
        if (atoms->face[axis][0] == 0 && !wraps) {
            return TRD_REFUSE(error, "a data file does not say whether its box is periodic, fixed "
                                     "or shrink-wrapped; give --boundary as your input script "
                                     "does, which by default is --boundary p,p,p");
        }
        if (atoms->face[axis][0] == 0) {
            memset(atoms->face[axis], 'p', 2);
        }
        if (stated && wraps != (atoms->face[axis][0] == 'p')) {
            return TRD_REFUSE(error,
                              "--periodic goes against the boundary along %c, which is %.2s; leave "
                              "it out, and give --boundary if the run's is another",
                              "xyz"[axis], atoms -> face[axis]);
        }
    }
    return TOROID_OK;
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Row a of the inverse takes an offset to its fraction of edge a. Its length is 1 over the distance
 * between the two faces that the edge joins. */
static toroid_status invert_edges(const trd_lammps_atoms *atoms, double inverse[3][3],
                                  trd_stated_box *box, toroid_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const double *b = atoms->edge[(axis + 1) % 3];
        const double *c = atoms->edge[(axis + 2) % 3];
        const double normal[] = {b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2],
                                 b[0] * c[1] - b[1] * c[0]};
        const double volume = dot(atoms->edge[axis], normal);
        box->height[axis] = volume / sqrt(dot(normal, normal));
        if (!(box->height[axis] > 0 && isfinite(box->height[axis]))) {
            return TRD_REFUSE(error, "its box is empty, inverted or too large");
        }
        for (int at = 0; at < 3; at++) {
            inverse[axis][at] = normal[at] / volume;
        }
    }
    return TOROID_OK;
}

static void scale_coordinates(const trd_lammps_atoms *atoms, double inverse[3][3])
{
    for (int64_t at = 0; at < atoms->count; at++) {
        double *atom = atoms->values + at * width_of(atoms);
        const double offset[] = {atom[0] - atoms->origin[0], atom[1] - atoms->origin[1],
                                 atom[2] - atoms->origin[2]};
        for (int axis = 0; axis < 3; axis++) {
            atom[axis] = dot(inverse[axis], offset);
        }
    }
}

static bool is_tilted(const trd_lammps_atoms *atoms)
{
    bool tilted = false;
    for (int axis = 0; axis < 3; axis++) {
        tilted |= atoms->edge[axis][(axis + 1) % 3] != 0 || atoms->edge[axis][(axis + 2) % 3] != 0;
    }
    return tilted;
}

/* Where the faces of an axis will be when LAMMPS balances, given the least and greatest coordinate
 * of an atom. All are fractions of the stated box. */
static toroid_status place_faces(const trd_lammps_atoms *atoms, int axis, const double *extent,
                                 double *ends, toroid_error *error)
{
    for (int side = 0; side < 2; side++) {
        const char face = atoms->face[axis][side];
        const double outward = side == 0 ? -1 : 1;
        const double wrapped = extent[side] + outward * SHRINK_MARGIN;
        if ((face == 's' || face == 'm') && is_tilted(atoms)) {
            return TRD_REFUSE(error,
                              "its box is triclinic and shrink-wrapped along %c, so the place of a "
                              "cut cannot be foreseen; run with a fixed boundary, f",
                              "xyz"[axis]);
        }
        if (face == 'f' && !atoms->may_stray && outward * (extent[side] - side) > TIE_MARGIN) {
            return TRD_REFUSE(error, "an atom lies beyond the box's fixed face %c%s", "xyz"[axis],
                              side == 0 ? "lo" : "hi");
        }
        const bool moves = face == 's' || (face == 'm' && outward * (wrapped - side) > 0);
        ends[side] = moves ? wrapped : side;
    }
    return ends[0] < ends[1]
               ? TOROID_OK
               : TRD_REFUSE(error, "its atoms lie outside the box along %c", "xyz"[axis]);
}

/* Atoms in one plane of z are a simulation in two dimensions, which has no cuts or ghosts there. */
static toroid_status fit_axis(const trd_lammps_atoms *atoms, int axis, trd_stated_box *box,
                              toroid_error *error)
{
    const int width = width_of(atoms);
    double *values = atoms->values + axis;
    double extent[] = {INFINITY, -INFINITY};
    for (int64_t at = 0; at < atoms->count; at++) {
        extent[0] = fmin(extent[0], values[at * width]);
        extent[1] = fmax(extent[1], values[at * width]);
    }
    double ends[2];
    TRD_TRY(place_faces(atoms, axis, extent, ends, error));
    box->periodic[axis] = atoms->face[axis][0] == 'p';
    for (int64_t at = 0; at < atoms->count; at++) {
        const double fraction = (values[at * width] - ends[0]) / (ends[1] - ends[0]) + TIE_MARGIN;
        values[at * width] = box->periodic[axis] ? fraction : TRD_CLAMP(fraction, 0, 1);
    }
    for (int side = 0; side < 2; side++) {
        box->ends[axis][side] =
            is_tilted(atoms) ? side : atoms->origin[axis] + ends[side] * atoms->edge[axis][axis];
    }
    box->height[axis] *= axis == 2 && extent[0] == extent[1] ? HUGE_VAL : ends[1] - ends[0];
    return TOROID_OK;
}

static toroid_status fit_box(const trd_lammps_atoms *atoms, trd_stated_box *box,
                             toroid_error *error)
{
    double inverse[3][3];
    TRD_TRY(invert_edges(atoms, inverse, box, error));
    if (!atoms->scaled) {
        scale_coordinates(atoms, inverse);
    }
    trd_describe(atoms->rows, "%s, boundary", is_tilted(atoms) ? ", triclinic" : "");
    for (int axis = 0; axis < 3; axis++) {
        TRD_TRY(fit_axis(atoms, axis, box, error));
        trd_describe(atoms->rows, " %.2s", atoms->face[axis]);
    }
    trd_describe(atoms->rows, "%s", isinf(box->height[2]) ? ", in two dimensions" : "");
    return trd_pool_check(&atoms->rows->pool, "the atoms", error);
}

static toroid_status read_atoms(trd_lammps_atoms *atoms, toroid_grid **grid, toroid_error *error)
{
    const bool dump = trd_is_dump(atoms->lines.input);
    TRD_TRY(dump ? trd_lammps_read_dump(atoms, error) : trd_lammps_read_data(atoms, error));
    if (atoms->count == 0) {
        return TRD_REFUSE(error, "it has no atoms%s", dump ? " in that frame" : "");
    }
    trd_stated_box box;
    TRD_TRY(settle_faces(atoms, error));
    TRD_TRY(fit_box(atoms, &box, error));
    TRD_TRY(trd_geometry_make(2, (const int64_t[]){atoms->count, width_of(atoms)},
                              &atoms->rows->geometry, error));
    trd_grid_use_values(atoms->rows, atoms->values, TOROID_DOUBLE);
    const trd_points points = {atoms->rows, atoms->column[3] >= 0 ? 3 : -1, NULL, &box};
    TRD_TRY(trd_count_points(&points, atoms->options, grid, error));
    trd_note_reading(*grid, atoms->options, TRD_OPTION_BOUNDARY);
    if (dump) {
        trd_note_reading(*grid, atoms->options, TRD_OPTION_TIME);
    }
    return TOROID_OK;
}

toroid_status trd_lammps_read(trd_input *input, const toroid_options *options, toroid_grid **grid,
                              toroid_error *error)
{
    if (!trd_is_lammps(input)) {
        return TRD_REFUSE(error, "it is no dump or data file of LAMMPS, as text; a table of "
                                 "positions needs --domain");
    }
    if (trd_option_is_set(options, TRD_OPTION_DOMAIN)) {
        return TRD_REFUSE(error, "a file of LAMMPS states its own box; leave out --domain");
    }
    const char *code = trd_option_text(options, TRD_OPTION_FOR);
    if (!trd_lists_points(options) && code != NULL && strcmp(code, "lammps") != 0) {
        return TRD_REFUSE(error, "it lists the atoms of LAMMPS, and is no file for --for %s", code);
    }
    if (!trd_lists_points(options)) {
        return TRD_REFUSE(error, "it lists the atoms of LAMMPS, which need --cutoff R: the "
                                 "largest cutoff of a pair, plus the neighbour skin");
    }
    trd_trust_like_a_grid(input);
    trd_lammps_atoms atoms = {.lines = trd_lines_of(input), .options = options};
    toroid_status status = trd_grid_new(1, (const int64_t[]){1}, &atoms.rows, error);
    if (status == TOROID_OK) {
        status = read_atoms(&atoms, grid, error);
    }
    toroid_grid_free(atoms.rows);
    return status;
}
