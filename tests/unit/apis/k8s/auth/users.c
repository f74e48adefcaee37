#include "core/services.h"
#include "support/access.h"

#define WHO_AM_I "/apis/authentication.k8s.io/v1/selfsubjectreviews"

static json_t *user_in(const struct answer *answer)
{
    return value_at(answer_json(answer), "status.userInfo");
}

static struct answer *ask_plainly(struct harness *harness, const char *const *headers)
{
    return harness_send(harness, "POST", WHO_AM_I, headers, "{}");
}

TEST(a_token_identifies_its_user)
{
    static const struct {
        const char *users, *token, *user;
    } rows[] = {
        {"[]", ADMIN, "{username: admin, groups: ['system:masters', 'system:authenticated']}"},
        {"[bob]", BOB, "{username: bob, groups: ['system:authenticated']}"},
        {"[{name: bob, groups: []}]", BOB, "{username: bob, groups: ['system:authenticated']}"},
        {"['a b']", "a%20b-token", "{username: a b, groups: ['system:authenticated']}"},
        {"[{Name: bob, groups: dev, uid: '7', token: t}]", "t",
         "{username: bob, uid: '7', groups: [dev, 'system:authenticated']}"},
        {"[{name: admin, groups: [ops], token: t}]", "t",
         "{username: admin, groups: ['system:masters', ops, 'system:authenticated']}"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].users);
        struct harness *harness = harness_start(test_text("k8s: {users: %s}", rows[i].users));
        CHECK_JSON(user_in(send_as(harness, rows[i].token, "POST", WHO_AM_I, "{}")), rows[i].user);
    }
}

TEST(bad_users_are_refused_at_their_line)
{
    static const struct {
        const char *users, *problem;
    } rows[] = {
        {"- {groups: [a]}", "3: "},
        {"- ''", "3: a user needs a name"},
        {"- [a]", "3: "},
        {"- {name: a, group: b}", "groups"},
        {"- a\n  - a", "4: user \"a\" is listed twice"},
        {"- {name: a, token: hush hush}", "3: a token must be printable ASCII"},
        {"- {name: a, token: hush}\n  - {name: b, token: hush}", "4: users \"a\" and \"b\" have"},
        {"- {name: a, token: admin-token}", "users \"a\" and \"admin\" have"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].users);
        const char *scenario = test_text("k8s:\n  users:\n  %s\n", rows[i].users);
        const char *problem = harness_try(scenario, NULL, (struct overrides){0})->problem;
        if (CHECK_CONTAINS(problem, rows[i].problem))
            CHECK(strstr(problem, "hush") == NULL);
    }
}

TEST(no_token_is_the_admin_in_plain_http_and_anonymous_over_tls)
{
    struct harness *harness = harness_start(TWO_USERS);
    CHECK_FITS(user_in(ask_plainly(harness, NULL)), "{username: admin}");
    CHECK_FITS(user_in(ask_plainly(harness, WORDS("Authorization: Bearer " BOB))),
               "{username: bob}");
    CHECK_INT(ask_plainly(harness, WORDS("Authorization: Bearer wrong"))->status, 401);
    CHECK_CONTAINS(answer_text(send_as(harness, NULL, "POST", WHO_AM_I, "{}")), "system:anonymous");
    CHECK_INT(send_as(harness, NULL, "GET", "/version", NULL)->status, 200);
}

TEST(rules_and_the_journal_know_the_impersonated_user)
{
    struct harness *harness = harness_start(
        "faults: [{match: 'k8s.selfsubjectreviews.*', caller: ann, reply: {status: 503}}]");
    CHECK_INT(ask_plainly(harness, NULL)->status, 201);
    CHECK_INT(ask_plainly(harness, WORDS("Impersonate-User: ann"))->status, 503);
    CHECK_FITS(harness_journal(harness),
               "[{caller: admin, detail: null}, {caller: ann, detail: {impersonator: admin}}]");
}

TEST(impersonation_needs_permission_and_leaves_the_senders_rights_behind)
{
    struct harness *harness = harness_start(TWO_USERS);
    const char *const *as_master = WORDS("Authorization: Bearer " BOB, "Impersonate-User: x",
                                         "Impersonate-Group: system:masters");
    CHECK_CONTAINS(answer_text(ask_plainly(harness, as_master)), "cannot impersonate");
    CHECK_INT(harness_send(harness, "GET", K8S_CORE "/secrets", WORDS("impersonate-user: x"), NULL)
                  ->status,
              403);
}

TEST(headers_that_are_not_text_do_no_harm)
{
    struct harness *harness = harness_start("");
    const char *const *headers = WORDS("Impersonate-User: \xff", "Impersonate-Group: \xfe",
                                       "Impersonate-Uid: \xfd", "Impersonate-Extra-%ff%00: \xfc");
    CHECK_FITS(user_in(ask_plainly(harness, headers)),
               "{username: '%FF', uid: '%FD', extra: {'%ff%00': ['%FC']}}");
    CHECK_INT(harness_send(harness, "GET", K8S_CORE "/secrets", headers, NULL)->status, 403);
    CHECK_INT(ask_plainly(harness, WORDS("Authorization: Bearer \xff"))->status, 401);
    CHECK_INT(json_array_size(harness_journal(harness)), 3);
}

TEST(each_user_has_a_context)
{
    struct harness *harness = harness_start(TWO_USERS);
    json_t *variables = test_keep(json_object()), *files = test_keep(json_object());
    services_describe(&harness->simulator.engine->scenario.services, variables, files);
    CHECK_CONTAINS(value_text(variables, "KUBECONFIG"), "/kubeconfig");
    CHECK_TEXT(value_text(variables, "KUBE_CONFIG_PATH"), value_text(variables, "KUBECONFIG"));
    CHECK_FITS(test_json(value_text(files, "kubeconfig")),
               "{current-context: admin,"
               " contexts: [{name: ann, context: {user: ann}}, {name: bob}, {name: admin}],"
               " users: [{name: ann, user: {token: ann-token}}, {name: bob}, {name: admin}]}");
}
