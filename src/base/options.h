/* Reading options inside the library. Every call accepts NULL options, as the defaults. */
#ifndef TRD_BASE_OPTIONS_H
#define TRD_BASE_OPTIONS_H

#include "base/memory.h"
#include "base/option_table.h"
#include "toroid/options.h"

typedef struct trd_list {
    const double *values;
    int64_t count;
} trd_list;

/* The first row of the table with this name, or NULL. */
const trd_option *trd_option_named(const char *name);

bool trd_option_is_set(const toroid_options *options, const char *name);
bool trd_option_switch(const toroid_options *options, const char *name);
/* 0 for an option that is not set and has no default in the table. */
int64_t trd_option_int(const toroid_options *options, const char *name);
double trd_option_real(const toroid_options *options, const char *name);
/* Empty where the option is not set. */
trd_list trd_option_list(const toroid_options *options, const char *name);
/* For a choice or a text; NULL for one that is not set and has no default in the table. */
const char *trd_option_text(const toroid_options *options, const char *name);
bool trd_option_equals(const toroid_options *options, const char *name, const char *word);

/* The file that a list was read from, or NULL. Setting the option again forgets it. */
const char *trd_option_file(const toroid_options *options, const char *name);
toroid_status trd_option_set_file(toroid_options *options, const char *name, const char *path,
                                  toroid_error *error);

/* The place of a choice among those that `job` offers; -1 if it is not set and has no default. */
toroid_status trd_option_choice(const toroid_options *options, const char *job, const char *name,
                                int *index, toroid_error *error);

/* Copies onto `target` the callback and every option that `source` sets. */
toroid_status trd_options_overlay(toroid_options *target, const toroid_options *source,
                                  toroid_error *error);

toroid_progress_fn trd_options_progress(const toroid_options *options, void **user);

#endif
