/* The bytes of a file, or of standard input for "-", unpacked if they are gzip. Text that
 * starts with a byte-order mark comes as UTF-8, without the mark.
 *
 * Messages from here do not name the file: closing the input does that, once.
 */
#ifndef TRD_IO_INPUT_H
#define TRD_IO_INPUT_H

#include "base/memory.h"

typedef struct trd_input {
    trd_pool pool;    /* lives as long as the input; readers may keep scratch in it */
    const char *name; /* for messages */
    int file;
    struct gzFile_s *stream; /* reads the file, packed or not */
    struct trd_utf16 *utf16; /* NULL unless the text is UTF-16 */
    int64_t size;            /* of a regular file whose bytes come as they are, else -1 */
    int64_t packed_size;     /* of a regular file that is gzip, else -1 */
    int64_t fetched;         /* bytes so far, after unpacking */
    int64_t trusted;         /* gzip may unpack to this many bytes, however small it is */
    bool ended;              /* nothing follows what the buffer holds */

    /* Readers use the bytes from `start` up to `end`, and move `start` on. They may change them,
     * and the byte at `end` too. */
    char *buffer;
    int64_t start;
    int64_t end;
    int64_t capacity;
} trd_input;

/* Fetches the first few thousand bytes. The input must stay where it is, and must be closed even
 * after a failure. */
toroid_status trd_input_open(const char *path, trd_input *input, toroid_error *error);

/* If `status` is a failure, it puts the input's name before the message. */
void trd_input_close(trd_input *input, toroid_status status, toroid_error *error);

/* Makes the buffer hold at least `wanted` unused bytes, unless the input ends first. */
toroid_status trd_input_fill(trd_input *input, int64_t wanted, toroid_error *error);

/* Takes a header's word that `bytes` follow, unless gzip or the memory could not hold them. */
toroid_status trd_input_expect(trd_input *input, int64_t bytes, toroid_error *error);

/* Moves the next `wanted` bytes, or all that are left, into one block of `pool`. It allocates in
 * step with what the input really holds, so `wanted` need not be trusted. */
toroid_status trd_input_take(trd_input *input, int64_t wanted, trd_pool *pool, char **bytes,
                             int64_t *taken, toroid_error *error);

/* The number of unused bytes, or -1 where that cannot be known without reading them. */
int64_t trd_input_left(const trd_input *input);

bool trd_input_starts_with(const trd_input *input, const char *bytes, int64_t length);

#endif
