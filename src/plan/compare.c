#include "plan/compare.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"

/* The way down to a field. It is only spelt out for a message. */
typedef struct trail {
    const struct trail *parent;
    const char *key; /* NULL in a list */
    int64_t index;
} trail;

static size_t spell(const trail *place, char *text, size_t size)
{
    const size_t used = place->parent != NULL ? spell(place->parent, text, size) : 0;
    const trd_digits index = trd_format_int(place->index);
    trd_format(text + used, size - used, "%s%s", used > 0 ? "." : "",
               place->key != NULL ? place->key : index.text);
    return strlen(text);
}

static toroid_status differ(const trail *place, const char *claimed, const char *found,
                            toroid_error *error)
{
    char path[128];
    spell(place, path, sizeof path);
    return TRD_REJECT(error, "the plan's \"%s\" is %.40s, but it works out as %.40s", path, claimed,
                      found);
}

static toroid_status compare_numbers(const trail *place, double claimed, double found,
                                     toroid_error *error)
{
    const bool whole = claimed == floor(claimed) && found == floor(found) && fabs(found) < 1e15;
    if (fabs(claimed - found) <= (whole ? 0 : 1e-9 * fabs(found))) {
        return TOROID_OK;
    }
    return differ(place, trd_format_real(claimed).text, trd_format_real(found).text, error);
}

static bool is_list(const trd_field *field)
{
    return trd_is_packed(field) || field->kind == TRD_FIELD_LIST;
}

static toroid_status compare(const trail *place, const trd_field *claimed, const trd_field *found,
                             toroid_error *error);

static toroid_status compare_items(const trail *place, const trd_field *claimed,
                                   const trd_field *found, toroid_error *error)
{
    if (is_list(found) && claimed->count != found->count) {
        return differ(place, "a list of one length", "one of another", error);
    }
    for (int64_t at = 0; at < found->count; at++) {
        const trail step = {place, is_list(found) ? NULL : found->items[at]->key, at};
        if (trd_is_packed(found)) {
            TRD_TRY(compare_numbers(&step, trd_packed_number(claimed, at),
                                    trd_packed_number(found, at), error));
        } else {
            TRD_TRY(compare(&step, step.key ? trd_field_at(claimed, step.key) : claimed->items[at],
                            found->items[at], error));
        }
    }
    return TOROID_OK;
}

static toroid_status compare(const trail *place, const trd_field *claimed, const trd_field *found,
                             toroid_error *error)
{
    if (claimed == NULL || found == NULL) {
        return TOROID_OK;
    }
    const double numbers[] = {trd_number_at(claimed, ""), trd_number_at(found, "")};
    if (!isnan(numbers[0]) && !isnan(numbers[1])) {
        return compare_numbers(place, numbers[0], numbers[1], error);
    }
    /* JSON does not say what an empty list would hold. */
    if (is_list(claimed) && is_list(found) && claimed->count + found->count == 0) {
        return TOROID_OK;
    }
    if (claimed->kind != found->kind && !(trd_is_packed(claimed) && trd_is_packed(found))) {
        return differ(place, "one kind of value", "another", error);
    }
    if (found->kind == TRD_FIELD_TEXT) {
        return strcmp(claimed->text, found->text) == 0
                   ? TOROID_OK
                   : differ(place, claimed->text, found->text, error);
    }
    return compare_items(place, claimed, found, error);
}

toroid_status trd_compare_claim(const toroid_plan *plan, const toroid_plan *truth, const char *name,
                                toroid_error *error)
{
    const trail place = {NULL, name, 0};
    return compare(&place, trd_field_at(&plan->root, name), trd_field_at(&truth->root, name),
                   error);
}
