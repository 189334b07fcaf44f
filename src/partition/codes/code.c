/* What all codes share: their presets, the reading of their files, and their counts of ranks. */
#include "partition/codes/code.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/grid/grid_read.h"
#include "partition/problem/cutoff.h"

const trd_code *trd_code_of(const toroid_options *options)
{
    for (int at = 0; trd_code_at(at) != NULL; at++) {
        if (trd_option_equals(options, TRD_OPTION_FOR, trd_code_at(at)->name)) {
            return trd_code_at(at);
        }
    }
    return NULL;
}

const trd_method *trd_method_of_code(const toroid_options *options)
{
    const trd_code *code = trd_code_of(options);
    return code != NULL ? code->method : NULL;
}

static bool have_same_value(const toroid_options *one, const toroid_options *other,
                            trd_option_id id)
{
    const trd_list first = trd_option_list(one, id);
    const trd_list second = trd_option_list(other, id);
    bool same = first.count == second.count;
    for (int64_t at = 0; at < first.count && same; at++) {
        same = first.values[at] == second.values[at];
    }
    return same && (first.count > 0 || trd_option_equals(one, id, trd_option_text(other, id)));
}

static toroid_status apply_presets(const trd_code *code, toroid_options *own,
                                   toroid_options *options, toroid_error *error)
{
    for (const trd_preset *preset = code->presets; preset && preset->value != NULL; preset++) {
        TRD_TRY(trd_option_preset(own, preset->option, preset->value, error));
        TRD_TRY(trd_option_preset(options, preset->option, preset->value, error));
        if (preset->fixed && !have_same_value(options, own, preset->option)) {
            const trd_option *option = trd_option_of(preset->option);
            return TRD_REFUSE(error, "--for %s sets --%s %s, and %s can run nothing else",
                              code->name, option->name, preset->value, code->title);
        }
    }
    return TOROID_OK;
}

static toroid_status check_features(const trd_code *code, const toroid_options *options,
                                    toroid_error *error)
{
    for (int at = 0; trd_feature_at(at) != NULL; at++) {
        const trd_feature *feature = trd_feature_at(at);
        if (feature->option != TRD_NO_OPTION && trd_option_is_set(options, feature->option) &&
            (trd_features_of_options(options) & feature->bit & code->refuses)) {
            return TRD_REFUSE(error, "--%s cannot go with --for %s",
                              trd_option_of(feature->option)->name, code->name);
        }
    }
    return TOROID_OK;
}

/* Options that have a meaning for one code alone. */
static toroid_status check_own_options(const toroid_options *options, toroid_error *error)
{
    static const struct {
        trd_option_id option;
        const char *code;
    } owners[] = {{TRD_OPTION_IO_LAYOUT, "mom6"},
                  {TRD_OPTION_MASK_TABLE, "mom6"},
                  {TRD_OPTION_LEVELS, "petsc"},
                  {TRD_OPTION_RESOLUTION, "meep"}};
    for (int at = 0; at < TRD_COUNT(owners); at++) {
        if (trd_option_is_set(options, owners[at].option) &&
            !trd_option_equals(options, TRD_OPTION_FOR, owners[at].code)) {
            return TRD_REFUSE(error, "--%s has no meaning without --for %s",
                              trd_option_of(owners[at].option)->name, owners[at].code);
        }
    }
    return TOROID_OK;
}

toroid_status trd_apply_code(const toroid_grid *grid, toroid_options *options, toroid_error *error)
{
    const trd_code *code = trd_code_of(options);
    TRD_TRY(check_own_options(options, error));
    TRD_TRY(trd_preset_cutoff(grid, options, error));
    if (code == NULL) {
        return trd_option_is_set(options, TRD_OPTION_FOR)
                   ? TRD_REFUSE(error, "--for: this toroid has no code \"%s\"",
                                trd_option_text(options, TRD_OPTION_FOR))
                   : TOROID_OK;
    }
    toroid_options *own = NULL;
    TRD_TRY(toroid_options_new(&own, error));
    const toroid_status status = apply_presets(code, own, options, error);
    toroid_options_free(own);
    TRD_TRY(status);
    TRD_TRY(grid != NULL && code->adapt != NULL ? code->adapt(grid, options, error) : TOROID_OK);
    return check_features(code, options, error);
}

toroid_status trd_options_for_code(const toroid_grid *grid, const toroid_options *options,
                                   toroid_options **copy, toroid_error *error)
{
    TRD_TRY(toroid_options_new(copy, error));
    TRD_TRY(trd_options_overlay(*copy, options, error));
    return trd_apply_code(grid, *copy, error);
}

toroid_status toroid_grid_read(const char *source, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (source == NULL || grid == NULL) {
        return TRD_REFUSE(error, "toroid_grid_read: `source` or `grid` is NULL");
    }
    const trd_code *code = trd_code_of(options);
    toroid_options *preset = NULL;
    toroid_status status =
        code != NULL ? trd_options_for_code(NULL, options, &preset, error) : TOROID_OK;
    if (status == TOROID_OK) {
        status = code != NULL && code->read != NULL
                     ? code->read(source, preset, grid, error)
                     : trd_grid_read(source, code != NULL ? preset : options, grid, error);
    }
    toroid_options_free(preset);
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}

/* 0 if there is none from `parts` on in the direction of `step`. */
static int64_t nearest_usable(const bool *usable, int64_t most, int64_t parts, int step)
{
    while (parts >= 1 && parts <= most && !usable[parts]) {
        parts += step;
    }
    return parts <= most ? parts : 0;
}

/* The user's own limits may be the cause, and not the code's rule. */
static trd_label name_limits(const toroid_options *options)
{
    static const trd_option_id limits[] = {TRD_OPTION_GRID, TRD_OPTION_MIN_WIDTH,
                                           TRD_OPTION_MAX_SIZE, TRD_OPTION_BLOCK,
                                           TRD_OPTION_NO_CUT};
    trd_label names = {""};
    for (int at = 0; at < TRD_COUNT(limits); at++) {
        const trd_label before = names;
        if (trd_option_is_set(options, limits[at]) &&
            trd_option_source_of(options, limits[at]) == TRD_BY_USER) {
            trd_format(names.text, sizeof names.text, "%s %s --%s", before.text,
                       before.text[0] == '\0' ? "under" : "and", trd_option_of(limits[at])->name);
        }
    }
    return names;
}

static void name_nearest(const toroid_options *options, int64_t parts, int64_t below, int64_t above,
                         toroid_error *error)
{
    const trd_code *code = trd_code_of(options);
    char nearest[96] = "";
    if (below > 0 && above > 0) {
        trd_format(nearest, sizeof nearest,
                   "; the nearest counts that work are %" PRId64 " and %" PRId64, below, above);
    } else if (below + above > 0) {
        trd_format(nearest, sizeof nearest, "; the nearest count that works is %" PRId64,
                   below + above);
    }
    trd_set_message(error, "%s cannot run this grid on %" PRId64 " rank%s%s, since %s%s",
                    code->title, parts, parts == 1 ? "" : "s", name_limits(options).text,
                    code->count_rule, nearest);
}

/* The nearest counts to `parts` that the code can run, from 1 to `most`; 0 where there is none. */
static toroid_status find_nearest(const trd_problem *problem, const toroid_options *options,
                                  int64_t parts, int64_t most, int64_t nearest[2],
                                  toroid_error *error)
{
    trd_pool pool = {0};
    most = TRD_MIN(most, TRD_MOST_PARTS);
    bool *usable = TRD_NEW(&pool, most + 1, bool);
    toroid_status status = trd_pool_check(&pool, "the counts of ranks", error);
    if (status == TOROID_OK) {
        status = trd_code_of(options)->mark_counts(problem, options, (int32_t)most, usable, &pool,
                                                   error);
    }
    if (status == TOROID_OK) {
        nearest[0] = nearest_usable(usable, most, parts, -1);
        nearest[1] = nearest_usable(usable, most, parts, 1);
    }
    trd_pool_free(&pool);
    return status;
}

toroid_status trd_fewest_ranks(const trd_problem *problem, const toroid_options *options,
                               int64_t *parts, toroid_error *error)
{
    const trd_code *code = trd_code_of(options);
    const trd_list grid = trd_option_list(options, TRD_OPTION_GRID);
    if (code == NULL || code->tile_rules == NULL || grid.count != 2) {
        return TOROID_OK;
    }
    int64_t nearest[2] = {0};
    TRD_TRY(find_nearest(problem, options, 1, (int64_t)(grid.values[0] * grid.values[1]), nearest,
                         error));
    *parts = nearest[1];
    return *parts > 0 ? TOROID_OK
                      : TRD_REFUSE(error, "%s cannot run --grid %.0fx%.0f here, since %s",
                                   code->title, grid.values[0], grid.values[1], code->count_rule);
}

toroid_status trd_explain_count(toroid_status status, const trd_problem *problem,
                                const toroid_options *options, int64_t parts, toroid_error *error)
{
    const trd_code *code = trd_code_of(options);
    if (status != TOROID_BAD_INPUT || code == NULL || code->mark_counts == NULL || parts < 1 ||
        parts > TRD_MOST_PARTS) {
        return status;
    }
    int64_t nearest[2] = {0};
    toroid_error fault = {""};
    const toroid_status found =
        find_nearest(problem, options, parts, 2 * parts + 1024, nearest, &fault);
    if (found == TOROID_OK && nearest[0] != parts) {
        name_nearest(options, parts, nearest[0], nearest[1], error);
    }
    return found == TOROID_NO_MEMORY ? TRD_FAIL(error, found, "%s", fault.message) : status;
}
