#include <malloc.h>
#include <signal.h>
#include <stdio.h>

#include "base/read.h"
#include "base/text.h"
#include "cli/complete.h"
#include "cli/envtest/programs.h"
#include "cli/manifest_files.h"
#include "cli/manual.h"
#include "cli/options.h"

static const struct command *const commands[] = {
    &run_command,          &serve_command,     &explore_command, &envtest_command,
    &check_broker_command, &scenarios_command, &check_command,   &schema_command};

static void print_help(FILE *out)
{
    fputs("Raceway stands in for AWS ELB, the Kubernetes API and an Open Service Broker,\n"
          "and makes a chosen race happen on every run.\n\n",
          out);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(out, "  raceway %s %s\n      %.*s\n", commands[i]->name, commands[i]->usage,
                (int)strcspn(commands[i]->summary, "\n"), commands[i]->summary);
    fputs("\nSee \"raceway COMMAND --help\" for options, and \"raceway --version\".\n", out);
}

static int run(const struct command *command, char **arguments)
{
    struct options options;
    enum parsed parsed = options_parse(command, arguments, &options);
    if (parsed == PARSED_OPTIONS &&
        (options.overrides.manifests = manifest_files_read(options.manifests)) == NULL)
        parsed = PARSED_BADLY;
    int status = parsed == PARSED_BADLY ? EXIT_OWN_ERROR : EXIT_SUCCESS;
    if (parsed == PARSED_HELP)
        options_print_help(command);
    else if (parsed == PARSED_OPTIONS)
        status = command->run(&options);
    options_free(&options);
    return status;
}

static int refuse_command(const char *name)
{
    json_t *known = json_array();
    for (size_t i = 0; i < COUNT(commands); i++)
        json_array_append_new(known, json_string(commands[i]->name));
    struct problem problem = {0};
    problem_unknown(&problem, NULL, "command", name, known);
    complain("%s", problem.message);
    free(problem.message);
    json_decref(known);
    return EXIT_OWN_ERROR;
}

int main(int count, char **arguments)
{
    signal(SIGPIPE, SIG_IGN);
    json_set_alloc_funcs(xmalloc, free);
    /* Freeing a large store is twice as quick if chunks merge while they are still in the cache. */
    mallopt(M_MXFAST, 0);
    if (count < 2) {
        print_help(stderr);
        return EXIT_OWN_ERROR;
    }
    const char *name = arguments[1];
    if (text_is(name, "--help") || text_is(name, "-h") || text_is(name, "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (text_is(name, "--version")) {
        puts("raceway " RACEWAY_VERSION);
        return EXIT_SUCCESS;
    }
    if (text_is(name, "--manual"))
        return manual_print(commands, COUNT(commands));
    if (text_is(name, ENVTEST_ETCD_WORD))
        return envtest_run_etcd(arguments + 2);
    if (text_is(name, ENVTEST_APISERVER_WORD))
        return envtest_run_apiserver(arguments + 2);
    if (text_is(name, guard_command.name))
        return run(&guard_command, arguments + 2);
    if (text_is(name, "--complete"))
        return complete_print(commands, COUNT(commands), arguments + 2);
    for (size_t i = 0; i < COUNT(commands); i++)
        if (text_is(name, commands[i]->name))
            return run(commands[i], arguments + 2);
    return refuse_command(name);
}
