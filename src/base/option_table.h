/* The one table of options. The library's checks and the program's flags and help come from it. */
#ifndef TRD_BASE_OPTION_TABLE_H
#define TRD_BASE_OPTION_TABLE_H

#include <stdbool.h>

typedef enum trd_option_kind {
    TRD_SWITCH,
    TRD_INT,
    TRD_REAL,
    TRD_INTS,  /* separated by "," or "x"; a set of nodes by ",", with ranges such as "4-7" */
    TRD_REALS, /* separated by "," or ":"; "4x2.5" repeats 2.5 four times */
    TRD_CHOICE,
    TRD_TEXT
} trd_option_kind;

typedef struct trd_option {
    const char *name;
    const char *jobs; /* separated by "|" */
    const char *group;
    trd_option_kind kind;
    const char *value;    /* how to write one; for a choice, the choices, separated by "|" */
    const char *fallback; /* the default, or "" where the job works it out */
    double least;
    double most;
    const char *help;
} trd_option;

/* Jobs that give a name different choices each have a row for it. */
int trd_option_count(void);
const trd_option *trd_option_at(int index);

/* The place of `word` in a list separated by "|", or -1. */
int trd_choice_index(const char *choices, const char *word);

#endif
