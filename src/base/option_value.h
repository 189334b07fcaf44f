/* Parsing and checking the value of one option. */
#ifndef TRD_BASE_OPTION_VALUE_H
#define TRD_BASE_OPTION_VALUE_H

#include "base/options.h"

/* Of a list that is read from text. */
enum { TRD_LONGEST_LIST = 1 << 22 };

/* `count` numbers, from `first` on. */
typedef struct trd_item {
    int64_t count;
    double first;
    double step;
} trd_item;

/* Reads one item of a list: a number, "FIRST-LAST" for a set of nodes, or else "REPEATSxVALUE". */
bool trd_option_item(const trd_option *option, const char *text, size_t length, trd_item *item);

/* Reads the numbers of a switch, number or list into `pool`. */
toroid_status trd_option_parse(const trd_option *option, const char *text, trd_pool *pool,
                               trd_list *numbers, toroid_error *error);

/* Checks how many numbers there are, their range, and that they are whole where they must be. */
toroid_status trd_option_check(const trd_option *option, trd_list numbers, toroid_error *error);

#endif
