/* The files of read_data and write_data: a title, a header, and sections, of which one is "Atoms".
 */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/grid/lammps.h"
#include "io/source.h"

enum { IMAGE_FLAGS = 3 };

typedef struct atom_style {
    const char *names;
    int first;   /* the column of x */
    int columns; /* without the image flags; 0 for any number */
} atom_style;

static const atom_style styles[] = {
    {"atomic", 2, 5},
    {"spin", 2, 9},
    {"hybrid", 2, 0},
    {"angle|bond|charge|dpd|mdpd|molecular", 3, 6},
    {"dipole", 3, 9},
    {"body|edpd|ellipsoid|full|peri|sphere", 4, 7},
    {"electron|line|sph|template|tri", 5, 8},
};

typedef struct header {
    double count;
    double ends[3][2];
    double tilts[3];
    bool by_edges;
} header;

/* The next line with more than a comment. Its start is NULL after the last. */
static toroid_status next_line(trd_lammps_atoms *atoms, trd_span *line, toroid_error *error)
{
    for (;;) {
        TRD_TRY(trd_lines_next(&atoms->lines, line, error));
        trd_span rest = *line;
        if (line->start == NULL || trd_lammps_word(&rest).length > 0) {
            return TOROID_OK;
        }
    }
}

/* A line has its numbers first, and then its keyword. Most keywords do not bear on the box. */
static toroid_status read_setting(trd_lammps_atoms *atoms, header *found, const double *numbers,
                                  int count, trd_span keyword, toroid_error *error)
{
    const struct {
        const char *keyword;
        double *values;
        int count;
        bool of_edges;
    } settings[] = {
        {"atoms", &found->count, 1, false}, {"xlo", found->ends[0], 2, false},
        {"ylo", found->ends[1], 2, false},  {"zlo", found->ends[2], 2, false},
        {"xy", found->tilts, 3, false},     {"avec", atoms->edge[0], 3, true},
        {"bvec", atoms->edge[1], 3, true},  {"cvec", atoms->edge[2], 3, true},
        {"abc", atoms->origin, 3, true},
    };
    for (int at = 0; at < TRD_COUNT(settings); at++) {
        if (trd_word_index(keyword, settings[at].keyword) < 0) {
            continue;
        }
        if (count != settings[at].count) {
            return TRD_REFUSE_LINE(atoms, error, "\"%s\" must follow %d numbers, not %d",
                                   settings[at].keyword, settings[at].count, count);
        }
        memcpy(settings[at].values, numbers, (size_t)count * sizeof *numbers);
        found->by_edges |= settings[at].of_edges;
    }
    return TOROID_OK;
}

/* Leaves `line` at the keyword of the first section. */
static toroid_status read_header(trd_lammps_atoms *atoms, header *found, trd_span *line,
                                 toroid_error *error)
{
    *found = (header){.ends = {{-0.5, 0.5}, {-0.5, 0.5}, {-0.5, 0.5}}};
    TRD_TRY(trd_lines_next(&atoms->lines, line, error));
    for (;;) {
        TRD_TRY(next_line(atoms, line, error));
        trd_span rest = *line;
        double numbers[4];
        const int count = line->start != NULL ? trd_lammps_numbers(&rest, numbers, 4) : 0;
        if (count == 0) {
            break;
        }
        TRD_TRY(read_setting(atoms, found, numbers, count, trd_lammps_word(&rest), error));
    }
    if (!found->by_edges) {
        trd_lammps_set_box(atoms, found->ends, found->tilts);
    }
    return found->count >= 1 && found->count <= TRD_MOST_SIDE && found->count == floor(found->count)
               ? TOROID_OK
               : TRD_REFUSE(error, "its header must give 1 to %d atoms", TRD_MOST_SIDE);
}

/* From what follows the keyword, as in "Atoms # full/kk". NULL if that names no known style. */
static const atom_style *style_of(trd_span rest)
{
    const char *comment = memchr(rest.start, '#', (size_t)rest.length);
    if (comment == NULL) {
        return NULL;
    }
    rest = (trd_span){comment + 1, rest.length - (comment + 1 - rest.start)};
    trd_span name = trd_lammps_word(&rest);
    const char *suffix = memchr(name.start, '/', (size_t)name.length);
    name.length = suffix != NULL ? suffix - name.start : name.length;
    for (int at = 0; at < TRD_COUNT(styles); at++) {
        if (trd_word_index(name, styles[at].names) >= 0) {
            return &styles[at];
        }
    }
    return NULL;
}

static toroid_status find_atoms(trd_lammps_atoms *atoms, trd_span line, const atom_style **style,
                                toroid_error *error)
{
    while (line.start != NULL && !trd_same_text(trd_lammps_word(&line), trd_span_of("Atoms"))) {
        TRD_TRY(next_line(atoms, &line, error));
    }
    if (line.start == NULL) {
        return TRD_REFUSE(error, "it ends without a section \"Atoms\"");
    }
    *style = style_of(line);
    return TOROID_OK;
}

/* Only the atomic style can be told by its number of columns. */
static toroid_status find_columns(trd_lammps_atoms *atoms, const atom_style *style, trd_span line,
                                  toroid_error *error)
{
    while (trd_lammps_word(&line).length > 0) {
        atoms->columns++;
    }
    style = style == NULL && atoms->columns == styles[0].columns ? &styles[0] : style;
    if (style == NULL) {
        return TRD_REFUSE_LINE(atoms, error,
                               "the place of x, y and z depends on the atom style; write that "
                               "after the section's keyword, as in \"Atoms # full\"");
    }
    const int64_t spare = atoms->columns - style->columns;
    if (style->columns > 0 ? spare != 0 && spare != IMAGE_FLAGS : spare < style->first + 3) {
        return TRD_REFUSE_LINE(atoms, error,
                               "its %" PRId64 " fields do not fit the atom style that the "
                               "section names",
                               atoms->columns);
    }
    for (int axis = 0; axis < 3; axis++) {
        atoms->column[axis] = style->first + axis;
    }
    atoms->column[3] = -1;
    return TOROID_OK;
}

static bool starts_with_number(trd_span line)
{
    double number = 0;
    return line.start != NULL && trd_lammps_numbers(&line, &number, 1) == 1;
}

toroid_status trd_lammps_read_data(trd_lammps_atoms *atoms, toroid_error *error)
{
    if (trd_option_is_set(atoms->options, TRD_OPTION_WEIGHT_COLUMN)) {
        return TRD_REFUSE(error, "a data file has no weights for --weight-column; dump them with "
                                 "the positions, in the style \"custom\"");
    }
    header found;
    trd_span line;
    const atom_style *style = NULL;
    TRD_TRY(read_header(atoms, &found, &line, error));
    TRD_TRY(find_atoms(atoms, line, &style, error));
    while (atoms->count < (int64_t)found.count) {
        TRD_TRY(next_line(atoms, &line, error));
        if (!starts_with_number(line)) {
            return TRD_REFUSE_LINE(atoms, error,
                                   "the section \"Atoms\" is cut short after %" PRId64
                                   " of its %.0f atoms",
                                   atoms->count, found.count);
        }
        TRD_TRY(atoms->count == 0 ? find_columns(atoms, style, line, error) : TOROID_OK);
        TRD_TRY(trd_lammps_add_atom(atoms, line, error));
    }
    TRD_TRY(next_line(atoms, &line, error));
    if (starts_with_number(line)) {
        return TRD_REFUSE_LINE(atoms, error, "the section \"Atoms\" has more than its %.0f atoms",
                               found.count);
    }
    trd_describe(atoms->rows, "LAMMPS data file");
    return TOROID_OK;
}
