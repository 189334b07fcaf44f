/* The set and its forest: a mesh layer by layer, any other graph as trees inside a ring. */
#include "decycle/picture.h"

#include <string.h>

#include "draw/legend.h"
#include "draw/ticks.h"
#include "io/text/words.h"
#include "toroid/decycle.h"

enum { PAGE_WIDTH = 1000, PAGE_HEIGHT = 800, FOOT = 2 * TRD_LEGEND_ROW + 8 };

trd_colour trd_tree_colour(int32_t tree)
{
    static const trd_colour colours[] = {0x1f6fb4, 0x2e9e6b, 0x7a5cc0,
                                         0x12a0b8, 0x8a9a22, 0xa8703a};
    return colours[tree % (int)(sizeof colours / sizeof *colours)];
}

void trd_draw_vertex(const trd_forest_scene *scene, int32_t vertex, trd_point at, double radius)
{
    const uint8_t role = scene->network->role[vertex];
    const trd_rect square = {at.x - radius, at.y - radius, 2 * radius, 2 * radius};
    if (role == TRD_ABSENT) {
        trd_fill_rect(scene->canvas, square, TRD_INK);
    } else if (scene->set[vertex]) {
        trd_fill_rect(scene->canvas, square, TRD_ACCENT);
    } else {
        if (role == TRD_PINNED) {
            trd_fill_circle(scene->canvas, at, 1.6 * radius, TRD_PINNED_COLOUR);
        }
        trd_fill_circle(scene->canvas, at, 0.7 * radius, trd_tree_colour(scene->tree[vertex]));
    }
}

/* Breadth first, so that each vertex follows its parent in `order`. */
static void walk_trees(trd_forest_scene *scene)
{
    trd_walker walker = {.network = scene->network};
    for (int32_t root = 0, trees = 0; root < scene->network->vertices; root++) {
        if (scene->set[root] || scene->network->role[root] == TRD_ABSENT || scene->tree[root] > 0) {
            continue;
        }
        scene->tree[root] = ++trees;
        scene->parent[root] = -1;
        scene->order[scene->kept] = root;
        for (int32_t head = scene->kept++; head < scene->kept; head++) {
            const trd_around around = trd_neighbours_of(&walker, scene->order[head]);
            for (int32_t at = 0; at < around.count; at++) {
                const int32_t other = around.vertex[at];
                if (!scene->set[other] && scene->tree[other] == 0) {
                    scene->tree[other] = trees;
                    scene->parent[other] = scene->order[head];
                    scene->order[scene->kept++] = other;
                }
            }
        }
    }
}

static void draw_heading(trd_canvas *canvas, const toroid_plan *plan, const trd_saved_set *saved)
{
    const trd_network *network = &saved->network;
    const char *path = network->graph->path != NULL ? network->graph->path : "Graph";
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    char title[256];
    char figures[256];
    trd_format(title, sizeof title, "%s: %s of %s vertices removed",
               trd_quote(trd_span_of(name)).text, trd_figure_label(saved->size).text,
               trd_figure_label(network->vertices - network->failed).text);
    const double trees = trd_number_at(&plan->root, "trees");
    trd_format(figures, sizeof figures, "%s %s left; lower bound %s%s",
               trd_figure_label(trees).text, trees == 1 ? "tree is" : "trees are",
               trd_figure_label(trd_number_at(&plan->root, "lower_bound")).text,
               trd_number_at(&plan->root, "optimal") == 1 ? ": proven optimal" : "");
    trd_draw_heading(canvas, title, figures);
}

static void draw_key(const trd_forest_scene *scene, const char *note)
{
    const double top = PAGE_HEIGHT - TRD_MARGIN - TRD_LEGEND_ROW;
    trd_legend legend = {scene->canvas, {TRD_MARGIN, top, PAGE_WIDTH - 2 * TRD_MARGIN, 0}, 0};
    trd_legend_patch(&legend, TRD_ACCENT, (trd_pen){0}, "removed");
    trd_legend_line(&legend, (trd_pen){trd_tree_colour(1), 2, 0}, "the forest, coloured by tree");
    if (scene->network->failed > 0) {
        trd_legend_patch(&legend, TRD_INK, (trd_pen){0}, "failed");
    }
    if (scene->network->pinned > 0) {
        trd_legend_patch(&legend, TRD_PINNED_COLOUR, (trd_pen){0}, "must be kept");
    }
    trd_draw_text(scene->canvas, (trd_point){TRD_MARGIN, top - 4},
                  (trd_font){.size = 12, .colour = TRD_MUTED}, "%s", note);
}

static toroid_status draw(const toroid_plan *plan, trd_saved_set *saved, const char *path,
                          toroid_error *error)
{
    trd_pool *pool = &saved->pool;
    const int32_t vertices = saved->network.vertices;
    trd_forest_scene scene = {.network = &saved->network,
                              .set = saved->set,
                              .tree = TRD_NEW(pool, vertices, int32_t),
                              .parent = TRD_NEW(pool, vertices, int32_t),
                              .order = TRD_NEW(pool, vertices, int32_t),
                              .frame = {TRD_MARGIN, TRD_HEADING_HEIGHT, PAGE_WIDTH - 2 * TRD_MARGIN,
                                        PAGE_HEIGHT - TRD_HEADING_HEIGHT - TRD_MARGIN - FOOT}};
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH, PAGE_HEIGHT, pool, &scene.canvas, error));
    walk_trees(&scene);
    draw_heading(scene.canvas, plan, saved);
    trd_text note = {.pool = pool};
    if (saved->network.mesh.axes > 0) {
        trd_draw_layers(&scene, &note);
    } else {
        trd_draw_trees(&scene, &note, pool);
    }
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    draw_key(&scene, note.length > 0 ? note.bytes : "");
    return trd_canvas_save(scene.canvas, error);
}

toroid_status toroid_decycle_draw(const toroid_plan *plan, const toroid_graph *graph,
                                  const char *path, toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(plan, path, error));
    if (path == NULL) {
        return TRD_REFUSE(error, "toroid_decycle_draw: `path` is NULL");
    }
    trd_saved_set saved = {0};
    toroid_status status = trd_open_saved_set(plan, graph, &saved, error);
    status = status == TOROID_OK ? draw(plan, &saved, path, error) : status;
    trd_close_saved_set(&saved);
    return status;
}
