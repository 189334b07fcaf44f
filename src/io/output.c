#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "toroid/plan.h"

/* The helpers here return 0 or an errno. */
static int write_pieces(int file, const trd_bytes *pieces, int count)
{
    for (int at = 0; at < count; at++) {
        for (int64_t done = 0; done < pieces[at].length;) {
            const ssize_t written = write(file, (const char *)pieces[at].start + done,
                                          (size_t)(pieces[at].length - done));
            if (written < 0 && errno != EINTR) {
                return errno;
            }
            done += written > 0 ? written : 0;
        }
    }
    return 0;
}

static int close_after(int file, int failure)
{
    return close(file) != 0 && failure == 0 ? errno : failure;
}

static int write_directly(const char *path, const trd_bytes *pieces, int count)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : close_after(file, write_pieces(file, pieces, count));
}

/* Not mkstemp, whose files ignore the umask. */
static int open_draft(const char *path, char *draft, size_t size)
{
    for (int attempt = 0;; attempt++) {
        if (snprintf(draft, size, "%s.%ld-%d.part", path, (long)getpid(), attempt) >= (int)size) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST || attempt == 1000) {
            return file;
        }
    }
}

static int write_and_move(const char *path, const struct stat *earlier, const trd_bytes *pieces,
                          int count)
{
    char draft[PATH_MAX];
    const int file = open_draft(path, draft, sizeof draft);
    if (file < 0) {
        return errno;
    }
    if (earlier != NULL) {
        fchmod(file, earlier->st_mode & 0777);
    }
    int failure = write_pieces(file, pieces, count);
    /* Only a file that replaces another can lose anything in a crash. */
    if (failure == 0 && earlier != NULL && fsync(file) != 0 && errno != EINVAL) {
        failure = errno;
    }
    failure = close_after(file, failure);
    if (failure == 0 && rename(draft, path) != 0) {
        failure = errno;
    }
    if (failure != 0) {
        unlink(draft);
    }
    return failure;
}

/* The open file that a name such as /dev/stdout stands for, or -1. */
static int descriptor_named(const char *path)
{
    static const char folder[] = "/dev/fd/";
    const size_t length = sizeof folder - 1;
    int64_t number = 0;
    if (strncmp(path, folder, length) == 0 &&
        trd_parse_int(path + length, strlen(path + length), &number) && number >= 0 &&
        number <= INT_MAX) {
        return (int)number;
    }
    return strcmp(path, "/dev/stdout") == 0   ? STDOUT_FILENO
           : strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO
                                              : -1;
}

static int write_anywhere(const char *path, const trd_bytes *pieces, int count)
{
    struct stat earlier;
    if (stat(path, &earlier) != 0) {
        return write_and_move(path, NULL, pieces, count);
    }
    if (!S_ISREG(earlier.st_mode)) {
        return write_directly(path, pieces, count);
    }
    /* Behind it may be a batch job's log, which must grow and not be replaced. */
    const int descriptor = descriptor_named(path);
    if (descriptor >= 0) {
        return write_pieces(descriptor, pieces, count);
    }
    /* A link keeps pointing at its file, and a file that is read-only stays as it is. */
    char target[PATH_MAX];
    if (realpath(path, target) == NULL || access(target, W_OK) != 0) {
        return errno;
    }
    return write_and_move(target, &earlier, pieces, count);
}

toroid_status trd_write_file(const char *path, const trd_bytes *pieces, int count,
                             toroid_error *error)
{
    if (path == NULL || path[0] == '\0') {
        return TRD_REFUSE(error, "the name of the file to write is empty");
    }
    const int failure = write_anywhere(path, pieces, count);
    if (failure != 0) {
        char reason[128] = "";
        strerror_r(failure, reason, sizeof reason);
        return TRD_FAIL(error, TOROID_SYSTEM_ERROR, "cannot write %s: %s", path, reason);
    }
    return TOROID_OK;
}

toroid_status trd_write_text(const char *path, const trd_text *text, toroid_error *error)
{
    TRD_TRY(trd_pool_check(text->pool, "the output", error));
    return trd_write_file(path, &(trd_bytes){text->bytes, text->length}, 1, error);
}

/* By hand, since strcasecmp follows the locale. */
bool trd_has_ending(const char *path, const char *ending)
{
    const size_t length = strlen(ending);
    if (strlen(path) < length) {
        return false;
    }
    path += strlen(path) - length;
    for (size_t at = 0; at < length; at++) {
        const int lower = path[at] >= 'A' && path[at] <= 'Z' ? path[at] - 'A' + 'a' : path[at];
        if (lower != ending[at]) {
            return false;
        }
    }
    return true;
}

toroid_status toroid_check_ending(const char *path, const char *endings, toroid_error *error)
{
    static const char *const known[] = {".json", ".txt", ".csv", ".tsv", ".xlsx", ".xml",
                                        ".mtx",  ".npy", ".npz", ".nc",  ".h5",   ".mat",
                                        ".svg",  ".png", ".jpg", ".pdf", ".gz",   ".zip"};
    for (int at = 0; at < TRD_COUNT(known) && path != NULL && endings != NULL; at++) {
        if (trd_has_ending(path, known[at]) && strstr(endings, known[at]) == NULL) {
            return TRD_REFUSE(error, "%s would not be a %s file; these endings fit: %s", path,
                              known[at], endings);
        }
    }
    return TOROID_OK;
}
