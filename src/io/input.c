#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/arithmetic.h"
#include "base/headroom.h"

enum { FIRST_LOOK = 4096, CHUNK = 1 << 17, LARGEST_READ = 1 << 30, MOST_UNPACKED_GB = 256 };
enum { LONGEST_CHARACTER = 4 };

/* Deflate packs no more than 1032 bytes into one. A bomb comes close to that, and real data seldom
 * gets half as far. */
enum { DENSEST_GZIP = 1032, SUSPECT_RATIO = 500, FIRST_TRUST = 1 << 20 };

typedef struct trd_utf16 {
    iconv_t converter;
    size_t count; /* of the bytes that wait to be converted */
    char bytes[CHUNK];
} trd_utf16;

static toroid_status refuse_errno(int failure, toroid_error *error)
{
    char reason[128] = "";
    strerror_r(failure, reason, sizeof reason);
    return TRD_FAIL(error, failure == EIO ? TOROID_SYSTEM_ERROR : TOROID_BAD_INPUT,
                    "cannot read it: %s", reason);
}

static toroid_status check_stream(const trd_input *input, toroid_error *error)
{
    const int failure = errno;
    int code = Z_OK;
    const char *message = gzerror(input->stream, &code);
    const char *cause = strstr(message, ": "); /* after zlib's name for the file */
    switch (code) {
    case Z_OK:
        return TOROID_OK;
    case Z_ERRNO:
        return refuse_errno(failure, error);
    case Z_MEM_ERROR:
        return TRD_FAIL(error, TOROID_NO_MEMORY, "not enough memory for reading it");
    case Z_BUF_ERROR:
        return TRD_REFUSE(error, "the gzip data is cut short");
    default:
        return TRD_REFUSE(error, "the gzip data is damaged%s", cause != NULL ? cause : "");
    }
}

static toroid_status check_unpacked(const trd_input *input, toroid_error *error)
{
    const int64_t bytes = gztell(input->stream);
    const int64_t packed = gzoffset(input->stream); /* -1 in a pipe */
    if (bytes >> 30 >= MOST_UNPACKED_GB) {
        return TRD_REFUSE(error, "it unpacks to more than the limit of %d GB", MOST_UNPACKED_GB);
    }
    if (bytes > input->trusted && packed >= 0 && bytes / SUSPECT_RATIO > packed) {
        return TRD_REFUSE(error,
                          "it unpacks to more than the limit of %d times its size; if that is "
                          "meant, unpack it first, or pipe it in as \"-\" from gzip -dc",
                          SUSPECT_RATIO);
    }
    return TOROID_OK;
}

/* gzread passes over whatever follows the gzip data, such as rows that were appended as text. A
 * sound file ends in the length of its last member, or in zeros, which cannot exceed the whole. */
static toroid_status check_trailer(const trd_input *input, toroid_error *error)
{
    unsigned char last[4];
    if (input->packed_size >= 4 && pread(input->file, last, 4, input->packed_size - 4) == 4 &&
        (last[0] | last[1] << 8 | last[2] << 16 | (int64_t)last[3] << 24) > gztell(input->stream)) {
        return TRD_REFUSE(error, "the gzip data is damaged: other bytes follow it");
    }
    return TOROID_OK;
}

static toroid_status read_some(const trd_input *input, char *target, int64_t room, int64_t *got,
                               toroid_error *error)
{
    *got = gzread(input->stream, target, (unsigned)room);
    TRD_TRY(check_stream(input, error));
    if (gzdirect(input->stream)) {
        return TOROID_OK;
    }
    TRD_TRY(check_unpacked(input, error));
    return *got < room ? check_trailer(input, error) : TOROID_OK;
}

static toroid_status convert_some(const trd_input *input, char *target, int64_t room, int64_t *got,
                                  toroid_error *error)
{
    trd_utf16 *from = input->utf16;
    int64_t added = 0;
    TRD_TRY(
        read_some(input, from->bytes + from->count, CHUNK - (int64_t)from->count, &added, error));
    from->count += (size_t)added;
    char *next = from->bytes;
    size_t unfilled = (size_t)room;
    /* It stops before a character that is faulty or not yet whole; only the first is still there
     * at the next call. */
    iconv(from->converter, &next, &from->count, &target, &unfilled);
    memmove(from->bytes, next, from->count);
    *got = room - (int64_t)unfilled;
    if (*got == 0 && from->count > 0) {
        return TRD_REFUSE(error, "it has half a UTF-16 character at byte %" PRId64,
                          (int64_t)gztell(input->stream) - (int64_t)from->count);
    }
    return TOROID_OK;
}

/* Adds to target[*length] until it has `wanted` bytes or the input ends, and never passes `room`.
 */
static toroid_status fetch(trd_input *input, char *target, int64_t *length, int64_t wanted,
                           int64_t room, toroid_error *error)
{
    while (*length < wanted && !input->ended) {
        const int64_t most = TRD_MIN(room - *length, LARGEST_READ);
        int64_t got = 0;
        TRD_TRY(input->utf16 != NULL ? convert_some(input, target + *length, most, &got, error)
                                     : read_some(input, target + *length, most, &got, error));
        *length += got;
        input->fetched += got;
        input->ended = got == 0;
    }
    return TOROID_OK;
}

toroid_status trd_input_fill(trd_input *input, int64_t wanted, toroid_error *error)
{
    const int64_t unused = input->end - input->start;
    if (unused >= wanted || input->ended) {
        return TOROID_OK;
    }
    if (input->start > 0) {
        memmove(input->buffer, input->buffer + input->start, (size_t)unused);
    }
    input->start = 0;
    input->end = unused;
    /* The first look is short, since a binary reader wants the rest in a block of its own. */
    const int64_t room =
        TRD_MAX(wanted, input->fetched > 0 ? unused + CHUNK : FIRST_LOOK) + LONGEST_CHARACTER;
    char *buffer = trd_pool_grow(&input->pool, input->buffer, &input->capacity, room + 1, 1);
    TRD_TRY(trd_pool_check(&input->pool, "the input", error));
    input->buffer = buffer;
    return fetch(input, buffer, &input->end, wanted, room, error);
}

/* Hands the bytes of the first look to iconv, which reads the byte-order mark, and starts again. */
static toroid_status start_converting(trd_input *input, toroid_error *error)
{
    trd_utf16 *from = TRD_NEW(&input->pool, 1, trd_utf16);
    TRD_TRY(trd_pool_check(&input->pool, "converting UTF-16", error));
    from->converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)from->converter == -1) {
        return TRD_FAIL(error, TOROID_SYSTEM_ERROR,
                        "this system's iconv cannot convert UTF-16; save the file as UTF-8");
    }
    from->count = (size_t)input->end;
    memcpy(from->bytes, input->buffer, from->count);
    input->utf16 = from;
    input->size = -1;
    input->fetched = 0;
    input->end = 0;
    input->ended = false;
    return trd_input_fill(input, FIRST_LOOK, error);
}

toroid_status trd_input_open(const char *path, trd_input *input, toroid_error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    *input =
        (trd_input){.name = piped ? "standard input" : path, .size = -1, .trusted = FIRST_TRUST};
    input->file =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    if (input->file < 0 || fstat(input->file, &facts) != 0) {
        return refuse_errno(errno, error);
    }
    input->stream = gzdopen(input->file, "rb");
    if (input->stream == NULL) {
        return TRD_FAIL(error, TOROID_NO_MEMORY, "not enough memory for reading it");
    }
    /* zlib passes a read of twice its buffer, or more, straight to the caller's. */
    gzbuffer(input->stream, CHUNK / 4);
    const bool plain = gzdirect(input->stream);
    TRD_TRY(check_stream(input, error));
    const int64_t size = S_ISREG(facts.st_mode) && facts.st_size > 0 ? facts.st_size : -1;
    input->size = plain && !piped ? size : -1;
    input->packed_size = plain ? -1 : size;
    TRD_TRY(trd_input_fill(input, FIRST_LOOK, error));
    if (trd_input_starts_with(input, "\xff\xfe", 2) ||
        trd_input_starts_with(input, "\xfe\xff", 2)) {
        return start_converting(input, error);
    }
    input->start = trd_input_starts_with(input, "\xef\xbb\xbf", 3) ? 3 : 0;
    return TOROID_OK;
}

void trd_input_close(trd_input *input, toroid_status status, toroid_error *error)
{
    if (input->stream != NULL) {
        gzclose(input->stream);
    } else if (input->file >= 0) {
        close(input->file);
    }
    if (input->utf16 != NULL) {
        iconv_close(input->utf16->converter);
    }
    trd_pool_free(&input->pool);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "%.400s", input->name[0] != '\0' ? input->name : "\"\"");
    }
}

int64_t trd_input_left(const trd_input *input)
{
    const int64_t unused = input->end - input->start;
    if (input->ended) {
        return unused;
    }
    return input->size >= input->fetched ? input->size - input->fetched + unused : -1;
}

toroid_status trd_input_expect(trd_input *input, int64_t bytes, toroid_error *error)
{
    const int64_t packed = input->packed_size;
    if (packed >= 0 && bytes / DENSEST_GZIP > packed) {
        return TRD_REFUSE(error,
                          "the file is cut short: its header promises %" PRId64
                          " bytes, which %" PRId64 " bytes of gzip cannot hold",
                          bytes, packed);
    }
    TRD_TRY(trd_check_memory((double)bytes, "its contents", error));
    input->trusted =
        TRD_MAX(input->trusted, input->fetched + TRD_MIN(bytes, INT64_MAX / 4) + CHUNK);
    return TOROID_OK;
}

toroid_status trd_input_take(trd_input *input, int64_t wanted, trd_pool *pool, char **bytes,
                             int64_t *taken, toroid_error *error)
{
    const int64_t left = trd_input_left(input);
    wanted = left >= 0 ? TRD_MIN(wanted, left) : wanted;
    *taken = TRD_MIN(wanted, input->end - input->start);
    int64_t room = left >= 0 ? wanted : TRD_MIN(wanted, *taken + CHUNK);
    *bytes = TRD_NEW(pool, room, char);
    TRD_TRY(trd_pool_check(pool, "its contents", error));
    memcpy(*bytes, input->buffer + input->start, (size_t)*taken);
    input->start += *taken;
    for (;;) {
        TRD_TRY(fetch(input, *bytes, taken, room, room, error));
        if (*taken == wanted || input->ended) {
            return TOROID_OK;
        }
        room = TRD_MIN(wanted, 2 * room);
        *bytes = trd_pool_resize(pool, *bytes, room, 1);
        TRD_TRY(trd_pool_check(pool, "its contents", error));
    }
}

bool trd_input_starts_with(const trd_input *input, const char *bytes, int64_t length)
{
    return input->end - input->start >= length &&
           memcmp(input->buffer + input->start, bytes, (size_t)length) == 0;
}
