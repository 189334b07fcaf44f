/* Pieces of text from a user's file. */
#ifndef TRD_IO_WORDS_H
#define TRD_IO_WORDS_H

#include "base/text.h"

/* The place of `text`, in either case, among lower-case `words` separated by "|"; or -1. */
int trd_word_index(trd_span text, const char *words);

/* A NUL follows the copy. Running out of memory is noted in the pool. */
trd_span trd_copy_span(trd_pool *pool, trd_span text);

bool trd_same_text(trd_span one, trd_span other);
bool trd_has_any(trd_span text, const char *characters);

/* These ignore case. The first skips blanks; the second takes several `words`, separated by "|". */
bool trd_starts_with(trd_span text, const char *word);
bool trd_mentions(trd_span text, const char *words);

/* The first word of a name such as "src_host" or "x (m)", but all of a numbered one: "u_1". */
trd_span trd_stem(trd_span name);

/* The number in a text that is `prefix`, in either case, and then only digits; else -1. */
int32_t trd_number_after(trd_span text, const char *prefix);

typedef struct trd_quotation {
    char text[72];
} trd_quotation;

/* Fit for a message or a plan: cut to length, valid UTF-8, and free of control characters. */
trd_quotation trd_quote(trd_span text);

static inline bool trd_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

#endif
