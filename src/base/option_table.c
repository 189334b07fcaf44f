#include "base/option_table.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#include "toroid/options.h"

#define GRID_JOBS "partition|sweep|score"
#define CUTTING_JOBS "partition|sweep"
#define SEARCHING_JOBS "partition|sweep|score|shape|place|tile|decycle"

#define MACHINE_JOBS "place|machine"
#define PLACING_JOBS MACHINE_JOBS "|partition|score"
#define TEXT_JOBS GRID_JOBS "|" MACHINE_JOBS "|shape|tile|decycle"

#define CODE "The code"
#define INPUT "Reading the grid"
#define MACHINE "The machine"
#define GRAPH "Reading the graph"
#define TEXT "Reading text files"
#define COST "The cost"
#define CLASS "The kind of plan"
#define LIMITS "Constraints"
#define SEARCH "The search"
#define OUTPUT "Output"

enum {
    PER_AXIS = TRD_TRAIT_PER_AXIS,
    NAMES_FILE = TRD_TRAIT_FILE,
    READING = TRD_TRAIT_READING,
    DIALECT = TRD_TRAIT_DIALECT,
    REREAD = TRD_TRAIT_REREAD,
    CARRIED = TRD_TRAIT_CARRIED,
    NODES = TRD_TRAIT_NODES,
    NAMES = TRD_TRAIT_NAMES,
    PAIRS = TRD_TRAIT_PAIRS,
    MAY_BE_EMPTY = TRD_TRAIT_MAY_BE_EMPTY,
    UNRECORDED = TRD_TRAIT_UNRECORDED,
    OF_MACHINE = TRD_TRAIT_MACHINE,
    REPEATS = TRD_TRAIT_REPEATS,
};

/* Each name follows a bar, so the choices start at the second character. */
static const char method_names[] =
#define METHOD(name) "|" #name
#include "base/method_list.inc"
#undef METHOD
    ;

#define ROW(id, name, jobs, group, kind, ...)                                                      \
    {                                                                                              \
        name, jobs, group, kind, id, __VA_ARGS__                                                   \
    }

static const trd_option options[TRD_OPTION_COUNT] = {
#define OPTION(id, ...) ROW(TRD_OPTION_##id, __VA_ARGS__),
#define VARIANT(id, ...)
#include "base/option_list.inc"
#undef OPTION
#undef VARIANT
};

static const trd_option *const table[] = {
#define OPTION(id, ...) &options[TRD_OPTION_##id],
#define VARIANT(id, ...) &(const trd_option)ROW(TRD_OPTION_##id, __VA_ARGS__),
#include "base/option_list.inc"
#undef OPTION
#undef VARIANT
};

const trd_option *trd_option_of(trd_option_id id)
{
    return &options[id];
}

const trd_option *trd_option_named(const char *name)
{
    for (int id = 0; id < TRD_OPTION_COUNT; id++) {
        if (strcmp(options[id].name, name) == 0) {
            return &options[id];
        }
    }
    return NULL;
}

const trd_option *trd_option_of_job(trd_option_id id, const char *job)
{
    for (int row = 0; row < trd_option_count(); row++) {
        if (table[row]->id == id && trd_choice_index(table[row]->jobs, job) >= 0) {
            return table[row];
        }
    }
    return NULL;
}

int trd_option_count(void)
{
    return (int)(sizeof table / sizeof(const trd_option *));
}

const trd_option *trd_option_at(int index)
{
    return table[index];
}

int trd_choice_index(const char *choices, const char *word)
{
    for (int index = 0; *choices != '\0'; index++) {
        const size_t length = strcspn(choices, "|");
        if (length == strlen(word) && strncmp(choices, word, length) == 0) {
            return index;
        }
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static const char *field_of(const trd_option *row, const char *field)
{
    const char *texts[] = {row->name, row->value, row->fallback, row->group, row->help, row->jobs};
    const int text = trd_choice_index("name|value|default|group|help|jobs", field);
    const int trait = trd_choice_index(TRD_TRAIT_WORDS, field);
    if (trait >= 0) {
        return row->traits & 1U << trait ? "1" : "0";
    }
    return text >= 0 ? texts[text] : NULL;
}

const char *toroid_option_info(const char *job, int64_t index, const char *field)
{
    bool takes = false;
    for (int at = 0; at < trd_option_count() && job != NULL && field != NULL; at++) {
        /* Callers ask for every option in turn, and most rows have the jobs of the one before. */
        if (at == 0 || table[at]->jobs != table[at - 1]->jobs) {
            takes = *job == '\0' || trd_choice_index(table[at]->jobs, job) >= 0;
        }
        if (takes && index-- == 0) {
            return field_of(table[at], field);
        }
    }
    return NULL;
}
