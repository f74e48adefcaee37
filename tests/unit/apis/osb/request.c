#include "apis/osb/osb.h"
#include "apis/osb/support/platform.h"
#include "base/text.h"

#define INSTANCE "/v2/service_instances/db"
#define PROVISION                                                                                  \
    "{\"service_id\":\"demo-service-id\",\"plan_id\":\"sync-plan-id\","                            \
    "\"organization_guid\":\"o\",\"space_guid\":\"s\",\"parameters\":{\"a\":[1,\"x\"]}}"

static struct answer *send_raw(struct harness *harness, const char *method, const char *target,
                               const char *body)
{
    return harness_send(harness, method, target, WORDS(GOOD_LOGIN, "X-Broker-API-Version: 2.17"),
                        body);
}

static const struct {
    const char *method, *target, *body;
    int status;
    const char *description;
} malformed[] = {
    {"PUT", INSTANCE, NULL, 400, "must be a JSON object"},
    {"PUT", INSTANCE, "[]", 400, "must be a JSON object"},
    {"PATCH", INSTANCE, "null", 400, "must be a JSON object"},
    {"PUT", INSTANCE, "{\"service_id\":", 400, "not valid JSON, at byte 14"},
    {"PUT", INSTANCE, "{\"a\":\"\xff\"}", 400, "not valid JSON"},
    {"PUT", INSTANCE "?accepts_incomplete=perhaps", PROVISION, 400, "true or false"},
    {"PUT", INSTANCE "?a=%ff", PROVISION, 400, "query is not percent-encoded UTF-8"},
    {"PUT", INSTANCE "%00", PROVISION, 400, "instance_id is not percent-encoded UTF-8"},
    {"PUT", "/v2/service_instances/", PROVISION, 400, "instance_id is empty"},
    {"PUT", "/v2/service_instances//service_bindings/key", PROVISION, 400, "instance_id is empty"},
    {"PUT", INSTANCE "/more", PROVISION, 404, "no such path"},
    {"GET", "/v2/service_instances", NULL, 404, "no such path"},
    {"GET", "/v2/catalog/last_operation", NULL, 404, "no such path"},
    {"POST", INSTANCE, PROVISION, 405, "method"},
    {"PATCH", INSTANCE "/service_bindings/key", PROVISION, 405, "method"},
};

TEST(a_malformed_request_is_told_why)
{
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(malformed); i++) {
        test_context("row %zu", i);
        struct answer *answer =
            send_raw(harness, malformed[i].method, malformed[i].target, malformed[i].body);
        CHECK_INT(answer->status, malformed[i].status);
        CHECK_CONTAINS(value_text(answer_json(answer), "description"), malformed[i].description);
        CHECK_INT(
            harness_send(harness, malformed[i].method, malformed[i].target, NULL, malformed[i].body)
                ->status,
            401);
    }
    CHECK_TEXT(answer_header(send_raw(harness, "POST", INSTANCE, NULL), "Allow"),
               "PUT, PATCH, DELETE, GET");
    CHECK(json_object_get(harness_state(harness), "osb.instances") == NULL);
}

TEST(input_past_the_limits_is_refused_but_breaks_no_duty)
{
    struct harness *harness = harness_start("");
    const char *nested = "1";
    for (int i = 0; i <= VALUE_MAX_DEPTH; i++)
        nested = test_text("{\"a\":%s}", nested);
    char deep[5000] = {0};
    const char *const rows[][2] = {
        {nested, "nested too deeply"},
        {memset(deep, '[', sizeof(deep) - 1), "nested too deeply"},
        {"{\"a\":\"\\u0000\"}", "NUL character"},
        {"{\"\\u0000\":1}", "NUL character"},
        {"{\"a\":1e999}", "64 bits"},
        {"{\"a\":18446744073709551615}", "64 bits"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct answer *answer = send_raw(harness, "PUT", INSTANCE, rows[i][0]);
        CHECK_INT(answer->status, 400);
        CHECK_CONTAINS(answer_text(answer), rows[i][1]);
    }

    struct http_request request = {.method = "PUT", .oversized = true};
    http_set_target(&request, INSTANCE);
    http_add_request_header(&request, "Authorization", strchr(GOOD_LOGIN, ' ') + 1);
    http_add_request_header(&request, "X-Broker-API-Version", "2.17");
    CHECK_INT(harness_submit(harness, &request)->status, 413);
    CHECK_TEXT(finding_ids(harness), "");
}

static const struct story logins[] = {
    {"basic authentication", "",
     WORDS("catalog {headers: {Authorization: null}} -> 401 {error: Unauthorized}",
           "catalog {headers: {Authorization: Basic}} -> 401",
           "catalog {headers: {Authorization: Bearer cGxhdGZvcm06cmFjZXdheQ==}} -> 401",
           "catalog {headers: {Authorization: basic  cGxhdGZvcm06cmFjZXdheQ==}} -> 200",
           "put db {headers: {Authorization: Basic YTpi}} -> 401", "get db -> 404")},
    {"other credentials", "osb: {username: a, password: b}",
     WORDS("catalog -> 401", "catalog {headers: {Authorization: Basic YTpi}} -> 200")},
    {"a request that is turned away spends no rule and gets no fault",
     "faults: [{match: osb.provision, reply: {error: BadGateway}}]",
     WORDS("put db {headers: {Authorization: null}} -> 401", "put db 2.18 -> 412",
           "put db {space_guid: null} -> 400", "put db -> 502")},
    {"nor is it a duplicate",
     "faults: [{match: osb.provision, duplicate: true, reply: {error: duplicate}}]",
     WORDS("put db -> 201", "put db {headers: {Authorization: null}} -> 401", "put db -> 409")},
    {"none", "osb: {authenticate: false}",
     WORDS("catalog {headers: {Authorization: null}} -> 200")},
};

TEST(authentication)
{
    play_stories(logins, COUNT(logins));
    CHECK_CONTAINS(answer_header(harness_send(harness_start(""), "GET", "/v2/catalog", NULL, NULL),
                                 "WWW-Authenticate"),
                   "Basic");
}

TEST(every_call_needs_credentials_and_a_version)
{
    static const char *const calls[] = {"catalog",    "put db",     "patch db",   "delete db",
                                        "get db",     "poll db",    "put db/key", "delete db/key",
                                        "get db/key", "poll db/key"};
    struct platform *platform = platform_play("", WORDS("put db", "put db/key"));
    for (size_t i = 0; i < COUNT(calls); i++) {
        platform_do(platform, test_text("%s {headers: {Authorization: null}} -> 401", calls[i]));
        platform_do(platform,
                    test_text("%s {headers: {X-Broker-API-Version: null}} -> 412", calls[i]));
    }
    platform_do(platform, "get db/key -> 200");
}

TEST(ids_and_operations_are_percent_decoded)
{
    struct platform *platform =
        platform_play("osb: {operation_prefix: 'a&b c+/'}",
                      WORDS("put a%2Fb%20%C3%A9 @async incomplete -> 202", "poll a%2Fb%20%C3%A9",
                            "put a%2Fb%20%C3%A9/x+y incomplete -> 202"));
    CHECK_CONTAINS(value_text(answer_json(platform->last), "operation"), "a&b c+/bind-");
    CHECK_FITS(harness_journal(platform->harness), "[{object: a/b é}, {}, {object: a%2Fb é/x+y}]");
    CHECK_TEXT(finding_ids(platform->harness), "");
}

TEST(every_error_can_be_injected_into_every_call)
{
    json_t *codes = test_keep(json_array()), *code;
    size_t index;
    osb_api.list_errors(codes);
    json_array_foreach (codes, index, code) {
        struct platform *platform = platform_on(harness_start(
            test_text("faults: [{match: osb.*, reply: {error: %s}}]", json_string_value(code))));
        for (const char *const *line = WORDS("catalog", "put db", "poll db/key"); *line; line++) {
            test_context("%s to %s", json_string_value(code), *line);
            struct answer *answer = platform_do(
                platform, test_text("%s {headers: {X-Broker-API-Request-Identity: id}}", *line));
            CHECK(answer->status >= 400);
            CHECK_TEXT(value_text(answer_json(answer), "error"), json_string_value(code));
            CHECK(json_string_length(json_object_get(answer_json(answer), "description")) > 0);
            CHECK_TEXT(answer_header(answer, "X-Broker-API-Request-Identity"), "id");
        }
    }
    platform_play("faults: [{match: osb.*, reply: {error: duplicate, message: Taken.}}]",
                  WORDS("put db -> 409 {error: Conflict, description: Taken.}"));
}

static const char *mutate(uint64_t *seed, const char *text)
{
    static const char *const splinters[] = {
        "\"",  "{", "}", "[", ",", "null", "1e400",    "\\u0000",  "%",       "%00",
        "%ff", "/", "?", "&", "=", "\xc3", "\":{},\"", "\":[],\"", "\":7,\"", ""};
    for (uint64_t edits = test_random(seed, 3); edits > 0; edits--) {
        size_t length = strlen(text), at = test_random(seed, length + 1);
        size_t dropped = test_random(seed, 4);
        text = test_text("%.*s%s%s", (int)at, text, splinters[test_random(seed, COUNT(splinters))],
                         text + (at + dropped < length ? at + dropped : length));
    }
    return text;
}

static struct answer *send_garbage(struct harness *harness, uint64_t *seed)
{
    static const char *const methods[] = {"PUT", "PUT", "PATCH", "DELETE", "GET", "POST"};
    static const char *const paths[] = {"catalog", "service_instances/db", "service_instances/db",
                                        "service_instances/db/last_operation",
                                        "service_instances/db/service_bindings/key"};
    static const char *const bodies[] = {
        PROVISION, "{\"predecessor_binding_id\":\"key\",\"bind_resource\":{\"app_guid\":\"a\"}}",
        "{\"service_id\":\"demo-service-id\",\"maintenance_info\":{\"version\":\"1.0.0\"},"
        "\"context\":{\"platform\":\"p\"},\"previous_values\":{\"maintenance_info\":{\"version\":"
        "\"1\"}}}"};
    const char *method = methods[test_random(seed, COUNT(methods))];
    const char *path = mutate(seed, test_text("%s?service_id=demo-service-id&plan_id=sync-plan-id",
                                              paths[test_random(seed, COUNT(paths))]));
    const char *body = mutate(seed, bodies[test_random(seed, COUNT(bodies))]);
    const char *identity =
        test_text("X-Broker-API-Originating-Identity: %s", mutate(seed, "p e30="));
    test_context("%s %s %s", method, path, body);
    return harness_send(harness, method, test_text("/v2/%s", path),
                        WORDS(GOOD_LOGIN, "X-Broker-API-Version: 2.17", identity), body);
}

TEST(garbage_is_refused_in_the_brokers_own_format_and_changes_nothing)
{
    int refused = 0, served = 0;
    for (uint64_t first_seed = 0; first_seed < 60; first_seed++) {
        uint64_t seed = first_seed;
        struct harness *harness =
            harness_start("given: [{call: osb.provision, with: {instance_id: db}}]");
        const struct store *store = &harness->simulator.engine->scenario.world.store;
        for (int i = 0; i < 100; i++) {
            uint64_t revision = store->revision;
            struct answer *answer = send_garbage(harness, &seed);
            CHECK(answer->status < 500 && json_is_object(answer_json(answer)));
            served += answer->status < 400;
            if (answer->status < 400)
                continue;
            refused++;
            CHECK_INT(store->revision, revision);
            CHECK(value_text(answer_json(answer), "error") &&
                  value_text(answer_json(answer), "description"));
        }
        CHECK(json_is_array(json_object_get(harness_verdict(harness), "findings")));
        harness_stop(harness);
    }
    CHECK(refused > 1000 && served > 300);
}

#define LIFE                                                                                       \
    "catalog", "put db @async incomplete {parameters: {password: hunter2}}", "poll db", "get db",  \
        "put db/key incomplete {parameters: {password: hunter2}}", "poll db/key", "get db/key",    \
        "put db/key {parameters: {hunter2: 1}}", "patch db {plan_id: hunter2}",                    \
        "poll db {operation: hunter2}", "catalog {headers: {Authorization: Basic hunter2}}",       \
        "delete db incomplete"

static const char *transcript(const char *scenario, int64_t wall_ms, const char *const *before)
{
    struct platform *platform = platform_play(scenario, before);
    simulator_tick(&platform->harness->simulator,
                   platform->harness->simulator.wall_us + wall_ms * 1000);
    const char *all = "";
    for (const char *const *line = WORDS(LIFE); *line != NULL; line++) {
        struct answer *answer = platform_do(platform, *line);
        all = test_text("%s%d\n%s%s\n", all, answer->status, buffer_text(&answer->headers),
                        answer_text(answer));
    }
    return all;
}

TEST(a_manual_clock_gives_the_same_bytes_whatever_other_objects_do)
{
    const char *plain = transcript("clock: manual", 0, NULL);
    CHECK_TEXT(transcript("clock: manual", 123456,
                          WORDS("put other @async incomplete", "put x", "put x/key")),
               plain);
    CHECK(!text_is(transcript("{clock: manual, seed: 1}", 0, NULL), plain));
}

TEST(no_secret_is_published)
{
    struct platform *platform =
        platform_play("faults: [{match: osb.*, times: always, hold: {for: 0}}]",
                      WORDS(LIFE, "get db/key -> 200"));
    const char *password = value_text_at(answer_json(platform->last), "credentials.password");
    send_raw(platform->harness, "PUT", INSTANCE, "{\"password\": hunter2}");
    for (const char *const *page = WORDS("/_raceway/journal", "/_raceway/verdict"); *page; page++) {
        const char *text = answer_text(harness_send(platform->harness, "GET", *page, NULL, NULL));
        CHECK_CONTAINS(text, "db/key");
        CHECK(strstr(text, "hunter2") == NULL && strstr(text, password) == NULL);
    }
    CHECK_FITS(json_array_get(harness_journal(platform->harness), 1),
               "{call: osb.provision, caller: platform, detail: {service: demo, plan: async}}");
}
