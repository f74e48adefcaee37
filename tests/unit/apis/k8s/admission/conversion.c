#include "base/text.h"
#include "support/webhooks.h"

#define V1 "/apis/example.com/v1/widgets"
#define V2 "/apis/example.com/v2/widgets"
#define VERSION(name, storage, field)                                                              \
    "{name: " name ", served: true, storage: " storage                                             \
    ", schema: {openAPIV3Schema: {type: object,"                                                   \
    " properties: {" field ": {type: integer}}}}}"

/* v1 is stored and has `old`; v2 calls that `new`. */
static struct harness *start(const char *client_config)
{
    struct harness *harness = webhooks_start("");
    k8s_must(
        harness, "POST " K8S_CRDS,
        test_text(
            "{metadata: {name: widgets.example.com}, spec: {group: example.com,"
            " scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [" VERSION(
                "v1", "true", "old") ", " VERSION("v2", "false",
                                                  "new") "],"
                                                         " conversion: {strategy: Webhook, "
                                                         "webhook: {conversionReviewVersions: [v1],"
                                                         " clientConfig: %s}}}}",
            client_config));
    return harness;
}

/* Returns how many objects it has converted. */
static size_t convert(struct harness *harness)
{
    json_t *request = webhooks_request(harness);
    json_t *objects = json_deep_copy(value_member(request, "objects"));
    bool upward = text_ends_with(value_text_or(request, "desiredAPIVersion", ""), "v2");
    ITEM_EACH (object, objects) {
        json_object_set(object, "apiVersion", value_member(request, "desiredAPIVersion"));
        json_object_set(object, upward ? "new" : "old",
                        value_member(object, upward ? "old" : "new"));
        json_object_del(object, upward ? "old" : "new");
    }
    size_t count = json_array_size(objects);
    webhooks_answer(harness, json_pack("{s{ss} so*}", "result", "status", "Success",
                                       "convertedObjects", objects));
    return count;
}

static void create(struct harness *harness, const char *name)
{
    k8s_must(harness, "POST " V1,
             test_text("{apiVersion: example.com/v1, kind: Widget, metadata: {name: %s}, old: 1}",
                       name));
}

TEST(a_list_is_converted_in_one_request_and_stays_of_its_moment)
{
    struct harness *harness = start(WEBHOOK_URL);
    create(harness, "a");
    create(harness, "b");
    struct answer *list = k8s_send(harness, "GET " V2, NULL);
    k8s_must(harness, "PATCH " V1 "/a", "{old: 2}");
    create(harness, "c");
    CHECK_INT(convert(harness), 2);
    CHECK_FITS(answer_json(list), "{items: [{new: 1, old: null}, {new: 1}]}");
}

TEST(a_watch_keeps_its_order_while_events_wait_for_the_webhook)
{
    struct harness *harness = start(WEBHOOK_URL);
    create(harness, "a");
    struct answer *watch =
        k8s_send(harness,
                 "GET " V2 "?watch=1&sendInitialEvents=true&allowWatchBookmarks=true"
                 "&resourceVersionMatch=NotOlderThan",
                 NULL);
    create(harness, "b");
    k8s_must(harness, "DELETE " V1 "/a", NULL);
    CHECK_TEXT(k8s_events(watch), "");
    CHECK_INT(convert(harness), 1);
    CHECK_TEXT(k8s_events(watch), "ADDED a, BOOKMARK");
    CHECK_INT(convert(harness), 2);
    CHECK_TEXT(k8s_events(watch), "ADDED a, BOOKMARK, ADDED b, DELETED a");
    CHECK_FITS(json_array_get(answer_lines(watch), 3), "{object: {new: 1, old: null}}");

    create(harness, "c");
    webhooks_fail(harness, OUTBOUND_UNREACHABLE);
    CHECK_FITS(json_array_get(answer_lines(watch), 4), "{type: ERROR, object: {code: 500}}");
    CHECK(!watch->streaming);
}

TEST(a_watcher_can_leave_while_the_webhook_is_asked)
{
    struct harness *harness = start(WEBHOOK_URL);
    create(harness, "a");
    struct answer *watch = k8s_send(harness, "GET " V2 "?watch=1", NULL);
    CHECK_INT(webhooks_waiting(harness), 1);
    harness_leave(harness, watch);
    CHECK_INT(webhooks_waiting(harness), 0);
}

#define NEW_WIDGET "{apiVersion: example.com/v2, kind: Widget, metadata: {name: a}, new: 3}"

TEST(an_object_is_stored_in_the_storage_version_only_after_its_last_conversion)
{
    struct harness *harness = start(WEBHOOK_URL);
    struct answer *created = k8s_send(harness, "POST " V2, NEW_WIDGET);
    convert(harness);
    CHECK_INT(k8s_send(harness, "GET " V1 "/a", NULL)->status, 404);
    convert(harness);
    CHECK_FITS(answer_json(created), "{apiVersion: example.com/v2, new: 3}");
    CHECK_FITS(k8s_must(harness, "GET " V1 "/a", NULL), "{old: 3}");
}

TEST(behind_a_service_an_object_keeps_its_version_and_its_fields)
{
    struct harness *harness = start("{service: {namespace: default, name: hook}}");
    k8s_must(harness, "POST " V2, NEW_WIDGET);
    CHECK_FITS(k8s_must(harness, "GET " V2 "/a", NULL), "{new: 3}");
    CHECK_CONTAINS(
        value_text(json_array_get(value_member(harness_verdict(harness), "notes"), 0), "message"),
        "conversion webhook of widgets.example.com was not called");
}

TEST(an_admission_webhook_is_not_asked_for_a_version_that_has_left_its_crd)
{
    struct harness *harness = start(WEBHOOK_URL);
    k8s_must(harness, "POST /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
             "{metadata: {name: a}, webhooks: [{name: a.example.com, clientConfig: " WEBHOOK_URL ","
             " sideEffects: None, admissionReviewVersions: [v1], rules: [{apiGroups: ['*'],"
             " apiVersions: [v2], operations: ['*'], resources: [widgets]}]}]}");
    k8s_must(harness, "PATCH " K8S_CRDS "/widgets.example.com",
             "{spec: {versions: [" VERSION("v1", "true", "old") "]}}");
    create(harness, "a");
    CHECK_INT(webhooks_waiting(harness), 0);
}

TEST(a_crd_can_go_while_its_webhook_is_asked)
{
    struct harness *harness = start(WEBHOOK_URL);
    struct answer *created = k8s_send(harness, "POST " V2, NEW_WIDGET);
    k8s_must(harness, "DELETE " K8S_CRDS "/widgets.example.com", NULL);
    convert(harness);
    CHECK_INT(created->status, 404);
}
