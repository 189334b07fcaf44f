/* The dump styles "atom" and "custom": frames of items, each of which ends with its atoms. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/grid/lammps.h"
#include "io/grid/points.h"
#include "io/source.h"

enum { LAST_FRAME = -1 };

typedef struct frame {
    trd_lammps_atoms *atoms;
    int64_t number;
    bool wanted;
    int64_t step;
    int64_t count; /* -1 until it is stated */
    bool has_box;
} frame;

static toroid_status refuse_cut_short(const frame *current, const char *where, toroid_error *error)
{
    char advice[64] = "";
    if (current->number > 0) {
        trd_format(advice, sizeof advice, "; --time %" PRId64 " takes the frame before it",
                   current->number - 1);
    }
    return TRD_REFUSE_LINE(current->atoms, error, "frame %" PRId64 " is cut short %s%s",
                           current->number, where, advice);
}

/* LAMMPS ends every line, so a last one without an end may have lost digits. */
static bool is_whole(trd_span line)
{
    return line.start != NULL && line.start[line.length] != '\0';
}

static toroid_status next_in_header(const frame *current, trd_span *line, toroid_error *error)
{
    TRD_TRY(trd_lines_next(&current->atoms->lines, line, error));
    return is_whole(*line) ? TOROID_OK : refuse_cut_short(current, "before its atoms", error);
}

static bool take_prefix(trd_span *line, const char *prefix)
{
    const int64_t length = (int64_t)strlen(prefix);
    const bool found = line->length >= length && memcmp(line->start, prefix, (size_t)length) == 0;
    *line = found ? (trd_span){line->start + length, line->length - length} : *line;
    return found;
}

static toroid_status read_whole(const frame *current, int64_t *number, toroid_error *error)
{
    trd_span line;
    TRD_TRY(next_in_header(current, &line, error));
    const trd_span word = trd_lammps_word(&line);
    return trd_parse_int(word.start, (size_t)word.length, number) && *number >= 0
               ? TOROID_OK
               : TRD_REFUSE_LINE(current->atoms, error, "\"%s\" is no count", trd_quote(word).text);
}

/* A triclinic dump states the box that bounds its own. */
static void set_bounded_box(trd_lammps_atoms *atoms, double rows[3][4])
{
    const double xy = rows[0][2];
    const double xz = rows[1][2];
    const double yz = rows[2][2];
    double ends[3][2] = {
        {rows[0][0] - fmin(0, xy) - fmin(0, xz), rows[0][1] - fmax(0, xy) - fmax(0, xz)},
        {rows[1][0] - fmin(0, yz), rows[1][1] - fmax(0, yz)},
        {rows[2][0], rows[2][1]}};
    trd_lammps_set_box(atoms, ends, (const double[]){xy, xz, yz});
}

static toroid_status read_box(frame *current, trd_span words, toroid_error *error)
{
    trd_lammps_atoms *atoms = current->atoms;
    const bool by_edges = take_prefix(&words, " abc origin");
    const int numbers = by_edges ? 4 : take_prefix(&words, " xy xz yz") ? 3 : 2;
    if (!trd_lammps_faces(words, atoms->face) &&
        !trd_option_is_set(atoms->options, TRD_OPTION_BOUNDARY)) {
        return TRD_REFUSE_LINE(atoms, error,
                               "it states no boundary, such as \"pp pp pp\"; give --boundary");
    }
    double rows[3][4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        trd_span line;
        TRD_TRY(next_in_header(current, &line, error));
        if (trd_lammps_numbers(&line, rows[axis], 4) != numbers) {
            return TRD_REFUSE_LINE(atoms, error, "a line of this box must have %d numbers",
                                   numbers);
        }
        atoms->origin[axis] = rows[axis][3];
        memcpy(atoms->edge[axis], rows[axis], sizeof atoms->edge[axis]);
    }
    if (!by_edges) {
        set_bounded_box(atoms, rows);
    }
    current->has_box = true;
    return TOROID_OK;
}

/* -1 if there is none. */
static int64_t column_called(trd_span names, const char *name)
{
    trd_span word;
    for (int64_t column = 0; (word = trd_lammps_word(&names)).length > 0; column++) {
        if (trd_same_text(word, trd_span_of(name))) {
            return column;
        }
    }
    return -1;
}

/* All the coordinates are of one kind: plain, unwrapped, scaled or both. Only z may be absent. */
static bool find_coordinates(trd_lammps_atoms *atoms, trd_span names)
{
    static const char *const kinds[][3] = {
        {"x", "y", "z"}, {"xu", "yu", "zu"}, {"xs", "ys", "zs"}, {"xsu", "ysu", "zsu"}};
    bool has_z = false;
    for (int kind = 0; kind < TRD_COUNT(kinds); kind++) {
        has_z |= column_called(names, kinds[kind][2]) >= 0;
    }
    for (int kind = 0; kind < TRD_COUNT(kinds); kind++) {
        for (int axis = 0; axis < 3; axis++) {
            atoms->column[axis] = column_called(names, kinds[kind][axis]);
        }
        atoms->scaled = kinds[kind][0][1] == 's';
        if (atoms->column[0] >= 0 && atoms->column[1] >= 0 && (atoms->column[2] >= 0 || !has_z)) {
            return true;
        }
    }
    return false;
}

static toroid_status find_columns(trd_lammps_atoms *atoms, trd_span names, toroid_error *error)
{
    if (!find_coordinates(atoms, names)) {
        return TRD_REFUSE_LINE(atoms, error,
                               "it names no positions: x y z, xs ys zs, xu yu zu or xsu ysu zsu");
    }
    atoms->columns = 0;
    for (trd_span rest = names; trd_lammps_word(&rest).length > 0;) {
        atoms->columns++;
    }
    const char *weight = trd_option_text(atoms->options, TRD_OPTION_WEIGHT_COLUMN);
    const int number = trd_weight_column_number(atoms->options);
    atoms->column[3] = weight != NULL && number < 0 ? column_called(names, weight) : number;
    if (weight != NULL && (atoms->column[3] < 0 || atoms->column[3] >= atoms->columns)) {
        return TRD_REFUSE_LINE(atoms, error, "--weight-column %s is none of its columns:%s",
                               trd_quote(trd_span_of(weight)).text, trd_quote(names).text);
    }
    return TOROID_OK;
}

static toroid_status read_atoms(const frame *current, trd_span names, toroid_error *error)
{
    trd_lammps_atoms *atoms = current->atoms;
    if (current->count < 0 || !current->has_box) {
        return TRD_REFUSE_LINE(atoms, error, "the frame does not state its %s before its atoms",
                               current->has_box ? "NUMBER OF ATOMS" : "BOX BOUNDS");
    }
    TRD_TRY(current->wanted ? find_columns(atoms, names, error) : TOROID_OK);
    atoms->count = 0;
    for (int64_t at = 0; at < current->count; at++) {
        trd_span line;
        TRD_TRY(trd_lines_next(&atoms->lines, &line, error));
        if (!is_whole(line) || take_prefix(&line, "ITEM:")) {
            char where[80];
            trd_format(where, sizeof where, "after %" PRId64 " of its %" PRId64 " atoms", at,
                       current->count);
            return refuse_cut_short(current, where, error);
        }
        TRD_TRY(current->wanted ? trd_lammps_add_atom(atoms, line, error) : TOROID_OK);
    }
    return TOROID_OK;
}

static toroid_status read_item(frame *current, trd_span line, toroid_error *error)
{
    if (take_prefix(&line, "ITEM: TIMESTEP")) {
        return read_whole(current, &current->step, error);
    }
    if (take_prefix(&line, "ITEM: NUMBER OF ATOMS")) {
        return read_whole(current, &current->count, error);
    }
    if (take_prefix(&line, "ITEM: BOX BOUNDS")) {
        return read_box(current, line, error);
    }
    if (take_prefix(&line, "ITEM: UNITS") || take_prefix(&line, "ITEM: TIME")) {
        return next_in_header(current, &line, error);
    }
    return TRD_REFUSE_LINE(current->atoms, error, "\"%s\" is no item of a dump of atoms",
                           trd_quote(line).text);
}

static toroid_status read_frame(frame *current, trd_span line, toroid_error *error)
{
    if (!is_whole(line)) {
        return refuse_cut_short(current, "before its atoms", error);
    }
    while (!take_prefix(&line, "ITEM: ATOMS")) {
        TRD_TRY(read_item(current, line, error));
        TRD_TRY(next_in_header(current, &line, error));
    }
    return read_atoms(current, line, error);
}

static toroid_status skip_blank_lines(trd_lines *lines, trd_span *line, toroid_error *error)
{
    do {
        TRD_TRY(trd_lines_next(lines, line, error));
    } while (line->start != NULL && line->length == 0);
    return TOROID_OK;
}

/* A pipe cannot be read twice, so for the last frame each one replaces that before it. */
toroid_status trd_lammps_read_dump(trd_lammps_atoms *atoms, toroid_error *error)
{
    const int64_t wanted = trd_option_is_set(atoms->options, TRD_OPTION_TIME)
                               ? trd_option_int(atoms->options, TRD_OPTION_TIME)
                               : LAST_FRAME;
    if (wanted < LAST_FRAME) {
        return TRD_REFUSE(error,
                          "--time counts the frames of a dump from 0, or is -1 for the last");
    }
    frame current = {.number = -1};
    do {
        trd_span line;
        TRD_TRY(skip_blank_lines(&atoms->lines, &line, error));
        if (line.start == NULL) {
            break;
        }
        const int64_t number = current.number + 1;
        current = (frame){atoms, number, wanted == LAST_FRAME || wanted == number, .count = -1};
        TRD_TRY(read_frame(&current, line, error));
    } while (current.number != wanted);
    if (!current.wanted) {
        return TRD_REFUSE(error, "--time is %" PRId64 ", but its frames are 0 to %" PRId64, wanted,
                          current.number);
    }
    atoms->may_stray = true;
    trd_describe(atoms->rows, "LAMMPS dump, frame %" PRId64 " (step %" PRId64 ")", current.number,
                 current.step);
    return TOROID_OK;
}
