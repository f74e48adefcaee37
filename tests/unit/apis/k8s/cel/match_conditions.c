#include "apis/k8s/cel/match_conditions.h"

#include "support/webhooks.h"

#define CONFIGURATIONS "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"

static struct harness *start_with(const char *policy, const char *first, const char *second)
{
    struct harness *harness = webhooks_start("");
    k8s_must(harness, "POST " CONFIGURATIONS,
             test_text("{metadata: {name: a}, webhooks: [{name: a.example.com, sideEffects: None, "
                       "clientConfig: " WEBHOOK_URL ", admissionReviewVersions: [v1], rules: "
                       "[{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: "
                       "[configmaps]}], failurePolicy: %s, matchConditions: [{name: a, expression: "
                       "\"%s\"}, {name: b, expression: \"%s\"}]}]}",
                       policy, first, second));
    return harness;
}

TEST(a_webhook_is_called_only_if_all_its_conditions_hold)
{
    static const struct {
        const char *policy, *first, *second;
        int status; /* 0 while the webhook is being asked */
    } rows[] = {
        {"Fail", "object.metadata.name == 'a'", "oldObject == null && !request.dryRun", 0},
        {"Fail", "true", "!('system:masters' in request.userInfo.groups)", 201},
        {"Fail", "object.data.size() > 0", "false", 201},
        {"Fail", "object.data.size() > 0", "true", 403},
        {"Ignore", "object.data.size() > 0", "true", 201},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s, %s", rows[i].first, rows[i].second);
        struct harness *harness = start_with(rows[i].policy, rows[i].first, rows[i].second);
        CHECK_INT(k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}")->status,
                  rows[i].status);
    }
}

TEST(a_condition_that_asks_the_authorizer_is_noted)
{
    struct harness *harness =
        start_with("Fail", "true", "!authorizer.path('/').check('get').allowed()");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    CHECK_FITS(harness_verdict(harness),
               "{notes: [{message: 'the webhook a.example.com was not called: Raceway does not "
               "support authorizer in matchConditions'}]}");
}

TEST(conditions_need_names_of_their_own_and_a_bool)
{
    json_t *causes = test_keep(json_array());
    match_conditions_validate(test_json("[{name: a, expression: request.dryRun}, {name: a, "
                                        "expression: object.a}, {expression: request.other}]"),
                              "c", causes);
    CHECK_FITS(causes, "[{field: 'c[1].expression'}, {field: 'c[1].name'}, "
                       "{field: 'c[2].expression'}, {field: 'c[2].name'}]");
}
