/* Options inside the library. Every call that reads accepts NULL options, as the defaults. */
#ifndef TRD_BASE_OPTIONS_H
#define TRD_BASE_OPTIONS_H

#include "base/memory.h"
#include "base/option_table.h"
#include "toroid/options.h"

typedef struct trd_list {
    const double *values;
    int64_t count;
} trd_list;

/* Where a value came from. A preset replaces no value of the user's, whichever is set first. */
typedef enum trd_option_source { TRD_BY_DEFAULT, TRD_BY_PRESET, TRD_BY_USER } trd_option_source;

trd_option_source trd_option_source_of(const toroid_options *options, trd_option_id id);
/* By a preset or by the user. */
bool trd_option_is_set(const toroid_options *options, trd_option_id id);
bool trd_option_switch(const toroid_options *options, trd_option_id id);
/* 0 for an option that is not set and has no default in the table. */
int64_t trd_option_int(const toroid_options *options, trd_option_id id);
double trd_option_real(const toroid_options *options, trd_option_id id);
/* Empty where the option is not set. */
trd_list trd_option_list(const toroid_options *options, trd_option_id id);
/* For a choice or a text; NULL for one that is not set and has no default in the table. */
const char *trd_option_text(const toroid_options *options, trd_option_id id);
bool trd_option_equals(const toroid_options *options, trd_option_id id, const char *word);

/* The file that a list was read from, or NULL. Setting the option again forgets it. */
const char *trd_option_file(const toroid_options *options, trd_option_id id);
toroid_status trd_option_set_file(toroid_options *options, trd_option_id id, const char *path,
                                  toroid_error *error);

/* Per item of such a list, a number for the host that the file gave it; empty if it named none. */
trd_list trd_option_hosts(const toroid_options *options, trd_option_id id);
toroid_status trd_option_set_hosts(toroid_options *options, trd_option_id id, trd_list hosts,
                                   toroid_error *error);

/* The place of a choice among those that `job` offers; -1 if it is not set and has no default. */
toroid_status trd_option_choice(const toroid_options *options, const char *job, trd_option_id id,
                                int *index, toroid_error *error);

/* As toroid_options_set and its kin. These need options that are not NULL. */
toroid_status trd_option_set(toroid_options *options, trd_option_id id, const char *value,
                             toroid_error *error);
toroid_status trd_option_set_int(toroid_options *options, trd_option_id id, int64_t value,
                                 toroid_error *error);
toroid_status trd_option_set_real(toroid_options *options, trd_option_id id, double value,
                                  toroid_error *error);
toroid_status trd_option_set_list(toroid_options *options, trd_option_id id, const double *values,
                                  int64_t count, toroid_error *error);
toroid_status trd_option_preset(toroid_options *options, trd_option_id id, const char *value,
                                toroid_error *error);
void trd_option_clear(toroid_options *options, trd_option_id id);

/* Copies onto `target` the callback and every option that `source` sets, with its source. */
toroid_status trd_options_overlay(toroid_options *target, const toroid_options *source,
                                  toroid_error *error);

toroid_progress_fn trd_options_progress(const toroid_options *options, void **user);

#endif
