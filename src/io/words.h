/* Pieces of text from a user's file. */
#ifndef TRD_IO_WORDS_H
#define TRD_IO_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* Does not end in a NUL. */
typedef struct trd_span {
    const char *start;
    int64_t length;
} trd_span;

trd_span trd_span_of(const char *text);

/* The place of `text`, in either case, among lower-case `words` separated by "|"; or -1. */
int trd_word_index(trd_span text, const char *words);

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
