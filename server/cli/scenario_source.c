#include "cli/scenario_source.h"

#include <errno.h>
#include <strings.h>

#include "apis/apis.h"
#include "base/read.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "scenario/builtin.h"

const struct setup unreachable_setup = {
    .apis = all_apis, .endpoint = {"http://127.0.0.1:7223", "https://127.0.0.1:7223", "/"}};

const char *scenario_source_builtin(const char *name, const char *what)
{
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++)
        if (strcasecmp(builtin->name, name) == 0)
            return builtin->text;
    json_t *known = json_array();
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++)
        json_array_append_new(known, json_string(builtin->name));
    struct problem problem = {0};
    problem_unknown(&problem, NULL, what, name, known);
    complain("%s", problem.message);
    free(problem.message);
    json_decref(known);
    return NULL;
}

char *scenario_source_description(const char *text)
{
    struct problem problem = {0};
    struct node *root = node_parse(text, strlen(text), &problem);
    const char *description = read_text(node_get(root, "description"), &problem);
    char *copy = xstrdup(description != NULL ? description : "");
    node_free(root);
    free(problem.message);
    return copy;
}

bool scenario_source_read(const char *name, struct buffer *text)
{
    if (name == NULL)
        buffer_add(text, "{}");
    if (name == NULL || file_read(name, SCENARIO_MAX_SIZE, text))
        return true;
    if (errno == EFBIG) {
        complain("%s: a scenario is at most %d MiB", name, SCENARIO_MAX_SIZE >> 20);
        return false;
    }
    /* A folder may well be named after the scenario that is run on it. */
    if ((errno != ENOENT && errno != EISDIR) || strpbrk(name, "/.") != NULL) {
        complain("cannot read %s: %s", name, strerror(errno));
        return false;
    }
    const char *builtin = scenario_source_builtin(name, "file or built-in scenario");
    if (builtin != NULL)
        buffer_add(text, builtin);
    return builtin != NULL;
}

void scenario_source_report(const char *name, struct problem *problem)
{
    name = problem->file != NULL ? problem->file : name;
    complain("%s:%d: %s", name != NULL ? name : "scenario", problem->line, problem->message);
    free(problem->message);
    problem->message = NULL;
}
