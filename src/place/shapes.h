/* The shapes that a plan may take, each with its bound. */
#ifndef TRD_PLACE_SHAPES_H
#define TRD_PLACE_SHAPES_H

#include "place/bounds/bounds.h"

/* For any pattern but SUMMA of open shape there is one. Transposing a grid changes no cost. */
typedef struct trd_shape_choice {
    int32_t rows;
    trd_place_bound bound;
} trd_shape_choice;

typedef struct trd_shape_choices {
    trd_shape_choice *of; /* the squarest first */
    int32_t count;
} trd_shape_choices;

/* `placing` is as trd_placing_open left it. Notes a lack of memory in `pool`. */
trd_shape_choices trd_bound_shapes(const trd_placing *placing, trd_run *run, trd_pool *pool);

/* The bound that holds whatever the shape. */
trd_place_bound trd_least_bound(const trd_shape_choices *shapes);

#endif
