#include "base/option_value.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"

static bool is_list(const trd_option *option)
{
    return option->kind == TRD_INTS || option->kind == TRD_REALS;
}

/* Their items may be ranges, as a summary prints them; and "3x5" is not two nodes. */
static bool is_set_of_nodes(const trd_option *option)
{
    return option->traits & TRD_TRAIT_NODES;
}

/* As in a shape such as "8x4". In a list with an item for each processor, "x" repeats. */
static bool x_separates(const trd_option *option)
{
    return option->kind == TRD_INTS && !(option->traits & (TRD_TRAIT_NODES | TRD_TRAIT_REPEATS));
}

/* Reads "FIRST-LAST". */
static bool parse_range(const char *text, size_t length, int64_t *count, double *value)
{
    const char *dash = memchr(text, '-', length);
    const size_t before = dash != NULL ? (size_t)(dash - text) : 0;
    int64_t first = 0;
    int64_t last = 0;
    if (before == 0 || !trd_parse_int(text, before, &first) ||
        !trd_parse_int(dash + 1, length - before - 1, &last) || last < first) {
        return false;
    }
    *count = TRD_MIN(last - first, TRD_LONGEST_LIST) + 1;
    *value = (double)first;
    return true;
}

bool trd_option_item(const trd_option *option, const char *text, size_t length, trd_item *item)
{
    for (; length > 0 && text[0] == ' '; length--) {
        text++;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    *item = (trd_item){.count = 1, .step = is_set_of_nodes(option)};
    if (is_set_of_nodes(option)) {
        return parse_range(text, length, &item->count, &item->first) ||
               trd_parse_real(text, length, &item->first);
    }
    const char *times = x_separates(option) ? NULL : memchr(text, 'x', length);
    if (times == NULL) {
        return trd_parse_real(text, length, &item->first);
    }
    const size_t before = (size_t)(times - text);
    return trd_parse_int(text, before, &item->count) && item->count >= 1 &&
           trd_parse_real(times + 1, length - before - 1, &item->first);
}

static toroid_status refuse_text(const trd_option *option, const char *text, toroid_error *error)
{
    const char *form = option->kind == TRD_SWITCH ? "0|1" : option->value;
    return TRD_REFUSE(error, "--%s: cannot read \"%.80s\" as %s; write --%s %s", option->name, text,
                      is_list(option) ? "a list of numbers" : "a number", option->name, form);
}

toroid_status trd_option_parse(const trd_option *option, const char *text, trd_pool *pool,
                               trd_list *numbers, toroid_error *error)
{
    const char *of_ints = x_separates(option) ? ",xX" : ",";
    const char *separators = option->kind == TRD_INTS ? of_ints : is_list(option) ? ",:" : "";
    double *values = NULL;
    int64_t count = 0;
    int64_t capacity = 0;
    for (const char *item = text;; item++) {
        const size_t length = strcspn(item, separators);
        trd_item read;
        if (!trd_option_item(option, item, length, &read) || (read.count > 1 && !is_list(option))) {
            return refuse_text(option, text, error);
        }
        if (read.count > TRD_LONGEST_LIST - count) {
            return TRD_REFUSE(error, "--%s: the list passes the limit of %d numbers", option->name,
                              TRD_LONGEST_LIST);
        }
        values = trd_pool_grow(pool, values, &capacity, count + read.count, sizeof *values);
        TRD_TRY(trd_pool_check(pool, "an option", error));
        for (int64_t at = 0; at < read.count; at++) {
            values[count++] = read.first + (double)at * read.step;
        }
        item += length;
        if (*item == '\0') {
            break;
        }
    }
    *numbers = (trd_list){values, count};
    return TOROID_OK;
}

static toroid_status check_number(const trd_option *option, double value, toroid_error *error)
{
    const bool whole = option->kind != TRD_REAL && option->kind != TRD_REALS;
    const trd_digits given = trd_format_real(value);
    if (!isfinite(value) || (whole && value != floor(value))) {
        return TRD_REFUSE(error, "%s is not a %s number", given.text, whole ? "whole" : "finite");
    }
    if (value < option->least) {
        return TRD_REFUSE(error, "%s is below the least allowed, %s", given.text,
                          trd_format_real(option->least).text);
    }
    if (value > option->most) {
        return TRD_REFUSE(error, "%s is above the most allowed, %s", given.text,
                          trd_format_real(option->most).text);
    }
    return TOROID_OK;
}

toroid_status trd_option_check(const trd_option *option, trd_list numbers, toroid_error *error)
{
    if (option->kind == TRD_CHOICE || option->kind == TRD_TEXT) {
        return TRD_REFUSE(error, "--%s takes text (%s), not a number", option->name, option->value);
    }
    if (numbers.count < 1 || (numbers.count > 1 && !is_list(option))) {
        return TRD_REFUSE(error, "--%s takes %s number, not %" PRId64, option->name,
                          is_list(option) ? "at least one" : "one", numbers.count);
    }
    for (int64_t at = 0; at < numbers.count; at++) {
        if (check_number(option, numbers.values[at], error) == TOROID_OK) {
            continue;
        }
        if (numbers.count > 1) {
            trd_prefix_message(error, "item %" PRId64, at);
        }
        trd_prefix_message(error, "--%s", option->name);
        return TOROID_BAD_INPUT;
    }
    return TOROID_OK;
}
