/* A mesh as panels, each of which shows the last two axes. */
#include <math.h>

#include "base/arithmetic.h"
#include "decycle/picture.h"

enum {
    MOST_SIDE = 96,
    MOST_PANELS = 36,
    MOST_CELLS = 9216,
    LABEL = 18,
    GAP = 14,
    WIDEST_PITCH = 100
};

typedef struct panels {
    int32_t rows; /* of a layer */
    int32_t columns;
    int32_t shown_rows;
    int32_t shown_columns;
    int32_t count;
    int32_t across;
    double pitch;
} panels;

static panels arrange(const trd_forest_scene *scene)
{
    const trd_mesh *mesh = &scene->network->mesh;
    panels p = {.rows = mesh->axes > 1 ? mesh->side[mesh->axes - 2] : 1,
                .columns = mesh->side[mesh->axes - 1],
                .across = 1};
    const int32_t layers = scene->network->vertices / (p.rows * p.columns);
    const int32_t most = layers > 1 ? MOST_SIDE / 3 : MOST_SIDE;
    p.shown_rows = TRD_MIN(p.rows, most);
    p.shown_columns = TRD_MIN(p.columns, most);
    p.count = TRD_MIN(layers, TRD_MIN(MOST_PANELS, MOST_CELLS / (p.shown_rows * p.shown_columns)));
    for (int32_t across = 1; across <= p.count; across++) {
        const double down = (double)trd_divide_up(p.count, across);
        const double pitch = fmin(((scene->frame.width + GAP) / across - GAP) / p.shown_columns,
                                  (scene->frame.height / down - LABEL - GAP / 2.0) / p.shown_rows);
        if (pitch > p.pitch) {
            p.pitch = pitch;
            p.across = across;
        }
    }
    p.pitch = fmin(p.pitch, WIDEST_PITCH);
    return p;
}

/* Each cell draws its half of each edge, so that one that wraps round shows at both rims. */
static trd_point middle_of_edge(const trd_forest_scene *scene, const panels *p, trd_edge edge,
                                trd_point at)
{
    const int32_t area = p->rows * p->columns;
    const int32_t across = edge.b % p->columns - edge.a % p->columns;
    const int32_t down = edge.b % area / p->columns - edge.a % area / p->columns;
    const int32_t step = across + down + edge.b / area - edge.a / area;
    const int32_t layers = scene->network->vertices / area;
    const bool wraps = across + down != 0
                           ? step != 1 && step != -1
                           : layers > 2 && (step == layers - 1 || step == 1 - layers);
    const double reach = ((step > 0) != wraps ? 0.5 : -0.5) * p->pitch;
    return across != 0 ? (trd_point){at.x + reach, at.y}
           : down != 0 ? (trd_point){at.x, at.y + reach}
                       : (trd_point){at.x + 0.6 * reach, at.y - 0.6 * reach};
}

static void draw_failed_links(const trd_forest_scene *scene, const panels *p, int32_t cell,
                              trd_point at)
{
    const trd_network *network = scene->network;
    const double arm = p->pitch / 10;
    const trd_pen pen = {TRD_INK, fmax(1, p->pitch / 24), 0};
    for (int64_t link = 0; link < 2 * network->failed_links && network->cut[link].a <= cell;
         link++) {
        if (network->cut[link].a == cell) {
            const trd_point middle = middle_of_edge(scene, p, network->cut[link], at);
            for (int slope = -1; slope <= 1; slope += 2) {
                trd_draw_line(scene->canvas, (trd_point){middle.x - arm, middle.y - slope * arm},
                              (trd_point){middle.x + arm, middle.y + slope * arm}, pen);
            }
        }
    }
}

static void draw_edges(const trd_forest_scene *scene, const panels *p, trd_walker *walker,
                       int32_t cell, trd_point at)
{
    const trd_pen pen = {trd_tree_colour(scene->tree[cell]), fmax(1, p->pitch / 9), 0};
    const trd_around around = trd_neighbours_of(walker, cell);
    for (int32_t next = 0; next < around.count; next++) {
        const int32_t other = around.vertex[next];
        if (!scene->set[other]) {
            trd_draw_line(scene->canvas, at, middle_of_edge(scene, p, (trd_edge){cell, other}, at),
                          pen);
        }
    }
}

static void draw_label(const trd_forest_scene *scene, int32_t cell, trd_point corner, double room,
                       trd_pool *pool)
{
    const trd_mesh *mesh = &scene->network->mesh;
    trd_text label = {.pool = pool};
    for (int axis = 0; axis < mesh->axes - 2; axis++) {
        trd_text_printf(&label, "%s%d", axis == 0 ? "layer " : ",",
                        cell / mesh->stride[axis] % mesh->side[axis]);
    }
    if (label.length > 0) {
        trd_draw_text(scene->canvas, (trd_point){corner.x, corner.y - 5},
                      (trd_font){.size = 11, .colour = TRD_MUTED, .room = room}, "%s", label.bytes);
    }
}

void trd_draw_layers(const trd_forest_scene *scene, trd_text *note)
{
    const panels p = arrange(scene);
    const double width = p.shown_columns * p.pitch;
    const double height = p.shown_rows * p.pitch;
    trd_walker walker = {.network = scene->network};
    for (int32_t panel = 0; panel < p.count; panel++) {
        const int32_t line = panel / p.across;
        const trd_point corner = {scene->frame.x + (panel % p.across) * (width + GAP),
                                  scene->frame.y + LABEL + line * (height + LABEL + GAP / 2.0)};
        const int32_t first = panel * p.rows * p.columns;
        draw_label(scene, first, corner, width, note->pool);
        trd_fill_rect(scene->canvas, (trd_rect){corner.x, corner.y, width, height},
                      trd_blend(TRD_PAPER, TRD_FAINT, 0.5));
        for (int32_t row = 0; row < p.shown_rows; row++) {
            for (int32_t column = 0; column < p.shown_columns; column++) {
                const int32_t cell = first + row * p.columns + column;
                const trd_point at = {corner.x + (column + 0.5) * p.pitch,
                                      corner.y + (row + 0.5) * p.pitch};
                if (scene->tree[cell] > 0) {
                    draw_edges(scene, &p, &walker, cell, at);
                }
                trd_draw_vertex(scene, cell, at, 0.22 * p.pitch);
                draw_failed_links(scene, &p, cell, at);
            }
        }
    }
    if (scene->network->mesh.axes > 2) {
        trd_text_put(note, "A slanting stroke is an edge to another layer. ");
    }
    if (scene->network->failed_links > 0) {
        trd_text_put(note, "A cross is a failed link. ");
    }
    if (p.count * p.shown_rows * p.shown_columns < scene->network->vertices) {
        trd_text_printf(note, "Only the first %dx%d nodes", p.shown_rows, p.shown_columns);
        if (p.count > 1) {
            trd_text_printf(note, " of the first %d layers", p.count);
        }
        trd_text_put(note, " are shown.");
    }
}
