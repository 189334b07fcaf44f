/* From the words of a command line to operands, flags and the library's options. */
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frame.h"

static const cli_flag plan_flags[] = {
    {"json", "", CLI_PLAIN, "print the plan as JSON, and nothing else"},
    {"output", "FILE", CLI_OUTPUT, "save the plan as JSON"},
    {0},
};

static const cli_flag picture_flags[] = {
    {"picture", "FILE", CLI_OUTPUT, "draw the result, as FILE.svg or FILE.png"},
    {0},
};

static const cli_flag certificate_flags[] = {
    {"certificate", "FILE", CLI_OUTPUT,
     "as --certify, and save the certificate, for verify or toroid-check"},
    {0},
};

static const cli_flag model_flags[] = {
    {"model", "FILE", CLI_INPUT,
     "take the prices from this result of toroid fit, so that costs are seconds; options beside it "
     "win"},
    {0},
};

static void add_flags(cli_call *call, const cli_flag *flags)
{
    for (; flags != NULL && flags->name != NULL; flags++) {
        assert(call->flag_count < CLI_MOST_FLAGS);
        call->flags[call->flag_count++] = flags;
    }
}

void cli_gather_flags(cli_call *call)
{
    add_flags(call, call->job->flags);
    add_flags(call, call->job->takes_model ? model_flags : NULL);
    add_flags(call, call->job->gives_plan ? plan_flags : NULL);
    add_flags(call, call->job->draws ? picture_flags : NULL);
    add_flags(call, call->job->certifies ? certificate_flags : NULL);
    for (int at = 0; at == 0 || call->option_names[at - 1] != NULL; at++) {
        assert(at <= CLI_MOST_OPTIONS);
        call->option_names[at] = toroid_option_info(call->job->name, at, "name");
    }
}

static int flag_named(const cli_call *call, const char *name)
{
    for (int at = 0; at < call->flag_count; at++) {
        if (strcmp(call->flags[at]->name, name) == 0) {
            return at;
        }
    }
    return -1;
}

const char *cli_value(const cli_call *call, const char *name)
{
    const int at = flag_named(call, name);
    return at >= 0 ? call->values[at] : NULL;
}

toroid_status cli_int(cli_call *call, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const char *text = cli_value(call, name);
    if (text == NULL) {
        return TOROID_OK;
    }
    char *end = NULL;
    errno = 0;
    const int64_t number = strtoll(text, &end, 10);
    if (end == text || *end != '\0') {
        return CLI_REFUSE(call, "--%s: \"%.80s\" is not a whole number", name, text);
    }
    if (number < least) {
        return CLI_REFUSE(call, "--%s: %.80s is below the least allowed, %" PRId64, name, text,
                          least);
    }
    if (number > most || errno != 0) {
        return CLI_REFUSE(call, "--%s: %.80s is above the most allowed, %" PRId64, name, text,
                          most);
    }
    *value = number;
    return TOROID_OK;
}

/* The place of an option among the job's, or -1. */
static int option_named(const cli_call *call, const char *name)
{
    for (int at = 0; call->option_names[at] != NULL; at++) {
        if (strcmp(call->option_names[at], name) == 0) {
            return at;
        }
    }
    return -1;
}

const char *cli_next_option(const char *job, const char *trait, int64_t *at)
{
    for (const char *has; (has = toroid_option_info(job, (*at)++, trait)) != NULL;) {
        if (*has == '1') {
            return toroid_option_info(job, *at - 1, "name");
        }
    }
    return NULL;
}

const char *cli_option(const cli_call *call, const char *name)
{
    const int at = option_named(call, name);
    return at >= 0 ? call->given[at] : NULL;
}

/* How to write the value of a flag or an option; NULL if the job has none of that name. */
static const char *form_of(const cli_call *call, const char *name)
{
    const int at = flag_named(call, name);
    return at >= 0 ? call->flags[at]->value
                   : toroid_option_info(call->job->name, option_named(call, name), "value");
}

static const cli_job *job_that_takes(const char *name)
{
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        cli_call other = {.job = *job};
        cli_gather_flags(&other);
        if (form_of(&other, name) != NULL) {
            return *job;
        }
    }
    return NULL;
}

static toroid_status refuse_unknown(cli_call *call, const char *word, const char *name)
{
    const char *job = call->job->name;
    cli_guess guess = {.typed = name};
    for (int at = 0; at < call->flag_count; at++) {
        cli_consider(&guess, call->flags[at]->name);
    }
    for (int at = 0; call->option_names[at] != NULL; at++) {
        cli_consider(&guess, call->option_names[at]);
    }
    const cli_job *other = job_that_takes(name);
    const int length = (int)strcspn(word, "=");
    if (guess.best != NULL && (other == NULL || guess.distance == 0)) {
        return CLI_REFUSE(call, "%s has no option %.*s; did you mean --%s?", job, length, word,
                          guess.best);
    }
    if (other != NULL) {
        return CLI_REFUSE(call, "%s has no option %.*s, which belongs to %s", job, length, word,
                          other->name);
    }
    return CLI_REFUSE(call, "%s has no option %.*s; see toroid %s --help", job, length, word, job);
}

static toroid_status note_input(cli_call *call, const char *path)
{
    if (call->input_count == CLI_MOST_INPUTS) {
        return CLI_REFUSE(call, "more than %d input files are named", CLI_MOST_INPUTS);
    }
    call->inputs[call->input_count++] = path;
    return TOROID_OK;
}

/* Such a value is taken for a faulty list, not for a missing file. */
static bool is_like_a_list(const char *value)
{
    const size_t length = strspn(value, "0123456789.,:xXeE+- ");
    if (value[length] == '\0') {
        return strcmp(value, "-") != 0;
    }
    return memchr(value, ',', length) != NULL && access(value, F_OK) != 0;
}

/* If the last value won, as for other flags, a second --busy would free the nodes of the first. */
static toroid_status refuse_second_list(cli_call *call, int at, const char *value)
{
    static const char *const traits[] = {"nodes", "names", "pairs"};
    const char *first = call->given[at];
    const bool differs = first != NULL && *first != '\0' && strcmp(first, value) != 0;
    for (size_t trait = 0; differs && trait < sizeof traits / sizeof *traits; trait++) {
        if (*toroid_option_info(call->job->name, at, traits[trait]) == '1') {
            return CLI_REFUSE(call, "--%s is given twice; give all its items in one list or file",
                              call->option_names[at]);
        }
    }
    return TOROID_OK;
}

static toroid_status set_option(cli_call *call, const char *name, const char *form,
                                const char *value)
{
    const int at = option_named(call, name);
    CLI_TRY(refuse_second_list(call, at, value));
    call->given[at] = value;
    if (strstr(form, "FILE") != NULL) {
        CLI_TRY(note_input(call, value));
    }
    const toroid_status status = toroid_options_set(call->options, name, value, &call->error);
    const bool unread = status == TOROID_BAD_INPUT && strcmp(form, "LIST|FILE") == 0 &&
                        (!is_like_a_list(value) || strcmp(name, "busy") == 0);
    call->unread[at] = unread;
    return unread ? TOROID_OK : status;
}

/* Last, since a later flag may say how the files are written, or name the nodes. */
static toroid_status read_lists(cli_call *call)
{
    const bool named = cli_option(call, "nodes") != NULL;
    for (int at = 0; at < CLI_MOST_OPTIONS; at++) {
        const char *name = call->option_names[at];
        const char *value = call->given[at];
        if (value == NULL || !call->unread[at]) {
            continue;
        }
        const bool hosts = strcmp(name, "busy") == 0 && strcmp(value, "-") != 0 &&
                           access(value, F_OK) != 0 && (named || !is_like_a_list(value));
        if (hosts && !named) {
            return CLI_REFUSE(call,
                              "--busy: cannot read \"%.80s\": there is no such file, and host "
                              "names need --nodes",
                              value);
        }
        if (hosts && *value == '\0') {
            continue;
        }
        if (hosts && cli_option(call, "busy-hosts") != NULL) {
            return CLI_REFUSE(call, "give the host names to --busy or to --busy-hosts, not both");
        }
        CLI_TRY(hosts || is_like_a_list(value)
                    ? toroid_options_set(call->options, hosts ? "busy-hosts" : name, value,
                                         &call->error)
                    : toroid_options_read_list(call->options, name, value, &call->error));
    }
    return TOROID_OK;
}

/* `value` is NULL for a switch that stands alone. */
static toroid_status set_flag(cli_call *call, const char *name, const char *form, const char *value)
{
    const int at = flag_named(call, name);
    if (at < 0) {
        return set_option(call, name, form, value != NULL ? value : "1");
    }
    if (form[0] == '\0' && value != NULL) {
        return CLI_REFUSE(call, "--%s takes no value", name);
    }
    call->values[at] = value != NULL ? value : "";
    return value != NULL && call->flags[at]->role == CLI_INPUT ? note_input(call, value)
                                                               : TOROID_OK;
}

/* Reads the flag at words[*at], and moves on to its value if that is the next word. */
static toroid_status read_flag(cli_call *call, int count, char **words, int *at)
{
    const char *word = words[*at];
    const bool is_long = word[1] == '-';
    const char *start = word + (is_long ? 2 : 1);
    const char *equals = strchr(start, '=');
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(start, "="), start);
    const bool is_output = !is_long && strcmp(typed, "o") == 0;
    const char *name = is_output ? "output" : typed;
    const char *form = is_long || is_output ? form_of(call, name) : NULL;
    if (form == NULL) {
        return refuse_unknown(call, word, name);
    }
    if (equals != NULL || form[0] == '\0') {
        return set_flag(call, name, form, equals != NULL ? equals + 1 : NULL);
    }
    if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0) {
        return CLI_REFUSE(call, "%s needs a value: %s %s", word, word, form);
    }
    return set_flag(call, name, form, words[++*at]);
}

static toroid_status add_operand(cli_call *call, const char *word)
{
    const cli_job *job = call->job;
    if (call->operand_count == job->most_operands) {
        return CLI_REFUSE(call, "\"%.200s\" is one argument too many; write toroid %s %s", word,
                          job->name, job->usage);
    }
    call->operands[call->operand_count++] = word;
    return note_input(call, word);
}

toroid_status cli_read_arguments(cli_call *call, int count, char **words)
{
    CLI_TRY(toroid_options_new(&call->options, &call->error));
    CLI_TRY(toroid_options_set_int(call->options, "threads", 0, &call->error));
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (flags_ended || words[at][0] != '-' || words[at][1] == '\0') {
            CLI_TRY(add_operand(call, words[at]));
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else {
            CLI_TRY(read_flag(call, count, words, &at));
        }
    }
    const cli_job *job = call->job;
    if (call->operand_count < job->least_operands) {
        return CLI_REFUSE(call, "an argument is missing; write toroid %s %s, or see its --help",
                          job->name, job->usage);
    }
    if (cli_value(call, "certificate") != NULL) {
        CLI_TRY(toroid_options_set_int(call->options, "certify", 1, &call->error));
    }
    CLI_TRY(read_lists(call));
    const char *model = cli_value(call, "model");
    if (model == NULL) {
        return TOROID_OK;
    }
    CLI_TRY(toroid_plan_load(model, &call->model, &call->error));
    return toroid_options_use_model(call->options, call->model, &call->error);
}
