#include "support/k8s.h"

#define INSTANCES "/apis/catalog.example.com/v1beta1/namespaces/default/instances"
#define DECLARED                                                                                   \
    "k8s: {resources: [{group: catalog.example.com, version: v1beta1, kind: Instance, plural: "    \
    "instances, subresources: [status, reference]}]}\n"
#define INSTANCE "{apiVersion: catalog.example.com/v1beta1, kind: Instance, "

#define WIDGETS "/apis/example.com/v1/widgets"
#define WIDGET "{apiVersion: example.com/v1, kind: Widget, "
#define DEFINITION K8S_CRDS "/widgets.example.com"
#define DEFINE(schema)                                                                             \
    {                                                                                              \
        "POST " K8S_CRDS,                                                                          \
            "{metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Cluster, "  \
            "names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, "         \
            "storage: true, "                                                                      \
            "schema: {openAPIV3Schema: " schema "}}]}}",                                           \
            201                                                                                    \
    }
#define OPEN "{type: object, x-kubernetes-preserve-unknown-fields: true}"

static const char *at_version(json_t *object, const char *rest)
{
    return test_text(INSTANCE "metadata: {name: a, resourceVersion: '%s'}, %s}",
                     value_text_at(object, "metadata.resourceVersion"), rest);
}

TEST(declared_subresources_check_versions_and_keep_to_their_parts)
{
    struct harness *harness = harness_start(DECLARED);
    json_t *first = k8s_must(harness, "POST " INSTANCES,
                             INSTANCE "metadata: {name: a, finalizers: [hold]}, spec: {plan: p}}");
    json_t *second = k8s_must(harness, "PUT " INSTANCES "/a/reference",
                              at_version(first, "spec: {plan: p, ref: r}, status: {x: 1}"));
    CHECK_FITS(second, "{metadata: {generation: 1}, spec: {ref: r}, status: null}");
    K8S_STEPS(harness, {"PUT " INSTANCES "/a/status", at_version(first, "status: {x: 1}"), 409},
              {"PUT " INSTANCES "/a/reference", at_version(first, "spec: {}"), 409},
              {"PUT " INSTANCES "/a/status", at_version(second, "spec: {}, status: {x: 1}"), 200,
               "{metadata: {generation: 1}, spec: {ref: r}, status: {x: 1}}"},
              {"PATCH " INSTANCES "/a", "{spec: {plan: q}, status: {x: 2}}", 200,
               "{metadata: {generation: 2}, status: {x: 1}}"},
              {"GET " INSTANCES "?fieldSelector=spec.plan==q,spec.ref=r", NULL, 200,
               "{kind: InstanceList, items: [{kind: Instance}]}"},
              {"GET " INSTANCES "?fieldSelector=spec.plan=p", NULL, 200, "{items: []}"},
              {"GET /apis/catalog.example.com/v1beta1", NULL, 200,
               "{resources: [{name: instances}, {name: instances/status}, {name: "
               "instances/reference}]}"});
}

TEST(a_rule_picks_one_status_write_by_its_body)
{
    struct harness *harness =
        harness_start(DECLARED "faults: [{match: k8s.instances/status.update, where: {status.busy: "
                               "true}, lag: {from: watch, for: 1s}}]");
    struct answer *watch = k8s_send(harness, "GET " INSTANCES "?watch=true", NULL);
    json_t *object = k8s_must(harness, "POST " INSTANCES, INSTANCE "metadata: {name: a}}");
    object = k8s_must(harness, "PUT " INSTANCES "/a/status",
                      at_version(object, "status: {busy: false}"));
    k8s_must(harness, "PUT " INSTANCES "/a/status", at_version(object, "status: {busy: true}"));
    CHECK_TEXT(k8s_events(watch), "ADDED a, MODIFIED a");
    harness_wait(harness, 1000);
    CHECK_TEXT(k8s_events(watch), "ADDED a, MODIFIED a, MODIFIED a");
}

TEST(a_kind_can_be_named_in_rules_before_its_crd_exists)
{
    struct harness *harness =
        harness_start("k8s: {resources: [{group: example.com, version: v1, kind: Widget, plural: "
                      "widgets, crd: true}]}\n"
                      "faults: [{match: k8s.widgets.create, reply: {error: Conflict}}]");
    K8S_STEPS(harness, {"GET " WIDGETS, NULL, 404}, {"GET /apis/example.com", NULL, 404},
              DEFINE(OPEN), {"POST " WIDGETS, WIDGET "metadata: {name: w}}", 409},
              {"POST " WIDGETS, WIDGET "metadata: {name: w}}", 201});
}

TEST(a_kind_is_served_only_once_established)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.customresourcedefinitions.create, settle: {for: 1s}}]");
    K8S_STEPS(harness, DEFINE(OPEN), {"GET " WIDGETS, NULL, 404},
              {"GET " DEFINITION, NULL, 200, "{status: {conditions: null}}"});
    harness_wait(harness, 1000);
    K8S_STEPS(harness, {"GET " WIDGETS, NULL, 200},
              {"GET " DEFINITION, NULL, 200,
               "{status: {conditions: [{}, {type: Established, status: 'True'}]}}"});
}

TEST(a_deleted_crd_waits_for_its_objects_and_ends_their_watches)
{
    struct harness *harness = harness_start("");
    K8S_STEPS(harness, DEFINE(OPEN),
              {"POST " WIDGETS, WIDGET "metadata: {name: a, finalizers: [hold]}}", 201},
              {"POST " WIDGETS, WIDGET "metadata: {name: b}}", 201});
    struct answer *watch = k8s_send(harness, "GET " WIDGETS "?watch=true", NULL);
    K8S_STEPS(harness, {"DELETE " DEFINITION, NULL, 200}, {"GET " WIDGETS "/b", NULL, 404},
              {"POST " WIDGETS, WIDGET "metadata: {name: b}}", 403},
              {"PATCH " WIDGETS "/a", "{metadata: {finalizers: null}}", 200},
              {"GET " DEFINITION, NULL, 404}, {"GET " WIDGETS, NULL, 404}, DEFINE(OPEN),
              {"GET " WIDGETS, NULL, 200, "{items: []}"});
    CHECK_TEXT(k8s_events(watch), "ADDED a, ADDED b, MODIFIED a, DELETED b, DELETED a");
    CHECK(!watch->streaming);
}

TEST(a_held_call_meets_the_schema_as_it_is_by_then)
{
    struct harness *harness =
        harness_start("faults: [{match: 'k8s.*.create', object: w, hold: {for: 1s}}]");
    K8S_STEPS(harness, DEFINE(OPEN));
    struct answer *held = k8s_send(harness, "POST " WIDGETS, WIDGET "metadata: {name: w}, old: 1}");
    K8S_STEPS(harness, {"DELETE " DEFINITION, NULL, 200},
              DEFINE("{type: object, properties: {size: {type: integer, default: 3}}}"));
    harness_wait(harness, 1000);
    CHECK_FITS(answer_json(held), "{old: null, size: 3}");
}

TEST(two_groups_may_share_a_plural)
{
    K8S_STEPS(harness_start(
                  "k8s: {resources: [{group: a.b, version: v1, kind: Service, plural: services}]}"),
              {"GET /apis/a.b/v1/services", NULL, 200, "{items: []}"},
              {"GET /api/v1/services", NULL, 200, "{items: [{metadata: {name: kubernetes}}]}"});
}
