#include "partition/problem/request.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/headroom.h"
#include "base/number.h"

trd_label trd_limits_label(const trd_request *request, bool with_cap)
{
    static const trd_option_id names[] = {TRD_OPTION_MIN_WIDTH, TRD_OPTION_MAX_SIZE,
                                          TRD_OPTION_STRIPS,    TRD_OPTION_BLOCK,
                                          TRD_OPTION_NO_CUT,    TRD_OPTION_MAX_CELLS};
    trd_label label = {""};
    for (int at = 0; at < TRD_COUNT(names) - !with_cap; at++) {
        if (trd_option_is_set(request->options, names[at])) {
            const trd_label before = label;
            trd_format(label.text, sizeof label.text, "%s%s--%s", before.text,
                       before.text[0] != '\0' ? " and " : "", trd_option_of(names[at])->name);
        }
    }
    return label;
}

trd_label trd_cap_label(const trd_request *request)
{
    trd_label label = {"--max-cells"};
    if (request->caps == NULL) {
        trd_format(label.text, sizeof label.text, "--max-cells %.0f", request->max_cells);
    }
    return label;
}

static toroid_status read_grid(trd_request *request, int64_t *parts, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_list grid = trd_option_list(request->options, TRD_OPTION_GRID);
    if (grid.count != geometry->axes) {
        return TRD_REFUSE(error, "--grid needs a number for each axis of the %s grid, not %" PRId64,
                          trd_sides_label(geometry->axes, geometry->side).text, grid.count);
    }
    for (int axis = 0; axis < geometry->axes; axis++) {
        request->slabs[axis] = (int32_t)grid.values[axis];
    }
    const int64_t tiles = trd_tile_count(geometry->axes, request->slabs);
    if (tiles > TRD_MOST_PARTS) {
        return TRD_REFUSE(error, "--grid makes more than %d tiles", TRD_MOST_PARTS);
    }
    if (*parts != 0 && *parts != tiles && !request->drop_land) {
        return TRD_REFUSE(error,
                          "--grid %s makes %" PRId64 " parts, not the %" PRId64 " of --parts",
                          trd_sides_label(geometry->axes, request->slabs).text, tiles, *parts);
    }
    *parts = *parts != 0 ? *parts : tiles;
    return TOROID_OK;
}

static toroid_status read_parts(trd_request *request, int64_t parts, toroid_error *error)
{
    const trd_problem *problem = &request->problem;
    TRD_TRY(request->has_grid ? read_grid(request, &parts, error) : TOROID_OK);
    if (parts == 0) {
        return TRD_REFUSE(error, "say how many parts: --parts P with P >= 1, or --grid 8x4");
    }
    if (parts < 1 || parts > TRD_MOST_PARTS) {
        return TRD_REFUSE(error, "--parts must be 1 to %d, not %" PRId64, TRD_MOST_PARTS, parts);
    }
    const bool covers = request->method->covers_grid;
    request->may_be_empty = covers && problem->has_holes;
    const int64_t cells = covers ? problem->geometry.cells : problem->existing;
    if (parts > cells) {
        return TRD_REFUSE(
            error, "more parts than cells: %" PRId64 " parts, but the grid has %" PRId64 " cells%s",
            parts, cells, cells < problem->geometry.cells ? " that are no holes" : "");
    }
    if (problem->speed_count > 0 && problem->speed_count != parts) {
        return TRD_REFUSE(error, "--speeds lists %" PRId32 " processors for %" PRId64 " parts",
                          problem->speed_count, parts);
    }
    request->parts = (int32_t)parts;
    return TOROID_OK;
}

static toroid_status read_caps(trd_request *request, toroid_error *error)
{
    const trd_list caps = trd_option_list(request->options, TRD_OPTION_MAX_CELLS);
    if (caps.count > 1 && caps.count != request->parts) {
        return TRD_REFUSE(error,
                          "--max-cells lists %" PRId64 " caps for %" PRId32
                          " parts; give one, or one for each",
                          caps.count, request->parts);
    }
    request->max_cells = caps.count > 0 ? 0 : HUGE_VAL;
    for (int64_t at = 0; at < caps.count; at++) {
        if (caps.values[at] != floor(caps.values[at])) {
            return TRD_REFUSE(error, "--max-cells takes whole numbers, not %s",
                              trd_format_real(caps.values[at]).text);
        }
        request->max_cells = fmax(request->max_cells, caps.values[at]);
        request->caps = caps.values[at] != caps.values[0] ? caps.values : request->caps;
    }
    return TOROID_OK;
}

toroid_status trd_read_widths(trd_request *request, toroid_error *error)
{
    const toroid_options *options = request->options;
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_list uncut = trd_option_list(options, TRD_OPTION_NO_CUT);
    double widths[TRD_AXES] = {1, 1, 1, 1, 1, 1};
    double blocks[TRD_AXES] = {1, 1, 1, 1, 1, 1};
    TRD_TRY(trd_option_per_axis(options, TRD_OPTION_MIN_WIDTH, geometry->axes, widths, error));
    TRD_TRY(trd_option_per_axis(options, TRD_OPTION_BLOCK, geometry->axes, blocks, error));
    for (int64_t at = 0; at < uncut.count; at++) {
        if (uncut.values[at] >= geometry->axes) {
            return TRD_REFUSE(error,
                              "--no-cut: the grid's axes are 0 to %d, so there is no axis %d",
                              geometry->axes - 1, (int)uncut.values[at]);
        }
        blocks[(int)uncut.values[at]] = HUGE_VAL;
    }
    /* A width that an axis does not have leaves that axis whole. */
    for (int axis = 0; axis < geometry->axes; axis++) {
        request->min_width[axis] = (int32_t)fmin(widths[axis], geometry->side[axis]);
        request->block[axis] = (int32_t)fmin(blocks[axis], geometry->side[axis]);
    }
    return TOROID_OK;
}

static toroid_status read_limits(trd_request *request, toroid_error *error)
{
    const toroid_options *options = request->options;
    TRD_TRY(trd_read_widths(request, error));
    TRD_TRY(read_caps(request, error));
    request->land_halo = trd_option_is_set(options, TRD_OPTION_LAND_HALO)
                             ? (int32_t)trd_option_int(options, TRD_OPTION_LAND_HALO)
                             : trd_default_land_halo(request->tiles);
    return TOROID_OK;
}

static toroid_status read_box_limits(trd_request *request, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    double sizes[TRD_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    TRD_TRY(
        trd_option_per_axis(request->options, TRD_OPTION_MAX_SIZE, geometry->axes, sizes, error));
    for (int axis = 0; axis < geometry->axes; axis++) {
        const int32_t side = geometry->side[axis];
        const int32_t size = request->max_size[axis] = (int32_t)fmin(sizes[axis], side);
        const bool whole =
            request->block[axis] == side || (request->has_grid && request->slabs[axis] == 1);
        if (size < (whole ? side : request->min_width[axis])) {
            return TRD_REFUSE(error, "along axis %d, --max-size %" PRId32 " is less than %s", axis,
                              size, whole ? "the side, which is not to be cut" : "--min-width");
        }
    }
    const bool given = trd_option_is_set(request->options, TRD_OPTION_STRIPS);
    request->strips = given ? (int)trd_option_int(request->options, TRD_OPTION_STRIPS) : -1;
    if (request->strips >= geometry->axes) {
        return TRD_REFUSE(error, "--strips: the grid's axes are 0 to %d, so there is no axis %d",
                          geometry->axes - 1, request->strips);
    }
    return TOROID_OK;
}

/* Boxes need not cover the holes, and dropped tiles take no part. */
static toroid_status check_max_size(const trd_request *request, toroid_error *error)
{
    const trd_problem *problem = &request->problem;
    double volume = 1;
    double covering = 1;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        volume *= request->max_size[axis];
        covering *= (double)trd_divide_up(problem->geometry.side[axis], request->max_size[axis]);
    }
    const bool covers = request->method->covers_grid && !request->drop_land;
    const double needed = covers ? covering : ceil((double)problem->existing / volume);
    if (needed > request->parts) {
        return TRD_REFUSE(error,
                          "under --max-size the grid needs at least %.0f parts, not %" PRId32,
                          needed, request->parts);
    }
    return TOROID_OK;
}

/* The last block may be a short one. */
int64_t trd_room_for_slabs(const trd_request *request, int axis)
{
    const int64_t side = request->problem.geometry.side[axis];
    const int64_t block = request->block[axis];
    const int64_t width = request->min_width[axis];
    return (side - width) / (trd_divide_up(width, block) * block) + 1;
}

static toroid_status check_room(const trd_request *request, toroid_error *error)
{
    const trd_geometry *geometry = &request->problem.geometry;
    /* Boxes that wrap can stagger, so only their volume limits their number. */
    const bool staggered =
        request->wrap && request->method->kind == TRD_BY_BOXES && !request->method->covers_grid;
    const trd_label limits = trd_limits_label(request, false);
    double room = 1;
    for (int axis = 0; axis < geometry->axes; axis++) {
        const int64_t most = trd_room_for_slabs(request, axis);
        room *= (double)(most + (staggered && request->min_width[axis] > 1));
        if (request->has_grid && request->slabs[axis] > most) {
            return TRD_REFUSE(error,
                              "axis %d has %" PRId32 " cells and room for %" PRId64
                              " slab%s%s%s, but --grid asks for %" PRId32,
                              axis, geometry->side[axis], most, most == 1 ? "" : "s",
                              limits.text[0] != '\0' ? " under " : "", limits.text,
                              request->slabs[axis]);
        }
    }
    if (room < request->parts && !request->drop_land) {
        return TRD_REFUSE(error, "under %s the grid has room for %.0f part%s, not %" PRId32,
                          limits.text, room, room == 1 ? "" : "s", request->parts);
    }
    double held = 0;
    for (int32_t part = 0; part < request->parts; part++) {
        held += trd_cap_of(request, part);
    }
    if (held < (double)request->problem.existing) {
        return TRD_REFUSE(error, "%s: %" PRId32 " parts cannot hold %" PRId64 " cells",
                          trd_cap_label(request).text, request->parts, request->problem.existing);
    }
    return TOROID_OK;
}

static toroid_status check_meaning(const trd_request *request, toroid_error *error)
{
    const toroid_options *options = request->options;
    const trd_geometry *geometry = &request->problem.geometry;
    const bool square = geometry->axes == 2 && geometry->side[0] == geometry->side[1];
    const bool equal_tiles = request->tiles != TRD_TILES_UNEQUAL;
    const struct {
        bool wrong;
        const char *why;
    } rules[] = {
        {request->symmetric && !square, "--symmetric needs a square grid of two axes"},
        {request->symmetric && request->has_grid && request->slabs[0] != request->slabs[1],
         "--symmetric needs a --grid with as many rows as columns"},
        {request->symmetric && (request->block[0] != request->block[1] ||
                                request->min_width[0] != request->min_width[1]),
         "--symmetric needs the same --block, --min-width and --no-cut on both axes"},
        {request->symmetric && request->max_size[0] != request->max_size[1],
         "--symmetric needs the same --max-size on both axes"},
        {request->drop_land && request->problem.grid->sparse,
         "--drop-land has no meaning for a sparse matrix, which has no holes"},
        {request->drop_land && request->problem.speed != NULL,
         "--speeds cannot go with --drop-land, since the tiles that get a rank are not known "
         "beforehand"},
        {trd_option_is_set(options, TRD_OPTION_LAND_HALO) && !request->drop_land,
         "--land-halo has no meaning without --drop-land"},
        {request->drop_land && request->caps != NULL,
         "--max-cells with a cap for each part cannot go with --drop-land, since the tiles that "
         "get a rank are not known beforehand"},
        {trd_option_is_set(options, TRD_OPTION_COMBINE) && !(request->features & TRD_PHASES),
         "--combine has no meaning without --phases"},
        {equal_tiles && request->wrap, "--wrap cannot go with equal --tiles, which start at 0"},
    };
    for (int at = 0; at < TRD_COUNT(rules); at++) {
        if (rules[at].wrong) {
            return TRD_REFUSE(error, "%s", rules[at].why);
        }
    }
    return TOROID_OK;
}

toroid_status trd_check_sums_memory(const toroid_grid *grid, const toroid_options *options,
                                    toroid_error *error)
{
    /* These options make the table smaller; the allocation itself is checked in any case. */
    if (grid == NULL || trd_option_is_set(options, TRD_OPTION_BLOCK) ||
        trd_option_is_set(options, TRD_OPTION_NO_CUT)) {
        return TOROID_OK;
    }
    const trd_list slabs = trd_option_list(options, TRD_OPTION_GRID);
    double sums = grid->sparse ? 0 : 1;
    for (int axis = 0; axis < grid->geometry.axes; axis++) {
        const double side = grid->geometry.side[axis];
        const bool whole = axis < slabs.count && slabs.values[axis] == 1;
        sums = grid->sparse ? sums + side : whole ? sums : sums * side;
    }
    return trd_check_memory(sums * sizeof(uint32_t), "the table of sums", error);
}

toroid_status trd_request_complete(trd_request *request, int64_t parts,
                                   const toroid_options *options, toroid_error *error)
{
    int tiles = 0;
    TRD_TRY(trd_option_choice(options, "partition", TRD_OPTION_TILES, &tiles, error));
    *request = (trd_request){.problem = request->problem,
                             .options = options,
                             .has_grid = trd_option_is_set(options, TRD_OPTION_GRID),
                             .wrap = trd_option_switch(options, TRD_OPTION_WRAP),
                             .connected = trd_option_switch(options, TRD_OPTION_CONNECTED),
                             .symmetric = trd_option_switch(options, TRD_OPTION_SYMMETRIC),
                             .drop_land = trd_option_switch(options, TRD_OPTION_DROP_LAND),
                             .tiles = (trd_tile_rule)tiles,
                             .move_cost = trd_option_real(options, TRD_OPTION_MOVE_COST)};
    TRD_TRY(trd_option_choice(options, "partition", TRD_OPTION_PRUNE, &request->pruning, error));
    request->features =
        trd_features_of_options(options) | trd_features_of_problem(&request->problem);
    TRD_TRY(trd_choose_method(options, request->features & ~(trd_features)TRD_PHASES,
                              &request->method, error));
    TRD_TRY(read_parts(request, parts, error));
    TRD_TRY(read_limits(request, error));
    TRD_TRY(read_box_limits(request, error));
    TRD_TRY(check_meaning(request, error));
    TRD_TRY(check_max_size(request, error));
    return check_room(request, error);
}
