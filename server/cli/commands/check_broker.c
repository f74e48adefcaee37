#include <errno.h>

#include "apis/apis.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "cli/files.h"
#include "cli/run/checker_client.h"
#include "cli/run/replay.h"
#include "cli/run/report.h"
#include "report/checker_text.h"
#include "report/verdict.h"

enum { EXIT_BREACH = 1 };

/* The one API that can play a client. */
static const struct api *checking_api(void)
{
    const struct api *const *api = all_apis;
    while ((*api)->proxy == NULL || (*api)->proxy->checker == NULL)
        api++;
    return *api;
}

/* The expectations decide the verdict, and give JUnit a test for each duty. */
static void write_scenario(const struct api_checker *checker, struct buffer *text)
{
    json_t *scenario =
        json_pack("{ss ss s[]}", "description", "raceway check-broker", "seed", "random", "expect");
    checker->list_expectations(json_object_get(scenario, "expect"));
    buffer_truncate(text, 0);
    buffer_add_json(text, scenario);
    json_decref(scenario);
}

static void add_replay(json_t *finding, const struct options *options)
{
    struct buffer command = {0};
    json_t *words = json_pack("[ss O]", "raceway", check_broker_command.name,
                              json_array_get(options->operands, 0));
    json_array_extend(words, json_object_get(finding, "options"));
    if (options->parameters != NULL) {
        json_array_append_new(words, json_string("--parameters"));
        json_array_append_new(words, value_from_bytes(options->parameters));
    }
    ITEM_EACH (word, words) {
        buffer_add(&command, word_index > 0 ? " " : "");
        replay_add_word(json_string_value(word), &command);
    }
    json_object_del(finding, "options");
    json_object_set_new(finding, "replay", value_from_bytes(command.data));
    buffer_free(&command);
    json_decref(words);
}

static int conclude(struct engine *engine, const struct options *options,
                    const struct checker_result *result)
{
    struct world *world = &engine->scenario.world;
    if (world->error != NULL)
        json_array_append_new(result->errors, value_from_bytes(world->error));
    if (json_array_size(result->errors) > 0)
        world_fail(world, "%s", json_string_value(json_array_get(result->errors, 0)));
    else if (json_array_size(result->not_removed) > 0)
        world_fail(world, "not everything that the checks created could be removed");
    engine_conclude(engine);
    json_t *verdict = verdict_of(engine);
    json_object_update_new(verdict,
                           json_pack("{sI sO sO}", "checks", (json_int_t)result->checks, "errors",
                                     result->errors, "not_removed", result->not_removed));
    /* The checks repeat calls on purpose, so a refused duplicate is not the cause of anything. */
    json_object_update_new(verdict, json_pack("{sn s[]}", "cause", "story"));
    bool has_breach = false;
    ITEM_EACH (finding, json_object_get(verdict, "findings")) {
        has_breach |= text_is(value_text(finding, "level"), api_finding_levels[FINDING_BREACH]);
        add_replay(finding, options);
    }
    struct buffer text = {0};
    checker_write(verdict, &(struct colour_writer){&text, report_wants_colour()});
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
    bool written = options->report == NULL ||
                   report_write(options->report, 0, verdict, &engine->scenario.journal);
    json_decref(verdict);
    return !written ? EXIT_OWN_ERROR : has_breach ? EXIT_BREACH : world->error ? EXIT_OWN_ERROR : 0;
}

static void report_problem(const char *file, struct problem *problem)
{
    if (problem->line > 0)
        complain("%s:%d: %s", file, problem->line, problem->message);
    else
        complain("%s", problem->message);
    free(problem->message);
}

static int run_checks(struct checker_client *client, const struct options *options,
                      const struct node *parameters)
{
    const struct api *api = checking_api();
    struct engine *engine = client->instance.simulator.engine;
    const struct service *service = engine->scenario.services.all;
    while (!text_is(service->api->name, api->name))
        service++;
    const struct checker_task task = {options->plans,       options->only,       parameters,
                                      options->api_version, options->timeout_ms, getenv};
    struct checker_result result = {json_array(), json_array()};
    struct problem problem = {0};
    api->proxy->checker->run(service->state, &task, &client->io, &result, &problem);
    if (client->io.interrupts > 0)
        json_array_append_new(result.errors, json_string("the checks were interrupted"));
    int status = problem.message == NULL ? conclude(engine, options, &result) : EXIT_OWN_ERROR;
    if (problem.message != NULL)
        report_problem(options->parameters, &problem);
    json_decref(result.errors);
    json_decref(result.not_removed);
    return status;
}

static bool read_parameters(const char *path, struct node **parameters)
{
    struct buffer text = {0};
    struct problem problem = {0};
    if (!file_read(path, SCENARIO_MAX_SIZE, &text))
        complain("cannot read %s: %s", path, strerror(errno));
    else if ((*parameters = node_parse(buffer_text(&text), text.length, &problem)) == NULL)
        report_problem(path, &problem);
    buffer_free(&text);
    return *parameters != NULL;
}

static int check_broker(const struct options *options)
{
    const char *url = json_string_value(json_array_get(options->operands, 0));
    if (url == NULL)
        return complain("name the broker, as in \"raceway check-broker http://127.0.0.1:8080\"");
    struct node *parameters = NULL;
    if (options->parameters != NULL && !read_parameters(options->parameters, &parameters))
        return EXIT_OWN_ERROR;
    struct runtime runtime;
    int status = EXIT_OWN_ERROR;
    if (runtime_open(&runtime, NULL, options) &&
        upstreams_add_url(&runtime.upstreams, checking_api(), url, check_broker_command.name) &&
        (options->report == NULL || report_prepare(options->report))) {
        struct checker_client client;
        write_scenario(checking_api()->proxy->checker, &runtime.scenario_text);
        if (checker_client_open(&client, &runtime, options))
            status = run_checks(&client, options, parameters);
        checker_client_close(&client);
    }
    runtime_close(&runtime);
    node_free(parameters);
    return status;
}

const struct command check_broker_command = {
    .name = "check-broker",
    .usage = "URL [OPTION...]",
    .summary = "Test an Open Service Broker with repeated, overlapping and abandoned requests.\n"
               "The broker must be on loopback. Set OSB_USERNAME and OSB_PASSWORD for it.\n"
               "Each plan gets up to 18 instances, one after the other, and all are deleted.\n\n"
               "Exits with 1 if the broker breaks a MUST of the specification, and otherwise with\n"
               "125 if a check could not reach its end.",
    .options = WORDS("--plan", "--parameters", "--api-version", "--only", "--timeout", "--report"),
    .max_operands = 1,
    .run = check_broker,
};
