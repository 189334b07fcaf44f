/* Reading a plan's fields by their paths. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "plan/plan.h"

static bool has_items(const trd_field *field)
{
    return field->kind == TRD_FIELD_LIST || field->kind == TRD_FIELD_RECORD;
}

static int64_t index_named(const trd_field *parent, const char *step, size_t length)
{
    if (parent->kind != TRD_FIELD_RECORD) {
        int64_t index = -1;
        return trd_parse_int(step, length, &index) && index < parent->count ? index : -1;
    }
    for (int64_t at = 0; at < parent->count; at++) {
        const char *key = parent->items[at]->key;
        if (strncmp(key, step, length) == 0 && key[length] == '\0') {
            return at;
        }
    }
    return -1;
}

static trd_field unpacked(const trd_field *list, int64_t index)
{
    return list->kind == TRD_FIELD_INTS
               ? (trd_field){.kind = TRD_FIELD_INT, .whole = list->ints[index]}
               : (trd_field){.kind = TRD_FIELD_REAL, .real = list->reals[index]};
}

/* Follows `*path` to its end or to its first "*". A number in a packed list has no field of its
 * own, so it is copied to `spare`, if there is one. */
static const trd_field *follow(const trd_field *field, const char **path, trd_field *spare)
{
    while (field != NULL && **path != '\0' && **path != '*') {
        const size_t length = strcspn(*path, ".");
        const int64_t index = index_named(field, *path, length);
        if (index >= 0 && has_items(field)) {
            field = field->items[index];
        } else if (index >= 0 && spare != NULL) {
            *spare = unpacked(field, index);
            field = spare;
        } else {
            field = NULL;
        }
        *path += length + ((*path)[length] == '.');
    }
    return field;
}

static const trd_field *find(const trd_field *parent, const char *path, trd_field *spare)
{
    const trd_field *field = follow(parent, &path, spare);
    return *path == '\0' ? field : NULL;
}

const trd_field *trd_field_at(const trd_field *parent, const char *path)
{
    return find(parent, path, NULL);
}

const trd_field *trd_field_of_kind(const trd_field *parent, const char *path, trd_field_kind kind)
{
    const trd_field *field = trd_field_at(parent, path);
    return field != NULL && field->kind == kind ? field : NULL;
}

static double number_of(const trd_field *field)
{
    if (field != NULL && (field->kind == TRD_FIELD_INT || field->kind == TRD_FIELD_BOOL)) {
        return (double)field->whole;
    }
    return field != NULL && field->kind == TRD_FIELD_REAL ? field->real : (double)NAN;
}

static bool whole_of(const trd_field *field, int64_t *value)
{
    const double number = number_of(field);
    if (field->kind != TRD_FIELD_REAL) {
        *value = isnan(number) ? 0 : field->whole;
        return !isnan(number);
    }
    const bool whole = fabs(number) <= TRD_EXACT_LIMIT && number == floor(number);
    *value = whole ? (int64_t)number : 0;
    return whole;
}

double trd_number_at(const trd_field *parent, const char *path)
{
    trd_field spare;
    return number_of(find(parent, path, &spare));
}

const char *trd_text_at(const trd_field *parent, const char *path)
{
    const trd_field *field = trd_field_of_kind(parent, path, TRD_FIELD_TEXT);
    return field != NULL ? field->text : "";
}

int32_t toroid_plan_has(const toroid_plan *plan, const char *name)
{
    trd_field spare;
    return plan != NULL && name != NULL && find(&plan->root, name, &spare) != NULL;
}

static toroid_status require(const toroid_plan *plan, const char *name, const void *result,
                             trd_field *copy, toroid_error *error)
{
    if (plan == NULL || name == NULL || result == NULL) {
        return TRD_REFUSE(error, "cannot read a field: the plan, the name or the result is NULL");
    }
    trd_field spare;
    const trd_field *field = find(&plan->root, name, &spare);
    if (field == NULL) {
        return TRD_REFUSE(error, "the plan has no field \"%.80s\"", name);
    }
    *copy = *field;
    return TOROID_OK;
}

static toroid_status expect(bool holds, const char *name, const char *what, toroid_error *error)
{
    return holds ? TOROID_OK : TRD_REFUSE(error, "the plan's field \"%.80s\" is no %s", name, what);
}

toroid_status toroid_plan_get_int(const toroid_plan *plan, const char *name, int64_t *value,
                                  toroid_error *error)
{
    trd_field field;
    TRD_TRY(require(plan, name, value, &field, error));
    return expect(whole_of(&field, value), name, "whole number", error);
}

toroid_status toroid_plan_get_real(const toroid_plan *plan, const char *name, double *value,
                                   toroid_error *error)
{
    trd_field field;
    TRD_TRY(require(plan, name, value, &field, error));
    *value = number_of(&field);
    return expect(!isnan(*value), name, "number", error);
}

toroid_status toroid_plan_get_text(const toroid_plan *plan, const char *name, const char **value,
                                   toroid_error *error)
{
    trd_field field;
    TRD_TRY(require(plan, name, value, &field, error));
    *value = field.kind == TRD_FIELD_TEXT ? field.text : NULL;
    return expect(*value != NULL, name, "text", error);
}

toroid_status toroid_plan_get_length(const toroid_plan *plan, const char *name, int64_t *length,
                                     toroid_error *error)
{
    trd_field field;
    TRD_TRY(require(plan, name, length, &field, error));
    *length = field.count;
    return expect(field.kind == TRD_FIELD_LIST || trd_is_packed(&field), name, "list", error);
}

typedef struct gathering {
    bool whole;
    void *values; /* int64_t if whole, else double */
    int64_t capacity;
    int64_t count;
} gathering;

static bool gather_number(const trd_field *field, gathering *into)
{
    const bool store = into->values != NULL && into->count < into->capacity;
    int64_t whole = 0;
    if (into->whole ? !whole_of(field, &whole) : isnan(number_of(field))) {
        return false;
    }
    if (store && into->whole) {
        ((int64_t *)into->values)[into->count] = whole;
    } else if (store) {
        ((double *)into->values)[into->count] = number_of(field);
    }
    into->count++;
    return true;
}

static bool gather(const trd_field *parent, const char *path, gathering *into)
{
    trd_field spare;
    const trd_field *field = follow(parent, &path, &spare);
    if (field == NULL) {
        return false;
    }
    if (field->kind != TRD_FIELD_LIST && !trd_is_packed(field)) {
        return *path == '\0' && gather_number(field, into);
    }
    path += *path == '*';
    path += *path == '.';
    for (int64_t at = 0; at < field->count; at++) {
        const trd_field item = has_items(field) ? *field->items[at] : unpacked(field, at);
        if (!gather(&item, path, into)) {
            return false;
        }
    }
    return true;
}

static toroid_status get_numbers(const toroid_plan *plan, const char *name, gathering into,
                                 int64_t *count, toroid_error *error)
{
    if (plan == NULL || name == NULL) {
        return TRD_REFUSE(error, "cannot read a field: the plan or the name is NULL");
    }
    if (!gather(&plan->root, name, &into)) {
        return TRD_REFUSE(error, "the plan has no field \"%.80s\" of %snumbers", name,
                          into.whole ? "whole " : "");
    }
    if (count != NULL) {
        *count = into.count;
    }
    if (into.values != NULL && into.count > into.capacity) {
        return TRD_REFUSE(error,
                          "\"%.80s\" has %" PRId64 " numbers, but there is room for %" PRId64, name,
                          into.count, into.capacity);
    }
    return TOROID_OK;
}

toroid_status toroid_plan_get_ints(const toroid_plan *plan, const char *name, int64_t *values,
                                   int64_t capacity, int64_t *count, toroid_error *error)
{
    return get_numbers(plan, name, (gathering){true, values, capacity, 0}, count, error);
}

toroid_status toroid_plan_get_reals(const toroid_plan *plan, const char *name, double *values,
                                    int64_t capacity, int64_t *count, toroid_error *error)
{
    return get_numbers(plan, name, (gathering){false, values, capacity, 0}, count, error);
}
