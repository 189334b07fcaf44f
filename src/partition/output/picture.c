/* The picture of a partition: which slices it shows, and where everything goes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "draw/claims.h"
#include "partition/output/graph_picture.h"
#include "partition/output/load_chart.h"
#include "partition/output/part_map.h"
#include "partition/problem/method.h"
#include "plan/overwrite.h"
#include "toroid/partition.h"

enum {
    PAGE_WIDTH = 1000,
    MAPS_WIDTH = PAGE_WIDTH - 2 * TRD_MARGIN,
    MAPS_HEIGHT = 780,
    THINNEST_MAP = 90,
    CAPTION_HEIGHT = 22,
    GUTTER = 16,
    MOST_SLICES = 6
};

typedef struct picture {
    const toroid_plan *plan;
    trd_problem problem;
    trd_layout layout;
    trd_map_style style;
    trd_slice slices[MOST_SLICES];
    int slice_count;
    int columns;
    double map_width;
    double map_height;
} picture;

/* The middle of a box, or the median cell of a free part; -1 if it has none. */
static int64_t cell_of_part(const trd_layout *layout, const trd_geometry *geometry, int32_t part)
{
    int64_t cell = 0;
    if (layout->kind != TRD_BY_OWNERS) {
        const trd_box *box = &layout->boxes[part];
        for (int axis = 0; axis < geometry->axes; axis++) {
            const int64_t middle = ((int64_t)box->low[axis] + box->high[axis] - 1) / 2;
            cell += middle % geometry->side[axis] * geometry->stride[axis];
        }
        return cell;
    }
    int64_t count = 0;
    for (int64_t at = 0; at < geometry->cells; at++) {
        count += layout->owner[at] == part;
    }
    for (int64_t seen = 0; count > 0 && seen <= count / 2; cell++) {
        seen += layout->owner[cell] == part;
    }
    return cell - 1;
}

static void find_heaviest(picture *page)
{
    const double part = trd_number_at(&page->plan->root, "heaviest.part");
    const bool known = part >= 0 && part < page->layout.parts;
    page->style.heaviest = known ? (int32_t)part : TRD_NO_PART;
    page->style.heaviest_cell =
        known ? cell_of_part(&page->layout, &page->problem.geometry, (int32_t)part) : -1;
}

/* The two longest axes, in array order. `*down` is -1 if only one axis has any length. */
static void choose_plane(const trd_geometry *geometry, int *down, int *across)
{
    int longest = 0;
    int second = -1;
    for (int axis = 1; axis < geometry->axes; axis++) {
        if (geometry->side[axis] >= geometry->side[longest]) {
            second = longest;
            longest = axis;
        } else if (second < 0 || geometry->side[axis] >= geometry->side[second]) {
            second = axis;
        }
    }
    second = second >= 0 && geometry->side[second] > 1 ? second : -1;
    *down = TRD_MIN(longest, second);
    *across = TRD_MAX(longest, second);
}

/* Slices are numbered row-major over the axes that they do not show. */
static int64_t slice_of_cell(const trd_slice *plane, const trd_geometry *geometry, int64_t cell)
{
    int64_t number = 0;
    for (int axis = 0; axis < geometry->axes; axis++) {
        if (!trd_slice_shows(plane, axis)) {
            number = number * geometry->side[axis] + trd_coordinate(geometry, cell, axis);
        }
    }
    return number;
}

static int64_t first_cell(const trd_slice *plane, const trd_geometry *geometry, int64_t number)
{
    int64_t cell = 0;
    for (int axis = geometry->axes - 1; axis >= 0; axis--) {
        if (!trd_slice_shows(plane, axis)) {
            cell += number % geometry->side[axis] * geometry->stride[axis];
            number /= geometry->side[axis];
        }
    }
    return cell;
}

/* Evenly spaced, but for the nearest to the heaviest part, which moves so as to pass through it. */
static void choose_slices(picture *page, const trd_slice *plane)
{
    const trd_geometry *geometry = &page->problem.geometry;
    const int64_t last = slice_of_cell(plane, geometry, geometry->cells - 1);
    const int64_t wanted = slice_of_cell(plane, geometry, TRD_MAX(page->style.heaviest_cell, 0));
    int64_t numbers[MOST_SLICES] = {0};
    int nearest = 0;
    for (int at = 1; at < page->slice_count; at++) {
        numbers[at] = last * at / (page->slice_count - 1);
        nearest = llabs(numbers[at] - wanted) < llabs(numbers[nearest] - wanted) ? at : nearest;
    }
    numbers[nearest] = wanted;
    for (int at = 0; at < page->slice_count; at++) {
        page->slices[at] = *plane;
        page->slices[at].first = first_cell(plane, geometry, numbers[at]);
    }
}

static double caption_height(const picture *page)
{
    return page->slice_count > 1 ? CAPTION_HEIGHT : 0;
}

/* Picks the number of columns that makes the maps largest. Cells are square, unless that would
 * leave a map too thin to read. */
static void arrange_maps(picture *page, double rows_of_cells, double columns_of_cells)
{
    double largest = 0;
    for (int columns = 1; columns <= page->slice_count; columns++) {
        const double rows = (double)trd_divide_up(page->slice_count, columns);
        const double width = (double)(MAPS_WIDTH + GUTTER) / columns - TRD_MAP_LEFT - GUTTER;
        const double height = MAPS_HEIGHT / rows - TRD_MAP_BELOW - caption_height(page);
        const double zoom = fmin(width / columns_of_cells, height / rows_of_cells);
        if (zoom > largest) {
            largest = zoom;
            page->columns = columns;
        }
    }
    page->map_width = fmax(floor(largest * columns_of_cells + 1e-6), THINNEST_MAP);
    page->map_height = fmax(floor(largest * rows_of_cells + 1e-6), THINNEST_MAP);
    page->map_height = rows_of_cells > 1 ? page->map_height : THINNEST_MAP;
}

static toroid_status sample_slices(picture *page, trd_pool *pool, toroid_error *error)
{
    const trd_geometry *geometry = &page->problem.geometry;
    int down = 0;
    int across = 0;
    choose_plane(geometry, &down, &across);
    const int64_t rows = down >= 0 ? geometry->side[down] : 1;
    page->slice_count =
        (int)TRD_MIN(geometry->cells / rows / geometry->side[across], (int64_t)MOST_SLICES);
    arrange_maps(page, (double)rows, geometry->side[across]);
    /* Coarser for a matrix, so that a lone entry can be seen. */
    const double per_unit = page->problem.grid->sparse ? 0.6 : 1.5;
    const trd_slice plane = {.down = trd_ruler_new(geometry, down, per_unit * page->map_height),
                             .across = trd_ruler_new(geometry, across, per_unit * page->map_width)};
    choose_slices(page, &plane);
    for (int at = 0; at < page->slice_count; at++) {
        trd_slice slice = page->slices[at];
        TRD_TRY(trd_slice_sample(&slice, &page->problem, &page->layout, pool, error));
        page->slices[at] = slice;
    }
    return TOROID_OK;
}

/* The scale is logarithmic where a few heavy samples would leave all others pale. */
static void choose_shading(picture *page)
{
    trd_shading shading = {.low = INFINITY};
    double least_positive = INFINITY;
    double sum = 0;
    double count = 0;
    for (int index = 0; index < page->slice_count; index++) {
        const trd_slice *slice = &page->slices[index];
        for (int64_t at = 0; at < trd_slice_samples(slice); at++) {
            const double weight = slice->weight[at];
            if (weight >= 0) {
                shading.low = fmin(shading.low, weight);
                shading.high = fmax(shading.high, weight);
                least_positive = weight > 0 ? fmin(least_positive, weight) : least_positive;
                sum += weight;
                count++;
            }
        }
    }
    const double mean = sum / fmax(count, 1);
    const bool skewed = mean < shading.high / 10 && shading.high > 20 * least_positive;
    shading.logarithmic = shading.high > 0 && (skewed || page->problem.grid->sparse);
    const bool zeros_apart = shading.logarithmic && shading.low == 0;
    shading.low = shading.logarithmic ? least_positive : fmin(shading.low, shading.high);
    page->style.dark = !shading.logarithmic && trd_shading_share(&shading, mean) > 0.35;
    /* The least weight must still show against white borders, or against zeros. */
    shading.palest = page->style.dark || zeros_apart ? 0.2 : 0;
    page->style.shading = shading;
}

static void put_weight_entry(const picture *page, trd_legend *legend)
{
    const trd_slice *slice = &page->slices[0];
    const bool blocks = slice->down.step > 1 || slice->across.step > 1;
    char label[96];
    if (!blocks) {
        trd_format(label, sizeof label,
                   page->problem.grid->sparse       ? "entries"
                   : page->problem.phases.count > 1 ? "cell weight in all phases"
                                                    : "cell weight");
    } else {
        trd_format(label, sizeof label, "%s %" PRId32 "x%" PRId32 " cells",
                   page->problem.grid->sparse ? "entries in" : "mean weight of", slice->down.step,
                   slice->across.step);
    }
    trd_legend_shading(legend, &page->style.shading, label);
}

/* Returns its height. */
static double draw_legend(const picture *page, trd_canvas *canvas, double top)
{
    trd_legend legend = {canvas, {TRD_MARGIN + TRD_MAP_LEFT, top, MAPS_WIDTH - TRD_MAP_LEFT, 0}, 0};
    put_weight_entry(page, &legend);
    if (page->problem.has_holes) {
        trd_legend_patch(&legend, TRD_LAND, (trd_pen){0}, "land (no cell)");
    }
    if (page->layout.kind == TRD_BY_CUTS &&
        page->layout.parts < trd_tile_count(page->problem.geometry.axes, page->layout.cuts.slabs)) {
        trd_legend_patch(&legend, TRD_DROPPED_COLOUR, (trd_pen){0}, "dropped tile");
    }
    if (page->style.heaviest != TRD_NO_PART) {
        char label[64];
        trd_format(label, sizeof label, "heaviest: part %" PRId32, page->style.heaviest);
        trd_legend_patch(&legend, trd_heaviest_shade(0.5), TRD_HEAVIEST_PEN, label);
    }
    if (page->style.node != NULL) {
        trd_legend_line(&legend, TRD_NODE_PEN, "between nodes");
    }
    for (int at = 0; at < page->slice_count; at++) {
        if (trd_map_has_seam(&page->slices[at], &page->style)) {
            trd_legend_line(&legend, TRD_SEAM_PEN, "a part wraps round");
            break;
        }
    }
    if (trd_has_fold(&page->problem.stencil)) {
        trd_legend_line(&legend, TRD_FOLD_PEN, "the fold, with its pivots");
    }
    return legend.area.height;
}

static trd_words title_of(const picture *page)
{
    const trd_field *root = &page->plan->root;
    const trd_geometry *geometry = &page->problem.geometry;
    const trd_layout *layout = &page->layout;
    const bool one = layout->parts == 1;
    const char *noun = one ? "box" : "boxes";
    char detail[160] = "";
    if (layout->kind == TRD_BY_CUTS) {
        noun = one ? "tile" : "tiles";
        trd_format(detail, sizeof detail, ", cut %s",
                   trd_sides_label(geometry->axes, layout->cuts.slabs).text);
    } else if (layout->kind == TRD_BY_OWNERS) {
        noun = one ? "part" : "parts";
    }
    const char *method = trd_text_at(root, "method");
    const bool narrower =
        *method != '\0' && strcmp(method, trd_widest_method(layout->kind)->name) != 0;
    trd_words title;
    trd_format(title.text, sizeof title.text, "%.60s: %s cells in %" PRId32 " %.20s%s%s%s%s",
               trd_input_name(page->plan, "Grid"),
               trd_sides_label(geometry->axes, geometry->side).text, layout->parts,
               narrower ? method : "", narrower ? " " : "", noun, detail,
               trd_number_at(root, "scored") == 1 ? ", as given" : "");
    return title;
}

static toroid_status draw_page(const picture *page, const char *path, trd_pool *pool,
                               toroid_error *error)
{
    const double pitch_x = page->map_width + TRD_MAP_LEFT + GUTTER;
    const double pitch_y = caption_height(page) + page->map_height + TRD_MAP_BELOW;
    const double left = TRD_MAP_LEFT + round((PAGE_WIDTH + GUTTER - page->columns * pitch_x) / 2);
    const double legend_top =
        TRD_HEADING_HEIGHT + 4 + pitch_y * (double)trd_divide_up(page->slice_count, page->columns);
    const double chart_top = legend_top + draw_legend(page, NULL, legend_top) + 14;
    trd_canvas *canvas = NULL;
    TRD_TRY(trd_canvas_new(path, PAGE_WIDTH,
                           chart_top + trd_load_charts_height(&page->problem) + TRD_MARGIN, pool,
                           &canvas, error));
    const trd_words title = title_of(page);
    const trd_words claims = trd_claim_words(page->plan);
    trd_draw_heading(canvas, title.text, claims.text);
    for (int at = 0; at < page->slice_count; at++) {
        const div_t place = div(at, page->columns);
        const trd_rect rect = {left + pitch_x * place.rem,
                               TRD_HEADING_HEIGHT + caption_height(page) + pitch_y * place.quot,
                               page->map_width, page->map_height};
        trd_draw_map_axes(canvas, rect, &page->slices[at], &page->style);
        trd_draw_map_caption(canvas, rect, &page->slices[at], &page->style);
        trd_draw_part_map(canvas, rect, &page->slices[at], &page->style, pool);
    }
    draw_legend(page, canvas, legend_top);
    const trd_rect chart = {TRD_MARGIN + TRD_MAP_LEFT, chart_top, MAPS_WIDTH - TRD_MAP_LEFT,
                            TRD_LOAD_CHART_HEIGHT};
    trd_draw_load_charts(canvas, chart, page->plan, &page->problem, pool);
    return trd_canvas_save(canvas, error);
}

/* The weights follow the options that the plan `recorded`; only the origin is the caller's. */
static toroid_status draw(const toroid_plan *plan, const toroid_grid *grid,
                          toroid_options *recorded, const char *origin, const char *path,
                          trd_pool *pool, toroid_error *error)
{
    picture page = {.plan = plan, .columns = 1};
    trd_geometry planned;
    TRD_TRY(trd_layout_of_plan(plan, pool, &planned, &page.layout, error));
    if (!trd_same_sides(&planned, &grid->geometry)) {
        return TRD_REFUSE(error, "cannot draw %s: the plan is for a grid of %s cells, not of %s",
                          path, trd_sides_label(planned.axes, planned.side).text,
                          trd_sides_label(grid->geometry.axes, grid->geometry.side).text);
    }
    trd_run run;
    trd_run_start(&run, NULL);
    TRD_TRY(trd_problem_of_plan(plan, grid, recorded, &run, &page.problem, error));
    if (grid->adjacency != NULL) {
        return trd_draw_graph(plan, &page.problem, &page.layout, strcmp(origin, "top") == 0, path,
                              pool, error);
    }
    page.style = (trd_map_style){.problem = &page.problem, .parts = page.layout.parts};
    const trd_field *nodes = trd_field_of_kind(&plan->root, "node_of_rank", TRD_FIELD_INTS);
    page.style.node = nodes != NULL && nodes->count == page.layout.parts ? nodes->ints : NULL;
    find_heaviest(&page);
    TRD_TRY(sample_slices(&page, pool, error));
    choose_shading(&page);
    const int down = page.slices[0].down.axis;
    page.style.from_bottom = strcmp(origin, "auto") == 0 ? down >= 0 && grid->source.ascends[down]
                                                         : strcmp(origin, "bottom") == 0;
    return draw_page(&page, path, pool, error);
}

toroid_status toroid_partition_draw(const toroid_plan *plan, const toroid_grid *grid,
                                    const toroid_options *options, const char *path,
                                    toroid_error *error)
{
    TRD_TRY(trd_protect_grid(plan, grid, path, error));
    TRD_TRY(trd_canvas_check_path(path, error));
    TRD_TRY(trd_plan_expect(plan, "partition", error));
    if (grid == NULL) {
        return TRD_REFUSE(error, "the grid is NULL");
    }
    toroid_options *recorded = NULL;
    TRD_TRY(trd_plan_options(plan, &recorded, error));
    const char *origin = trd_option_text(
        trd_option_is_set(options, TRD_OPTION_ORIGIN) ? options : recorded, TRD_OPTION_ORIGIN);
    trd_pool pool = {0};
    const toroid_status status = draw(plan, grid, recorded, origin, path, &pool, error);
    trd_pool_free(&pool);
    toroid_options_free(recorded);
    return status;
}
