/* The page of a shape, and that of a profile. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "draw/legend.h"
#include "draw/plot.h"
#include "draw/ticks.h"
#include "shape/scene.h"
#include "shape/shape_plan.h"
#include "toroid/shape.h"

enum {
    PAGE_WIDTH = 1000,
    PAGE_HEIGHT = 660,
    PLOT_HEIGHT = 540,
    MOST_SLICES = 256,
    FEW_SLICES = 36
};

static trd_digits figure(const toroid_plan *plan, const char *name)
{
    return trd_figure_label(trd_number_at(&plan->root, name));
}

static void draw_heading(trd_canvas *canvas, const toroid_plan *plan,
                         const trd_shape_request *request)
{
    const bool maximises = request->box || request->objective == TRD_MOST_INTERNAL;
    char title[256];
    char bisection[64] = "";
    char figures[256];
    trd_format(title, sizeof title, "%.80s: %s node%s", request->name,
               figure(plan, "problem.size").text, request->size == 1 ? "" : "s");
    if (request->box) {
        trd_format(bisection, sizeof bisection, ", bisection %s", figure(plan, "bisection").text);
    }
    trd_format(figures, sizeof figures, "%s external edges, %s internal%s; %s %s%s",
               figure(plan, "external_edges").text, figure(plan, "internal_edges").text, bisection,
               maximises ? "upper bound" : "lower bound",
               figure(plan, maximises ? "upper_bound" : "lower_bound").text,
               trd_number_at(&plan->root, "optimal") == 1 ? ": proven optimal" : "");
    trd_draw_heading(canvas, title, figures);
}

static void draw_key(trd_canvas *canvas, const trd_scene *scene, bool busy, bool slices,
                     trd_pool *pool)
{
    const double top = PAGE_HEIGHT - TRD_MARGIN - TRD_LEGEND_ROW;
    trd_legend legend = {canvas, {TRD_MARGIN, top, PAGE_WIDTH - 2 * TRD_MARGIN, 0}, 0};
    const trd_pen none = {0};
    trd_legend_patch(&legend, trd_brick_colour(TRD_CHOSEN_BRICK), none, "chosen");
    if (slices) {
        trd_legend_patch(&legend, trd_brick_colour(TRD_FREE_BRICK), none, "free");
        trd_legend_line(&legend, (trd_pen){TRD_ACCENT, 2, 0},
                        scene->axes > 2 ? "external edges within a slice" : "external edges");
    }
    if (slices && busy) {
        trd_legend_patch(&legend, trd_brick_colour(TRD_BUSY_BRICK), none, "busy");
    }
    trd_text note = {.pool = pool};
    if (slices && scene->origin[0] >= 0) {
        trd_text_printf(&note, "Axis %d runs down and axis %d across. ",
                        scene->origin[scene->axes - 2], scene->origin[scene->axes - 1]);
    }
    for (int axis = 0; axis < scene->axes && scene->cropped; axis++) {
        trd_text_printf(&note, "%s%" PRId64 "%s", axis == 0 ? "Only the first " : "x",
                        scene->shown[axis], axis == scene->axes - 1 ? " nodes are shown." : "");
    }
    if (note.length > 0) {
        trd_draw_text(canvas, (trd_point){TRD_MARGIN, top - 4},
                      (trd_font){.size = 12, .colour = TRD_MUTED}, "%s", note.bytes);
    }
}

static toroid_status draw_shape(const toroid_plan *plan, const char *path, trd_pool *pool,
                                toroid_error *error)
{
    trd_shape_request request;
    trd_shape shape;
    trd_cuboid box;
    trd_scene scene;
    TRD_TRY(trd_read_shape(plan, pool, &request, &shape, &box, error));
    TRD_TRY(trd_scene_make(&request, &shape, pool, &scene, error));
    const int64_t count = trd_scene_slices(&scene);
    if (scene.axes > 3 && count > MOST_SLICES) {
        return TRD_REFUSE(error, "%.80s would take %" PRId64 " slices to draw; a picture holds %d",
                          request.name, count, MOST_SLICES);
    }
    trd_canvas *canvas = NULL;
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH, PAGE_HEIGHT, pool, &canvas, error));
    draw_heading(canvas, plan, &request);
    trd_rect frame = {TRD_MARGIN, TRD_HEADING_HEIGHT, PAGE_WIDTH - 2 * TRD_MARGIN,
                      PAGE_HEIGHT - TRD_HEADING_HEIGHT - TRD_MARGIN - 2 * TRD_LEGEND_ROW};
    const bool slices = scene.axes != 3 || count <= FEW_SLICES;
    if (scene.axes == 3) {
        frame.width = slices ? (frame.width - TRD_MARGIN) / 2 : frame.width;
        trd_draw_solid(canvas, frame, &scene);
        frame.x += frame.width + TRD_MARGIN;
    }
    if (slices) {
        trd_draw_slices(canvas, frame, &scene, pool);
    }
    draw_key(canvas, &scene, request.busy_count > 0, slices, pool);
    return trd_canvas_save(canvas, error);
}

static toroid_status draw_profile(const toroid_plan *profile, const char *path, trd_pool *pool,
                                  toroid_error *error)
{
    trd_profile_columns table;
    TRD_TRY(trd_read_profile(profile, &table, error));
    double *size = TRD_NEW(pool, table.rows, double);
    double *edges = TRD_NEW(pool, table.rows, double);
    double *bound = TRD_NEW(pool, table.rows, double);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    int64_t proven = 0;
    for (int64_t row = 0; row < table.rows; row++) {
        size[row] = (double)table.size[row];
        edges[row] = (double)table.edges[row];
        bound[row] = (double)table.bound[row];
        proven += table.edges[row] == table.bound[row];
    }
    trd_canvas *canvas = NULL;
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH, PLOT_HEIGHT, pool, &canvas, error));
    char title[256];
    char figures[128];
    trd_format(title, sizeof title, "%.80s: the %s edges for each size",
               trd_text_at(&profile->root, "problem.topology"),
               table.internal ? "most internal" : "fewest external");
    trd_format(figures, sizeof figures, "Proven optimal at %s of %s sizes",
               trd_figure_label((double)proven).text, trd_figure_label((double)table.rows).text);
    trd_draw_heading(canvas, title, figures);
    const trd_series series[] = {
        {"best shape", size, edges, table.rows, trd_category(0), .dots = true},
        {table.internal ? "upper bound" : "lower bound", size, bound, table.rows, TRD_INK,
         .dashed = true}};
    const trd_plot plot = {{.label = "nodes in the set", .whole = true},
                           {.label = table.internal ? "internal edges" : "external edges",
                            .from_zero = true,
                            .whole = true},
                           series,
                           proven < table.rows ? 2 : 1};
    trd_draw_plot(canvas,
                  (trd_rect){TRD_MARGIN, TRD_HEADING_HEIGHT, PAGE_WIDTH - 2 * TRD_MARGIN,
                             PLOT_HEIGHT - TRD_HEADING_HEIGHT - TRD_MARGIN},
                  &plot);
    return trd_canvas_save(canvas, error);
}

toroid_status toroid_shape_draw(const toroid_plan *plan, const char *path, toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(plan, path, error));
    const bool is_profile = trd_plan_expect(plan, "shape-profile", NULL) == TOROID_OK;
    trd_pool pool = {0};
    const toroid_status status = (is_profile ? draw_profile : draw_shape)(plan, path, &pool, error);
    trd_pool_free(&pool);
    return status;
}
