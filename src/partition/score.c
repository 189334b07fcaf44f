/* A plan of a decomposition that the user already has. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "partition/codes/code.h"
#include "partition/outcome.h"
#include "partition/problem/placement.h"
#include "toroid/partition.h"

static toroid_status check_shape(const trd_problem *problem, const toroid_grid *owners,
                                 toroid_error *error)
{
    const trd_geometry *geometry = &owners->geometry;
    bool flat = false;
    for (int axis = 0; axis < geometry->axes; axis++) {
        flat |= geometry->side[axis] == geometry->cells;
    }
    const bool fits =
        geometry->cells == problem->geometry.cells || geometry->cells == problem->existing;
    if (problem->grid->sparse) {
        return TRD_REFUSE(error, "a sparse matrix is scored by --cuts, not by owners");
    }
    if (owners->sparse || !(trd_same_sides(geometry, &problem->geometry) || (flat && fits))) {
        return TRD_REFUSE(
            error,
            "the owners are %s; they must have the grid's shape, %s, or be a list for "
            "its %" PRId64 " cells",
            trd_sides_label(geometry->axes, geometry->side).text,
            trd_sides_label(problem->geometry.axes, problem->geometry.side).text,
            problem->existing);
    }
    return TOROID_OK;
}

static toroid_status take_owner(const trd_problem *problem, const toroid_grid *owners, int64_t item,
                                int64_t cell, trd_layout *layout, toroid_error *error)
{
    const bool missing = owners->absent != NULL && owners->absent[item];
    const double part = missing ? (double)NAN : trd_grid_value(owners, item);
    if (!(part >= 0 && part < TRD_MOST_PARTS && part == floor(part))) {
        return TRD_REFUSE(error,
                          "the owner of cell %s is %s, but parts are numbered from 0; if the "
                          "cell is a hole, say so with --holes, --cells or --mask",
                          trd_cell_label(&problem->geometry, cell).text,
                          trd_format_real(part).text);
    }
    if (part >= (double)problem->existing) {
        return TRD_REFUSE(
            error, "the owner of cell %s is %s, which makes more parts than the %" PRId64 " cells",
            trd_cell_label(&problem->geometry, cell).text, trd_format_real(part).text,
            problem->existing);
    }
    layout->owner[cell] = (int32_t)part;
    layout->parts = TRD_MAX(layout->parts, (int32_t)part + 1);
    return TOROID_OK;
}

static toroid_status read_owners(const trd_problem *problem, const toroid_grid *owners,
                                 trd_pool *pool, trd_layout *layout, toroid_error *error)
{
    const trd_geometry *geometry = &problem->geometry;
    TRD_TRY(check_shape(problem, owners, error));
    if (trd_check_alignment(problem->grid, owners, -1, error) != TOROID_OK) {
        trd_prefix_message(error, "the owners");
        return TOROID_BAD_INPUT;
    }
    double *weights = TRD_NEW(pool, geometry->row_length, double);
    *layout = (trd_layout){.kind = TRD_BY_OWNERS, .owner = TRD_NEW(pool, geometry->cells, int32_t)};
    TRD_TRY(trd_pool_check(pool, "the owners", error));
    const bool lists_holes = owners->geometry.cells == geometry->cells;
    for (int64_t row = 0, cell = 0, item = 0; row < geometry->rows; row++) {
        trd_problem_row(problem, row, weights);
        for (int32_t at = 0; at < geometry->row_length; at++, cell++) {
            layout->owner[cell] = TRD_NO_PART;
            if (weights[at] >= 0) {
                TRD_TRY(take_owner(problem, owners, item, cell, layout, error));
            }
            item += lists_holes || weights[at] >= 0;
        }
    }
    return TOROID_OK;
}

static toroid_status parse_cuts(const char *text, trd_field *list, toroid_error *error)
{
    for (bool more = true; more;) {
        int64_t count = 1;
        for (const char *at = text; *at != '\0' && *at != '/'; at++) {
            count += *at == ',';
        }
        int64_t *cuts = trd_put_ints(list, NULL, NULL, count);
        TRD_TRY(trd_pool_check(&list->plan->pool, "the cuts", error));
        for (int64_t at = 0; at < count; at++) {
            const size_t length = strcspn(text, ",/");
            if (!trd_parse_int(text, length, &cuts[at])) {
                return TRD_REFUSE(error, "\"%.*s\" is no whole number; write cuts as 0,40/0,30,60",
                                  (int)TRD_MIN(length, 40), text);
            }
            more = text[length] != '\0';
            text += length + more;
        }
    }
    return TOROID_OK;
}

static toroid_status read_cuts(const trd_geometry *geometry, const char *text, trd_pool *pool,
                               trd_layout *layout, toroid_error *error)
{
    toroid_plan *holder = NULL;
    trd_cuts cuts;
    TRD_TRY(trd_plan_new(NULL, &holder, error));
    trd_field *list = trd_put_list(&holder->root, "cuts");
    toroid_status status = list != NULL ? parse_cuts(text, list, error)
                                        : trd_pool_check(&holder->pool, "the cuts", error);
    if (status == TOROID_OK) {
        status = trd_cuts_of_field(list, geometry, pool, &cuts, error);
    }
    toroid_plan_free(holder);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "--cuts");
        return status == TOROID_BAD_PLAN ? TOROID_BAD_INPUT : status;
    }
    *layout = trd_layout_of_cuts(geometry->axes, &cuts, NULL, pool);
    return trd_pool_check(pool, "the cuts", error);
}

/* Drops the options that do not apply to a score, and names the class that the bound is for. */
static toroid_status name_class(const trd_layout *layout, int axes, toroid_options *options,
                                toroid_error *error)
{
    for (trd_option_id id = 0; id < TRD_OPTION_COUNT; id++) {
        if (trd_option_of_job(id, "score") == NULL) {
            trd_option_clear(options, id);
        }
    }
    if (layout->kind == TRD_BY_OWNERS) {
        return trd_option_set(options, TRD_OPTION_METHOD, trd_widest_method(layout->kind)->name,
                              error);
    }
    double slabs[TRD_AXES];
    for (int axis = 0; axis < axes; axis++) {
        slabs[axis] = layout->cuts.slabs[axis];
        TRD_TRY(layout->cuts.at[axis][0] > 0 ? trd_option_set(options, TRD_OPTION_WRAP, "1", error)
                                             : TOROID_OK);
    }
    return trd_option_set_list(options, TRD_OPTION_GRID, slabs, axes, error);
}

static toroid_status score(const toroid_grid *grid, const toroid_grid *owners,
                           const toroid_machine *machine, toroid_options *options, trd_pool *pool,
                           toroid_plan **plan, toroid_error *error)
{
    const char *cuts = trd_option_text(options, TRD_OPTION_CUTS);
    const char *table = trd_option_text(options, TRD_OPTION_MASK_TABLE);
    if ((owners != NULL) + (cuts != NULL) + (table != NULL) != 1) {
        return TRD_REFUSE(error, "give the decomposition to score either as owners or as --cuts, "
                                 "or else as a --mask-table");
    }
    const trd_code *code = trd_code_of(options);
    trd_run run;
    trd_request request;
    trd_outcome outcome = {.scored = true};
    const trd_problem *problem = &request.problem;
    trd_run_start(&run, options);
    run.exact = false;
    TRD_TRY(trd_problem_of_job(grid, options, &run, &request.problem, error));
    TRD_TRY(owners != NULL  ? read_owners(problem, owners, pool, &outcome.layout, error)
            : table != NULL ? code->read_layout(problem, options, pool, &outcome.layout, error)
                            : read_cuts(&problem->geometry, cuts, pool, &outcome.layout, error));
    TRD_TRY(name_class(&outcome.layout, problem->geometry.axes, options, error));
    TRD_TRY(trd_apply_code(grid, options, error));
    if (machine != NULL) {
        TRD_TRY(trd_open_processors(&request.problem, machine->processors, outcome.layout.parts,
                                    error));
    }
    TRD_TRY(trd_request_complete(&request, outcome.layout.parts, options, error));
    TRD_TRY(machine != NULL ? trd_use_machine(&request, machine, error) : TOROID_OK);
    TRD_TRY(trd_outcome_of_layout(&request, &run, pool, &outcome, error));
    TRD_TRY(trd_plan_of_outcome(&request, &outcome, plan, error));
    trd_note_input(*plan, owners != NULL ? owners->source.path : NULL);
    trd_note_input(*plan, trd_option_text(options, TRD_OPTION_MASK_TABLE));
    return trd_plan_finish(plan, TOROID_OK, error);
}

toroid_status toroid_score_on(const toroid_grid *grid, const toroid_grid *owners,
                              const toroid_machine *machine, const toroid_options *options,
                              toroid_plan **plan, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "toroid_score: `plan` is NULL");
    }
    *plan = NULL;
    toroid_options *copy = NULL;
    trd_pool pool = {0};
    toroid_status status = trd_options_for_code(grid, options, &copy, error);
    if (status == TOROID_OK) {
        status = score(grid, owners, machine, copy, &pool, plan, error);
    }
    toroid_options_free(copy);
    trd_pool_free(&pool);
    return status;
}

toroid_status toroid_score(const toroid_grid *grid, const toroid_grid *owners,
                           const toroid_options *options, toroid_plan **plan, toroid_error *error)
{
    return toroid_score_on(grid, owners, NULL, options, plan, error);
}
