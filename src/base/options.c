#include "base/options.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/option_value.h"

typedef struct setting {
    trd_option_source source;
    trd_pool pool;
    const char *text;
    trd_list numbers;
    const char *file; /* that the numbers were read from, or NULL */
    trd_list hosts;   /* that the file gave them */
} setting;

struct toroid_options {
    trd_pool pool;
    setting *settings; /* by trd_option_id */
    toroid_progress_fn report;
    void *user;
};

toroid_status toroid_options_new(toroid_options **options, toroid_error *error)
{
    if (options == NULL) {
        return TRD_REFUSE(error, "toroid_options_new: `options` is NULL");
    }
    trd_pool pool = {0};
    toroid_options *made = TRD_NEW(&pool, 1, toroid_options);
    setting *settings = TRD_NEW(&pool, TRD_OPTION_COUNT, setting);
    const toroid_status status = trd_pool_check(&pool, "the options", error);
    *options = NULL;
    if (status != TOROID_OK) {
        trd_pool_free(&pool);
        return status;
    }
    *made = (toroid_options){.pool = pool, .settings = settings};
    *options = made;
    return TOROID_OK;
}

void toroid_options_free(toroid_options *options)
{
    if (options == NULL) {
        return;
    }
    for (int id = 0; id < TRD_OPTION_COUNT; id++) {
        trd_pool_free(&options->settings[id].pool);
    }
    trd_pool_free(&options->pool);
}

static toroid_status find_option(const toroid_options *options, const char *name, trd_option_id *id,
                                 toroid_error *error)
{
    if (options == NULL || name == NULL) {
        return TRD_REFUSE(error, "cannot set an option: the options or the name is NULL");
    }
    const trd_option *option = trd_option_named(name);
    if (option == NULL) {
        return TRD_REFUSE(error, "there is no option \"%.80s\"", name);
    }
    *id = option->id;
    return TOROID_OK;
}

/* Takes the word if any job offers it; each job then checks it against its own choices. */
static toroid_status check_choice(trd_option_id id, const char *word, toroid_error *error)
{
    char offered[256] = "";
    for (int row = 0; row < trd_option_count(); row++) {
        const trd_option *option = trd_option_at(row);
        if (option->id != id) {
            continue;
        }
        if (trd_choice_index(option->value, word) >= 0) {
            return TOROID_OK;
        }
        const size_t used = strlen(offered);
        snprintf(offered + used, sizeof offered - used, "%s%s", used > 0 ? " or " : "",
                 option->value);
    }
    return TRD_REFUSE(error, "--%s: \"%.80s\" is not one of %s", trd_option_of(id)->name, word,
                      offered);
}

static toroid_status parse_setting(const trd_option *option, const char *value, setting *parsed,
                                   toroid_error *error)
{
    if (option->kind == TRD_CHOICE) {
        TRD_TRY(check_choice(option->id, value, error));
    }
    if (option->kind == TRD_CHOICE || option->kind == TRD_TEXT) {
        parsed->text = trd_pool_text(&parsed->pool, value);
        return trd_pool_check(&parsed->pool, "an option", error);
    }
    TRD_TRY(trd_option_parse(option, value, &parsed->pool, &parsed->numbers, error));
    return trd_option_check(option, parsed->numbers, error);
}

/* Keeps the new setting, unless it has a fault or is a preset that would replace the user's. */
static toroid_status replace(setting *old, setting *made, toroid_status status)
{
    if (status == TOROID_OK && made->source >= old->source) {
        trd_pool_free(&old->pool);
        *old = *made;
    } else {
        trd_pool_free(&made->pool);
    }
    return status;
}

static trd_list copy_list(trd_list list, trd_pool *pool)
{
    double *copy = list.count > 0 ? TRD_NEW(pool, list.count, double) : NULL;
    return copy != NULL ? (trd_list){memcpy(copy, list.values, (size_t)list.count * sizeof *copy),
                                     list.count}
                        : (trd_list){0};
}

static toroid_status replace_by_copy(setting *old, const setting *given, toroid_error *error)
{
    setting made = {.source = given->source};
    made.numbers = copy_list(given->numbers, &made.pool);
    made.hosts = copy_list(given->hosts, &made.pool);
    made.text = given->text != NULL ? trd_pool_text(&made.pool, given->text) : NULL;
    made.file = given->file != NULL ? trd_pool_text(&made.pool, given->file) : NULL;
    return replace(old, &made, trd_pool_check(&made.pool, "an option", error));
}

void trd_option_clear(toroid_options *options, trd_option_id id)
{
    trd_pool_free(&options->settings[id].pool);
    options->settings[id] = (setting){0};
}

toroid_status trd_option_set(toroid_options *options, trd_option_id id, const char *value,
                             toroid_error *error)
{
    if (value == NULL) {
        trd_option_clear(options, id);
        return TOROID_OK;
    }
    setting made = {.source = TRD_BY_USER};
    return replace(&options->settings[id], &made,
                   parse_setting(trd_option_of(id), value, &made, error));
}

toroid_status trd_option_preset(toroid_options *options, trd_option_id id, const char *value,
                                toroid_error *error)
{
    setting made = {.source = TRD_BY_PRESET};
    return replace(&options->settings[id], &made,
                   parse_setting(trd_option_of(id), value, &made, error));
}

toroid_status trd_option_set_list(toroid_options *options, trd_option_id id, const double *values,
                                  int64_t count, toroid_error *error)
{
    const setting given = {.source = TRD_BY_USER, .numbers = {values, count}};
    TRD_TRY(trd_option_check(trd_option_of(id), given.numbers, error));
    return replace_by_copy(&options->settings[id], &given, error);
}

toroid_status trd_option_set_real(toroid_options *options, trd_option_id id, double value,
                                  toroid_error *error)
{
    return trd_option_set_list(options, id, &value, 1, error);
}

toroid_status trd_option_set_int(toroid_options *options, trd_option_id id, int64_t value,
                                 toroid_error *error)
{
    return trd_option_set_real(options, id, (double)value, error);
}

toroid_status toroid_options_set(toroid_options *options, const char *name, const char *value,
                                 toroid_error *error)
{
    trd_option_id id = TRD_NO_OPTION;
    TRD_TRY(find_option(options, name, &id, error));
    return trd_option_set(options, id, value, error);
}

toroid_status toroid_options_set_list(toroid_options *options, const char *name,
                                      const double *values, int64_t count, toroid_error *error)
{
    trd_option_id id = TRD_NO_OPTION;
    TRD_TRY(find_option(options, name, &id, error));
    if (values == NULL) {
        return TRD_REFUSE(error, "--%s: the list is NULL", name);
    }
    return trd_option_set_list(options, id, values, count, error);
}

toroid_status toroid_options_set_real(toroid_options *options, const char *name, double value,
                                      toroid_error *error)
{
    return toroid_options_set_list(options, name, &value, 1, error);
}

toroid_status toroid_options_set_int(toroid_options *options, const char *name, int64_t value,
                                     toroid_error *error)
{
    return toroid_options_set_real(options, name, (double)value, error);
}

void toroid_options_set_progress(toroid_options *options, toroid_progress_fn report, void *user)
{
    if (options != NULL) {
        options->report = report;
        options->user = user;
    }
}

toroid_progress_fn trd_options_progress(const toroid_options *options, void **user)
{
    *user = options != NULL ? options->user : NULL;
    return options != NULL ? options->report : NULL;
}

toroid_status trd_option_set_file(toroid_options *options, trd_option_id id, const char *path,
                                  toroid_error *error)
{
    setting *given = &options->settings[id];
    given->file = path != NULL ? trd_pool_text(&given->pool, path) : NULL;
    return trd_pool_check(&given->pool, "an option", error);
}

toroid_status trd_option_set_hosts(toroid_options *options, trd_option_id id, trd_list hosts,
                                   toroid_error *error)
{
    setting *given = &options->settings[id];
    given->hosts = copy_list(hosts, &given->pool);
    return trd_pool_check(&given->pool, "an option", error);
}

toroid_status trd_options_overlay(toroid_options *target, const toroid_options *source,
                                  toroid_error *error)
{
    if (source == NULL) {
        return TOROID_OK;
    }
    for (int id = 0; id < TRD_OPTION_COUNT; id++) {
        if (source->settings[id].source != TRD_BY_DEFAULT) {
            TRD_TRY(replace_by_copy(&target->settings[id], &source->settings[id], error));
        }
    }
    toroid_options_set_progress(target, source->report, source->user);
    return TOROID_OK;
}

static setting setting_of(const toroid_options *options, trd_option_id id)
{
    return options != NULL ? options->settings[id] : (setting){0};
}

trd_option_source trd_option_source_of(const toroid_options *options, trd_option_id id)
{
    return setting_of(options, id).source;
}

bool trd_option_is_set(const toroid_options *options, trd_option_id id)
{
    return trd_option_source_of(options, id) != TRD_BY_DEFAULT;
}

double trd_option_real(const toroid_options *options, trd_option_id id)
{
    const trd_list given = trd_option_list(options, id);
    if (given.count > 0) {
        return given.values[0];
    }
    const char *fallback = trd_option_of(id)->fallback;
    double value = 0;
    return trd_parse_real(fallback, strlen(fallback), &value) ? value : 0;
}

int64_t trd_option_int(const toroid_options *options, trd_option_id id)
{
    return (int64_t)trd_option_real(options, id);
}

bool trd_option_switch(const toroid_options *options, trd_option_id id)
{
    return trd_option_int(options, id) != 0;
}

trd_list trd_option_list(const toroid_options *options, trd_option_id id)
{
    return setting_of(options, id).numbers;
}

const char *trd_option_text(const toroid_options *options, trd_option_id id)
{
    const char *given = setting_of(options, id).text;
    const char *fallback = trd_option_of(id)->fallback;
    return given != NULL ? given : fallback[0] != '\0' ? fallback : NULL;
}

const char *trd_option_file(const toroid_options *options, trd_option_id id)
{
    return setting_of(options, id).file;
}

trd_list trd_option_hosts(const toroid_options *options, trd_option_id id)
{
    return setting_of(options, id).hosts;
}

bool trd_option_equals(const toroid_options *options, trd_option_id id, const char *word)
{
    const char *text = trd_option_text(options, id);
    return text != NULL && strcmp(text, word) == 0;
}

toroid_status trd_option_choice(const toroid_options *options, const char *job, trd_option_id id,
                                int *index, toroid_error *error)
{
    const char *given = setting_of(options, id).text;
    const trd_option *option = trd_option_of_job(id, job);
    if (option == NULL) {
        return TRD_REFUSE(error, "%s has no option --%s", job, trd_option_of(id)->name);
    }
    *index = trd_choice_index(option->value, given != NULL ? given : option->fallback);
    if (*index < 0 && given != NULL) {
        return TRD_REFUSE(error, "--%s: %s takes %s, not \"%s\"", option->name, job, option->value,
                          given);
    }
    return TOROID_OK;
}
