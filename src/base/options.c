#include "base/options.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/option_value.h"

/* Not set while it has neither text nor numbers. */
typedef struct setting {
    trd_pool pool;
    const char *text;
    trd_list numbers;
    const char *file; /* that the numbers were read from, or NULL */
} setting;

struct toroid_options {
    trd_pool pool;
    setting *settings; /* by the first row of the table with the option's name */
    toroid_progress_fn report;
    void *user;
};

static int row_named(const char *name)
{
    for (int row = 0; row < trd_option_count(); row++) {
        if (strcmp(trd_option_at(row)->name, name) == 0) {
            return row;
        }
    }
    return -1;
}

const trd_option *trd_option_named(const char *name)
{
    const int row = row_named(name);
    return row >= 0 ? trd_option_at(row) : NULL;
}

toroid_status toroid_options_new(toroid_options **options, toroid_error *error)
{
    if (options == NULL) {
        return TRD_REFUSE(error, "toroid_options_new: `options` is NULL");
    }
    trd_pool pool = {0};
    toroid_options *made = TRD_NEW(&pool, 1, toroid_options);
    setting *settings = TRD_NEW(&pool, trd_option_count(), setting);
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
    for (int row = 0; row < trd_option_count(); row++) {
        trd_pool_free(&options->settings[row].pool);
    }
    trd_pool_free(&options->pool);
}

static toroid_status find_row(const toroid_options *options, const char *name, int *row,
                              toroid_error *error)
{
    if (options == NULL || name == NULL) {
        return TRD_REFUSE(error, "cannot set an option: the options or the name is NULL");
    }
    *row = row_named(name);
    return *row >= 0 ? TOROID_OK : TRD_REFUSE(error, "there is no option \"%.80s\"", name);
}

/* Takes the word if any job offers it; each job then checks it against its own choices. */
static toroid_status check_choice(const char *name, const char *word, toroid_error *error)
{
    char offered[256] = "";
    for (int row = 0; row < trd_option_count(); row++) {
        const trd_option *option = trd_option_at(row);
        if (strcmp(option->name, name) != 0) {
            continue;
        }
        if (trd_choice_index(option->value, word) >= 0) {
            return TOROID_OK;
        }
        const size_t used = strlen(offered);
        snprintf(offered + used, sizeof offered - used, "%s%s", used > 0 ? " or " : "",
                 option->value);
    }
    return TRD_REFUSE(error, "--%s: \"%.80s\" is not one of %s", name, word, offered);
}

static toroid_status parse_setting(const trd_option *option, const char *value, setting *parsed,
                                   toroid_error *error)
{
    if (option->kind == TRD_CHOICE) {
        TRD_TRY(check_choice(option->name, value, error));
    }
    if (option->kind == TRD_CHOICE || option->kind == TRD_TEXT) {
        parsed->text = trd_pool_text(&parsed->pool, value);
        return trd_pool_check(&parsed->pool, "an option", error);
    }
    TRD_TRY(trd_option_parse(option, value, &parsed->pool, &parsed->numbers, error));
    return trd_option_check(option, parsed->numbers, error);
}

/* Keeps the new setting if it was made without fault, else the old one. */
static toroid_status replace(setting *old, setting *made, toroid_status status)
{
    if (status == TOROID_OK) {
        trd_pool_free(&old->pool);
        *old = *made;
    } else {
        trd_pool_free(&made->pool);
    }
    return status;
}

toroid_status toroid_options_set(toroid_options *options, const char *name, const char *value,
                                 toroid_error *error)
{
    int row = 0;
    TRD_TRY(find_row(options, name, &row, error));
    setting made = {0};
    const toroid_status status =
        value != NULL ? parse_setting(trd_option_at(row), value, &made, error) : TOROID_OK;
    return replace(&options->settings[row], &made, status);
}

toroid_status toroid_options_set_list(toroid_options *options, const char *name,
                                      const double *values, int64_t count, toroid_error *error)
{
    int row = 0;
    TRD_TRY(find_row(options, name, &row, error));
    if (values == NULL) {
        return TRD_REFUSE(error, "--%s: the list is NULL", name);
    }
    TRD_TRY(trd_option_check(trd_option_at(row), (trd_list){values, count}, error));
    setting made = {0};
    double *copy = TRD_NEW(&made.pool, count, double);
    if (copy != NULL) {
        made.numbers = (trd_list){memcpy(copy, values, (size_t)count * sizeof *copy), count};
    }
    return replace(&options->settings[row], &made, trd_pool_check(&made.pool, "an option", error));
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

toroid_status trd_option_set_file(toroid_options *options, const char *name, const char *path,
                                  toroid_error *error)
{
    setting *given = &options->settings[row_named(name)];
    given->file = path != NULL ? trd_pool_text(&given->pool, path) : NULL;
    return trd_pool_check(&given->pool, "an option", error);
}

toroid_status trd_options_overlay(toroid_options *target, const toroid_options *source,
                                  toroid_error *error)
{
    if (source == NULL) {
        return TOROID_OK;
    }
    for (int row = 0; row < trd_option_count(); row++) {
        const setting *given = &source->settings[row];
        const char *name = trd_option_at(row)->name;
        if (given->text != NULL) {
            TRD_TRY(toroid_options_set(target, name, given->text, error));
        } else if (given->numbers.count > 0) {
            TRD_TRY(toroid_options_set_list(target, name, given->numbers.values,
                                            given->numbers.count, error));
            TRD_TRY(trd_option_set_file(target, name, given->file, error));
        }
    }
    toroid_options_set_progress(target, source->report, source->user);
    return TOROID_OK;
}

static setting setting_of(const toroid_options *options, const char *name)
{
    const int row = row_named(name);
    assert(row >= 0);
    return options != NULL ? options->settings[row] : (setting){0};
}

bool trd_option_is_set(const toroid_options *options, const char *name)
{
    const setting given = setting_of(options, name);
    return given.text != NULL || given.numbers.count > 0;
}

double trd_option_real(const toroid_options *options, const char *name)
{
    const trd_list given = trd_option_list(options, name);
    if (given.count > 0) {
        return given.values[0];
    }
    const char *fallback = trd_option_at(row_named(name))->fallback;
    double value = 0;
    return trd_parse_real(fallback, strlen(fallback), &value) ? value : 0;
}

int64_t trd_option_int(const toroid_options *options, const char *name)
{
    return (int64_t)trd_option_real(options, name);
}

bool trd_option_switch(const toroid_options *options, const char *name)
{
    return trd_option_int(options, name) != 0;
}

trd_list trd_option_list(const toroid_options *options, const char *name)
{
    return setting_of(options, name).numbers;
}

const char *trd_option_text(const toroid_options *options, const char *name)
{
    const char *given = setting_of(options, name).text;
    const char *fallback = trd_option_at(row_named(name))->fallback;
    return given != NULL ? given : fallback[0] != '\0' ? fallback : NULL;
}

const char *trd_option_file(const toroid_options *options, const char *name)
{
    return setting_of(options, name).file;
}

bool trd_option_equals(const toroid_options *options, const char *name, const char *word)
{
    const char *text = trd_option_text(options, name);
    return text != NULL && strcmp(text, word) == 0;
}

toroid_status trd_option_choice(const toroid_options *options, const char *job, const char *name,
                                int *index, toroid_error *error)
{
    const char *given = setting_of(options, name).text;
    for (int row = 0; row < trd_option_count(); row++) {
        const trd_option *option = trd_option_at(row);
        if (strcmp(option->name, name) == 0 && trd_choice_index(option->jobs, job) >= 0) {
            *index = trd_choice_index(option->value, given != NULL ? given : option->fallback);
            if (*index < 0 && given != NULL) {
                return TRD_REFUSE(error, "--%s: %s takes %s, not \"%s\"", name, job, option->value,
                                  given);
            }
            return TOROID_OK;
        }
    }
    return TRD_REFUSE(error, "%s has no option --%s", job, name);
}
