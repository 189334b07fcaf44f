/* Files that are written whole or not at all. */
#ifndef TRD_IO_OUTPUT_H
#define TRD_IO_OUTPUT_H

#include "base/text.h"

typedef struct trd_bytes {
    const void *start;
    int64_t length;
} trd_bytes;

/* Writes the pieces, one after another, beside `path`, and then moves the file into place. A device
 * or a pipe is written directly. */
toroid_status trd_write_file(const char *path, const trd_bytes *pieces, int count,
                             toroid_error *error);

/* The same for one text, after checking that its pool has not failed. */
toroid_status trd_write_text(const char *path, const trd_text *text, toroid_error *error);

/* Whether `path` ends in `ending`, such as ".svg", in either case. */
bool trd_has_ending(const char *path, const char *ending);

#endif
