#include "support/access.h"

#define TO_ANN "[{kind: User, name: ann}]"

static struct harness *start_lagging(const char *match)
{
    struct harness *harness = harness_start(
        test_text(TWO_USERS "faults: [{match: '%s', lag: {from: authorizer, calls: 1}}]", match));
    add_reader(harness);
    return harness;
}

TEST(a_lagging_grant_is_readable_and_not_yet_in_force)
{
    struct harness *harness = start_lagging("k8s.rolebindings.update");
    bind_reader(harness, "b", TO_ANN);
    k8s_must(harness, "GET " RBAC_DEFAULT "/rolebindings/b", NULL);
    CHECK_INT(list_secrets(harness, ANN), 403);
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(a_lagging_revocation_still_allows)
{
    struct harness *harness = start_lagging("k8s.rolebindings.delete");
    bind_reader(harness, "b", TO_ANN);
    k8s_must(harness, "DELETE " RBAC_DEFAULT "/rolebindings/b", NULL);
    CHECK_INT(list_secrets(harness, ANN), 200);
    CHECK_INT(list_secrets(harness, ANN), 403);
}

TEST(a_review_sees_what_the_authorizer_sees)
{
    struct harness *harness = start_lagging("k8s.rolebindings.delete");
    bind_reader(harness, "b", "[{kind: Group, name: dev}]");
    k8s_must(harness, "DELETE " RBAC_DEFAULT "/rolebindings/b", NULL);
    const char *path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    const char *review =
        "spec: {resourceAttributes: {namespace: default, verb: list, resource: secrets}}";
    CHECK_FITS(answer_json(send_as(harness, ANN, "POST", path, review)), "status: {allowed: true}");
    CHECK_FITS(answer_json(send_as(harness, ANN, "POST", path, review)),
               "status: {allowed: false}");
}

TEST(a_lagging_role_is_reported_missing)
{
    struct harness *harness = start_lagging("k8s.roles.create");
    bind_reader(harness, "b", TO_ANN);
    CHECK_CONTAINS(
        value_text(answer_json(send_as(harness, ANN, "GET", K8S_CORE "/secrets", NULL)), "message"),
        "RBAC: role.rbac.authorization.k8s.io \"reader\" not found");
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(bystanders_and_discovery_do_not_use_up_a_lag)
{
    struct harness *harness = start_lagging("k8s.clusterrolebindings.create");
    k8s_must(harness, "POST " RBAC "/clusterrolebindings",
             "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: edit}, subjects: " TO_ANN
             "}");
    CHECK_INT(list_secrets(harness, BOB), 403);
    CHECK_INT(list_secrets(harness, ADMIN), 200);
    CHECK_INT(send_as(harness, ANN, "GET", "/apis", NULL)->status, 200);
    CHECK_INT(list_secrets(harness, ANN), 403);
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(an_earlier_subject_does_not_use_up_the_lag_of_a_later_one)
{
    struct harness *harness =
        harness_start(TWO_USERS "faults: [{match: k8s.rolebindings.update, skip: 1,"
                                "          lag: {from: authorizer, calls: 1}}]");
    add_reader(harness);
    bind_reader(harness, "b", TO_ANN);
    bind_reader(harness, "b", "[{kind: User, name: ann}, {kind: User, name: bob}]");
    CHECK_INT(list_secrets(harness, ANN), 200);
    CHECK_INT(list_secrets(harness, BOB), 403);
    CHECK_INT(list_secrets(harness, BOB), 200);
}

TEST(a_name_cannot_pose_as_another_subjects_entry)
{
    struct harness *harness = harness_start(TWO_USERS);
    add_reader(harness);
    bind_reader(harness, "b",
                "[{kind: User, name: ann/}, {kind: User, name: ann/default},"
                " {kind: Group, name: ann}, {kind: User, name: dev}]");
    CHECK_INT(list_secrets(harness, ANN), 403);
}

TEST(grants_go_with_their_namespace)
{
    struct harness *harness = harness_start(TWO_USERS);
    const char *secrets = "/api/v1/namespaces/demo/secrets";
    k8s_must(harness, "POST /api/v1/namespaces", "metadata: {name: demo}");
    k8s_must(harness, "POST " RBAC "/namespaces/demo/rolebindings",
             "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: edit}, subjects: " TO_ANN
             "}");
    CHECK_INT(send_as(harness, ANN, "GET", secrets, NULL)->status, 200);
    k8s_must(harness, "DELETE /api/v1/namespaces/demo", NULL);
    CHECK_INT(send_as(harness, ANN, "GET", secrets, NULL)->status, 403);
}

TEST(the_index_follows_any_sequence_of_writes)
{
    static const struct {
        const char *subjects;
        bool ann, bob;
    } choices[] = {
        {"[]", false, false},
        {TO_ANN, true, false},
        {"[{kind: User, name: bob}, {kind: User, name: bob}]", false, true},
        {"[{kind: Group, name: dev}, {kind: User, name: ann}]", true, false},
        {"[{kind: Group, name: 'system:authenticated'}]", true, true},
    };
    struct harness *harness = harness_start(TWO_USERS);
    add_reader(harness);
    size_t held[2] = {0};
    uint64_t random = 1;
    for (int step = 0; step < 200; step++) {
        test_context("step %d", step);
        size_t binding = test_random(&random, COUNT(held));
        const char *name = test_text("b%zu", binding);
        held[binding] = test_random(&random, COUNT(choices));
        if (held[binding] == 0 && test_random(&random, 2) == 0)
            send_as(harness, ADMIN, "DELETE", test_text(RBAC_DEFAULT "/rolebindings/%s", name),
                    NULL);
        else
            bind_reader(harness, name, choices[held[binding]].subjects);
        CHECK_INT(list_secrets(harness, ANN),
                  choices[held[0]].ann || choices[held[1]].ann ? 200 : 403);
        CHECK_INT(list_secrets(harness, BOB),
                  choices[held[0]].bob || choices[held[1]].bob ? 200 : 403);
    }
}
