#include "scenario/scenario.h"

#include <inttypes.h>
#include <strings.h>

#include "base/node_write.h"
#include "base/read.h"
#include "base/text.h"
#include "faults/scenario_call.h"
#include "scenario/expectation.h"
#include "scenario/manifests.h"

static void check_top_level(const struct node *root, const struct api *const *apis,
                            struct problem *problem)
{
    static const char *const fixed[] = {"description", "source", "bug",    "seed",
                                        "clock",       "given",  "faults", "expect"};
    size_t api_count = 0;
    while (apis[api_count] != NULL)
        api_count++;
    const char **keys = xcalloc(COUNT(fixed) + api_count + 1, sizeof(char *));
    memcpy(keys, fixed, sizeof(fixed));
    for (size_t i = 0; i < api_count; i++)
        keys[COUNT(fixed) + i] = apis[i]->name;
    /* An empty file is more likely a failed copy than a wish for no faults. */
    if (node_is_null(root))
        problem_at(problem, root, "the scenario is empty; for one with no faults, write {}");
    else if (root->type != NODE_MAPPING)
        problem_at(problem, root, "a scenario is a mapping, with keys such as faults and expect");
    read_keys(root, keys, problem);
    free(keys);
}

/* It changes nothing in a run: the library's table and its tests are made from it. */
static void check_bug(const struct node *bug, struct problem *problem)
{
    if (node_is_null(bug))
        return;
    read_keys(bug, WORDS("client", "symptom", "affected", "fixed", "command", "tested", "stand_in"),
              problem);
    NODE_EACH (fact, bug)
        read_text(fact, problem);
}

static void read_seed(struct scenario *scenario, const struct node *node, const struct setup *setup,
                      struct problem *problem)
{
    const char *text = read_text(node, problem);
    int64_t seed = 0;
    scenario->seed_is_random = text != NULL && strcasecmp(text, "random") == 0;
    if (scenario->seed_is_random)
        seed = setup->random_seed;
    else if (text != NULL && (!text_to_integer(text, &seed) || seed < 0))
        problem_at(problem, node, "seed must be a whole number from 0 or \"random\", not \"%s\"",
                   text);
    scenario->world.seed = (uint64_t)(setup->overrides.has_seed ? setup->overrides.seed : seed);
}

static void run_given(struct scenario *scenario, const struct node *given, struct problem *problem)
{
    struct rule_reader reader = {&scenario->services, problem};
    NODE_EACH (step, read_list(given, problem)) {
        struct scenario_call scenario_call = {0};
        if (problem->message == NULL && read_keys(step, WORDS(SCENARIO_CALL_KEYS), problem))
            scenario_call_read(&scenario_call, step, false, &reader);
        if (problem->message == NULL) {
            struct scenario_call_failure failure = scenario_call_run(
                &scenario_call, &scenario->faults, NULL, "", json_pack("{ss}", "origin", "given"));
            if (failure.summary != NULL)
                problem_at(problem, step, "%s: %s", failure.summary, failure.detail);
            scenario_call_failure_free(&failure);
            world_run(&scenario->world);
        }
        scenario_call_free(&scenario_call);
    }
    rule_reader_free(&reader);
}

/* The operations are listed late, since `given` can add kinds, and only when there are rules. */
static void read_rules(struct scenario *scenario, const struct node *faults,
                       const struct node *expect, json_t *names, struct problem *problem)
{
    if (problem->message != NULL || (faults == NULL && expect == NULL))
        return;
    struct rule_reader reader = {&scenario->services, problem};
    rule_reader_list_operations(&reader);
    if (faults != NULL)
        faults_add(&scenario->faults, faults, &reader, names);
    expectations_read(&scenario->expectations, expect, &reader);
    for (size_t i = 0; problem->message == NULL && i < scenario->services.count; i++)
        scenario->services.all[i].named |= (reader.named & 1U << i) != 0;
    rule_reader_free(&reader);
}

bool scenario_add_faults(struct scenario *scenario, const char *text, size_t length, json_t *names,
                         struct problem *problem)
{
    struct node *rules = node_parse(text, length, problem);
    read_rules(scenario, rules, NULL, names, problem);
    node_free(rules);
    return problem->message == NULL;
}

static void add_shortcuts(struct scenario *scenario, const struct overrides *overrides,
                          struct problem *problem)
{
    struct buffer rules = {0};
    if (overrides->lag_ms > 0)
        buffer_printf(&rules,
                      "- {name: --lag, match: '*', effect: write, times: always, optional: true,"
                      " lag: {for: %" PRId64 "ms}}\n",
                      overrides->lag_ms);
    if (overrides->conflict_on_duplicate)
        buffer_add(&rules, "- {name: --conflict-on-duplicate, match: '*', effect: create,"
                           " duplicate: true, times: always, optional: true,"
                           " reply: {error: " API_ERROR_DUPLICATE "}}\n");
    if (rules.length > 0 && problem->message == NULL)
        scenario_add_faults(scenario, rules.data, rules.length, NULL, problem);
    buffer_free(&rules);
}

bool scenario_load(struct scenario *scenario, const char *text, size_t length,
                   const struct setup *setup, int64_t wall_us, struct problem *problem)
{
    struct node *root = node_parse(text, length, problem);
    if (root == NULL)
        return false;
    check_top_level(root, setup->apis, problem);
    if (problem->message == NULL)
        node_merge(root, setup->overrides.settings);
    const char *description = read_text(node_get(root, "description"), problem);
    scenario->description = description != NULL ? xstrdup(description) : NULL;
    json_decref(read_texts(node_get(root, "source"), problem));
    check_bug(node_get(root, "bug"), problem);

    struct world *world = &scenario->world;
    read_seed(scenario, node_get(root, "seed"), setup, problem);
    world->endpoint = setup->endpoint;
    scenario->journal.apis = setup->apis;
    clock_init(&world->clock,
               read_word(node_get(root, "clock"), WORDS("wall", "manual"), 0, problem), wall_us);
    scenario->faults = (struct faults){.services = &scenario->services,
                                       .history = &scenario->history,
                                       .journal = &scenario->journal,
                                       .trace = setup->overrides.traces ? trace_new() : NULL};
    services_start(&scenario->services, world, setup->apis, root, problem);
    world_run(world);

    manifests_apply(setup->overrides.manifests, &scenario->faults, problem);
    run_given(scenario, node_get(root, "given"), problem);
    read_rules(scenario, read_list(node_get(root, "faults"), problem), node_get(root, "expect"),
               NULL, problem);
    add_shortcuts(scenario, &setup->overrides, problem);
    node_free(root);
    return problem->message == NULL;
}

void scenario_free(struct scenario *scenario)
{
    expectations_free(&scenario->expectations);
    trace_free(scenario->faults.trace);
    faults_free(&scenario->faults);
    services_stop(&scenario->services);
    journal_free(&scenario->journal);
    write_history_free(&scenario->history);
    world_free(&scenario->world);
    free(scenario->description);
}
