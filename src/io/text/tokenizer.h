/* The one tokenizer under all text readers: lines without their comments, fields without their
 * quotes, and numbers with one decimal mark throughout. It streams, and copies nothing. */
#ifndef TRD_IO_TOKENIZER_H
#define TRD_IO_TOKENIZER_H

#include "base/options.h"
#include "io/text/lines.h"
#include "io/text/numeral.h"

/* The first number that could be read either way, for each decimal mark. */
typedef struct trd_doubt {
    int64_t line; /* 0 if there was none */
    trd_quotation text;
} trd_doubt;

typedef struct trd_tokenizer {
    trd_lines lines;
    char separator;        /* ' ' stands for any run of spaces and tabs */
    char stated_separator; /* by the option, or 0 */
    char mark;             /* the decimal mark; 0 until the option or a number settles it */
    int64_t mark_line;     /* of that number; 0 for the option */
    trd_doubt point;
    trd_doubt comma;
    bool saw_whole; /* a number without any mark */
} trd_tokenizer;

/* Follows the options "decimal" and "separator". Until a reader sets it, the separator is ' '. */
trd_tokenizer trd_tokenizer_of(trd_input *input, const toroid_options *options);

/* The next line that has more than blanks and a comment. Its start is NULL after the last. */
toroid_status trd_next_line(trd_tokenizer *tokenizer, trd_span *line, toroid_error *error);

typedef struct trd_line {
    trd_span text; /* its start is NULL after the last line */
    int64_t number;
    bool comment;
    bool remark; /* a comment followed the text */
} trd_line;

/* The same, but it gives the lines that are comments too, and those of tabs alone. */
toroid_status trd_next_line_or_comment(trd_tokenizer *tokenizer, trd_line *line,
                                       toroid_error *error);

/* Takes a field off the front of `rest`, whose start becomes NULL with the last. False if there was
 * none. No separator counts inside quotes or brackets. */
bool trd_next_field(trd_span *rest, char separator, trd_span *field);

/* Field `index` of a line; empty if it has fewer. */
trd_span trd_field_of(trd_span line, char separator, int64_t index);

/* Reads a field of the current line. A word is no failure; a change of decimal mark is. */
toroid_status trd_read_token(trd_tokenizer *tokenizer, trd_span field, trd_numeral *token,
                             toroid_error *error);

/* Refuses a text whose numbers could have meant something else. Call it after the last. */
toroid_status trd_tokenizer_finish(const trd_tokenizer *tokenizer, toroid_error *error);

/* If `status` is a failure, it puts the line's number, unless that is 0, before the message. */
static inline toroid_status trd_in_line(int64_t number, toroid_status status, toroid_error *error)
{
    if (status != TOROID_OK && number > 0) {
        trd_prefix_message(error, "line %" PRId64, number);
    }
    return status;
}

#define TRD_REFUSE_AT(number, error, ...)                                                          \
    (trd_set_message((error), __VA_ARGS__),                                                        \
     trd_prefix_message((error), "line %" PRId64, (number)), TOROID_BAD_INPUT)

/* Refuses, naming the current line. */
#define TRD_REFUSE_LINE(tokenizer, error, ...)                                                     \
    TRD_REFUSE_AT((tokenizer)->lines.number, (error), __VA_ARGS__)

#endif
