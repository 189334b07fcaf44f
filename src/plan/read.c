/* A plan from JSON. Only the envelope is checked here; each job checks the fields that it uses. */
#include "plan/read.h"

#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "plan/json.h"
#include "plan/plan.h"

/* Turns the stand-ins for raw bytes back into bytes, in text that the plan owns. */
static void restore_raw_bytes(const char *text)
{
    unsigned char *to = (unsigned char *)strchr(text, 0xee);
    for (const unsigned char *from = to; from != NULL; to++) {
        const unsigned char raw = trd_raw_byte_at(from);
        *to = raw != 0 ? raw : *from;
        from = *to == '\0' ? NULL : from + (raw != 0 ? 3 : 1);
    }
}

static void copy_text(trd_field *parent, const char *key, const char *text)
{
    const int64_t before = parent->count;
    trd_put_text(parent, key, text);
    if (parent->count > before) {
        restore_raw_bytes(parent->items[before]->text);
    }
}

/* Other programs may write 8 back as 8.0. */
static bool is_whole(const json_t *number)
{
    const double value = json_number_value(number);
    return json_is_integer(number) || (fabs(value) < TRD_EXACT_LIMIT && value == floor(value));
}

static trd_field_kind kind_of_list(const json_t *list)
{
    trd_field_kind kind = TRD_FIELD_INTS;
    for (size_t at = 0; at < json_array_size(list); at++) {
        const json_t *item = json_array_get(list, at);
        if (!json_is_number(item)) {
            return TRD_FIELD_LIST;
        }
        kind = is_whole(item) ? kind : TRD_FIELD_REALS;
    }
    return kind;
}

static void copy_value(trd_field *parent, const char *key, json_t *value);

static void copy_list(trd_field *parent, const char *key, const json_t *list)
{
    const size_t count = json_array_size(list);
    const trd_field_kind kind = kind_of_list(list);
    if (kind == TRD_FIELD_INTS) {
        int64_t *ints = trd_put_ints(parent, key, NULL, (int64_t)count);
        for (size_t at = 0; at < count && ints != NULL; at++) {
            const json_t *item = json_array_get(list, at);
            ints[at] =
                json_is_integer(item) ? json_integer_value(item) : (int64_t)json_real_value(item);
        }
    } else if (kind == TRD_FIELD_REALS) {
        double *reals = trd_put_reals(parent, key, NULL, (int64_t)count);
        for (size_t at = 0; at < count && reals != NULL; at++) {
            reals[at] = json_number_value(json_array_get(list, at));
        }
    } else {
        trd_field *items = trd_put_list(parent, key);
        for (size_t at = 0; at < count && items != NULL; at++) {
            copy_value(items, NULL, json_array_get(list, at));
        }
    }
}

static void copy_fields(trd_field *record, json_t *object)
{
    for (void *at = json_object_iter(object); at != NULL && record != NULL;
         at = json_object_iter_next(object, at)) {
        const char *key = trd_plan_text(record->plan, json_object_iter_key(at));
        copy_value(record, key, json_object_iter_value(at));
    }
}

/* jansson limits the depth of nesting, and so this recursion. */
static void copy_value(trd_field *parent, const char *key, json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        copy_fields(trd_put_record(parent, key), value);
        break;
    case JSON_ARRAY:
        copy_list(parent, key, value);
        break;
    case JSON_STRING:
        copy_text(parent, key, json_string_value(value));
        break;
    case JSON_INTEGER:
        trd_put_int(parent, key, json_integer_value(value));
        break;
    case JSON_REAL:
        trd_put_real(parent, key, json_real_value(value));
        break;
    case JSON_NULL:
        trd_put_null(parent, key);
        break;
    default:
        trd_put_bool(parent, key, json_is_true(value));
    }
}

static toroid_status check_envelope(const trd_field *root, toroid_error *error)
{
    if (strcmp(trd_text_at(root, "format"), "toroid-plan") != 0) {
        return TRD_REFUSE(error, "not a plan: it has no \"format\": \"toroid-plan\"");
    }
    const trd_field *version = trd_field_of_kind(root, "version", TRD_FIELD_INT);
    if (version == NULL) {
        return TRD_REFUSE(error, "the plan has no whole number for its \"version\"");
    }
    if (version->whole != TRD_PLAN_VERSION) {
        return TRD_REFUSE(error, "the plan is of version %" PRId64 ", but toroid %s reads only %d",
                          version->whole, toroid_version(), TRD_PLAN_VERSION);
    }
    if (trd_text_at(root, "job")[0] == '\0') {
        return TRD_REFUSE(error, "the plan names no \"job\"");
    }
    return TOROID_OK;
}

static toroid_status explain_fault(const json_error_t *fault, toroid_error *error)
{
    /* Where an allocation fails, jansson mostly gives no reason. */
    if (fault->text[0] == '\0' || json_error_code(fault) == json_error_out_of_memory) {
        return TRD_FAIL(error, TOROID_NO_MEMORY, "not enough memory to read the plan");
    }
    if (json_error_code(fault) == json_error_premature_end_of_input) {
        return TRD_REFUSE(error, "the plan is %s",
                          fault->position == 0 ? "empty" : "cut short: its JSON does not end");
    }
    if (json_error_code(fault) == json_error_stack_overflow) {
        return TRD_REFUSE(error, "not a plan: its JSON is nested deeper than the limit of %d",
                          JSON_PARSER_MAX_DEPTH);
    }
    return TRD_REFUSE(error, "not a plan in JSON: line %d, column %d: %s", fault->line,
                      fault->column, fault->text);
}

/* Takes over `tree`, which is NULL if parsing failed. */
static toroid_status plan_from_tree(json_t *tree, const json_error_t *fault, toroid_plan **plan,
                                    toroid_error *error)
{
    if (tree == NULL) {
        return explain_fault(fault, error);
    }
    toroid_plan *made = NULL;
    toroid_status status = trd_plan_new(NULL, &made, error);
    if (made != NULL) {
        copy_fields(&made->root, tree);
        status = trd_pool_check(&made->pool, "the plan", error);
        status = status == TOROID_OK ? check_envelope(&made->root, error) : status;
    }
    json_decref(tree);
    *plan = made;
    return trd_plan_finish(plan, status, error);
}

static toroid_status check_arguments(const char *source, toroid_plan **plan, toroid_error *error)
{
    if (plan != NULL) {
        *plan = NULL;
    }
    if (plan == NULL || source == NULL) {
        return TRD_REFUSE(error, "cannot read a plan: the source or the result is NULL");
    }
    return TOROID_OK;
}

toroid_status toroid_plan_from_json(const char *json, toroid_plan **plan, toroid_error *error)
{
    TRD_TRY(check_arguments(json, plan, error));
    json_error_t fault;
    return plan_from_tree(json_loads(json, JSON_REJECT_DUPLICATES, &fault), &fault, plan, error);
}

/* Absolute, so that it stays true if the caller changes directory. A pipe has none. */
static void note_folder(toroid_plan *plan, const char *path)
{
    char folder[PATH_MAX];
    char *slash = realpath(path, folder) != NULL ? strrchr(folder, '/') : NULL;
    if (slash != NULL) {
        plan->file = trd_plan_text(plan, folder);
        slash[slash == folder] = '\0';
        plan->folder = trd_plan_text(plan, folder);
    }
}

/* Hands the input to jansson in pieces. A plan may pass the limit on the length of a line. */
typedef struct feed {
    trd_input *input;
    toroid_status status;
    toroid_error *error;
} feed;

static size_t read_more(void *buffer, size_t size, void *context)
{
    feed *from = context;
    trd_input *input = from->input;
    if (from->status == TOROID_OK) {
        from->status = trd_input_fill(input, 1, from->error);
    }
    if (from->status != TOROID_OK) {
        return 0;
    }
    const int64_t length = TRD_MIN(input->end - input->start, (int64_t)size);
    memcpy(buffer, input->buffer + input->start, (size_t)length);
    input->start += length;
    return (size_t)length;
}

toroid_status trd_plan_read(trd_input *input, toroid_plan **plan, toroid_error *error)
{
    feed from = {.input = input, .error = error};
    json_error_t fault;
    json_t *tree = json_load_callback(read_more, &from, JSON_REJECT_DUPLICATES, &fault);
    if (from.status != TOROID_OK) {
        json_decref(tree);
        return from.status;
    }
    return plan_from_tree(tree, &fault, plan, error);
}

toroid_status toroid_plan_load(const char *path, toroid_plan **plan, toroid_error *error)
{
    TRD_TRY(check_arguments(path, plan, error));
    trd_input input;
    toroid_status status = trd_input_open(path, &input, error);
    if (status == TOROID_OK) {
        status = trd_plan_read(&input, plan, error);
    }
    trd_input_close(&input, status, error);
    TRD_TRY(status);
    note_folder(*plan, path);
    return trd_plan_finish(plan, TOROID_OK, error);
}
