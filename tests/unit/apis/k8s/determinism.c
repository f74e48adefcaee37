/* The promises of docs/reference/determinism.md, for Kubernetes. */
#include "support/k8s.h"

enum {
    ACTORS = 3,
    STEPS = 60,
};

static const char scenario[] =
    "clock: manual\nseed: 7\nfaults:\n"
    "- {match: k8s.*.create, times: always, probability: 0.3, lag: {from: k8s.*.get, calls: 2}}\n"
    "- {match: k8s.*.patch, times: always, probability: 0.3, reply: {error: Conflict}}\n"
    "- {match: k8s.*.delete, times: always, probability: 0.3, cut: after}\n"
    "- {match: k8s.services.delete, settle: {until: {match: k8s.services.get, object: same}}}\n";

static const struct {
    const char *path, *content;
} kinds[] = {
    {K8S_MAPS, "data: {a: b}"},
    {K8S_CORE "/services", "spec: {type: NodePort, ports: [{port: 80}]}"},
    {"/apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings",
     "roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]"},
    {K8S_APPS "/deployments", "spec: {selector: {matchLabels: {a: b}}, template: {metadata: "
                              "{labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}"},
    {K8S_NAMESPACES, "spec: {}"},
};

/* Each actor has one object of each kind, and its own seed decides what it does next. */
static struct answer *act(struct harness *harness, int actor, uint64_t *seed)
{
    size_t kind = test_random(seed, COUNT(kinds));
    const char *path = kinds[kind].path, *object = test_text("%s/a%d", path, actor);
    uint64_t choice = test_random(seed, 6);
    if (choice < 2)
        return k8s_send(harness, test_text("POST %s", path),
                        test_text("{metadata: {%s: a%d}, %s}", choice ? "name" : "generateName",
                                  actor, kinds[kind].content));
    if (choice == 2)
        return k8s_send(harness, test_text("PATCH %s", object),
                        test_text("{metadata: {labels: {n: n%d}}}", (int)test_random(seed, 3)));
    return k8s_send(harness, test_text("%s %s", choice == 3 ? "DELETE" : "GET", object), NULL);
}

struct run {
    struct harness *harness;
    struct answer *watch, *answers[ACTORS][STEPS];
};

static struct run play(uint64_t seed, uint64_t order)
{
    struct run run = {harness_start(scenario)};
    run.watch = k8s_send(run.harness, "GET /apis/apps/v1/replicasets?watch=true", NULL);
    uint64_t seeds[ACTORS] = {seed, seed + 100, seed + 200};
    for (int taken[ACTORS] = {0}, left = ACTORS * STEPS; left > 0;) {
        int actor = (int)test_random(&order, ACTORS);
        if (taken[actor] == STEPS)
            continue;
        run.answers[actor][taken[actor]++] = act(run.harness, actor, &seeds[actor]);
        left--;
    }
    return run;
}

static json_t *without_version(const struct answer *answer)
{
    json_t *object = answer_json(answer);
    json_object_del(json_object_get(object, "metadata"), "resourceVersion");
    return object != NULL ? object : json_null();
}

TEST(the_same_requests_give_the_same_bytes_and_other_objects_change_no_outcome)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        struct run first = play(seed, 1), again = play(seed, 1), shuffled = play(seed, 2);
        for (int i = 0; i < ACTORS * STEPS; i++) {
            int actor = i / STEPS, step = i % STEPS;
            const struct answer *answer = first.answers[actor][step];
            test_context("seed %d, actor %d, step %d", (int)seed, actor, step);
            CHECK_TEXT(answer_text(again.answers[actor][step]), answer_text(answer));
            CHECK_INT(shuffled.answers[actor][step]->delivery, answer->delivery);
            CHECK(json_equal(without_version(shuffled.answers[actor][step]),
                             without_version(answer)));
        }
        CHECK_CONTAINS(k8s_events(first.watch), "ADDED");
        CHECK_TEXT(answer_text(again.watch), answer_text(first.watch));
        CHECK(json_equal(harness_journal(again.harness), harness_journal(first.harness)));
        CHECK_TEXT(value_text(harness_verdict(shuffled.harness), "fingerprint"),
                   value_text(harness_verdict(first.harness), "fingerprint"));
    }
}
