#include "io/text/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "base/number.h"
#include "base/options.h"

#define BETWEEN_NAMES ", \t\r\n"

enum { MOST_NAMES = 1 << 21, LONGEST_NAME = 253, MOST_DIGITS = 15 };

static toroid_status check_count(double count, toroid_error *error)
{
    return count > MOST_NAMES ? TRD_REFUSE(error, "there are more than %d names", MOST_NAMES)
                              : TOROID_OK;
}

toroid_status trd_names_add(trd_names *names, trd_span name, int32_t *number, toroid_error *error)
{
    TRD_TRY(trd_names_intern(names, name, number, error));
    return check_count(names->count, error);
}

toroid_status trd_order_by_number(const trd_names *names, int32_t **order, bool *gaps,
                                  toroid_error *error)
{
    *order = NULL;
    *gaps = false;
    int64_t *keys = TRD_NEW(names->pool, names->count, int64_t);
    int32_t *sorted = TRD_NEW(names->pool, names->count, int32_t);
    TRD_TRY(trd_pool_check(names->pool, "the labels", error));
    for (int32_t at = 0; at < names->count; at++) {
        const size_t word = strcspn(names->name[0], "0123456789");
        const bool alike = strncmp(names->name[at], names->name[0], word) == 0;
        const int64_t number =
            alike ? trd_number_after(trd_span_of(names->name[at] + word), "") : -1;
        if (number < 0) {
            return TOROID_OK;
        }
        keys[at] = number * MOST_NAMES + at;
    }
    qsort(keys, (size_t)names->count, sizeof *keys, trd_compare_int64);
    for (int32_t at = 0; at < names->count; at++) {
        const int64_t step = at > 0 ? keys[at] / MOST_NAMES - keys[at - 1] / MOST_NAMES : 1;
        if (step == 0) {
            return TOROID_OK;
        }
        *gaps |= step > 1;
        sorted[at] = (int32_t)(keys[at] % MOST_NAMES);
    }
    *order = names->count > 0 ? sorted : NULL;
    return TOROID_OK;
}

typedef struct expansion {
    trd_names *names;
    bool repeats;
    trd_span item; /* such as "n[01-04,07]" */
    char name[LONGEST_NAME + MOST_DIGITS + 2];
} expansion;

typedef struct name_range {
    int64_t first;
    int64_t last;
    int width; /* of the first number, as written */
} name_range;

static int read_digits(trd_span item, int64_t *at, int64_t *value)
{
    int digits = 0;
    for (*value = 0; *at < item.length && trd_is_digit(item.start[*at]) && digits < MOST_DIGITS;
         digits++) {
        *value = 10 * *value + (item.start[(*at)++] - '0');
    }
    return digits;
}

/* Leaves `at` on the comma or bracket that follows. */
static toroid_status read_range(trd_span item, int64_t *at, name_range *found, toroid_error *error)
{
    found->width = read_digits(item, at, &found->first);
    found->last = found->first;
    bool sound = found->width > 0;
    if (*at < item.length && item.start[*at] == '-') {
        ++*at;
        sound &= read_digits(item, at, &found->last) > 0;
    }
    if (!sound || *at == item.length || (item.start[*at] != ',' && item.start[*at] != ']')) {
        return TRD_REFUSE(error, "\"%s\" is no list of names, as n[01-04,07] is",
                          trd_quote(item).text);
    }
    if (found->last < found->first || found->last - found->first >= MOST_NAMES) {
        return TRD_REFUSE(error, "in \"%s\", the range %" PRId64 "-%" PRId64 " %s",
                          trd_quote(item).text, found->first, found->last,
                          found->last < found->first ? "runs backwards" : "is too long");
    }
    return TOROID_OK;
}

static toroid_status add_new(expansion *e, int length, toroid_error *error)
{
    const trd_span name = {e->name, length};
    int32_t number = 0;
    if (!e->repeats && trd_names_find(e->names, name) >= 0) {
        return TRD_REFUSE(error, "\"%s\" is listed twice", trd_quote(name).text);
    }
    return trd_names_add(e->names, name, &number, error);
}

/* Continues a name of `length` characters with the item from `at` on. Each call lengthens the name,
 * which bounds the recursion. */
static toroid_status expand_from(expansion *e, int64_t at, int length, toroid_error *error)
{
    const trd_span item = e->item;
    while (at < item.length && item.start[at] != '[' && length <= LONGEST_NAME) {
        e->name[length++] = item.start[at++];
    }
    if (length > LONGEST_NAME) {
        return TRD_REFUSE(error, "the name \"%s\" is too long", trd_quote(item).text);
    }
    if (at == item.length) {
        return add_new(e, length, error);
    }
    const char *close = memchr(item.start + at, ']', (size_t)(item.length - at));
    if (close == NULL) {
        return TRD_REFUSE(error, "\"%s\" lacks a \"]\"", trd_quote(item).text);
    }
    while (item.start[at++] != ']') {
        name_range numbers;
        TRD_TRY(read_range(item, &at, &numbers, error));
        for (int64_t number = numbers.first; number <= numbers.last; number++) {
            const int digits =
                trd_format(e->name + length, MOST_DIGITS + 1, "%0*" PRId64, numbers.width, number);
            TRD_TRY(expand_from(e, close + 1 - item.start, length + digits, error));
        }
    }
    return TOROID_OK;
}

/* How many names the brackets of a list stand for, up to its first fault. */
static double count_abbreviated(trd_span list)
{
    double total = 0;
    double in_item = 0;
    for (int64_t at = 0; at < list.length; at++) {
        if (list.start[at] == '[') {
            double in_brackets = 0;
            for (name_range numbers; list.start[at] != ']';) {
                at++;
                if (read_range(list, &at, &numbers, NULL) != TOROID_OK) {
                    return total;
                }
                in_brackets += (double)(numbers.last - numbers.first + 1);
            }
            in_item = TRD_MAX(in_item, 1) * in_brackets;
        } else if (strchr(BETWEEN_NAMES, list.start[at]) != NULL) {
            total += in_item;
            in_item = 0;
        }
    }
    return total + in_item;
}

toroid_status trd_names_expand(trd_names *names, trd_span list, bool repeats, toroid_error *error)
{
    TRD_TRY(check_count(names->count + count_abbreviated(list), error));
    int64_t start = 0;
    bool inside = false;
    for (int64_t at = 0; at <= list.length; at++) {
        if (at < list.length && (inside || strchr(BETWEEN_NAMES, list.start[at]) == NULL)) {
            inside = list.start[at] == '[' || (inside && list.start[at] != ']');
            continue;
        }
        expansion e = {
            .names = names, .repeats = repeats, .item = {list.start + start, at - start}};
        if (e.item.length > 0) {
            TRD_TRY(expand_from(&e, 0, 0, error));
        }
        start = at + 1;
    }
    return TOROID_OK;
}

bool trd_is_host_name(const char *name)
{
    const size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return length > 0 && length <= LONGEST_NAME && name[length] == '\0' && name[0] != '-' &&
           name[0] != '.';
}

toroid_status trd_check_host_name(const char *name, toroid_error *error)
{
    if (!trd_is_host_name(name)) {
        return TRD_REFUSE(error,
                          "\"%s\" is no host name: one has only letters, digits, \"_\", and after "
                          "its start \".\" and \"-\"",
                          trd_quote(trd_span_of(name)).text);
    }
    return TOROID_OK;
}

toroid_status trd_nodes_option(const toroid_options *options, trd_names *hosts, toroid_error *error)
{
    const char *list = trd_option_text(options, TRD_OPTION_NODES);
    if (list == NULL || strcmp(list, "all") == 0) {
        return TOROID_OK;
    }
    toroid_status status = trd_names_expand(hosts, trd_span_of(list), false, error);
    if (status == TOROID_OK && hosts->count == 0) {
        status = TRD_REFUSE(error, "the list is empty");
    }
    for (int32_t at = 0; at < hosts->count && status == TOROID_OK; at++) {
        status = trd_check_host_name(hosts->name[at], error);
    }
    if (status != TOROID_OK) {
        trd_prefix_message(error, "--nodes");
    }
    return status;
}
