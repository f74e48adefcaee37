#include "cli/manual.h"

#include <stdio.h>

#include "cli/options.h"
#include "cli/scenario_source.h"
#include "scenario/builtin.h"

/* The sections that follow those made here. */
extern const char embedded_cli_manual_roff[];

/* Prints plain text as roff, after `request`. Blank lines start paragraphs. */
static void print_text(const char *request, const char *text)
{
    fputs(request, stdout);
    for (const char *at = text; *at != '\0'; at++) {
        bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && *at == '\n')
            fputs(".PP", stdout);
        else if (starts_line && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);
        if (*at == '\\' || *at == '-')
            putchar('\\');
        putchar(*at == '\\' ? 'e' : *at);
    }
    putchar('\n');
}

static void print_command(const struct command *command)
{
    print_text(".SS raceway ", command->name);
    print_text("", command->summary);
    for (const char *const *name = command->options; *name != NULL; name++) {
        const struct option_row *row = options_find(*name);
        char *tag = xasprintf("%s \" %s\"", row->name, row->value != NULL ? row->value : "");
        print_text(".TP\n.BI ", tag);
        free(tag);
        print_text("", row->help);
    }
}

int manual_print(const struct command *const *commands, size_t count)
{
    puts(".TH RACEWAY 1 \"\" \"Raceway " RACEWAY_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n.SH NAME\n"
         "raceway \\- make a race in a cloud API happen on every run\n"
         ".SH SYNOPSIS");
    for (size_t i = 0; i < count; i++) {
        print_text(".B raceway ", commands[i]->name);
        if (*commands[i]->usage != '\0')
            print_text("", commands[i]->usage);
        puts(".br");
    }
    puts(".BR raceway \" \\-\\-help | \\-\\-version\"\n.SH COMMANDS");
    for (size_t i = 0; i < count; i++)
        print_command(commands[i]);
    puts(".SH BUILT-IN SCENARIOS");
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        char *description = scenario_source_description(builtin->text);
        print_text(".TP\n.B ", builtin->name);
        print_text("", description);
        free(description);
    }
    fputs(embedded_cli_manual_roff, stdout);
    return EXIT_SUCCESS;
}
