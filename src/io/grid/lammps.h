/* The atoms in LAMMPS's dump and data files, as text. */
#ifndef TRD_IO_LAMMPS_H
#define TRD_IO_LAMMPS_H

#include "io/text/tokenizer.h"
#include "model/grid.h"

/* Whether it starts as a dump does; and whether as a dump or a data file. */
bool trd_is_dump(const trd_input *input);
bool trd_is_lammps(const trd_input *input);

/* Counts the atoms into bins that fill their box. The caller frees `*grid` even after a failure. */
toroid_status trd_lammps_read(trd_input *input, const toroid_options *options, toroid_grid **grid,
                              toroid_error *error);

/* The rest is shared by the readers of the two formats. */

typedef struct trd_lammps_atoms {
    trd_lines lines;
    const toroid_options *options;
    toroid_grid *rows; /* owns `values`, and takes the description */

    double origin[3];
    double edge[3][3];
    char face[3][2]; /* 'p', 'f', 's' or 'm', as in the command "boundary"; 0 if not stated */

    /* Where x, y, z and the weight are in a line, or -1. A missing z is 0. */
    int64_t column[4];
    int64_t columns;
    bool scaled;    /* the coordinates are fractions of the edges already */
    bool may_stray; /* an atom may lie beyond a fixed face, as between LAMMPS's exchanges */

    double *values; /* for each atom x, y and z, and its weight if it has one */
    int64_t count;
    int64_t capacity;
} trd_lammps_atoms;

toroid_status trd_lammps_read_dump(trd_lammps_atoms *atoms, toroid_error *error);
toroid_status trd_lammps_read_data(trd_lammps_atoms *atoms, toroid_error *error);

/* Takes a word off the front of `rest`. It is empty after the last, and at a comment. */
trd_span trd_lammps_word(trd_span *rest);

/* Takes finite numbers off the front, up to `most`, and returns how many there were. */
int trd_lammps_numbers(trd_span *rest, double *numbers, int most);

/* Reads three words such as "p p fs". False if the text is anything else. */
bool trd_lammps_faces(trd_span text, char face[3][2]);

/* From the low and high ends of x, y and z, and the tilts xy, xz and yz. */
void trd_lammps_set_box(trd_lammps_atoms *atoms, double (*ends)[2], const double *tilts);

/* Adds the atom in the current line. */
toroid_status trd_lammps_add_atom(trd_lammps_atoms *atoms, trd_span line, toroid_error *error);

#endif
