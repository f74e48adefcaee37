/* Kubernetes calls in scenarios. */
#include "support/k8s.h"

TEST(given_makes_every_kind_of_write)
{
    struct harness *harness = harness_start(
        "given:\n"
        "- {call: k8s.namespaces.create, with: {metadata: {name: demo, namespace: ''}}}\n"
        "- {call: k8s.configmaps.create, with: {metadata: {name: a, namespace: demo}}}\n"
        "- {call: k8s.configmaps.create, with: {metadata: {name: b}, data: {x: '1'}}}\n"
        "- {call: k8s.configmaps.update, with: {metadata: {name: b}, data: {y: '2'}}}\n"
        "- {call: k8s.configmaps.patch, with: {metadata: {name: b}, data: {z: '3'}}}\n"
        "- call: k8s.configmaps.delete\n"
        "  with: {metadata: {name: a, namespace: demo}, propagationPolicy: Orphan}\n"
        "- {call: k8s.services/status.patch, with: {metadata: {name: kubernetes}, status: "
        "{loadBalancer: "
        "{ingress: [{hostname: a}]}}}}\n");
    K8S_STEPS(harness, {"GET " K8S_MAPS "/b", NULL, 200, "{data: {x: null, y: '2', z: '3'}}"},
              {"GET " K8S_NAMESPACES "/demo/configmaps", NULL, 200, "{items: []}"},
              {"GET " K8S_CORE "/services/kubernetes", NULL, 200,
               "{status: {loadBalancer: {ingress: [{hostname: a}]}}}"});
}

TEST(mistakes_in_a_scenario_are_named)
{
    static const char *const rows[][2] = {
        {"given: [{call: k8s.configmaps.delete}]", "needs a metadata.name"},
        {"given: [{call: k8s.configmaps.watch}]", "only a client"},
        {"given: [{call: k8s.version}]", "only a client"},
        {"given: [{call: k8s.configmaps.create, with: {metadata: {name: a}, dta: {}}}]", "dta"},
        {"faults: [{match: k8s.widgets.get, cut: before}]", "k8s.widgets.get"},
        {"faults: [{match: k8s.pods.get, reply: {error: Conflit}}]", "Conflict"},
        {"k8s: {resource: []}", "resources"},
        {"k8s: {event_ttl: 5}", "1: "},
        {"k8s: {resources: [{group: a.b, version: v1, kind: A}]}", "plural"},
        {"k8s: {resources: [{group: a.b, version: v1, kind: A, plural: As}]}",
         "\"As\" is not valid"},
        {"k8s: {resources: [{group: a.b, version: v1, kind: A, plural: as, subresources: [a/b]}]}",
         "cannot name a subresource"},
        {"k8s: {resources: [{group: apps, version: v2, kind: A, plural: deployments}]}",
         "exist already"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        CHECK_CONTAINS(harness_try(rows[i][0], NULL, (struct overrides){0})->problem, rows[i][1]);
    }
}

TEST(an_injected_error_has_the_real_wording_and_changes_nothing)
{
    static const struct {
        const char *error;
        int status;
        const char *fits;
    } rows[] = {
        {"duplicate", 409, "{reason: AlreadyExists, message: 'configmaps \"a\" already exists'}"},
        {"conflict", 409, "{reason: Conflict, details: {name: a, kind: configmaps}}"},
        {"NotFound", 404, "{message: 'configmaps \"a\" not found'}"},
        {"Forbidden, message: over quota", 403, "{reason: Forbidden, message: over quota}"},
        {"TooManyRequests", 429, "{details: {retryAfterSeconds: 1}}"},
        {"ServerTimeout", 500, "{kind: Status, reason: ServerTimeout, code: 500}"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].error);
        struct harness *harness = harness_start(test_text(
            "faults: [{match: k8s.configmaps.create, reply: {error: %s}}]", rows[i].error));
        K8S_STEPS(harness,
                  {"POST " K8S_MAPS, "{metadata: {name: a}}", rows[i].status, rows[i].fits},
                  {"POST " K8S_MAPS, "{metadata: {name: a}}", 201});
    }
}

TEST(an_interleaved_write_makes_an_update_conflict)
{
    struct harness *harness =
        harness_start("faults:\n"
                      "- match: k8s.configmaps.update\n"
                      "  interleave:\n"
                      "    call: k8s.configmaps.patch\n"
                      "    with: {metadata: {name: '${object.name}', namespace: "
                      "'${object.namespace}'}, data: {a: b}}\n");
    const char *version = value_text_at(
        k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}"), "metadata.resourceVersion");
    K8S_STEPS(harness, {"PUT " K8S_MAPS "/a",
                        test_text("{metadata: {name: a, resourceVersion: '%s'}}", version), 409,
                        "{reason: Conflict}"});
}

TEST(an_interleaved_delete_is_over_before_the_call)
{
    struct harness *harness =
        harness_start("given: [{call: k8s.configmaps.create, with: {metadata: {name: a}}}]\n"
                      "faults: [{match: k8s.configmaps.get, interleave: {call: "
                      "k8s.configmaps.delete, with: {metadata: {name: a}}}}]");
    K8S_STEPS(harness, {"GET " K8S_MAPS "/a", NULL, 404});
}

TEST(a_dry_run_is_not_the_first_of_two_duplicates)
{
    struct harness *harness = harness_start(
        "given: [{call: k8s.configmaps.create, with: {metadata: {name: a}}}]\n"
        "faults: [{match: k8s.configmaps.patch, duplicate: true, reply: {error: Conflict}}]");
    K8S_STEPS(harness, {"PATCH " K8S_MAPS "/a?dryRun=All", "{data: {k: v}}", 200},
              {"PATCH " K8S_MAPS "/a", "{data: {k: v}}", 200},
              {"PATCH " K8S_MAPS "/a", "{data: {k: v}}", 409});
}
