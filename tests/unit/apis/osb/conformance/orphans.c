#include "apis/osb/support/platform.h"

enum {
    CREATES = 1,
    UPDATES = 2,
    DELETES = 4,
};

/* The specification's table: after which writes does this outcome call for a delete? */
static const struct {
    const char *action, *version;
    int cleanup_after;
} outcomes[] = {
    {"reply: {status: 200, body: {}}", "2.17", 0},
    {"reply: {status: 200, body: '<html>'}", "2.17", 0},
    {"reply: {status: 201, body: {}}", "2.17", 0},
    {"reply: {status: 202, body: {}}", "2.17", 0},
    {"reply: {status: 400}", "2.17", 0},
    {"reply: {status: 408}", "2.17", 0},
    {"reply: {status: 408}", "2.14", 0},
    {"reply: {status: 408}", "2.13", CREATES},
    {"reply: {status: 409, body: {}}", "2.17", 0},
    {"reply: {error: ConcurrencyError}", "2.17", 0},
    {"reply: {status: 201}", "2.17", CREATES},
    {"reply: {status: 201, body: []}", "2.17", CREATES},
    {"reply: {status: 202, body: '{'}", "2.17", CREATES},
    {"reply: {status: 202, body: {operation: 7}}", "2.17", CREATES},
    {"cut: before", "2.17", CREATES},
    {"cut: after", "2.17", CREATES},
    {"cut: mid-body", "2.17", CREATES},
    {"reply: {status: 204}", "2.17", CREATES | DELETES},
    {"reply: {status: 500}", "2.17", CREATES | DELETES},
    {"reply: {error: BadGateway, commit: true}", "2.17", CREATES | DELETES},
    {"settle: {outcome: failed}", "2.17", CREATES | DELETES},
};

static const struct {
    const char *operation, *verb, *name;
    int kind;
} writes[] = {
    {"provision", "put", "new", CREATES},    {"bind", "put", "db/new", CREATES},
    {"update", "patch", "db", UPDATES},      {"deprovision", "delete", "unbound", DELETES},
    {"unbind", "delete", "db/key", DELETES},
};

static bool owes_cleanup(struct platform *platform)
{
    return strstr(finding_ids(platform->harness), "advice.mitigate") != NULL;
}

static void send_and_await(struct platform *platform, const char *verb, const char *name,
                           const char *version)
{
    struct answer *answer =
        platform_do(platform, test_text("%s %s @async incomplete %s", verb, name, version));
    bool accepted =
        answer->delivery == DELIVER_WHOLE && value_text(answer_json(answer), "operation");
    for (int polls = 0; accepted && polls < 2; polls++)
        platform_do(platform, test_text("poll %s @async", name));
}

TEST(cleanup_is_owed_as_the_specification_says)
{
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        for (size_t j = 0; j < COUNT(writes); j++) {
            test_context("%s to %s", outcomes[i].action, writes[j].operation);
            struct platform *platform = platform_on(harness_start(
                test_text("given:\n"
                          "- {call: osb.provision, with: {instance_id: db, plan: async}}\n"
                          "- {call: osb.provision, with: {instance_id: unbound, plan: async}}\n"
                          "- {call: osb.bind, with: {instance_id: db, binding_id: key}}\n"
                          "faults: [{match: osb.%s, %s}]",
                          writes[j].operation, outcomes[i].action)));
            send_and_await(platform, writes[j].verb, writes[j].name, outcomes[i].version);
            bool owed = (outcomes[i].cleanup_after & writes[j].kind) != 0;
            CHECK_INT(owes_cleanup(platform), owed);
            for (int tries = 0; tries < 4 && owes_cleanup(platform); tries++)
                send_and_await(platform, "delete", writes[j].name, outcomes[i].version);
            if (owed)
                CHECK_TEXT(finding_ids(platform->harness), "");
        }
    }
}

#define REFUSED_CLEANUP                                                                            \
    "faults:\n"                                                                                    \
    "- {match: osb.provision, hold: {at: after, for: 1h}}\n"                                       \
    "- {match: osb.provision, settle: {until: {match: osb.deprovision, at: after}}}"

TEST(a_cleanup_that_is_refused_and_not_repeated_leaves_an_orphan)
{
    struct platform *platform =
        platform_play(REFUSED_CLEANUP, WORDS("put db @async incomplete -> 0", "leave",
                                             "delete db incomplete -> 422"));
    CHECK_FITS(harness_state(platform->harness), "{osb.instances: {db: {ready: true}}}");
    CHECK_FITS(
        harness_verdict(platform->harness),
        "{findings: [{id: osb.advice.mitigate}, {id: osb.orphan, level: warning, object: db}]}");
    platform_do_all(platform,
                    WORDS("delete db incomplete -> 202", "poll db", "poll db", "wait 1h"));
    CHECK_TEXT(finding_ids(platform->harness), "");
}

TEST(an_orphan_that_the_client_could_not_prevent_is_a_note)
{
    struct platform *platform = platform_play(
        "faults: [{match: osb.bind, reply: {error: BadGateway, commit: {until: {match: osb.unbind,"
        " object: same, at: after}}}}]",
        WORDS("put db", "put db/key -> 502", "delete db/key -> 410"));
    CHECK_FITS(harness_verdict(platform->harness),
               "{findings: [{id: osb.orphan, level: note, object: db/key}]}");
    platform_do(platform, "delete db/key -> 200");
    CHECK_TEXT(finding_ids(platform->harness), "");
}

TEST(a_refusal_that_took_effect_leaves_an_orphan)
{
    struct platform *platform =
        platform_play("faults: [{match: osb.provision, reply: {error: BadRequest, commit: true}}]",
                      WORDS("put db"));
    CHECK_FITS(harness_verdict(platform->harness), "{findings: [{id: osb.orphan, level: note}]}");
}
