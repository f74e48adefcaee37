#include "apis/osb/support/platform.h"

#define ROTATE(id) "{service_id: null, plan_id: null, predecessor_binding_id: " id "}"

static const struct story stories[] = {
    {"a synchronous binding", "clock: manual",
     WORDS("put db/key -> 404 {description: The service instance does not exist.}", "put db",
           "get db/key -> 404", "poll db/key -> 404",
           ("put db/key {parameters: {role: reader}} -> 201 {credentials: {port: 443}, endpoints: "
            "[{ports: ['443']}], parameters: null, syslog_drain_url: null, metadata: {expires_at: "
            "'2030-01-31T00:00:00.0Z', renew_before: '2030-01-25T00:00:00.0Z'}}"),
           "get db/key -> 200 {credentials: {port: 443}, parameters: {role: reader}}",
           "delete db/key {plan_id: null} -> 400", "delete db/key -> 200 {}",
           "delete db/key -> 410", "get db/key -> 404", "get db -> 200")},
    {"an asynchronous binding",
     "given: [{call: osb.provision, with: {instance_id: db, plan: async}}]",
     WORDS("put db/key @async -> 422 {error: AsyncRequired}",
           "put db/key @async incomplete -> 202 {credentials: null, metadata: null}",
           "get db/key -> 404", "poll db/key -> 200 {state: in progress}",
           "poll db/key -> 200 {state: succeeded}", "get db/key -> 200 {credentials: {port: 443}}",
           "delete db/key @async -> 422 {error: AsyncRequired}",
           "delete db/key @async incomplete -> 202", "poll db/key -> 200 {state: in progress}",
           "poll db/key -> 200 {state: succeeded}", "get db/key -> 404")},
    {"a failed binding",
     "osb: {finished_delete: gone}\nfaults: [{match: osb.bind, settle: {outcome: failed}}]",
     WORDS("put db @async incomplete", "poll db", "put db/key incomplete -> 202", "poll db/key",
           "poll db/key -> 200 {state: failed, instance_usable: null}", "get db/key -> 404",
           "delete db/key incomplete -> 202", "poll db/key -> 200", "poll db/key -> 410")},
    {"the instance's plan of today says how a binding is deleted", "",
     WORDS("put db", "put db/a", "put db/b @async -> 201", "delete db/b @async -> 200",
           "patch db @async incomplete", "poll db", "put db/c incomplete " ROTATE("a") " -> 202",
           "poll db/c", "delete db/c incomplete -> 202")},
    {"a busy instance", "",
     WORDS("put db @async incomplete", "put db/key incomplete -> 422 {error: ConcurrencyError}")},
    {"a binding that is being made when its instance goes", "",
     WORDS("put db @async incomplete", "poll db", "put db/key incomplete -> 202",
           "delete db incomplete -> 202", "poll db", "poll db/key -> 200 {state: failed}")},
    {"bad binds", RICH_BROKER,
     WORDS("put db", "put db/key {service_id: null} -> 400", "put db/key {plan_id: null} -> 400",
           "put db/key @missing -> 400", "put db/key {app_guid: ''} -> 400",
           "put db/key {bind_resource: {route: 1}} -> 400", "put other @unbindable -> 201",
           "put other/key -> 400")},
    {"a plan that needs an application", RICH_BROKER,
     WORDS("put db @app",
           ("put db/key -> 422 {error: RequiresApp, description: This service supports generation "
            "of credentials through binding an application only.}"),
           "put db/one {app_guid: app} -> 201",
           "put db/two {bind_resource: {app_guid: app}} -> 201")},
    {"drains, routes and volumes", RICH_BROKER,
     WORDS("put db @bare", ("put db/key -> 201 {route_service_url: null, metadata: null, "
                            "volume_mounts: [{mode: rw, device_type: shared}]}"))},
    {"rotation", "clock: manual",
     WORDS("put db", "put other", "put db/old {parameters: {role: reader}} -> 201", "wait 24h",
           "put db/new " ROTATE("old") " -> 201 {metadata: {expires_at: '2030-02-01T00:00:00.0Z'}}",
           "get db/new -> 200 {parameters: {role: reader}}", "get db/old -> 200",
           "put db/new " ROTATE("old") " -> 200", "put db/new -> 409",
           "put db/old " ROTATE("new") " -> 409", "put db/x " ROTATE("missing") " -> 400",
           "put other/x " ROTATE("old") " -> 400", "wait 696h",
           "put db/x " ROTATE("old") " -> 400 {description: 'Invalid request: the predecessor has "
                                     "expired.'}",
           "put db/x " ROTATE("new") " -> 201", "delete db/old -> 200",
           "put db/new " ROTATE("old") " -> 200")},
    {"a plan that does not rotate", RICH_BROKER,
     WORDS("put db", "put db/old -> 201", "put db/new " ROTATE("old") " -> 400")},
};

TEST(binding)
{
    play_stories(stories, COUNT(stories));
}

TEST(a_service_that_requires_them_gets_a_drain_and_a_route)
{
    struct platform *platform =
        platform_play(RICH_BROKER, WORDS("put db @bare",
                                         "put db/key {bind_resource: {route: a.example}} -> 201"));
    CHECK_CONTAINS(value_text(answer_json(platform->last), "syslog_drain_url"), "syslog-tls://");
    CHECK_CONTAINS(value_text(answer_json(platform->last), "route_service_url"), "https://");
}

static json_t *credentials_from(struct platform *platform, const char *line)
{
    return json_object_get(answer_json(platform_do(platform, line)), "credentials");
}

TEST(each_binding_has_credentials_of_its_own)
{
    struct platform *platform = platform_play("", WORDS("put db"));
    json_t *first = credentials_from(platform, "put db/key -> 201");
    CHECK(json_equal(credentials_from(platform, "put db/key -> 200"), first));
    CHECK(json_equal(credentials_from(platform, "get db/key -> 200"), first));
    CHECK(!json_equal(credentials_from(platform, "put db/new " ROTATE("key") " -> 201"), first));
    platform_do(platform, "delete db/key");
    CHECK(!json_equal(credentials_from(platform, "put db/key -> 201"), first));
}
