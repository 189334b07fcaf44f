#include "place/pattern/monitoring.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/text/tokenizer.h"

#define ENDING ".prof"

typedef struct recording {
    char folder[PATH_MAX]; /* empty, or ends in a slash */
    char prefix[PATH_MAX];
    bool has_prefix;
    int64_t ranks;
} recording;

/* The length of PREFIX in "PREFIX.RANK.prof", or -1 for any other name. */
static int split_name(const char *name, int64_t *rank)
{
    const int end = (int)strnlen(name, PATH_MAX) - (int)strlen(ENDING);
    if (end < 0 || strcmp(name + end, ENDING) != 0) {
        return -1;
    }
    int start = end;
    while (start > 0 && trd_is_digit(name[start - 1])) {
        start--;
    }
    const bool sound = start > 0 && name[start - 1] == '.' && end - start < 10 &&
                       trd_parse_int(name + start, (size_t)(end - start), rank);
    return sound ? start - 1 : -1;
}

static bool is_folder(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

bool trd_names_monitoring(const char *source)
{
    int64_t rank = 0;
    struct stat found;
    char first[PATH_MAX];
    if (stat(source, &found) == 0) {
        return S_ISDIR(found.st_mode) || split_name(source, &rank) >= 0;
    }
    trd_format(first, sizeof first, "%s.0" ENDING, source);
    return stat(first, &found) == 0;
}

static void name_recording(const char *source, recording *files)
{
    if (is_folder(source)) {
        trd_format(files->folder, PATH_MAX, "%s/", source);
        return;
    }
    const char *slash = strrchr(source, '/');
    const char *name = slash != NULL ? slash + 1 : source;
    int64_t rank = 0;
    const int length = split_name(name, &rank);
    trd_format(files->folder, PATH_MAX, "%.*s", (int)(name - source), source);
    trd_format(files->prefix, PATH_MAX, "%.*s", length >= 0 ? length : PATH_MAX, name);
    files->has_prefix = true;
}

static toroid_status count_ranks(recording *files, toroid_error *error)
{
    DIR *folder = opendir(files->folder[0] != '\0' ? files->folder : ".");
    if (folder == NULL) {
        return TRD_REFUSE(error, "cannot list \"%.400s\": %s", files->folder, strerror(errno));
    }
    bool mixed = false;
    for (const struct dirent *item = readdir(folder); item != NULL; item = readdir(folder)) {
        int64_t rank = 0;
        const int length = split_name(item->d_name, &rank);
        if (length >= 0 && !files->has_prefix && files->ranks == 0) {
            trd_format(files->prefix, PATH_MAX, "%.*s", length, item->d_name);
        }
        const bool ours = length == (int)strlen(files->prefix) &&
                          strncmp(item->d_name, files->prefix, (size_t)length) == 0;
        files->ranks = ours ? TRD_MAX(files->ranks, rank + 1) : files->ranks;
        mixed |= length >= 0 && !ours && !files->has_prefix;
    }
    closedir(folder);
    if (mixed || files->ranks == 0) {
        return TRD_REFUSE(error, "the folder \"%.400s\" holds %s", files->folder,
                          mixed ? "several recordings; name a file of one of them"
                                : "no Open MPI monitoring files, named PREFIX.RANK.prof");
    }
    return trd_check_ranks(files->ranks, error);
}

static bool take_count(trd_span *line, int64_t *count)
{
    trd_span field;
    return trd_next_field(line, ' ', &field) &&
           trd_parse_int(field.start, (size_t)field.length, count) && *count >= 0;
}

/* Lines E are the program's own messages, and lines I those inside its collectives. The other lines
 * count the same bytes again, but for one-sided puts (S) and gets (R). */
static toroid_status read_line(const trd_tokenizer *tokenizer, trd_span line, int64_t rank,
                               int64_t ranks, trd_messages *messages, toroid_error *error)
{
    trd_span word = {"", 0};
    trd_next_field(&line, ' ', &word);
    const int kind = trd_word_index(word, "r|s|e|i|c|d|o2a|a2o|a2a");
    if (kind >= 4) {
        return TOROID_OK;
    }
    int64_t own = 0;
    int64_t other = 0;
    int64_t bytes = 0;
    if (kind < 0 || !take_count(&line, &own) || !take_count(&line, &other) ||
        !take_count(&line, &bytes) || !trd_next_field(&line, ' ', &word) ||
        trd_word_index(word, "bytes") != 0) {
        return TRD_REFUSE_LINE(tokenizer, error, "expected a line such as \"E 0 1 800 bytes\"");
    }
    if (own != rank) {
        return TRD_REFUSE_LINE(tokenizer, error, "this is the traffic of rank %" PRId64, own);
    }
    if (other >= ranks) {
        return TRD_REFUSE_LINE(tokenizer, error, "rank %" PRId64 " has no file", other);
    }
    return trd_add_checked_message(messages, kind == 0 ? other : own, kind == 0 ? own : other,
                                   (double)bytes, error);
}

static toroid_status read_rank(const char *path, trd_input *input, int64_t rank, int64_t ranks,
                               trd_messages *messages, toroid_error *error)
{
    TRD_TRY(trd_input_open(path, input, error));
    if (input->end == input->start) {
        return TRD_REFUSE(error, "it is empty");
    }
    trd_tokenizer tokenizer = trd_tokenizer_of(input, NULL);
    for (;;) {
        trd_span line;
        TRD_TRY(trd_next_line(&tokenizer, &line, error));
        if (line.start == NULL) {
            return TOROID_OK;
        }
        TRD_TRY(read_line(&tokenizer, line, rank, ranks, messages, error));
    }
}

toroid_status trd_monitoring_read(const char *source, toroid_pattern *pattern, toroid_error *error)
{
    recording files = {.ranks = 0};
    name_recording(source, &files);
    TRD_TRY(count_ranks(&files, error));
    trd_messages messages = {.pool = &pattern->pool};
    for (int64_t rank = 0; rank < files.ranks; rank++) {
        char path[PATH_MAX];
        trd_input input;
        trd_format(path, sizeof path, "%s%s.%" PRId64 ENDING, files.folder, files.prefix, rank);
        const toroid_status status = read_rank(path, &input, rank, files.ranks, &messages, error);
        trd_input_close(&input, status, error);
        TRD_TRY(status);
    }
    return trd_pattern_use(pattern, files.ranks, &messages, "bytes recorded by Open MPI", error);
}
