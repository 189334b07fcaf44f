/* The model behind heat.c: heat spreads through the sea, while a hot spot drifts east.
 *
 * Each cell of the map is a column of water with a layer for every 100 m. A step lets each layer
 * trade heat with its four neighbours, and then mixes each column several times. Under the spot the
 * water is mixed far more often, so that the work moves with it. */
#ifndef OCEAN_H
#define OCEAN_H

#include "example.h"

/* Rows, then columns. Columns wrap round, so they may lie just off the map. */
typedef struct box {
    int64_t start[2];
    int64_t size[2];
} box;

typedef struct ocean {
    int64_t sides[2];
    int *layers; /* per cell; 0 on land */
    int deepest;
    int mixing;   /* sweeps of a column in each step */
    int radius;   /* of the spot, in cells */
    double drift; /* of the spot, in cells per step */
} ocean;

/* The temperatures in a box, and in a rim of one cell around it. */
typedef struct field {
    box own;
    double *now;
    double *next;
} field;

/* Follows the settings "ocean", "mixing", "radius", "drift" and "steps". */
ocean ocean_read(example *run);

int layers_at(const ocean *sea, int64_t row, int64_t column);

/* The flops of each cell of `area` in that step, row-major. The caller frees them. */
int32_t *work_in(const ocean *sea, box area, int step);

/* With the temperatures before the first step. */
field field_new(const ocean *sea, box own);
void field_free(field *heat);

/* The cell's place in `now` or `next`. */
int64_t index_of(const ocean *sea, const field *heat, int64_t row, int64_t column);

/* Needs the rim to be up to date. */
void field_advance(const ocean *sea, field *heat, int step);

#endif
