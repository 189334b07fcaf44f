/* A list of boxes as a graph, in which boxes that share a face are neighbours. */
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "model/adjacency.h"
#include "model/reading.h"

enum { FARTHEST_CORNER = 1 << 28 };

/* A box, or its image one period on. */
typedef struct image {
    trd_box box;
    int32_t key; /* its low side along the axis of the sweep */
    int32_t vertex;
    int across; /* the axis along which it is shifted, or -1 */
} image;

typedef struct box_list {
    int32_t count;
    int axes;
    trd_box *boxes;
    trd_box hull;
    bool periodic[TRD_BOX_AXES];
    toroid_graph *graph;
} box_list;

double trd_box_volume(const trd_box *box, int axes)
{
    double volume = 1;
    for (int axis = 0; axis < axes; axis++) {
        volume *= box->high[axis] - box->low[axis];
    }
    return volume;
}

static toroid_status copy_boxes(box_list *list, const int64_t *corners, toroid_error *error)
{
    for (int32_t at = 0; at < list->count; at++, corners += (ptrdiff_t)2 * list->axes) {
        for (int axis = 0; axis < list->axes; axis++) {
            const int64_t low = corners[axis];
            const int64_t last = corners[list->axes + axis];
            if (low > last || low < -FARTHEST_CORNER || last > FARTHEST_CORNER) {
                return TRD_REFUSE(error,
                                  "box %" PRId32 " runs from %" PRId64 " to %" PRId64
                                  " along axis %d; its corners must ascend, within 2^28 of 0",
                                  at, low, last, axis);
            }
            trd_box *box = &list->boxes[at];
            box->low[axis] = (int32_t)low;
            box->high[axis] = (int32_t)last + 1;
            list->hull.low[axis] =
                TRD_MIN(box->low[axis], at > 0 ? list->hull.low[axis] : INT32_MAX);
            list->hull.high[axis] =
                TRD_MAX(box->high[axis], at > 0 ? list->hull.high[axis] : INT32_MIN);
        }
    }
    return TOROID_OK;
}

/* The boxes of a refined level need not reach the walls, so only those that fill their hull tell
 * where the domain ends. */
static toroid_status read_domain(box_list *list, const toroid_options *options, toroid_error *error)
{
    const trd_list periodic = trd_option_list(options, TRD_OPTION_PERIODIC);
    const trd_list domain = trd_option_list(options, TRD_OPTION_DOMAIN);
    if ((periodic.count > 0 && periodic.count != list->axes) ||
        (domain.count > 0 && domain.count != (int64_t)2 * list->axes)) {
        return TRD_REFUSE(error,
                          "--periodic and --domain need an item for each of the %d axes of "
                          "the boxes",
                          list->axes);
    }
    double missing = trd_box_volume(&list->hull, list->axes);
    for (int32_t at = 0; at < list->count; at++) {
        missing -= trd_box_volume(&list->boxes[at], list->axes);
    }
    for (int axis = 0; axis < list->axes; axis++) {
        list->periodic[axis] = periodic.count > 0 && periodic.values[axis] != 0;
        if (domain.count == 0 && list->periodic[axis] && missing > 0) {
            return TRD_REFUSE(error, "the boxes leave gaps, so --periodic needs --domain, as in "
                                     "0:64,0:32 for 64 x 32 cells");
        }
        const double *range = domain.count > 0 ? &domain.values[(ptrdiff_t)2 * axis] : NULL;
        if (range != NULL &&
            (range[0] > list->hull.low[axis] || range[1] < list->hull.high[axis])) {
            return TRD_REFUSE(error,
                              "along axis %d the boxes span %" PRId32 ":%" PRId32
                              ", which is not within --domain",
                              axis, list->hull.low[axis], list->hull.high[axis]);
        }
        list->periodic[axis] &= range == NULL || (range[0] == list->hull.low[axis] &&
                                                  range[1] == list->hull.high[axis]);
    }
    return TOROID_OK;
}

/* The axis along which the fewest boxes lie side by side. */
static int sweep_axis(const box_list *list)
{
    int best = 0;
    double least = HUGE_VAL;
    for (int axis = 0; axis < list->axes; axis++) {
        double sum = 0;
        for (int32_t at = 0; at < list->count; at++) {
            sum += list->boxes[at].high[axis] - list->boxes[at].low[axis];
        }
        sum /= list->hull.high[axis] - list->hull.low[axis];
        best = sum < least ? axis : best;
        least = fmin(least, sum);
    }
    return best;
}

static int32_t list_images(const box_list *list, int along, image *images)
{
    int32_t count = 0;
    for (int32_t at = 0; at < list->count; at++) {
        for (int axis = -1; axis < list->axes; axis++) {
            trd_box box = list->boxes[at];
            if (axis >= 0) {
                if (!list->periodic[axis] || box.low[axis] > list->hull.low[axis]) {
                    continue;
                }
                box.high[axis] += list->hull.high[axis] - box.low[axis];
                box.low[axis] = list->hull.high[axis];
            }
            images[count++] = (image){box, box.low[along], at, axis};
        }
    }
    return count;
}

static int compare_images(const void *left, const void *right)
{
    const image *a = left;
    const image *b = right;
    return a->key != b->key         ? TRD_COMPARE(a->key, b->key)
           : a->vertex != b->vertex ? TRD_COMPARE(a->vertex, b->vertex)
                                    : TRD_COMPARE(a->across, b->across);
}

static toroid_status join_if_touching(const box_list *list, const image *a, const image *b,
                                      toroid_error *error)
{
    double face = 1;
    int touching = 0;
    for (int axis = 0; axis < list->axes; axis++) {
        const int32_t shared = TRD_MIN(a->box.high[axis], b->box.high[axis]) -
                               TRD_MAX(a->box.low[axis], b->box.low[axis]);
        if (shared < 0) {
            return TOROID_OK;
        }
        touching += shared == 0;
        face *= TRD_MAX(shared, 1);
    }
    if (touching > 1 || a->vertex == b->vertex || (a->across >= 0 && b->across >= 0)) {
        return TOROID_OK;
    }
    if (touching == 0) {
        return TRD_REFUSE(error,
                          "boxes %" PRId32 " and %" PRId32 " overlap; give the boxes of one "
                          "level, with their highest cells as corners",
                          TRD_MIN(a->vertex, b->vertex), TRD_MAX(a->vertex, b->vertex));
    }
    return trd_graph_add_weighted_edge(list->graph, a->vertex, b->vertex, face, error);
}

static toroid_status find_faces(const box_list *list, toroid_error *error)
{
    const int along = sweep_axis(list);
    image *images = TRD_NEW(&list->graph->pool, (int64_t)list->count * (list->axes + 1), image);
    TRD_TRY(trd_pool_check(&list->graph->pool, "the boxes", error));
    const int32_t count = list_images(list, along, images);
    qsort(images, (size_t)count, sizeof *images, compare_images);
    for (const image *a = images; a < images + count; a++) {
        for (const image *b = a + 1; b < images + count && b->key <= a->box.high[along]; b++) {
            TRD_TRY(join_if_touching(list, a, b, error));
        }
    }
    return TOROID_OK;
}

static toroid_status make_grid(box_list *list, const int64_t *corners, const double *costs,
                               const toroid_options *options, toroid_grid **grid,
                               toroid_error *error)
{
    list->graph->vertices = list->count;
    list->boxes = TRD_NEW(&list->graph->pool, list->count, trd_box);
    TRD_TRY(trd_pool_check(&list->graph->pool, "the boxes", error));
    TRD_TRY(copy_boxes(list, corners, error));
    TRD_TRY(read_domain(list, options, error));
    TRD_TRY(find_faces(list, error));
    TRD_TRY(trd_grid_of_edges(list->graph, TRD_REPEAT_ADDS, grid, error));
    trd_box *boxes = TRD_NEW(&(*grid)->pool, list->count, trd_box);
    double *weights = TRD_NEW(&(*grid)->pool, list->count, double);
    TRD_TRY(trd_pool_check(&(*grid)->pool, "the boxes", error));
    for (int32_t at = 0; at < list->count; at++) {
        boxes[at] = list->boxes[at];
        weights[at] = costs != NULL ? costs[at] : trd_box_volume(&boxes[at], list->axes);
    }
    trd_grid_use_values(*grid, weights, TOROID_DOUBLE);
    (*grid)->adjacency->boxes = boxes;
    (*grid)->adjacency->box_axes = list->axes;
    trd_note_reading(*grid, options, TRD_OPTION_PERIODIC);
    trd_note_reading(*grid, options, TRD_OPTION_DOMAIN);
    return TOROID_OK;
}

toroid_status trd_grid_of_boxes(int64_t count, int axes, const int64_t *corners,
                                const double *costs, const toroid_options *options,
                                toroid_grid **grid, toroid_error *error)
{
    if (count < 1 || count > TRD_MOST_BOXES || axes < 1 || axes > TRD_BOX_AXES) {
        return TRD_REFUSE(error,
                          "a list may have 1 to 2^20 boxes of 1 to 3 axes, not %" PRId64 " of %d",
                          count, axes);
    }
    box_list list = {.count = (int32_t)count, .axes = axes};
    TRD_TRY(trd_graph_new(&list.graph, error));
    const toroid_status status = make_grid(&list, corners, costs, options, grid, error);
    toroid_graph_free(list.graph);
    return status;
}

toroid_status toroid_grid_from_boxes(int64_t count, int32_t axes, const int64_t *corners,
                                     const double *costs, const toroid_options *options,
                                     toroid_grid **grid, toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (grid == NULL || corners == NULL) {
        return TRD_REFUSE(error, "toroid_grid_from_boxes: `corners` or `grid` is NULL");
    }
    const toroid_status status =
        trd_grid_of_boxes(count, axes, corners, costs, options, grid, error);
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}
