#include "explore/support/search.h"

#include "apis/apis.h"
#include "report/verdict.h"

enum { MAX_JOBS = 8 };

static struct harness *start(const struct simulated_client *client, const char *scenario)
{
    struct harness *harness =
        harness_try(scenario, client->apis, (struct overrides){.traces = true});
    if (!check_that(HERE, harness->problem == NULL, "%s\n%s", harness->problem, scenario))
        abort();
    return harness;
}

/* Returns the verdict. */
static json_t *execute(const struct simulated_client *client, struct harness *harness)
{
    int status = client->run(harness, client->context);
    engine_conclude(harness->simulator.engine);
    json_t *verdict = test_keep(verdict_of(harness->simulator.engine));
    verdict_add_command(verdict, status, false);
    return verdict;
}

static struct evidence *evidence_from(struct harness *harness, json_t *verdict)
{
    return evidence_unpack(test_keep(evidence_pack(&harness->simulator, verdict)));
}

static void make_run(const struct simulated_client *client, struct exploration *exploration,
                     struct experiment *experiment)
{
    struct harness *harness = start(client, experiment->scenario);
    json_t *verdict = execute(client, harness);
    struct evidence *evidence = evidence_from(harness, verdict);
    char *name = experiment_finding_name(experiment, verdict);
    if (experiment_prepare_second_run(experiment, verdict, harness->simulator.engine))
        evidence->second = evidence_from(harness, execute(client, harness));
    harness_stop(harness);
    const struct finding *finding = exploration_learn(exploration, experiment, evidence).finding;
    /* The run's own report has to name the finding that it gives. */
    if (finding != NULL)
        CHECK_TEXT(name, finding->name);
    free(name);
    evidence_release(evidence);
    experiment_free(experiment);
}

static void free_exploration(void *exploration)
{
    exploration_free(exploration);
    free(exploration);
}

struct exploration *search_new(const struct simulated_client *client)
{
    static const struct buffer no_scenario = {"{}", 2};
    struct exploration *exploration = NEW(struct exploration);
    exploration->base = &no_scenario;
    exploration->replay_start = "raceway run out/findings/";
    exploration->replay_end = " -- client";
    exploration->baseline.symbols.apis = client->apis != NULL ? client->apis : all_apis;
    test_defer(free_exploration, exploration);
    return exploration;
}

json_t *search_finish(const struct simulated_client *client, struct exploration *exploration,
                      size_t jobs)
{
    struct experiment *under_way[MAX_JOBS];
    uint64_t random = jobs;
    for (size_t count = 0;;) {
        while (count < jobs && (under_way[count] = exploration_next(exploration)) != NULL)
            count++;
        if (count == 0)
            return test_keep(summary_of(exploration));
        size_t ending = test_random(&random, count);
        struct experiment *experiment = under_way[ending];
        under_way[ending] = under_way[--count];
        make_run(client, exploration, experiment);
    }
}

json_t *search_all(const struct simulated_client *client)
{
    return search_finish(client, search_new(client), 1);
}

bool search_replay_passes(const struct simulated_client *client, const char *scenario)
{
    struct harness *harness = start(client, scenario);
    json_t *verdict = execute(client, harness);
    harness_stop(harness);
    return json_integer_value(value_at(verdict, "command.status")) == 0 &&
           value_is_true(verdict, "passed");
}
