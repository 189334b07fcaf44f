/* Cases from a folder; README.md describes its cases.json. */
#include <dirent.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cases.h"

/* The options that shape the problem and that the peers can be given too. */
static const char *const option_names[] = {"variable", "time",   "mask",     "cells",
                                           "weight",   "holes",  "periodic", "header",
                                           "bins",     "domain", "halo"};

static int is_grid_file(const struct dirent *entry)
{
    static const char *const endings[] = {".nc", ".cdf", ".npy", ".csv"};
    const char *ending = strrchr(entry->d_name, '.');
    for (int at = 0; at < COUNT(endings) && ending != NULL; at++) {
        if (strcmp(ending, endings[at]) == 0) {
            return 1;
        }
    }
    return 0;
}

static json_t *list_files(const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_grid_file, alphasort);
    if (count <= 0) {
        give_up("%s is no folder with a cases.json or with .nc, .cdf, .npy or .csv files", folder);
    }
    json_t *list = json_array();
    for (int at = 0; at < count; at++) {
        json_array_append_new(list, json_pack("{ss}", "file", entries[at]->d_name));
        free(entries[at]);
    }
    free(entries);
    return list;
}

static json_t *list_cases(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cases.json", folder);
    if (access(path, F_OK) != 0) {
        return list_files(folder);
    }
    json_error_t fault;
    json_t *list = json_load_file(path, 0, &fault);
    if (list == NULL) {
        give_up("%s:%d: %s", path, fault.line, fault.text);
    }
    if (json_array_size(list) == 0) {
        give_up("%s must hold a list of cases", path);
    }
    return list;
}

static toroid_status set_option(toroid_options *options, const char *name, const json_t *value,
                                toroid_error *error)
{
    if (json_is_string(value)) {
        return toroid_options_set(options, name, json_string_value(value), error);
    }
    double numbers[2 * MOST_AXES];
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t at = 0; at < count; at++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, at) : value;
        if (at == COUNT(numbers) || !(json_is_number(item) || json_is_boolean(item))) {
            snprintf(error->message, sizeof error->message,
                     "\"%s\" must be text, a number or a few numbers", name);
            return TOROID_BAD_INPUT;
        }
        numbers[at] = json_is_true(item) ? 1 : json_number_value(item);
    }
    return count == 1 ? toroid_options_set_real(options, name, numbers[0], error)
                      : toroid_options_set_list(options, name, numbers, (int64_t)count, error);
}

static toroid_status load_case(const json_t *entry, const char *path, bench_case *input,
                               toroid_error *error)
{
    TRY(toroid_options_new(&input->options, error));
    for (int at = 0; at < COUNT(option_names); at++) {
        const json_t *value = json_object_get(entry, option_names[at]);
        if (value != NULL) {
            TRY(set_option(input->options, option_names[at], value, error));
        }
    }
    return toroid_grid_read(path, input->options, &input->grid, error);
}

void for_each_case_in_folder(const bench_settings *settings,
                             void (*visit)(const bench_case *input, void *context), void *context)
{
    json_t *list = list_cases(settings->folder);
    for (size_t at = 0; at < json_array_size(list); at++) {
        const json_t *entry = json_array_get(list, at);
        const char *file = json_string_value(json_object_get(entry, "file"));
        const char *name = json_string_value(json_object_get(entry, "name"));
        const json_t *parts = json_object_get(entry, "parts");
        bench_case input = {.parts = parts != NULL ? json_integer_value(parts) : settings->parts};
        if (file == NULL || input.parts < 1) {
            give_up(
                "case %zu of %s needs a \"file\", and \"parts\" must be a positive whole number",
                at, settings->folder);
        }
        char path[PATH_MAX];
        toroid_error error;
        snprintf(path, sizeof path, "%s/%s", file[0] == '/' ? "" : settings->folder, file);
        snprintf(input.name, sizeof input.name, "%s", name != NULL ? name : file);
        if (load_case(entry, path, &input, &error) != TOROID_OK) {
            give_up("%s: %s", input.name, error.message);
        }
        visit(&input, context);
        case_free(&input);
    }
    json_decref(list);
}
