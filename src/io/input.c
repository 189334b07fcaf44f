#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/arithmetic.h"
#include "base/headroom.h"

enum { FIRST_LOOK = 4096, CHUNK = 1 << 17, LARGEST_READ = 1 << 30, MOST_UNPACKED_GB = 256 };

/* Deflate packs no more than 1032 bytes into one. A bomb comes close to that, and real data seldom
 * gets half as far. */
enum { DENSEST_GZIP = 1032, SUSPECT_RATIO = 500, FIRST_TRUST = 1 << 20 };

typedef struct trd_inflater {
    z_stream stream;
    bool in_member; /* a gzip file is a series of members, each with its own checksum */
    int64_t size;   /* of the packed file, or -1 */
    int64_t used;   /* packed bytes so far */
    unsigned char packed[CHUNK];
} trd_inflater;

static toroid_status refuse_errno(int failure, toroid_error *error)
{
    char reason[128] = "";
    strerror_r(failure, reason, sizeof reason);
    return TRD_FAIL(error, failure == EIO ? TOROID_SYSTEM_ERROR : TOROID_BAD_INPUT,
                    "cannot read it: %s", reason);
}

static toroid_status read_some(int file, void *target, int64_t room, int64_t *got,
                               toroid_error *error)
{
    do {
        *got = read(file, target, (size_t)room);
    } while (*got < 0 && errno == EINTR);
    return *got >= 0 ? TOROID_OK : refuse_errno(errno, error);
}

static toroid_status inflate_step(trd_input *input, toroid_error *error)
{
    trd_inflater *inflater = input->inflater;
    z_stream *stream = &inflater->stream;
    /* Tape and archive tools pad a file with zeros. */
    while (!inflater->in_member && stream->avail_in > 0 && *stream->next_in == 0) {
        stream->next_in++;
        stream->avail_in--;
    }
    if (!inflater->in_member && stream->avail_in == 0) {
        return TOROID_OK;
    }
    const uInt offered = stream->avail_in;
    const int result = inflate(stream, Z_NO_FLUSH);
    inflater->used += offered - stream->avail_in;
    TRD_TRY(trd_pool_check(&input->pool, "unpacking gzip", error));
    if (result == Z_BUF_ERROR) {
        return TRD_REFUSE(error, "the gzip data is cut short");
    }
    if (result != Z_OK && result != Z_STREAM_END) {
        return TRD_REFUSE(error, "the gzip data is damaged: %s",
                          stream->msg != NULL ? stream->msg : "cause unknown");
    }
    inflater->in_member = result == Z_OK;
    if (!inflater->in_member) {
        inflateReset(stream);
    }
    return TOROID_OK;
}

static toroid_status check_unpacked(const trd_input *input, int64_t bytes, toroid_error *error)
{
    if (bytes >> 30 >= MOST_UNPACKED_GB) {
        return TRD_REFUSE(error, "it unpacks to more than the limit of %d GB", MOST_UNPACKED_GB);
    }
    if (bytes > input->trusted && bytes / SUSPECT_RATIO > input->inflater->used) {
        return TRD_REFUSE(error,
                          "it unpacks to more than the limit of %d times its size; if that is "
                          "meant, unpack it first, or pipe it in as \"-\" from gzip -dc",
                          SUSPECT_RATIO);
    }
    return TOROID_OK;
}

static toroid_status inflate_some(trd_input *input, char *target, int64_t room, int64_t *got,
                                  toroid_error *error)
{
    trd_inflater *inflater = input->inflater;
    z_stream *stream = &inflater->stream;
    stream->next_out = (Bytef *)target;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room) {
        if (stream->avail_in == 0) {
            int64_t packed = 0;
            TRD_TRY(read_some(input->file, inflater->packed, CHUNK, &packed, error));
            stream->next_in = inflater->packed;
            stream->avail_in = (uInt)packed;
            if (packed == 0 && !inflater->in_member) {
                break;
            }
        }
        TRD_TRY(inflate_step(input, error));
    }
    *got = room - stream->avail_out;
    return check_unpacked(input, input->fetched + *got, error);
}

/* Adds to target[*length] until it has `wanted` bytes or the input ends, and never passes `room`.
 */
static toroid_status fetch(trd_input *input, char *target, int64_t *length, int64_t wanted,
                           int64_t room, toroid_error *error)
{
    while (*length < wanted && !input->ended) {
        const int64_t most = TRD_MIN(room - *length, LARGEST_READ);
        int64_t got = 0;
        TRD_TRY(input->inflater != NULL
                    ? inflate_some(input, target + *length, most, &got, error)
                    : read_some(input->file, target + *length, most, &got, error));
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
    const int64_t room = TRD_MAX(wanted, input->fetched > 0 ? unused + CHUNK : FIRST_LOOK);
    char *buffer = trd_pool_grow(&input->pool, input->buffer, &input->capacity, room + 1, 1);
    TRD_TRY(trd_pool_check(&input->pool, "the input", error));
    input->buffer = buffer;
    return fetch(input, buffer, &input->end, wanted, room, error);
}

static voidpf allocate_for_zlib(voidpf pool, uInt count, uInt size)
{
    return trd_pool_alloc(pool, count, size);
}

static void release_for_zlib(voidpf pool, voidpf block)
{
    trd_pool_release(pool, block);
}

/* Hands the bytes of the first look to zlib, and starts again. */
static toroid_status start_inflating(trd_input *input, toroid_error *error)
{
    trd_inflater *inflater = TRD_NEW(&input->pool, 1, trd_inflater);
    TRD_TRY(trd_pool_check(&input->pool, "unpacking gzip", error));
    memcpy(inflater->packed, input->buffer, (size_t)input->end);
    inflater->stream = (z_stream){.next_in = inflater->packed,
                                  .avail_in = (uInt)input->end,
                                  .zalloc = allocate_for_zlib,
                                  .zfree = release_for_zlib,
                                  .opaque = &input->pool};
    const int gzip_wrapper = 16;
    if (inflateInit2(&inflater->stream, MAX_WBITS + gzip_wrapper) != Z_OK) {
        return TRD_FAIL(error, TOROID_NO_MEMORY, "not enough memory for unpacking gzip");
    }
    inflater->size = input->size;
    input->inflater = inflater;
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
    if (!piped && S_ISREG(facts.st_mode) && facts.st_size > 0) {
        input->size = facts.st_size;
    }
    TRD_TRY(trd_input_fill(input, FIRST_LOOK, error));
    return trd_input_starts_with(input, "\x1f\x8b", 2) ? start_inflating(input, error) : TOROID_OK;
}

void trd_input_close(trd_input *input, toroid_status status, toroid_error *error)
{
    if (input->file >= 0) {
        close(input->file);
    }
    /* The pool holds zlib's state too. */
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
    const int64_t packed = input->inflater != NULL ? input->inflater->size : -1;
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
