/* A job's own flags and the library's options for it, as one list. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "frame.h"

static cli_entry entry_of(const cli_flag *flag, const char *fallback)
{
    cli_entry entry = {.name = flag->name, .value = flag->value};
    entry.names_file = flag->role != CLI_PLAIN || strstr(flag->value, "FILE") != NULL;
    if (flag->value[0] != '\0' && fallback[0] != '\0') {
        snprintf(entry.help, sizeof entry.help, "%s (default %s)", flag->help, fallback);
    } else {
        snprintf(entry.help, sizeof entry.help, "%s", flag->help);
    }
    return entry;
}

static bool is_in_group(const char *job, int64_t index, const char *group)
{
    return strcmp(toroid_option_info(job, index, "group"), group) == 0;
}

/* Adds the group of option `first`, unless an earlier option belongs to it too. */
static void add_group(const char *job, int64_t first, cli_entry *entries, int *count)
{
    const char *group = toroid_option_info(job, first, "group");
    for (int64_t at = 0; at < first; at++) {
        if (is_in_group(job, at, group)) {
            return;
        }
    }
    for (int64_t at = first; toroid_option_info(job, at, "name") != NULL; at++) {
        if (is_in_group(job, at, group)) {
            const cli_flag flag = {toroid_option_info(job, at, "name"),
                                   toroid_option_info(job, at, "value"), CLI_PLAIN,
                                   toroid_option_info(job, at, "help")};
            assert(*count < CLI_MOST_ENTRIES);
            entries[*count] = entry_of(&flag, toroid_option_info(job, at, "default"));
            entries[(*count)++].heading = at == first ? group : NULL;
        }
    }
}

int cli_list_entries(const cli_job *job, cli_entry entries[CLI_MOST_ENTRIES])
{
    static const cli_flag help = {"help", "", CLI_PLAIN, "describe the job and its options"};
    cli_call call = {.job = job};
    cli_gather_flags(&call);
    int count = 0;
    for (; count < call.flag_count; count++) {
        entries[count] = entry_of(call.flags[count], "");
    }
    entries[count++] = entry_of(&help, "");
    entries[0].heading = "Options";
    for (int64_t at = 0; toroid_option_info(job->name, at, "name") != NULL; at++) {
        add_group(job->name, at, entries, &count);
    }
    return count;
}
