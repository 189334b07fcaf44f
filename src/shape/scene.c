#include "shape/scene.h"

#include "base/arithmetic.h"

enum { FEW_NODES = 1 << 15, SHORT_SIDE = 32 };

/* A long axis ends a little beyond the shape, if the shape is small along every axis. */
static int64_t shown_length(const trd_topology *topology, const trd_cuboids *cuboids, int axis)
{
    int64_t reach = 0;
    for (int64_t at = 0; at < cuboids->count; at++) {
        for (int any = 0; any < topology->axes; any++) {
            reach = TRD_MAX(reach, cuboids->items[at].start[any] + cuboids->items[at].size[any]);
        }
    }
    const int64_t side = topology->side[axis];
    return reach > 0 && side > SHORT_SIDE && side > 4 * reach ? reach + 2 + reach / 4 : side;
}

static void choose_axes(const trd_topology *topology, const trd_cuboids *cuboids, trd_scene *scene)
{
    const int long_axes = trd_lattice_of(topology, TRD_FEWEST_EXTERNAL).axes;
    for (; scene->axes + long_axes < 2; scene->axes++) {
        scene->origin[scene->axes] = -1;
        scene->shown[scene->axes] = 1;
    }
    for (int axis = 0; axis < topology->axes; axis++) {
        if (topology->side[axis] > 1) {
            const int64_t shown = shown_length(topology, cuboids, axis);
            scene->cropped |= shown < topology->side[axis];
            bool *kind = shown == topology->side[axis] ? scene->ring : scene->cropped_ring;
            kind[scene->axes] = trd_axis_cut(topology, axis) == 2;
            scene->origin[scene->axes] = axis;
            scene->shown[scene->axes++] = shown;
        }
    }
}

static void cut_axis(trd_scene *scene, int axis, const trd_cuboids *cuboids, bool every_node,
                     trd_pool *pool)
{
    const int origin = scene->origin[axis];
    const int64_t count =
        every_node || origin < 0 ? scene->shown[axis] + 1 : 2 * cuboids->count + 2;
    int64_t *cut = scene->cut[axis] = TRD_NEW(pool, count, int64_t);
    if (cut == NULL) {
        return;
    }
    for (int64_t at = 1; at < count - 1; at++) {
        cut[at] = at;
        if (!every_node) {
            const trd_cuboid *cuboid = &cuboids->items[(at - 1) / 2];
            cut[at] = cuboid->start[origin] + at % 2 * cuboid->size[origin];
        }
    }
    cut[count - 1] = scene->shown[axis];
    trd_sort_nodes(cut, count);
    for (int64_t at = 1; at < count; at++) {
        if (cut[at] > cut[scene->count[axis]]) {
            cut[++scene->count[axis]] = cut[at];
        }
    }
}

static trd_brick brick_at(const trd_shape_request *request, const trd_shape *shape,
                          const trd_cuboid *corner)
{
    const int64_t node = trd_node_at(&request->topology, corner->start);
    if (shape->nodes != NULL) {
        return trd_holds_node(shape->nodes, request->size, node)          ? TRD_CHOSEN_BRICK
               : trd_holds_node(request->busy, request->busy_count, node) ? TRD_BUSY_BRICK
                                                                          : TRD_FREE_BRICK;
    }
    for (int64_t at = 0; at < shape->cuboids.count; at++) {
        if (trd_cuboids_overlap(request->topology.axes, corner, &shape->cuboids.items[at])) {
            return TRD_CHOSEN_BRICK;
        }
    }
    return TRD_FREE_BRICK;
}

toroid_status trd_scene_make(const trd_shape_request *request, const trd_shape *shape,
                             trd_pool *pool, trd_scene *scene, toroid_error *error)
{
    *scene = (trd_scene){0};
    const trd_cuboids cuboids = request->busy_count > 0 ? (trd_cuboids){0} : shape->cuboids;
    choose_axes(&request->topology, &cuboids, scene);
    const int64_t nodes = trd_volume(scene->axes, scene->shown);
    const bool every_node = cuboids.count == 0 || nodes <= FEW_NODES;
    for (int axis = 0; axis < scene->axes && (!every_node || nodes <= TRD_MOST_LISTED); axis++) {
        cut_axis(scene, axis, &cuboids, every_node, pool);
    }
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    const int64_t bricks = trd_volume(scene->axes, scene->count);
    if (bricks == 0 || bricks > TRD_MOST_LISTED) {
        return TRD_REFUSE(error, "%.80s is too large to draw", request->name);
    }
    scene->bricks = TRD_NEW(pool, bricks, uint8_t);
    TRD_TRY(trd_pool_check(pool, "the picture", error));
    trd_cuboid corner = {{0}, {0}};
    for (int axis = 0; axis < request->topology.axes; axis++) {
        corner.size[axis] = 1;
    }
    int64_t place[TRD_TOPOLOGY_AXES] = {0};
    for (int64_t at = 0; at < bricks; at++, trd_next_position(scene->axes, scene->count, place)) {
        for (int axis = 0; axis < scene->axes; axis++) {
            if (scene->origin[axis] >= 0) {
                corner.start[scene->origin[axis]] = scene->cut[axis][place[axis]];
            }
        }
        scene->bricks[at] = (uint8_t)brick_at(request, shape, &corner);
    }
    return TOROID_OK;
}

int64_t trd_scene_slices(const trd_scene *scene)
{
    return trd_volume(scene->axes - 2, scene->count);
}

trd_colour trd_brick_colour(trd_brick brick)
{
    return brick == TRD_CHOSEN_BRICK ? trd_ramp(0.6)
           : brick == TRD_BUSY_BRICK ? trd_blend(TRD_MUTED, TRD_PAPER, 0.25)
                                     : trd_blend(TRD_FAINT, TRD_PAPER, 0.3);
}
