#include "support/check.h"

#include <stdio.h>
#include <string.h>

void check_status(toroid_status found, toroid_status expected, const toroid_error *error,
                  const char *words, const char *file, int line)
{
    if (found != expected || strstr(error->message, words) == NULL) {
        print_error("expected status %d with \"%s\", got %d with \"%s\"\n", expected, words, found,
                    error->message);
        _fail(file, line);
    }
}

toroid_options *options_of(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    toroid_options *options = NULL;
    assert_ok(toroid_options_new(&options, &error));
    char *rest = NULL;
    for (char *name = strtok_r(text, " ", &rest); name != NULL; name = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(name, '=');
        if (equals != NULL) {
            *equals = '\0';
        }
        assert_ok(toroid_options_set(options, name, equals != NULL ? equals + 1 : "1", &error));
    }
    return options;
}

double number_in(const toroid_plan *plan, const char *name)
{
    double value = 0;
    assert_ok(toroid_plan_get_real(plan, name, &value, &error));
    return value;
}

void set_members(toroid_options *options, const char *name, uint64_t set)
{
    double members[64];
    int count = 0;
    for (int member = 63; member >= 0; member--) {
        members[count] = member;
        count += (int)(set >> member & 1);
    }
    if (count > 0) {
        assert_ok(toroid_options_set_list(options, name, members, count, &error));
    }
}
