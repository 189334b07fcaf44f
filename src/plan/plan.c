/* Building a plan's tree. */
#include "plan/plan.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"

enum { CHUNK_BYTES = 1 << 16 };

static void *carve(toroid_plan *plan, int64_t count, size_t size)
{
    if (count < 0 || count > CHUNK_BYTES / 8 / (int64_t)size) {
        return trd_pool_alloc(&plan->pool, count, size);
    }
    const size_t bytes = ((size_t)count * size + 7) / 8 * 8;
    if (plan->spare == NULL || bytes > plan->spare_bytes) {
        plan->spare = TRD_NEW(&plan->pool, CHUNK_BYTES, char);
        plan->spare_bytes = CHUNK_BYTES;
    }
    char *start = plan->spare;
    if (start != NULL) {
        plan->spare += bytes;
        plan->spare_bytes -= bytes;
    }
    return start;
}

const char *trd_plan_text(toroid_plan *plan, const char *text)
{
    const size_t bytes = strlen(text) + 1;
    char *copy = carve(plan, (int64_t)bytes, 1);
    return copy != NULL ? memcpy(copy, text, bytes) : "";
}

/* The room for items doubles whenever their count reaches a power of two. */
static bool make_room(trd_field *parent)
{
    const int64_t count = parent->count;
    if (count > 0 && (count < 4 || (count & (count - 1)) != 0)) {
        return true;
    }
    trd_field **items = carve(parent->plan, TRD_MAX(4, 2 * count), sizeof(trd_field *));
    if (items == NULL) {
        return false;
    }
    for (int64_t at = 0; at < count; at++) {
        items[at] = parent->items[at];
    }
    parent->items = items;
    return true;
}

static trd_field *put(trd_field *parent, const char *key, trd_field content)
{
    trd_field *field =
        parent != NULL && make_room(parent) ? carve(parent->plan, 1, sizeof *field) : NULL;
    if (field != NULL) {
        *field = content;
        field->plan = parent->plan;
        field->key = key;
        parent->items[parent->count++] = field;
    }
    return field;
}

trd_field *trd_put_record(trd_field *parent, const char *key)
{
    return put(parent, key, (trd_field){.kind = TRD_FIELD_RECORD});
}

trd_field *trd_put_list(trd_field *parent, const char *key)
{
    return put(parent, key, (trd_field){.kind = TRD_FIELD_LIST});
}

void trd_put_null(trd_field *parent, const char *key)
{
    put(parent, key, (trd_field){.kind = TRD_FIELD_NULL});
}

void trd_put_bool(trd_field *parent, const char *key, bool value)
{
    put(parent, key, (trd_field){.kind = TRD_FIELD_BOOL, .whole = value});
}

void trd_put_int(trd_field *parent, const char *key, int64_t value)
{
    put(parent, key, (trd_field){.kind = TRD_FIELD_INT, .whole = value});
}

void trd_put_real(trd_field *parent, const char *key, double value)
{
    if (!isfinite(value)) {
        trd_put_null(parent, key);
    } else if (fabs(value) <= TRD_EXACT_LIMIT && value == floor(value)) {
        trd_put_int(parent, key, (int64_t)value);
    } else {
        put(parent, key, (trd_field){.kind = TRD_FIELD_REAL, .real = value});
    }
}

void trd_put_text(trd_field *parent, const char *key, const char *text)
{
    if (parent != NULL) {
        const char *copy = trd_plan_text(parent->plan, text);
        put(parent, key, (trd_field){.kind = TRD_FIELD_TEXT, .text = copy});
    }
}

/* Both kinds of packed number take 8 bytes. */
static void *carve_numbers(trd_field *parent, const void *values, int64_t count)
{
    void *copy = parent != NULL ? carve(parent->plan, count, 8) : NULL;
    return copy != NULL && values != NULL ? memcpy(copy, values, (size_t)count * 8) : copy;
}

int64_t *trd_put_ints(trd_field *parent, const char *key, const int64_t *values, int64_t count)
{
    int64_t *copy = carve_numbers(parent, values, count);
    if (copy != NULL) {
        put(parent, key, (trd_field){.kind = TRD_FIELD_INTS, .count = count, .ints = copy});
    }
    return copy;
}

double *trd_put_reals(trd_field *parent, const char *key, const double *values, int64_t count)
{
    double *copy = carve_numbers(parent, values, count);
    if (copy != NULL) {
        put(parent, key, (trd_field){.kind = TRD_FIELD_REALS, .count = count, .reals = copy});
    }
    return copy;
}

void trd_put_int32s(trd_field *parent, const char *key, const int32_t *values, int64_t count)
{
    int64_t *copy = trd_put_ints(parent, key, NULL, count);
    for (int64_t at = 0; at < count && copy != NULL; at++) {
        copy[at] = values[at];
    }
}

bool trd_bound_meets(double cost, double bound, bool whole)
{
    return bound >= (whole ? cost : cost * (1 - 1e-9));
}

void trd_put_claims(trd_field *parent, double cost, double bound, bool whole, const char *method)
{
    const bool optimal = trd_bound_meets(cost, bound, whole);
    trd_put_real(parent, "cost", cost);
    trd_put_real(parent, "lower_bound", bound);
    trd_put_real(parent, "gap", optimal ? 0 : bound > 0 ? cost / bound - 1 : HUGE_VAL);
    trd_put_bool(parent, "optimal", optimal);
    trd_put_text(parent, "bound_method", method);
}

toroid_status trd_plan_new(const char *job, toroid_plan **plan, toroid_error *error)
{
    trd_pool pool = {0};
    toroid_plan *made = TRD_NEW(&pool, 1, toroid_plan);
    *plan = made;
    TRD_TRY(trd_pool_check(&pool, "the plan", error));
    *made = (toroid_plan){.pool = pool, .root = {.plan = made, .kind = TRD_FIELD_RECORD}};
    if (job != NULL) {
        trd_put_text(&made->root, "format", "toroid-plan");
        trd_put_int(&made->root, "version", TRD_PLAN_VERSION);
        trd_put_text(&made->root, "job", job);
    }
    return TOROID_OK;
}

toroid_status trd_plan_finish(toroid_plan **plan, toroid_status status, toroid_error *error)
{
    if (status == TOROID_OK) {
        status = trd_pool_check(&(*plan)->pool, "the plan", error);
    }
    if (status != TOROID_OK) {
        toroid_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

toroid_status trd_plan_expect(const toroid_plan *plan, const char *job, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "the plan is NULL");
    }
    const char *found = trd_text_at(&plan->root, "job");
    if (strcmp(found, job) != 0) {
        return TRD_REFUSE(error, "this needs a %s plan, not a %.40s plan", job, found);
    }
    return TOROID_OK;
}

void toroid_plan_free(toroid_plan *plan)
{
    if (plan != NULL) {
        trd_pool_free(&plan->pool);
    }
}
