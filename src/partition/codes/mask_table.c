#include "partition/codes/mask_table.h"

#include "base/number.h"
#include "io/text/lines.h"
#include "partition/codes/ocean.h"

toroid_status trd_write_mask_table(trd_export *job, toroid_error *error)
{
    trd_code_tiling tiling;
    TRD_TRY(trd_make_ocean_tiling(job, "FMS", TRD_TILES_FMS, &tiling, error));
    const int32_t columns = tiling.along[0].slabs;
    const int32_t rows = tiling.along[1].slabs;
    trd_text_printf(&job->output, "%d\n%d,%d\n", tiling.dropped, columns, rows);
    for (int32_t index = 0; index < columns * rows; index++) {
        if (trd_code_tiling_part(&tiling, index) == TRD_NO_PART) {
            trd_text_printf(&job->output, "%d,%d\n", index % columns + 1, index / columns + 1);
        }
    }
    return TOROID_OK;
}

typedef struct table {
    trd_lines lines;
    const trd_problem *problem;
    const toroid_options *options;
    trd_cuts cuts;
    trd_wet_map map;
    int32_t *part_of_tile;
} table;

static bool separates(char character)
{
    return character == ',' || character == ' ' || character == '\t';
}

/* Takes `count` numbers from the next line that is no blank or comment. `*found` is false after the
 * last. */
static toroid_status next_numbers(trd_lines *lines, int count, const char *meaning,
                                  int64_t *numbers, bool *found, toroid_error *error)
{
    trd_span line;
    int taken = 0;
    do {
        TRD_TRY(trd_lines_next(lines, &line, error));
        *found = line.start != NULL;
        for (int64_t at = 0, end = 0; *found && at < line.length && line.start[0] != '#';
             at = end + 1) {
            for (end = at; end < line.length && !separates(line.start[end]);) {
                end++;
            }
            if (end > at && (taken == count || !trd_parse_int(line.start + at, (size_t)(end - at),
                                                              &numbers[taken++]))) {
                taken = -1;
                break;
            }
        }
    } while (*found && taken == 0);
    return !*found || taken == count
               ? TOROID_OK
               : TRD_REFUSE(error, "line %" PRId64 " of a mask table should be %s, not \"%s\"",
                            lines->number, meaning, trd_quote(line).text);
}

static toroid_status cut_as_stated(const trd_tile_rules *rules, table *file, const int64_t *layout,
                                   toroid_error *error)
{
    const int32_t *side = file->problem->geometry.side;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t slabs = layout[1 - axis];
        if (slabs < 1 || slabs > side[axis] || slabs > TRD_MOST_PARTS ||
            !rules->cut(&file->problem->stencil, file->options, axis, (int32_t)slabs,
                        file->cuts.at[axis])) {
            return TRD_REFUSE(
                error,
                "MOM6 cannot cut the %" PRId32 " cells along %c into %" PRId64 " tiles, since %s",
                side[axis], "yx"[axis], slabs, trd_code_of(file->options) -> count_rule);
        }
        file->cuts.slabs[axis] = (int32_t)slabs;
    }
    return trd_tile_count(2, file->cuts.slabs) <= TRD_MOST_PARTS
               ? TOROID_OK
               : TRD_REFUSE(error, "its layout has more than %d tiles", TRD_MOST_PARTS);
}

static toroid_status mask_tile(table *file, int64_t column, int64_t row, toroid_error *error)
{
    const int32_t *slabs = file->cuts.slabs;
    const bool inside = column >= 1 && column <= slabs[TRD_X] && row >= 1 && row <= slabs[TRD_Y];
    const int64_t tile = inside ? (row - 1) * slabs[TRD_X] + column - 1 : 0;
    const char *fault = !inside                                   ? "is outside the layout"
                        : file->part_of_tile[tile] == TRD_NO_PART ? "is listed twice"
                        : trd_is_wet_tile(&file->map, &file->cuts, tile)
                            ? "holds water, or lies next to it"
                            : NULL;
    file->part_of_tile[tile] = TRD_NO_PART;
    return fault == NULL ? TOROID_OK
                         : TRD_REFUSE(error, "line %" PRId64 ": tile %" PRId64 ",%" PRId64 " %s",
                                      file->lines.number, column, row, fault);
}

static toroid_status read_table(const trd_tile_rules *rules, table *file, trd_pool *pool,
                                toroid_error *error)
{
    int64_t promised = 0;
    int64_t pair[2] = {0};
    bool found = false;
    TRD_TRY(next_numbers(&file->lines, 1, "the number of masked tiles", &promised, &found, error));
    TRD_TRY(next_numbers(&file->lines, 2, "the layout, as in 32,18", pair, &found, error));
    if (!found) {
        return TRD_REFUSE(error, "the mask table ends before its layout");
    }
    TRD_TRY(cut_as_stated(rules, file, pair, error));
    file->part_of_tile = TRD_NEW(pool, trd_tile_count(2, file->cuts.slabs), int32_t);
    TRD_TRY(trd_pool_check(pool, "the tiles", error));
    for (int64_t listed = 0;; listed++) {
        TRD_TRY(next_numbers(&file->lines, 2, "a tile's column and row", pair, &found, error));
        if (!found) {
            return listed == promised
                       ? TOROID_OK
                       : TRD_REFUSE(error,
                                    "it promises %" PRId64 " masked tiles, but lists %" PRId64,
                                    promised, listed);
        }
        TRD_TRY(mask_tile(file, pair[0], pair[1], error));
    }
}

toroid_status trd_read_mask_table(const trd_tile_rules *rules, const trd_problem *problem,
                                  const toroid_options *options, trd_pool *pool, trd_layout *layout,
                                  toroid_error *error)
{
    const int32_t reach = (int32_t)trd_option_int(options, TRD_OPTION_LAND_HALO);
    table file = {
        .problem = problem, .options = options, .cuts = trd_roomy_cuts(&problem->geometry, pool)};
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    TRD_TRY(trd_wet_map_make(problem, reach, false, pool, &file.map, error));
    trd_input input;
    toroid_status status =
        trd_input_open(trd_option_text(options, TRD_OPTION_MASK_TABLE), &input, error);
    if (status == TOROID_OK) {
        file.lines = trd_lines_of(&input);
        status = read_table(rules, &file, pool, error);
    }
    trd_input_close(&input, status, error);
    TRD_TRY(status);
    int32_t rank = 0;
    for (int64_t tile = 0; tile < trd_tile_count(2, file.cuts.slabs); tile++) {
        file.part_of_tile[tile] = file.part_of_tile[tile] == TRD_NO_PART ? TRD_NO_PART : rank++;
    }
    *layout = trd_layout_of_cuts(2, &file.cuts, file.part_of_tile, pool);
    return trd_pool_check(pool, "the tiles", error);
}
