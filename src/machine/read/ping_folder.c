/* A folder with a file for each host, whose lines are ping's figures to another host:
 * "min/avg/max/mdev:HOST". */
#include <dirent.h>
#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "machine/read/formats.h"

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* `files` is left in order, and so is only a list. */
static toroid_status list_files(const char *path, trd_names *files, toroid_error *error)
{
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return TRD_REFUSE(error, "the folder cannot be opened");
    }
    toroid_status status = TOROID_OK;
    int32_t number = 0;
    for (struct dirent *entry; status == TOROID_OK && (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] != '.') {
            status = trd_names_add(files, trd_span_of(entry->d_name), &number, error);
        }
    }
    closedir(folder);
    TRD_TRY(status);
    if (files->count == 0) {
        return TRD_REFUSE(error, "the folder is empty");
    }
    qsort((void *)files->name, (size_t)files->count, sizeof *files->name, compare_names);
    return TOROID_OK;
}

static toroid_status read_pings(trd_input *input, trd_measured *measured, int32_t from, int figure,
                                toroid_error *error)
{
    trd_tokenizer tokenizer = trd_tokenizer_of(input, NULL);
    trd_matrix *matrix = &measured->matrix;
    for (trd_span line;;) {
        TRD_TRY(trd_next_line(&tokenizer, &line, error));
        if (line.start == NULL) {
            return TOROID_OK;
        }
        const trd_span figures = trd_field_of(line, ':', 0);
        const trd_span host = trd_field_of(line, ':', 1);
        const trd_numeral time = trd_read_numeral(trd_field_of(figures, '/', figure), '.');
        if (host.length == 0 || trd_field_of(figures, '/', 2).length == 0 ||
            time.kind == TRD_TOKEN_WORD) {
            return TRD_REFUSE_LINE(&tokenizer, error,
                                   "in a folder, each line is min/avg/max/mdev:HOST");
        }
        const int32_t to = trd_names_find(&matrix->labels, host);
        if (to >= 0) {
            matrix->value[(int64_t)from * matrix->size + to] = time.value;
        }
    }
}

static toroid_status name_hosts(const char *path, trd_names *files, trd_measured *measured,
                                toroid_error *error)
{
    TRD_TRY(list_files(path, files, error));
    for (int32_t at = 0, number = 0; at < files->count; at++) {
        const char *name = files->name[at];
        const char *ending = strrchr(name, '.');
        const trd_span host = ending != NULL ? (trd_span){name, ending - name} : trd_span_of(name);
        TRD_TRY(trd_names_add(&measured->matrix.labels, host, &number, error));
        if (number != at) {
            return TRD_REFUSE(error, "two files are named after %s", trd_quote(host).text);
        }
    }
    TRD_TRY(trd_check_matrix_size(files->count, error));
    return trd_matrix_start(&measured->matrix, files->count, error);
}

static toroid_status in_folder(const char *path, toroid_status status, toroid_error *error)
{
    if (status != TOROID_OK) {
        trd_prefix_message(error, "%s", path);
    }
    return status;
}

toroid_status trd_read_ping_folder(toroid_machine *machine, trd_pool *pool, toroid_error *error)
{
    const char *measure = trd_option_text(machine->options, TRD_OPTION_MEASURE);
    measure = measure != NULL ? measure : "avg";
    const int figure = trd_choice_index("min|avg|max", measure);
    if (figure < 0) {
        return TRD_REFUSE(error, "for ping times, --measure is min, avg or max");
    }
    trd_names files = {.pool = pool};
    trd_measured measured = {.matrix.labels.pool = pool};
    TRD_TRY(
        in_folder(machine->source, name_hosts(machine->source, &files, &measured, error), error));
    for (int32_t from = 0; from < files.count; from++) {
        char path[PATH_MAX];
        trd_format(path, sizeof path, "%s/%s", machine->source, files.name[from]);
        trd_input input;
        toroid_status status = trd_input_open(path, &input, error);
        if (status == TOROID_OK) {
            status = read_pings(&input, &measured, from, figure, error);
        }
        trd_input_close(&input, status, error);
        TRD_TRY(status);
    }
    trd_describe_machine(machine, "ping times (%s)", measure);
    return in_folder(machine->source, trd_make_measured(machine, &measured, pool, error), error);
}
