#include "cli/options.h"

#include <stdio.h>

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define FIELD(name) offsetof(struct options, name)

static const struct option_row table[] = {
    {"--scenario", "SCENARIO", OPTION_TEXT, FIELD(scenario), 0, 0,
     "a file, or the name of a built-in scenario"},
    {"--repeat", "N", OPTION_NUMBER, FIELD(repeat), 1, 1000000,
     "run N times, each on a fresh server and in a scratch copy"},
    {"--scratch", NULL, OPTION_FLAG, FIELD(scratch), 0, 0, "run in a scratch copy of this folder"},
    {"--expect-failure", "TEXT", OPTION_TEXT, FIELD(expect_failure), 0, 0,
     "succeed only if the run fails and prints TEXT"},
    {"--report", "DIR", OPTION_TEXT, FIELD(report), 0, 0,
     "write verdict.json and journal.jsonl into DIR"},
    {"--timeout", "DURATION", OPTION_DURATION, FIELD(timeout_ms), 0, 0,
     "end the command after this long"},
    {"--allow-host", "HOST", OPTION_TEXTS, FIELD(allowed_hosts), 0, 0,
     "let clients reach HOST directly; may be repeated"},
    {"--out", "DIR", OPTION_TEXT, FIELD(out), 0, 0,
     "where the findings go; default a new temporary folder"},
    {"--jobs", "N", OPTION_NUMBER, FIELD(jobs), 1, 256, "make N runs at a time; default 1"},
    {"--max-runs", "N", OPTION_NUMBER, FIELD(max_runs), 2, 1000000,
     "stop after N runs in all, and say what was left untried"},
    {"--shard", "I/N", OPTION_TEXT, FIELD(shard), 0, 0, "do part I of N; count from 0 or from 1"},
    {"--accept", "FILE", OPTION_TEXT, FIELD(accept), 0, 0,
     "known findings, a name on each line, which fail nothing"},
    {"--port", "N", OPTION_NUMBER, FIELD(port), 0, 65535, "default 7223; 0 picks a free port"},
    {"--bind", "ADDRESS", OPTION_TEXT, FIELD(bind), 0, 0,
     "default 127.0.0.1; beyond loopback, the control API needs a token"},
    {"--dir", "DIR", OPTION_TEXT, FIELD(dir), 0, 0,
     "where env, kubeconfig and ca.pem go; default a temporary folder"},
    {"--seed", "N", OPTION_NUMBER, FIELD(overrides.seed), 0, INT64_MAX,
     "replaces the scenario's seed, which ids and draws derive from"},
    {"--lag", "DURATION", OPTION_DURATION, FIELD(overrides.lag_ms), 0, 0,
     "every write propagates this late"},
    {"--conflict-on-duplicate", NULL, OPTION_FLAG, FIELD(overrides.conflict_on_duplicate), 0, 0,
     "a repeated create gets its API's conflict error"},
};

const struct option_row *options_find(const char *name)
{
    for (size_t i = 0; i < COUNT(table); i++)
        if (text_is(table[i].name, name))
            return &table[i];
    return NULL;
}

/* Values are read as a scenario's are, so both take the same forms and give the same messages. */
static void set_option(const struct option_row *row, char *value, struct options *options,
                       struct problem *problem)
{
    void *field = (char *)options + row->offset;
    const struct node node = {.type = NODE_SCALAR, .key = (char *)row->name, .text = value};
    if (row->type == OPTION_FLAG && value != NULL)
        problem_at(problem, NULL, "%s takes no value", row->name);
    else if (row->type == OPTION_FLAG)
        *(bool *)field = true;
    else if (value == NULL || *value == '\0')
        problem_at(problem, NULL, "%s needs a value: %s %s", row->name, row->name, row->value);
    else if (row->type == OPTION_TEXT)
        *(const char **)field = value;
    else if (row->type == OPTION_TEXTS)
        json_array_append_new(*(json_t **)field, json_string_nocheck(value));
    else if (row->type == OPTION_NUMBER)
        *(int64_t *)field = read_integer(&node, row->min, row->max, 0, problem);
    else
        *(int64_t *)field = read_duration(&node, 0, problem);
    options->overrides.has_seed |= field == &options->overrides.seed;
}

/* Returns how many arguments it has used. */
static int parse_option(const struct command *command, char **arguments, struct options *options,
                        struct problem *problem)
{
    char *equals = strchr(arguments[0], '=');
    char *name = xstrndup(arguments[0], strcspn(arguments[0], "="));
    json_t *known = value_from_texts(command->options);
    const struct option_row *row = value_has_text(known, name) ? options_find(name) : NULL;
    bool separate = row != NULL && row->type != OPTION_FLAG && equals == NULL &&
                    arguments[1] != NULL && !text_is(arguments[1], "--");
    if (row == NULL)
        problem_unknown(problem, NULL, "option", name, known);
    else if (separate)
        set_option(row, arguments[1], options, problem);
    else
        set_option(row, equals != NULL ? equals + 1 : NULL, options, problem);
    json_decref(known);
    free(name);
    return 1 + separate;
}

enum parsed options_parse(const struct command *command, char **arguments, struct options *options)
{
    *options =
        (struct options){.port = -1, .allowed_hosts = json_array(), .operands = json_array()};
    struct problem problem = {0};
    const char *hint = command->takes_command ? "; put -- before the command to run" : "";
    bool only_operands = false;
    while (*arguments != NULL && options->command == NULL && problem.message == NULL) {
        const char *argument = *arguments;
        if (only_operands || argument[0] != '-') {
            if (json_array_size(options->operands) == command->max_operands)
                problem_at(&problem, NULL, "unexpected argument \"%s\"%s", argument, hint);
            json_array_append_new(options->operands, json_string_nocheck(*arguments++));
        } else if (text_is(argument, "--help") || text_is(argument, "-h")) {
            return PARSED_HELP;
        } else if (text_is(argument, "--")) {
            only_operands = true;
            options->command = command->takes_command ? arguments + 1 : NULL;
            arguments++;
        } else {
            arguments += parse_option(command, arguments, options, &problem);
        }
    }
    if (command->takes_command && (options->command == NULL || *options->command == NULL))
        problem_at(&problem, NULL, "no command to run%s", hint);
    if (problem.message == NULL)
        return PARSED_OPTIONS;
    complain("%s\nusage: raceway %s %s", problem.message, command->name, command->usage);
    free(problem.message);
    return PARSED_BADLY;
}

void options_free(struct options *options)
{
    json_decref(options->allowed_hosts);
    json_decref(options->operands);
}

void options_print_help(const struct command *command)
{
    printf("usage: raceway %s %s\n\n%s\n", command->name, command->usage, command->summary);
    for (const char *const *name = command->options; *name != NULL; name++) {
        const struct option_row *row = allocated((void *)options_find(*name));
        printf("%s  %s %-*s %s\n", name == command->options ? "\n" : "", row->name,
               24 - (int)strlen(row->name), row->value != NULL ? row->value : "", row->help);
    }
}
