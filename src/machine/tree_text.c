/* Regular trees, written as "tree:4x16:10,1" or as a Scotch target. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "machine/formats.h"

static toroid_status add_level(trd_outline *outline, trd_span field, trd_pool *pool,
                               toroid_error *error)
{
    int64_t fan_out = 0;
    if (!trd_parse_int(field.start, (size_t)field.length, &fan_out) || fan_out < 1) {
        return TRD_REFUSE(error, "the fan-out \"%s\" is not a whole number of 1 or more",
                          trd_quote(field).text);
    }
    return trd_outline_fan(outline, fan_out, pool, error);
}

static toroid_status read_amount(trd_span field, const char *what, double least, double *value,
                                 toroid_error *error)
{
    if (!trd_parse_real(field.start, (size_t)field.length, value) ||
        !(*value >= least && *value <= 1e15)) {
        return TRD_REFUSE(error, "the %s \"%s\" is not a number from %g to 1e15", what,
                          trd_quote(field).text, least);
    }
    return TOROID_OK;
}

static toroid_status read_per_level(trd_span list, int levels, const char *what, double least,
                                    double *values, toroid_error *error)
{
    int count = 0;
    for (trd_span field; trd_next_field(&list, ',', &field); count++) {
        if (count < levels) {
            TRD_TRY(read_amount(field, what, least, &values[count], error));
        }
    }
    if (count != levels) {
        return TRD_REFUSE(error, "it needs one %s per level, %d in all, and has %d", what, levels,
                          count);
    }
    return TOROID_OK;
}

static toroid_status finish_tree(toroid_machine *machine, trd_outline *outline, trd_pool *pool,
                                 toroid_error *error)
{
    const int32_t leaves = outline->count[outline->levels];
    trd_describe_machine(machine, "tree of %d level%s with %d leaves", outline->levels,
                         outline->levels == 1 ? "" : "s", leaves);
    TRD_TRY(trd_make_network(machine, outline, pool, error));
    return trd_seat_by_option(machine, leaves, error);
}

toroid_status trd_read_tree_text(toroid_machine *machine, const char *text, trd_pool *pool,
                                 toroid_error *error)
{
    trd_outline outline = {0};
    trd_span rest = trd_span_of(text);
    trd_span list = {0};
    trd_next_field(&rest, ':', &list);
    for (trd_span field; trd_next_field(&list, 'x', &field);) {
        TRD_TRY(add_level(&outline, field, pool, error));
    }
    trd_outline_count_links(&outline);
    if (trd_next_field(&rest, ':', &list)) {
        TRD_TRY(read_per_level(list, outline.levels, "cost", 0, outline.cost, error));
    }
    if (trd_next_field(&rest, ':', &list)) {
        TRD_TRY(read_per_level(list, outline.levels, "bandwidth", 1e-12, outline.bandwidth, error));
    }
    if (rest.start != NULL) {
        return TRD_REFUSE(error, "a tree is written tree:FAN-OUTS[:COSTS[:BANDWIDTHS]]");
    }
    return finish_tree(machine, &outline, pool, error);
}
