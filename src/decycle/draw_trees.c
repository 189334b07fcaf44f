/* Any graph: the trees grow outwards from the middle, and the removed vertices ring them. */
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "decycle/picture.h"

enum { MOST_DRAWN = 20000, MOST_NAMED = 60, MOST_ALL_NAMED = 24, MOST_FAINT_EDGES = 4000 };

typedef struct spot {
    double angle;
    int32_t vertex;
    int32_t depth;
    int32_t leaves; /* below it */
    int32_t next;   /* the first leaf's place that no child has yet */
    trd_point at;
} spot;

static int compare_angles(const void *first, const void *second)
{
    const spot *a = first;
    const spot *b = second;
    return a->angle != b->angle ? TRD_COMPARE(a->angle, b->angle)
                                : TRD_COMPARE(a->vertex, b->vertex);
}

static trd_point polar(const trd_rect *frame, double angle, double share)
{
    return (trd_point){frame->x + frame->width / 2 + share * (frame->width / 2 - 70) * cos(angle),
                       frame->y + frame->height / 2 +
                           share * (frame->height / 2 - 22) * sin(angle)};
}

/* Each subtree gets a wedge in proportion to its leaves. */
static void place_trees(const trd_forest_scene *scene, spot *spots)
{
    int32_t leaves = 0;
    for (int32_t at = scene->kept - 1; at >= 0; at--) {
        const int32_t vertex = scene->order[at];
        spots[vertex].leaves = TRD_MAX(spots[vertex].leaves, 1);
        *(scene->parent[vertex] >= 0 ? &spots[scene->parent[vertex]].leaves : &leaves) +=
            spots[vertex].leaves;
    }
    int32_t next = 0;
    int32_t deepest = 1;
    int32_t trees = 0;
    for (int32_t at = 0; at < scene->kept; at++) {
        const int32_t parent = scene->parent[scene->order[at]];
        spot *own = &spots[scene->order[at]];
        int32_t *free_place = parent >= 0 ? &spots[parent].next : &next;
        own->next = *free_place;
        *free_place += own->leaves;
        own->angle = 2 * M_PI * (own->next + own->leaves / 2.0) / TRD_MAX(leaves, 1);
        own->depth = parent >= 0 ? spots[parent].depth + 1 : 0;
        deepest = TRD_MAX(deepest, own->depth);
        trees += parent < 0;
    }
    /* Many roots need a wide circle. */
    const double inner = TRD_CLAMP(trees / 150.0, 0.14, 0.6);
    for (int32_t at = 0; at < scene->kept; at++) {
        spot *own = &spots[scene->order[at]];
        own->at = polar(&scene->frame, own->angle, inner + (0.88 - inner) * own->depth / deepest);
    }
}

/* Evenly spaced, in the order of the directions in which their neighbours lie. */
static int32_t place_removed(const trd_forest_scene *scene, spot *spots, spot *ring)
{
    trd_walker walker = {.network = scene->network};
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < scene->network->vertices; vertex++) {
        if (scene->tree[vertex] > 0) {
            continue;
        }
        const trd_around around = trd_neighbours_of(&walker, vertex);
        trd_point pull = {0, 0};
        for (int32_t at = 0; at < around.count; at++) {
            if (scene->tree[around.vertex[at]] > 0) {
                pull.x -= cos(spots[around.vertex[at]].angle);
                pull.y -= sin(spots[around.vertex[at]].angle);
            }
        }
        ring[count++] = (spot){.angle = atan2(pull.y, pull.x), .vertex = vertex};
    }
    qsort(ring, (size_t)count, sizeof *ring, compare_angles);
    for (int32_t at = 0; at < count; at++) {
        spot *own = &spots[ring[at].vertex];
        own->angle = 2 * M_PI * (at + 0.5) / count;
        own->at = polar(&scene->frame, own->angle, 1);
    }
    return count;
}

static void draw_edges(const trd_forest_scene *scene, const spot *spots, bool faint_too)
{
    trd_walker walker = {.network = scene->network};
    for (int32_t vertex = 0; vertex < scene->network->vertices && faint_too; vertex++) {
        const trd_around around = trd_neighbours_of(&walker, vertex);
        for (int32_t at = 0; at < around.count && scene->set[vertex]; at++) {
            trd_draw_line(scene->canvas, spots[vertex].at, spots[around.vertex[at]].at,
                          (trd_pen){trd_blend(TRD_PAPER, TRD_ACCENT, 0.16), 0.7, 0});
        }
    }
    for (int32_t at = 0; at < scene->kept; at++) {
        const int32_t vertex = scene->order[at];
        if (scene->parent[vertex] >= 0) {
            trd_draw_line(
                scene->canvas, spots[vertex].at, spots[scene->parent[vertex]].at,
                (trd_pen){trd_tree_colour(scene->tree[vertex]), scene->kept > 1000 ? 0.6 : 1.5, 0});
        }
    }
}

static void draw_name(const trd_forest_scene *scene, int32_t vertex, const spot *own)
{
    trd_digits digits;
    const bool right = cos(own->angle) >= 0;
    const trd_font font = {11, TRD_INK, right ? TRD_LEFT : TRD_RIGHT, .room = 80};
    trd_draw_text(scene->canvas,
                  (trd_point){own->at.x + (right ? 9 : -9), own->at.y + 4 + 9 * sin(own->angle)},
                  font, "%s", trd_vertex_name(scene->network->graph, vertex, &digits));
}

void trd_draw_trees(const trd_forest_scene *scene, trd_text *note, trd_pool *pool)
{
    const int32_t vertices = scene->network->vertices;
    if (vertices > MOST_DRAWN) {
        trd_text_printf(note, "A graph of more than %d vertices is not drawn.", MOST_DRAWN);
        return;
    }
    spot *spots = TRD_NEW(pool, vertices, spot);
    spot *ring = TRD_NEW(pool, vertices, spot);
    if (pool->failed) {
        return;
    }
    place_trees(scene, spots);
    const int32_t removed = place_removed(scene, spots, ring);
    const bool faint_too = scene->network->graph->edge_count <= MOST_FAINT_EDGES;
    draw_edges(scene, spots, faint_too);
    const double radius = TRD_CLAMP(60 / sqrt(vertices + 1), 1.2, 6);
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        trd_draw_vertex(scene, vertex, spots[vertex].at, radius);
        if (vertices <= MOST_ALL_NAMED || (scene->tree[vertex] == 0 && removed <= MOST_NAMED)) {
            draw_name(scene, vertex, &spots[vertex]);
        }
    }
    trd_text_put(note, faint_too ? "The pale edges go with the removed vertices."
                                 : "The edges of the removed vertices are left out.");
}
