/* A shape as a picture shows it: a grid of bricks, each of them all chosen, all busy or all free.
 * A brick is one node where they are few. Otherwise the grid is cut only at the faces of the
 * shape's cuboids, so that a shape of any size takes few bricks. */
#ifndef TRD_SHAPE_SCENE_H
#define TRD_SHAPE_SCENE_H

#include "draw/canvas.h"
#include "shape/request.h"

typedef enum trd_brick { TRD_FREE_BRICK, TRD_CHOSEN_BRICK, TRD_BUSY_BRICK } trd_brick;

/* Sides of 1 are dropped, as long as two axes remain. */
typedef struct trd_scene {
    int axes;
    int origin[TRD_TOPOLOGY_AXES];    /* the axis's number in the topology; -1 for padding */
    int64_t count[TRD_TOPOLOGY_AXES]; /* of bricks */
    int64_t *cut[TRD_TOPOLOGY_AXES];  /* the count + 1 positions at which they meet */
    int64_t shown[TRD_TOPOLOGY_AXES]; /* the last of those: less than the side if much is empty */
    bool ring[TRD_TOPOLOGY_AXES];     /* and shown whole */
    bool cropped_ring[TRD_TOPOLOGY_AXES];
    uint8_t *bricks; /* row-major */
    bool cropped;
} trd_scene;

toroid_status trd_scene_make(const trd_shape_request *request, const trd_shape *shape,
                             trd_pool *pool, trd_scene *scene, toroid_error *error);

/* How many slices through the last two axes it takes to show every brick. */
int64_t trd_scene_slices(const trd_scene *scene);

trd_colour trd_brick_colour(trd_brick brick);

/* Both stay inside `frame`. */
void trd_draw_slices(trd_canvas *canvas, trd_rect frame, const trd_scene *scene, trd_pool *pool);
void trd_draw_solid(trd_canvas *canvas, trd_rect frame, const trd_scene *scene);

#endif
