/* The one table of options. The library's checks and the program's flags and help come from it. */
#ifndef TRD_BASE_OPTION_TABLE_H
#define TRD_BASE_OPTION_TABLE_H

#include <stdbool.h>

typedef enum trd_option_kind {
    TRD_SWITCH,
    TRD_INT,
    TRD_REAL,
    TRD_INTS,  /* separated by "," or "x"; by "," alone with the trait "nodes" or "repeats" */
    TRD_REALS, /* separated by "," or ":"; "4x2.5" repeats 2.5 four times */
    TRD_CHOICE,
    TRD_TEXT
} trd_option_kind;

typedef enum trd_option_id {
#define OPTION(id, ...) TRD_OPTION_##id,
#define VARIANT(id, ...)
#include "base/option_list.inc"
#undef OPTION
#undef VARIANT
    TRD_OPTION_COUNT,
    TRD_NO_OPTION = TRD_OPTION_COUNT
} trd_option_id;

/* toroid/options.h explains each trait, under its word below. */
enum {
    TRD_TRAIT_PER_AXIS = 1 << 0,
    TRD_TRAIT_FILE = 1 << 1,
    TRD_TRAIT_READING = 1 << 2,
    TRD_TRAIT_DIALECT = 1 << 3,
    TRD_TRAIT_REREAD = 1 << 4,
    TRD_TRAIT_CARRIED = 1 << 5,
    TRD_TRAIT_NODES = 1 << 6,
    TRD_TRAIT_NAMES = 1 << 7,
    TRD_TRAIT_PAIRS = 1 << 8,
    TRD_TRAIT_MAY_BE_EMPTY = 1 << 9,
    TRD_TRAIT_UNRECORDED = 1 << 10,
    TRD_TRAIT_MACHINE = 1 << 11,
    TRD_TRAIT_REPEATS = 1 << 12,
};
#define TRD_TRAIT_WORDS                                                                            \
    "per-axis|file|reading|dialect|reread|carried|nodes|names|pairs|may-be-empty|unrecorded|"      \
    "machine|repeats"

typedef struct trd_option {
    const char *name;
    const char *jobs; /* separated by "|" */
    const char *group;
    trd_option_kind kind;
    trd_option_id id;
    const char *value;    /* how to write one; for a choice, the choices, separated by "|" */
    const char *fallback; /* the default, or "" where the job works it out */
    double least;
    double most;
    unsigned traits;
    const char *help;
} trd_option;

/* The first row for the option. */
const trd_option *trd_option_of(trd_option_id id);
/* The same for a name that a user gave; NULL if there is no such option. */
const trd_option *trd_option_named(const char *name);
/* NULL if the job does not take the option. */
const trd_option *trd_option_of_job(trd_option_id id, const char *job);

/* Jobs that give a name different choices each have a row for it. */
int trd_option_count(void);
const trd_option *trd_option_at(int index);

/* The place of `word` in a list separated by "|", or -1. */
int trd_choice_index(const char *choices, const char *word);

#endif
