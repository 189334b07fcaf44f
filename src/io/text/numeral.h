/* One field of text as a number, in the ways that people and programs write them. */
#ifndef TRD_IO_NUMERAL_H
#define TRD_IO_NUMERAL_H

#include "io/text/words.h"

typedef enum trd_token_kind {
    TRD_TOKEN_EMPTY,
    TRD_TOKEN_MISSING, /* such as "NA" or "nan" */
    TRD_TOKEN_NUMBER,
    TRD_TOKEN_WORD
} trd_token_kind;

typedef struct trd_numeral {
    double value; /* NaN for all but a number */
    trd_token_kind kind;
    char mark;     /* the decimal mark that it was read with, or 0 if that made no difference */
    bool doubtful; /* as "1,234", whose mark might separate thousands */
} trd_numeral;

/* `mark` is '.' or ',', or 0 to take whichever fits. */
trd_numeral trd_read_numeral(trd_span text, char mark);

/* Whether it is a number; much faster than reading one of 17 digits. */
bool trd_is_numeral(trd_span text);

#endif
