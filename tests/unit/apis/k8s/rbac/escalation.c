#include "support/access.h"

static struct harness *start_with_ann_as_admin(const char *faults)
{
    struct harness *harness = harness_start(test_text(TWO_USERS "faults: [%s]", faults));
    k8s_must(harness, "POST " RBAC_DEFAULT "/rolebindings",
             "{metadata: {name: ann}, roleRef: {kind: ClusterRole, name: admin},"
             " subjects: [{kind: User, name: ann}]}");
    return harness;
}

static struct answer *create_role(struct harness *harness, const char *rule)
{
    return send_as(harness, ANN, "POST", RBAC_DEFAULT "/roles",
                   test_text("{metadata: {name: r}, rules: [%s]}", rule));
}

TEST(a_role_beyond_the_writers_rights_is_refused_and_not_stored)
{
    struct harness *harness = start_with_ann_as_admin("");
    struct answer *answer =
        create_role(harness, "{apiGroups: [''], resources: [pods, nodes], verbs: [get, list]}");
    CHECK_INT(answer->status, 403);
    CHECK_CONTAINS(value_text(answer_json(answer), "message"),
                   "held:\n{APIGroups:[\"\"], Resources:[\"nodes\"], Verbs:[\"get\" \"list\"]}");
    CHECK_INT(create_role(harness, "{apiGroups: [''], resources: [pods], verbs: [get]}")->status,
              201);
}

TEST(what_the_writer_holds_does_not_lag)
{
    struct harness *harness = start_with_ann_as_admin(
        "{match: k8s.rolebindings.update, lag: {from: authorizer, for: 1h}}");
    k8s_must(harness, "POST " RBAC_DEFAULT "/roles",
             "{metadata: {name: reader},"
             " rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}");
    bind_reader(harness, "late", "[{kind: User, name: ann}]");
    CHECK_INT(create_role(harness, "{apiGroups: [''], resources: [nodes], verbs: [get]}")->status,
              201);
}

TEST(a_rule_that_multiplies_out_too_far_is_refused)
{
    struct buffer words = {0};
    for (int i = 0; i < 1000; i++)
        buffer_printf(&words, "w%d, ", i);
    const char *rule = test_text("{apiGroups: [%s], resources: [%s], verbs: [%s]}", words.data,
                                 words.data, words.data);
    CHECK_CONTAINS(answer_text(create_role(start_with_ann_as_admin(""), rule)),
                   "more than 100000 permissions");
    buffer_free(&words);
}
