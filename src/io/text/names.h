/* The names of hosts and of rows, and Slurm's way to abbreviate them. */
#ifndef TRD_IO_NAMES_H
#define TRD_IO_NAMES_H

#include "base/names.h"
#include "io/text/words.h"
#include "toroid/options.h"

/* As trd_names_intern, but refuses more names than any machine has. */
toroid_status trd_names_add(trd_names *names, trd_span name, int32_t *number, toroid_error *error);

/* Adds the names of a list such as "n[01-04,07],rack[1-2]-gpu[0-3]", and refuses a repeated one
 * unless `repeats` lets it count once. */
toroid_status trd_names_expand(trd_names *names, trd_span list, bool repeats, toroid_error *error);

/* If the names are different numbers, each after the same word or none, `*order` lists them from
 * the least up, and `*gaps` tells whether a number between them is left out. Else it is NULL. */
toroid_status trd_order_by_number(const trd_names *names, int32_t **order, bool *gaps,
                                  toroid_error *error);

/* Whether a launcher's file or a shell would read `name` as one host and nothing more. */
bool trd_is_host_name(const char *name);

toroid_status trd_check_host_name(const char *name, toroid_error *error);

/* The hosts that the option "nodes" names; none if it is not set, or is "all". */
toroid_status trd_nodes_option(const toroid_options *options, trd_names *hosts,
                               toroid_error *error);

#endif
