/* Settings, the catalog, and the scenario's own calls. */
#include "apis/osb/support/platform.h"

#define SERVICE(more, plans)                                                                       \
    "osb:\n  catalog:\n    services:\n    - {id: demo-service-id, name: demo, description: d, "    \
    "bindable: true, " more "\n       plans: [\n" plans "]}\n"
#define PLAN(more) "        {id: sync-plan-id, name: sync, description: d, " more "},\n"
#define GIVEN(call, with) "given: [{call: osb." call ", with: " with "}]"

static const struct {
    const char *scenario, *problem;
} refused[] = {
    {"osb: {retry_afer: 1s}", "1: unknown key \"retry_afer\"; did you mean \"retry_after\"?"},
    {"osb: {retry_after: 1500ms}", "whole seconds"},
    {"osb: {username: 'a:b'}", "no colon"},
    {"osb: {min_version: 2.9}", "must be from 2.11 to 2.17"},
    {"osb: {min_version: 2.15, max_version: 2.14}", "above max_version"},
    {"osb: {finished_delete: 404}", "unknown value"},
    {"osb: {catalog: text}", "must be a mapping"},
    {"osb: {catalog: {}}", "services is missing"},
    {"osb: {catalog: [3]}", "must be a mapping"},
    {"osb: {catalog: [{id: s, name: s, description: d, plans: []}]}", "bindable is missing"},
    {SERVICE("", ""), "5: a service needs at least one plan"},
    {SERVICE("plan_updatable: true,", PLAN("")),
     "4: unknown key \"plan_updatable\"; did you mean \"plan_updateable\"?"},
    {SERVICE("requires: [volume],", PLAN("")), "did you mean \"volume_mount\"?"},
    {SERVICE("", "        {id: p, name: '', description: d}"), "6: name cannot be empty"},
    {SERVICE("", PLAN("") PLAN("")), "7: the id \"sync-plan-id\" is used twice"},
    {SERVICE("", PLAN("") "        {id: p, name: sync, description: d}"),
     "7: the name \"sync\" is used twice"},
    {SERVICE("", PLAN("free: maybe")), "6: free must be true or false"},
    {SERVICE("", PLAN("metadata: [a]")), "6: metadata must be a mapping"},
    {SERVICE("", PLAN("maintenance_info: {version: 1.0}")), "semantic version"},
    {SERVICE("", PLAN("maintenance_info: {version: 1.01.0}")), "semantic version"},
    {SERVICE("", PLAN("maintenance_info: {version: 1.0.0-}")), "semantic version"},
    {SERVICE("", PLAN("extensions: {ID: other}")), "ID is a standard field"},
    {SERVICE("", PLAN("raceway: {mode: asink}")), "did you mean \"async\"?"},
    {SERVICE("", PLAN("raceway: {binding_mode: async}")), "bindings_retrievable: true"},
    {SERVICE("", PLAN("schemas: {service_binding: {create: {parameters: {}}}}")), "$schema"},
    {SERVICE("", PLAN("schemas: {service_binding: {update: {}}}")), "unknown key \"update\""},
    {GIVEN("provision", "{instance_id: db, plan: [sync]}"), "plan must be text"},
    {GIVEN("provision", "{instance_id: db, accepts_incomplete: 1}"), "true or false"},
    {GIVEN("provision", "{instance_id: 1.5}"), "instance_id must be text"},
    {GIVEN("provision", "{}"), "instance_id is missing"},
    {GIVEN("bind", "{instance_id: db}"), "binding_id is missing"},
    {GIVEN("bind", "{instance_id: db, binding_id: key}"), "404"},
    {GIVEN("provision", "{instance_id: db, paramters: {}}"), "did you mean \"parameters\"?"},
    {GIVEN("provision", "{instance_id: db, plan: asnc}"), "did you mean \"async\"?"},
    {GIVEN("provision", "{instance_id: db, service: dem}"), "did you mean \"demo\"?"},
    {GIVEN("provision", "{instance_id: db, parameters: []}"), "parameters must be an object"},
    {"osb: {catalog: []}\n" GIVEN("provision", "{instance_id: db}"), "unknown service"},
};

TEST(a_mistake_is_located)
{
    for (size_t i = 0; i < COUNT(refused); i++) {
        test_context("%s", refused[i].scenario);
        CHECK_CONTAINS(harness_try(refused[i].scenario, NULL, (struct overrides){0})->problem,
                       refused[i].problem);
    }
}

TEST(a_schema_has_at_most_64_kb)
{
    const char *scenario = test_text(
        SERVICE("", PLAN("schemas: {service_binding: {create: {parameters: {$schema: '%*s'}}}}")),
        64 << 10, "");
    CHECK_CONTAINS(harness_try(scenario, NULL, (struct overrides){0})->problem, "64 kB");
}

TEST(a_catalog_is_served_as_written_less_what_is_for_raceway)
{
    struct platform *platform = platform_play(
        SERVICE(
            "Tags: [sql, 8], extensions: {x-team: a}, metadata: {displayName: Demo},",
            PLAN("free: no, maintenance_info: {version: 2.1.1-rc.1+abc}, raceway: {mode: async, "
                 "credentials: {key: k}, labels: {a: b}, attributes: {c: d}}")),
        WORDS("catalog -> 200"));
    CHECK_JSON(answer_json(platform->last),
               "services: [{id: demo-service-id, name: demo, description: d, bindable: true, tags: "
               "[sql, '8'],"
               " x-team: a, metadata: {displayName: Demo}, plans: [{id: sync-plan-id, name: sync,"
               " description: d, free: false, maintenance_info: {version: 2.1.1-rc.1+abc}}]}]");
    platform_do_all(
        platform, WORDS("put db incomplete -> 202 {metadata: {labels: {a: b}, attributes: {c: d}}}",
                        "poll db", "put db/key incomplete -> 201 {credentials: {key: k}}"));
}

TEST(an_unchanged_catalog_need_not_be_sent)
{
    struct platform *platform = platform_play("", WORDS("catalog -> 200"));
    const char *held =
        test_text("{headers: {If-None-Match: 'W/%s'}}", answer_header(platform->last, "ETag"));
    CHECK_TEXT(answer_text(platform_do(platform, test_text("catalog %s -> 304", held))), "");
    platform_do(platform, test_text("catalog 2.16 %s -> 200", held));
    platform_play(RICH_BROKER, WORDS(test_text("catalog %s -> 200", held)));
}

TEST(given_calls_need_only_ids_and_end_at_once_unless_told_otherwise)
{
    platform_play(
        "given:\n"
        "- {call: osb.catalog}\n"
        "- {call: osb.provision, with: {instance_id: 7, plan: async, Parameters: {a: 1}}}\n"
        "- {call: osb.update, with: {instance_id: 7, parameters: {b: 2}}}\n"
        "- {call: osb.bind, with: {instance_id: 7, binding_id: a b}}\n"
        "- {call: osb.bind, with: {instance_id: 7, binding_id: new, predecessor_binding_id: a b}}\n"
        "- {call: osb.unbind, with: {instance_id: 7, binding_id: a b}}\n"
        "- {call: osb.provision, with: {instance_id: slow, plan_id: async-plan-id, "
        "accepts_incomplete: true}}\n"
        "- {call: osb.provision, with: {instance_id: gone, service: demo, plan: null}}\n"
        "- {call: osb.deprovision, with: {instance_id: gone}}\n"
        "osb: {password: other, max_version: 2.16, authenticate: false}",
        WORDS("get 7 2.16 -> 200 {plan_id: async-plan-id, parameters: {a: 1, b: 2}}",
              "get 7/new 2.16 -> 200", "get 7/a%20b 2.16 -> 404",
              "poll slow 2.16 -> 200 {state: in progress}", "get gone 2.16 -> 404"));
}

TEST(parameters_are_checked_against_the_schema_for_their_call)
{
    static const char format[] = SERVICE(
        "", PLAN("raceway: {check_parameters: %s}, schemas: {"
                 "service_instance: {create: {parameters: {$schema: s, required: [a]}},"
                 " update: {parameters: {$schema: s, required: [b]}}},"
                 " service_binding: {create: {parameters: {$schema: s, required: [c], %s}}}}"));
    platform_play(test_text(format, "true", ""),
                  WORDS("put db -> 400 {description: 'Invalid request: parameters.a is required.'}",
                        "put db {parameters: {a: 1}} -> 201", "patch db -> 200",
                        "patch db {parameters: {a: 1}} -> 400",
                        "patch db {parameters: {b: 1}} -> 200", "put db/key -> 400",
                        "put db/key {parameters: {c: 1}} -> 201"));
    platform_play(test_text(format, "false", "$ref: '#/a'"),
                  WORDS("put db -> 201", "put db/key -> 201"));
}
