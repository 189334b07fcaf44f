/* What the two pictures of a forest share. */
#ifndef TRD_DECYCLE_PICTURE_H
#define TRD_DECYCLE_PICTURE_H

#include "decycle/saved.h"
#include "draw/canvas.h"

enum { TRD_PINNED_COLOUR = 0xf5c542 };

typedef struct trd_forest_scene {
    trd_canvas *canvas;
    trd_rect frame;
    const trd_network *network;
    const uint8_t *set;
    int32_t *tree;   /* of each kept vertex, from 1; 0 for the others */
    int32_t *parent; /* -1 for a root */
    int32_t *order;  /* the kept vertices, each after its parent */
    int32_t kept;
} trd_forest_scene;

trd_colour trd_tree_colour(int32_t tree);
void trd_draw_vertex(const trd_forest_scene *scene, int32_t vertex, trd_point at, double radius);

/* Each writes in `note` what the reader must know. */
void trd_draw_layers(const trd_forest_scene *scene, trd_text *note);
void trd_draw_trees(const trd_forest_scene *scene, trd_text *note, trd_pool *pool);

#endif
