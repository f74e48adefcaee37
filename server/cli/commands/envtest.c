#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/envtest/programs.h"
#include "cli/files.h"

#define SCRIPT_MARK "#!/bin/sh\n# Written by \"raceway envtest\".\n"

static const struct {
    const char *name, *word;
} scripts[] = {{"etcd", ENVTEST_ETCD_WORD}, {"kube-apiserver", ENVTEST_APISERVER_WORD}};

static int check_replaceable(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    int status = file_is_replaceable(path, SCRIPT_MARK)
                     ? EXIT_SUCCESS
                     : complain("%s was not written by Raceway; choose another folder", path);
    free(path);
    return status;
}

static int write_script(const char *folder, const char *name, const char *program, const char *word)
{
    struct buffer script = {0};
    buffer_add(&script, SCRIPT_MARK "exec ");
    text_add_quoted(&script, program);
    buffer_printf(&script, " %s \"$@\"\n", word);
    int status = file_write(folder, name, script.data, script.length, 0755)
                     ? EXIT_SUCCESS
                     : complain("cannot write %s/%s: %s", folder, name, strerror(errno));
    buffer_free(&script);
    return status;
}

static int envtest(const struct options *options)
{
    const char *given = json_string_value(json_array_get(options->operands, 0));
    if (given == NULL)
        return complain(
            "name the folder for the two programs, as in \"raceway envtest bin/raceway\"");
    char *folder = folder_make(given) ? realpath(given, NULL) : NULL;
    if (folder == NULL)
        return complain("cannot make %s: %s", given, strerror(errno));
    char *program = realpath("/proc/self/exe", NULL);
    int status = program != NULL ? EXIT_SUCCESS
                                 : complain("cannot find my own program: %s", strerror(errno));
    for (size_t i = 0; i < COUNT(scripts) && status == EXIT_SUCCESS; i++)
        status = check_replaceable(folder, scripts[i].name);
    for (size_t i = 0; i < COUNT(scripts) && status == EXIT_SUCCESS; i++)
        status = write_script(folder, scripts[i].name, program, scripts[i].word);
    if (status == EXIT_SUCCESS)
        puts(folder);
    free(program);
    free(folder);
    return status;
}

const struct command envtest_command = {
    .name = "envtest",
    .usage = "DIR",
    .summary = "Put an etcd and a kube-apiserver into DIR, and print its path.\n"
               "Set KUBEBUILDER_ASSETS to that path, and an envtest suite runs on Raceway.\n\n"
               "The server loads the scenario that RACEWAY_SCENARIO names. When it is stopped, it\n"
               "writes a report into the folder that RACEWAY_REPORT names.",
    .options = (const char *const[]){NULL},
    .max_operands = 1,
    .run = envtest,
};
