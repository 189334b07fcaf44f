/* The lines of a text, whatever its line ends (LF, CRLF, CR). What is no text is refused here, by
 * the name of its format if that is known. */
#ifndef TRD_IO_LINES_H
#define TRD_IO_LINES_H

#include "base/text.h"
#include "io/input.h"
#include "io/text/words.h"

typedef struct trd_lines {
    trd_input *input;
    int64_t number; /* of the last line given, from 1 */
    int64_t offset; /* of the next line, from the input's start */
    bool holding;
    int64_t held_number;
} trd_lines;

trd_lines trd_lines_of(trd_input *input);

/* The line lacks its end and is valid until the next call. Its start is NULL after the last. */
toroid_status trd_lines_next(trd_lines *lines, trd_span *line, toroid_error *error);

/* For looking ahead, in a pipe too: the lines after a hold come again after the rewind. */
void trd_lines_hold(trd_lines *lines);
void trd_lines_rewind(trd_lines *lines);

#endif
