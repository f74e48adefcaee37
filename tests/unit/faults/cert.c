#include "apis/tls/support/folder.h"

static struct answer *post_cert(struct folder *folder, const char *change)
{
    return harness_send(folder->harness, "POST", "/_raceway/cert", NULL, change);
}

static const struct world *world_of(const struct folder *folder)
{
    return &folder->harness->simulator.engine->scenario.world;
}

static json_t *trust_of(const struct folder *folder)
{
    return test_keep(trust_describe(&world_of(folder)->trust));
}

TEST(bad_settings_are_refused_at_their_line)
{
    static const char *const cases[][2] = {
        {"tls:\n  leaf: expird", "2: unknown value \"expird\"; did you mean \"expired\"?"},
        {"tls:\n  connections: drop", "2: unknown key \"connections\""},
        {"tls:\n  bundles: [a]", "2: bundles must map names to roots"},
        {"tls:\n  bundles: a", "2: bundles must map names to roots"},
        {"tls:\n  bundles:\n    a: fist", "3: unknown value \"fist\"; did you mean \"first\"?"},
        {"tls:\n  bundles:\n    a:", "3: a bundle needs a root"},
        {"tls:\n  bundles:\n    a: [[first]]", "3: this must be a single value"},
        {"tls:\n  bundles:\n    ../a: first", "3: a bundle's name is"},
        {"tls:\n  bundles:\n    /a: first", "3: a bundle's name is"},
        {"tls:\n  bundles:\n    a.b: first", "3: a bundle's name is"},
        {"tls:\n  bundles:\n    '': first", "3: a bundle's name is"},
        {"faults:\n- match: tls.*\n  cert: {}", "3: cert needs an issuer"},
        {"faults:\n- match: tls.*\n  cert: expired", "3: cert must be a mapping"},
        {"faults:\n- match: tls.*\n  cert: {bundles: {../a: first}}", "3: unknown bundle \"../a\""},
        {"tfe:\n  agents: {plan: ../env}", "2: unknown bundle \"../env\""},
        {"given:\n- call: tls.handshake", "2: tls.handshake cannot be made"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(harness_try(cases[i][0], NULL, (struct overrides){0})->problem, cases[i][1]);
}

TEST(the_number_of_bundles_is_bounded)
{
    const char *bundles = "";
    for (int count = 1; count <= 33; count++) {
        bundles = test_text("%sb%d: first, ", bundles, count);
        const char *scenario = test_text("tls: {bundles: {%sca: first}}", bundles);
        if (count >= 32)
            CHECK_INT(harness_try(scenario, NULL, (struct overrides){0})->problem != NULL,
                      count > 32);
    }
}

TEST(a_change_keeps_what_it_does_not_name_and_ca_follows_the_issuer)
{
    static const struct {
        const char *change, *trust;
        int writes;
    } steps[] = {
        {"leaf: Expired", "{issuer: first, leaf: expired, bundles: {ca: [first]}}", 0},
        {"issuer: second", "{issuer: second, leaf: expired, bundles: {ca: [second], a: [first]}}",
         1},
        {"bundles: {CA: [third, second]}", "{issuer: second, bundles: {ca: [second, third]}}", 1},
        {"issuer: third", "{issuer: third, bundles: {ca: [second, third]}}", 0},
        {"{issuer: first, bundles: {ca: first-expired, a: []}}",
         "{issuer: first, bundles: {ca: [first-expired], a: []}}", 2},
    };
    struct folder *folder = folder_start("tls: {bundles: {a: first}}");
    for (size_t i = 0; i < COUNT(steps); i++) {
        test_context("%s", steps[i].change);
        folder->writes = 0;
        CHECK_FITS(answer_json(post_cert(folder, steps[i].change)), steps[i].trust);
        CHECK_INT(folder->writes, steps[i].writes);
        CHECK_TEXT(world_of(folder)->endpoint.ca_pem, value_text(folder->files, "ca"));
    }
    CHECK_INT(folder->drops, 0);
    harness_send(folder->harness, "POST", "/_raceway/reset", NULL, NULL);
    CHECK_JSON(trust_of(folder), "{issuer: first, leaf: valid, intermediate: none,"
                                 " bundles: {ca: [first], a: [first]}}");
}

TEST(a_bad_change_changes_nothing)
{
    static const char *const changes[] = {"",
                                          "[",
                                          "[a]",
                                          "{issuer: second, leaf: bad}",
                                          "{issuer: second, at: after}",
                                          "{issuer: second, bundles: {new: first}}"};
    struct folder *folder = folder_start("");
    for (size_t i = 0; i < COUNT(changes); i++)
        CHECK_INT(post_cert(folder, changes[i])->status, 400);
    CHECK_FITS(trust_of(folder), "{issuer: first}");
    CHECK_INT(folder->writes, 0);
}

TEST(a_rule_rotates_at_its_call_and_stage)
{
    struct folder *folder =
        folder_start("faults:\n"
                     "- {match: tfe.ping, cert: {leaf: expired}}\n"
                     "- {match: tfe.ping, hold: {until: {signal: go}}}\n"
                     "- {match: tfe.ping, cert: {at: after, issuer: second, connections: drop}}\n");
    struct answer *ping = harness_send(folder->harness, "GET", "/api/v2/ping", NULL, NULL);
    CHECK_FITS(trust_of(folder), "{issuer: first, leaf: expired}");
    harness_send(folder->harness, "POST", "/_raceway/signals/go", NULL, NULL);
    CHECK_INT(ping->status, 204);
    CHECK_FITS(trust_of(folder), "{issuer: second}");
    CHECK_INT(folder->drops, 1);
    CHECK_FITS(harness_verdict(folder->harness), "{passed: true}");
}

TEST(the_sentence_of_cause_names_each_kind_of_change)
{
    static const char *const cases[][2] = {
        {"leaf: expired", "leaving issuer first and leaf expired (rule"},
        {"intermediate: expired", "leaf valid, with intermediate expired (rule"},
        {"bundles: {ca: first-expired}", "leaf valid; bundle ca was rewritten (rule"},
        {"connections: drop", "leaf valid; open connections were dropped (rule"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct folder *folder =
            folder_start(test_text("faults: [{match: tfe.ping, cert: {%s}}]", cases[i][0]));
        harness_send(folder->harness, "GET", "/api/v2/ping", NULL, NULL);
        CHECK_CONTAINS(value_text(harness_verdict(folder->harness), "cause"), cases[i][1]);
    }
}

TEST(a_bundle_that_cannot_be_written_is_reported)
{
    struct folder *folder = folder_start("faults: [{match: tfe.ping, cert: {issuer: second}}]");
    folder->read_only = true;
    harness_send(folder->harness, "GET", "/api/v2/ping", NULL, NULL);
    CHECK_FITS(harness_verdict(folder->harness),
               "{passed: false, faults: [{closest: [{reason: 'matched, but a bundle could not be "
               "written'}]}]}");
    CHECK_INT(post_cert(folder, "issuer: third")->status, 500);
}
