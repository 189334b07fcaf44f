/* One set of options serves every job. Options are set by name, and their names are the flags of
 * the command line without the dashes.
 *
 * A call ignores the options that belong to other jobs, so one set can serve to read a grid,
 * partition it and draw the plan. Wherever a call takes options, NULL means the defaults. */
#ifndef TOROID_OPTIONS_H
#define TOROID_OPTIONS_H

#include "toroid/base.h"

/* A set of options starts with every option at its default. */
typedef struct toroid_options toroid_options;

/* Makes a set of options. */
TOROID_API toroid_status toroid_options_new(toroid_options **options, toroid_error *error);

/* Frees a set of options. Like every call that frees, it accepts NULL. */
TOROID_API void toroid_options_free(toroid_options *options);

/* Sets an option from text, written as on the command line; a switch takes "1" or "0". A NULL
 * value restores the default. An unknown name or a bad value leaves `options` as it was. For a list
 * in a file, call toroid_options_read_list. */
TOROID_API toroid_status toroid_options_set(toroid_options *options, const char *name,
                                            const char *value, toroid_error *error);

/* Sets a switch, or an option that takes a number, from an integer. */
TOROID_API toroid_status toroid_options_set_int(toroid_options *options, const char *name,
                                                int64_t value, toroid_error *error);

/* Sets an option that takes a number. */
TOROID_API toroid_status toroid_options_set_real(toroid_options *options, const char *name,
                                                 double value, toroid_error *error);
/* Sets an option that takes several numbers, such as "speeds" or "halo". The values are copied. */
TOROID_API toroid_status toroid_options_set_list(toroid_options *options, const char *name,
                                                 const double *values, int64_t count,
                                                 toroid_error *error);

/* Sets an option that takes several numbers from a text file that lists them. Once "nodes" is set,
 * a file for "busy" may list host names instead, which are added to "busy-hosts". */
TOROID_API toroid_status toroid_options_read_list(toroid_options *options, const char *name,
                                                  const char *path, toroid_error *error);

/* Reads back an option that takes a word or a text, such as "effort". The result is the value that
 * was set, or else the default, or NULL where the job works the default out. It lives until the
 * option is set again or the options are freed. */
TOROID_API toroid_status toroid_options_get_text(const toroid_options *options, const char *name,
                                                 const char **value, toroid_error *error);

/* Reads back an option that takes one or several numbers, or a switch as 1 or 0. The result is the
 * value that was set, or else the default, or no number where the job works the default out.
 * `count`, unless NULL, receives how many there are. With NULL `values` the call only counts;
 * otherwise more than `capacity` numbers is an error. */
TOROID_API toroid_status toroid_options_get_list(const toroid_options *options, const char *name,
                                                 double *values, int64_t capacity, int64_t *count,
                                                 toroid_error *error);

/* Describes option number `index` of a job such as "partition", and returns NULL past the last
 * option. The job "" has the options of all jobs. `field` is "name", "value" (how to write one,
 * which is empty for a switch), "default" (empty where the help explains it), "group", "help" or
 * "jobs" (those that take it, separated by "|"). It may also be one of these traits, for which the
 * result is "1" or "0":
 *
 *   "per-axis"      it has an item for each axis of the grid
 *   "file"          its value may name a file
 *   "reading"       it acts when a grid is read, and not later
 *   "dialect"       it says how a text file is written
 *   "reread"        it is needed again to read a new grid as a plan's grid was read
 *   "carried"       it carries over from a partition to its rebalanced successor
 *   "nodes"         it is a set of nodes, whose items may be ranges such as 4-7
 *   "names"         it is a list of names
 *   "pairs"         its numbers come in pairs
 *   "repeats"       it lists whole numbers, in which 3x0 stands for 0,0,0
 *   "may-be-empty"  a file with no items leaves it unset
 *   "unrecorded"    plans leave it out, since it cannot change them
 *   "machine"       it acts when a machine is made, so a partition records it with its machine */
TOROID_API const char *toroid_option_info(const char *job, int64_t index, const char *field);

/* This is the state of a search. It is valid only during the callback. */
typedef struct toroid_progress toroid_progress;

/* The callback is called about ten times a second, on the thread that called the job. Return
 * nonzero to end the search. The job then returns the best plan so far, with a bound that still
 * holds. */
typedef int (*toroid_progress_fn)(const toroid_progress *progress, void *user);

/* Sets the callback, and the pointer that it receives. A NULL `report` removes it. */
TOROID_API void toroid_options_set_progress(toroid_options *options, toroid_progress_fn report,
                                            void *user);

/* Returns the seconds since the search began. */
TOROID_API double toroid_progress_seconds(const toroid_progress *progress);

/* Returns the cost of the best plan so far, which is infinite while there is none. */
TOROID_API double toroid_progress_cost(const toroid_progress *progress);

/* Returns the best bound so far. */
TOROID_API double toroid_progress_bound(const toroid_progress *progress);

/* Returns the number of nodes that an exact search has visited. */
TOROID_API int64_t toroid_progress_nodes(const toroid_progress *progress);

#endif
