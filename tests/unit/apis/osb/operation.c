/* Duplicates, polling, and how operations meet faults. */
#include "apis/osb/support/platform.h"

#define ASYNC_INSTANCE "put db @async incomplete", "poll db"
#define ASYNC_BINDING ASYNC_INSTANCE, "put db/key incomplete", "poll db/key"

static const struct {
    const char *const *before;
    const char *request, *poll;
    int afterwards;
} repeated[] = {
    {WORDS("catalog"), "put db @async incomplete {parameters: {a: 1}}", "poll db", 200},
    {WORDS(ASYNC_INSTANCE), "patch db incomplete {parameters: {a: 1}}", "poll db", 202},
    {WORDS("put db"), "patch db @async incomplete", "poll db", 202},
    {WORDS(ASYNC_INSTANCE), "delete db incomplete", "poll db", 410},
    {WORDS(ASYNC_INSTANCE), "put db/key incomplete {app_guid: app}", "poll db/key", 200},
    {WORDS(ASYNC_BINDING), "delete db/key incomplete", "poll db/key", 410},
};

TEST(a_duplicate_gets_the_same_operation_until_that_is_over)
{
    for (size_t i = 0; i < COUNT(repeated); i++) {
        test_context("%s", repeated[i].request);
        struct platform *platform = platform_play("", repeated[i].before);
        const char *accepted = test_text("%s -> 202", repeated[i].request);
        struct answer *first = platform_do(platform, accepted);
        CHECK(value_text(answer_json(first), "operation") != NULL);
        for (int again = 0; again < 2; again++)
            CHECK_TEXT(answer_text(platform_do(platform, accepted)), answer_text(first));
        platform_do(platform, test_text("%s -> 200 {state: in progress}", repeated[i].poll));
        struct answer *late = platform_do(platform, repeated[i].request);
        CHECK_INT(late->status, repeated[i].afterwards);
        CHECK(!json_equal(json_object_get(answer_json(late), "operation"),
                          json_object_get(answer_json(first), "operation")));
    }
}

TEST(a_client_that_waits_by_sending_its_request_again_gets_through)
{
    for (size_t i = 0; i < COUNT(repeated); i++) {
        test_context("%s", repeated[i].request);
        struct platform *platform = platform_play("", repeated[i].before);
        for (int again = 0; again < 4; again++)
            CHECK_INT(platform_do(platform, repeated[i].request)->status, 202);
        CHECK_INT(platform_do(platform, repeated[i].request)->status,
                  repeated[i].afterwards == 410 ? 410 : 200);
    }
}

static const struct story duplicates[] = {
    {"the same after completion", "",
     WORDS("put db {parameters: {a: 1, b: 2}} -> 201", "put db {parameters: {b: 2, a: 1}} -> 200",
           "put db/key -> 201", "put db/key {parameters: {}, vendor_field: 1} -> 200")},
    {"different attributes after completion", "",
     WORDS("put db -> 201", "put db {parameters: {a: 1}} -> 409 {error: Conflict}",
           "put db {space_guid: other} -> 409", "put db {organization_guid: other} -> 409",
           "put db {context: {platform: other}} -> 409", "put db/key -> 201",
           "put db/key {app_guid: app} -> 409", "put db/key {parameters: {a: 1}} -> 409",
           "put db @async incomplete -> 409")},
    {"different attributes meanwhile", "",
     WORDS("put db @async incomplete -> 202", "put db incomplete {parameters: {a: 1}} -> 409",
           "poll db", "put db/key incomplete -> 202",
           "put db/key incomplete {parameters: {a: 1}} -> 409", "patch db incomplete -> 202",
           "patch db incomplete {parameters: {a: 1}} -> 422 {error: ConcurrencyError}")},
    {"never 200 meanwhile, and never 202 without the flag", RICH_BROKER,
     WORDS("put db @optional incomplete -> 202", "put db -> 422 {error: AsyncRequired}")},
    {"a create during a delete", "",
     WORDS(ASYNC_INSTANCE, "delete db incomplete -> 202",
           "put db incomplete -> 422 {error: ConcurrencyError}")},
    {"a delete during a create is refused", "",
     WORDS("put db @async incomplete", "delete db incomplete -> 422 {error: ConcurrencyError}",
           "poll db -> 200 {state: in progress}", "put db/key incomplete -> 202",
           "delete db/key incomplete -> 422 {error: ConcurrencyError}")},
    {"or stops it", "osb: {delete_during_create: abort}",
     WORDS("put db @async incomplete", "delete db incomplete -> 202",
           "poll db -> 200 {state: in progress}", "poll db -> 200 {state: succeeded}",
           "get db -> 404")},
    {"or stops it at once", RICH_BROKER "  delete_during_create: abort",
     WORDS("put db @optional incomplete -> 202", "delete db -> 200",
           "poll db -> 200 {state: failed}", "get db -> 404")},
};

TEST(duplicates_and_collisions)
{
    play_stories(duplicates, COUNT(duplicates));
}

TEST(a_stopped_creation_has_failed)
{
    struct platform *platform =
        platform_play("osb: {delete_during_create: abort}", WORDS("put db @async incomplete"));
    const char *creation = value_text(answer_json(platform->last), "operation");
    platform_do(platform, "delete db incomplete -> 202");
    platform_do(platform, test_text("poll db {operation: %s} -> 200 {state: failed}", creation));
    platform_do(platform, "poll db -> 200 {state: in progress}");
}

static const struct story polls[] = {
    {"any operation will do", "",
     WORDS("put db @async incomplete", "poll db {operation: made-up} -> 200 {state: in progress}",
           "poll db {operation: null, service_id: null, plan_id: null} -> 200 {state: succeeded}",
           "poll db {plan_id: ''} -> 400")},
    {"time alone ends nothing", "",
     WORDS("put db @async incomplete", "wait 24h", "poll db -> 200 {state: in progress}")},
    {"more polls", "osb: {polls: 2}",
     WORDS(ASYNC_INSTANCE, "poll db -> 200 {state: in progress}",
           "poll db -> 200 {state: succeeded}")},
    {"no polls", "osb: {polls: 0}",
     WORDS("put db @async incomplete -> 202", "poll db -> 200 {state: succeeded}")},
    {"a client that waits by retrying gets through", "",
     WORDS("put db @async incomplete", "delete db incomplete -> 422", "delete db incomplete -> 422",
           "delete db incomplete -> 422", "delete db incomplete -> 202")},
    {"settle by calls", "faults: [{match: osb.provision, settle: {calls: 3}}]",
     WORDS(ASYNC_INSTANCE, "poll db", "poll db -> 200 {state: in progress}",
           "poll db -> 200 {state: succeeded}")},
    {"settle by time", "faults: [{match: osb.provision, settle: {for: 1m}}]",
     WORDS(ASYNC_INSTANCE, "wait 59s", "poll db -> 200 {state: in progress}", "wait 1s",
           "poll db -> 200 {state: succeeded}")},
    {"a late instance", "faults: [{match: osb.provision, lag: {calls: 2}}]",
     WORDS("put db -> 201", "put db -> 200", "get db -> 404", "poll db -> 404", "get db -> 200")},
    {"a late instance for binds",
     "faults: [{match: osb.provision, lag: {from: osb.bind, calls: 1}}]",
     WORDS("put db -> 201", "get db -> 200", "put db/key -> 404", "put db/key -> 201")},
    {"a late update is not over because the creation is",
     "faults: [{match: osb.update, lag: {calls: 2}}]",
     WORDS(ASYNC_INSTANCE, "patch db incomplete -> 202", "poll db -> 200 {state: in progress}",
           "poll db {operation: null} -> 200 {state: succeeded}",
           "poll db -> 200 {state: in progress}", "poll db -> 200 {state: succeeded}")},
    {"nor is a late delete, even one that has ended",
     "osb: {polls: 0}\nfaults: [{match: osb.unbind, lag: {calls: 1}}]",
     WORDS(ASYNC_BINDING, "delete db/key incomplete -> 202",
           "poll db/key -> 200 {state: in progress}", "poll db/key -> 200 {state: succeeded}")},
    {"nor a late creation because its namesake was deleted",
     "faults: [{match: osb.provision, skip: 1, lag: {calls: 1}}]",
     WORDS("put db", "delete db", "put db @async incomplete -> 202",
           "poll db -> 200 {state: in progress}")},
    {"a late delete", "faults: [{match: osb.deprovision, lag: {calls: 1}}]",
     WORDS("put db", "delete db -> 200", "delete db -> 410", "get db -> 200", "get db -> 404")},
};

TEST(polling)
{
    play_stories(polls, COUNT(polls));
}

TEST(an_unfinished_poll_says_when_to_come_back)
{
    struct platform *platform = platform_play("osb: {retry_after: 1m}", WORDS(ASYNC_INSTANCE));
    CHECK_TEXT(answer_header(platform->last, "Retry-After"), "60");
    CHECK(answer_header(platform_do(platform, "poll db"), "Retry-After") == NULL);
}

TEST(conflict_on_duplicate_answers_with_an_empty_409)
{
    struct platform *platform =
        platform_on(harness_try("", NULL, (struct overrides){.conflict_on_duplicate = true}));
    const char *const *lines =
        WORDS("put db @async incomplete -> 202",
              "put db incomplete {headers: {X-Broker-API-Request-Identity: two}} -> 409 {}",
              "put db incomplete {parameters: {a: 1}} -> 409 {error: Conflict}", "poll db",
              "put db incomplete -> 409 {}", "put db/key incomplete -> 202",
              "put db/key incomplete -> 409 {}", "patch db incomplete -> 202",
              "patch db incomplete -> 202", "poll db", "delete db incomplete -> 202", "poll db",
              "put db incomplete -> 202");
    platform_do_all(platform, lines);
}

TEST(rules_see_the_body_and_the_query)
{
    platform_play(
        "faults:\n"
        "- {match: osb.provision, where: {parameters.size: 2, accepts_incomplete: true},\n"
        "   caller: platform, reply: {error: ServiceUnavailable}}\n"
        "- {match: osb.unbind, object: db/*, where: {plan_id: sync-plan-id},\n"
        "   reply: {error: concurrencyerror}}",
        WORDS("put db {parameters: {size: 2}} -> 201", "put a incomplete -> 201",
              "put b incomplete {parameters: {size: 2}} -> 503", "delete a/key -> 410",
              "delete db/key -> 422 {error: ConcurrencyError}"));
}
