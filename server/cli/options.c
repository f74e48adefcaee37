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
     "pass only if every rule fires, and the run fails with TEXT"},
    {"--report", "DIR", OPTION_TEXT, FIELD(report), 0, 0,
     "write the verdict, the JUnit file and the other reports into DIR"},
    {"--timeout", "DURATION", OPTION_DURATION, FIELD(timeout_ms), 0, 0,
     "end the command, or give up on a broker's operation, after this long"},
    {"--allow-host", "HOST", OPTION_TEXTS, FIELD(allowed_hosts), 0, 0,
     "let clients reach HOST or HOST:PORT; may be repeated"},
    {"--unguarded", NULL, OPTION_FLAG, FIELD(unguarded), 0, 0,
     "leave out the guard for real hosts and real Terraform state"},
    {"--exclude", "GLOB", OPTION_TEXTS, FIELD(excluded), 0, 0,
     "keep these paths out of scratch copies; may be repeated"},
    {"--fast-forward", NULL, OPTION_FLAG, FIELD(fast_forward), 0, 0,
     "skip the time in which the command is only waiting"},
    {"--real-time", NULL, OPTION_FLAG, FIELD(real_time), 0, 0,
     "do not skip the time in which the command is only waiting"},
    {"--upstream", "API=URL", OPTION_TEXTS, FIELD(upstreams), 0, 0,
     "forward aws or osb calls to a server on loopback; aws=moto starts one"},
    {"--apply", "PATH", OPTION_TEXTS, FIELD(manifests), 0, 0,
     "first apply a Kubernetes manifest, or a folder of them; may be repeated"},
    {"--controller", "COMMAND", OPTION_TEXT, FIELD(controller), 0, 0,
     "also run this shell command, until it has nothing left to do"},
    {"--only", "GLOB", OPTION_TEXTS, FIELD(only), 0, 0,
     "try only the faults or checks with such names; may be repeated"},
    {"--skip", "GLOB", OPTION_TEXTS, FIELD(skip), 0, 0,
     "leave out the faults with such names; may be repeated"},
    {"--plan", "GLOB", OPTION_TEXTS, FIELD(plans), 0, 0,
     "check only the plans with such a name or id; may be repeated"},
    {"--parameters", "FILE", OPTION_TEXT, FIELD(parameters), 0, 0,
     "read parameters for provision, update and bind from this YAML file"},
    {"--api-version", "2.N", OPTION_TEXT, FIELD(api_version), 0, 0,
     "use this version; the default is the newest that the broker accepts"},
    {"--resume", NULL, OPTION_FLAG, FIELD(resume), 0, 0, "go on with the search that --out holds"},
    {"--keep-output", NULL, OPTION_FLAG, FIELD(keep_output), 0, 0,
     "store the command line and its output, which may hold secrets"},
    {"--out", "DIR", OPTION_TEXT, FIELD(out), 0, 0,
     "write the findings into DIR; the default is a new temporary folder"},
    {"--jobs", "N", OPTION_NUMBER, FIELD(jobs), 1, 256, "make N runs at a time; the default is 1"},
    {"--max-runs", "N", OPTION_NUMBER, FIELD(max_runs), 2, 1000000,
     "stop after N runs in all, and say what was left untried"},
    {"--shard", "I/N", OPTION_TEXT, FIELD(shard), 0, 0,
     "do only part I of N parts; you may count from 0 or from 1"},
    {"--accept", "FILE", OPTION_TEXT, FIELD(accept), 0, 0,
     "do not fail for the findings that FILE names, one on each line"},
    {"--port", "N", OPTION_NUMBER, FIELD(port), 0, 65535,
     "listen on this port; the default is 7223, and 0 picks a free one"},
    {"--bind", "ADDRESS", OPTION_TEXT, FIELD(bind), 0, 0,
     "listen on this address; the default is 127.0.0.1"},
    {"--dir", "DIR", OPTION_TEXT, FIELD(dir), 0, 0,
     "write env, kubeconfig and ca.pem into DIR, not a temporary folder"},
    {"--seed", "N", OPTION_NUMBER, FIELD(overrides.seed), 0, INT64_MAX,
     "replace the scenario's seed, which decides ids and random choices"},
    {"--lag", "DURATION", OPTION_DURATION, FIELD(overrides.lag_ms), 0, 0,
     "let readers see each write only after this long"},
    {"--conflict-on-duplicate", NULL, OPTION_FLAG, FIELD(overrides.conflict_on_duplicate), 0, 0,
     "answer a repeated create with the API's conflict error"},
};

const struct option_row *options_find(const char *name)
{
    for (size_t i = 0; i < COUNT(table); i++)
        if (text_is(table[i].name, name))
            return &table[i];
    return NULL;
}

static void *field_of(struct options *options, const struct option_row *row)
{
    return (char *)options + row->offset;
}

/* Values are read as a scenario's are, so both take the same forms and give the same messages. */
static void set_option(const struct option_row *row, char *value, struct options *options,
                       struct problem *problem)
{
    void *field = field_of(options, row);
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

/* In "--report $DIR --scratch" with an empty DIR, --scratch is no folder. A value that does look
 * like this can be given as --option=VALUE. */
static bool looks_like_option(const char *argument)
{
    return text_after(argument, "--") != NULL || text_is(argument, "-h");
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
                    arguments[1] != NULL && !looks_like_option(arguments[1]);
    if (row == NULL)
        problem_unknown(problem, NULL, "option", name, known);
    else if (row->type != OPTION_FLAG && equals == NULL && !separate && arguments[1] != NULL &&
             !text_is(arguments[1], "--"))
        problem_at(
            problem, NULL,
            "%s needs a value, but the option %s follows it; if that is the value, write %s=%s",
            name, arguments[1], name, arguments[1]);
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
    *options = (struct options){.port = -1, .operands = json_array()};
    for (size_t i = 0; i < COUNT(table); i++)
        if (table[i].type == OPTION_TEXTS)
            *(json_t **)field_of(options, &table[i]) = json_array();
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
    for (size_t i = 0; i < COUNT(table); i++)
        if (table[i].type == OPTION_TEXTS)
            json_decref(*(json_t **)field_of(options, &table[i]));
    json_decref(options->operands);
    json_decref(options->overrides.manifests);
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
