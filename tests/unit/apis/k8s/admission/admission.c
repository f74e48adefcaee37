/* What depends on the order of events, and the notes. tests/real/test_k8s_envtest.py compares the
 * rest with a real server. */
#include "base/text.h"
#include "support/webhooks.h"

#define GROUP "/apis/admissionregistration.k8s.io/v1"
#define RULES(resources)                                                                           \
    "[{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [" resources "]}]"

static void add_webhook(struct harness *harness, const char *type, const char *client_config)
{
    k8s_must(harness, test_text("POST " GROUP "/%swebhookconfigurations", type),
             test_text("{metadata: {name: a}, webhooks: [{name: %s.example.com, clientConfig: %s,"
                       " sideEffects: None, admissionReviewVersions: [v1],"
                       " rules: " RULES("configmaps") "}]}",
                       type, client_config));
}

static void allow(struct harness *harness, const char *patch)
{
    json_t *response = json_pack("{sb}", "allowed", true);
    struct buffer text = {0}, encoded = {0};
    if (patch != NULL) {
        buffer_add_json(&text, test_json(patch));
        base64_encode(&encoded, text.data, text.length);
        json_object_set_new(response, "patch", json_string(encoded.data));
        json_object_set_new(response, "patchType", json_string("JSONPatch"));
    }
    buffer_free(&text);
    buffer_free(&encoded);
    webhooks_answer(harness, response);
}

static const char *notes_of(struct harness *harness)
{
    const char *text = "";
    ITEM_EACH (note, value_member(harness_verdict(harness), "notes"))
        text = test_text("%s%s; ", text, value_text(note, "message"));
    return text;
}

TEST(a_patch_is_made_and_reviewed_again_if_the_object_changes_meanwhile)
{
    struct harness *harness = webhooks_start("");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    add_webhook(harness, "validating", WEBHOOK_URL);
    struct answer *first = k8s_send(harness, "PATCH " K8S_MAPS "/a", "{data: {first: x}}");
    struct answer *second = k8s_send(harness, "PATCH " K8S_MAPS "/a", "{data: {second: x}}");
    CHECK_FITS(k8s_must(harness, "GET " K8S_MAPS "/a", NULL), "{data: null}");
    allow(harness, NULL);
    allow(harness, NULL);
    CHECK_INT(first->status, 200);
    CHECK_INT(second->status, 0);
    CHECK_JSON(value_at(webhooks_request(harness), "object.data"), "{first: x, second: x}");
    allow(harness, NULL);
    CHECK_FITS(answer_json(second), "{data: {first: x, second: x}}");
}

TEST(of_two_creates_that_wait_for_a_webhook_one_already_exists)
{
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "mutating", WEBHOOK_URL);
    struct answer *first = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}, date: 1}");
    struct answer *second = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    allow(harness, "[{op: add, path: /data, value: {by: hook}}]");
    allow(harness, NULL);
    CHECK_FITS(answer_json(first), "{data: {by: hook}}");
    CHECK_CONTAINS(answer_header(first, "Warning"), "unknown field");
    CHECK_INT(second->status, 409);
    CHECK_FITS(json_array_get(harness_journal(harness), 1),
               "{status: 201, detail: {webhooks: [mutating.example.com]}}");
}

TEST(a_rule_lags_the_write_that_a_webhook_has_held_up)
{
    struct harness *harness =
        webhooks_start("faults: [{match: k8s.configmaps.create, lag: {for: 1s}}]");
    add_webhook(harness, "validating", WEBHOOK_URL);
    struct answer *watch = k8s_send(harness, "GET " K8S_MAPS "?watch=1", NULL);
    k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    harness_wait(harness, 5000);
    allow(harness, NULL);
    CHECK_TEXT(k8s_events(watch), "");
    harness_wait(harness, 1000);
    CHECK_TEXT(k8s_events(watch), "ADDED a");
}

TEST(a_patch_that_spoils_the_object_is_refused_and_stores_nothing)
{
    static const char *const patches[] = {
        "[{op: remove, path: /absent}]",
        "[{op: replace, path: '', value: 1}]",
        "[{op: replace, path: /metadata, value: []}]",
        "[{op: replace, path: /kind, value: Secret}]",
        "[{op: replace, path: /metadata/namespace, value: kube-system}]",
        "[{op: replace, path: /metadata/name, value: Not a name}]",
        "[{op: add, path: /data, value: {a: 1}}]",
        "[1]",
    };
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "mutating", WEBHOOK_URL);
    for (size_t i = 0; i < COUNT(patches); i++) {
        test_context("%s", patches[i]);
        struct answer *answer = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
        allow(harness, patches[i]);
        CHECK(answer->status >= 400);
        CHECK_TEXT(k8s_names(k8s_must(harness, "GET /api/v1/configmaps", NULL)), "");
    }
}

TEST(the_refusal_of_a_patch_names_its_first_failing_operation)
{
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "mutating", WEBHOOK_URL);
    struct answer *answer = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    allow(harness, "[{op: add, path: /data, value: {}}, {op: add, path: /data/a, value: b},"
                   " {op: add, path: /metadata/labels/a, value: b}, {op: remove, path: /absent}]");
    CHECK_INT(answer->status, 500);
    CHECK_CONTAINS(value_text(answer_json(answer), "message"),
                   "add operation does not apply to the path \"/metadata/labels/a\"");
}

TEST(a_webhook_cannot_choose_the_uid_of_a_new_object)
{
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "mutating", WEBHOOK_URL);
    struct answer *answer = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    allow(harness, "[{op: add, path: /metadata/uid, value: chosen}]");
    CHECK_INT(answer->status, 201);
    CHECK(!text_is(value_text_at(answer_json(answer), "metadata.uid"), "chosen"));
}

TEST(a_run_can_end_while_a_webhook_is_asked)
{
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "mutating", WEBHOOK_URL);
    k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    engine_conclude(harness->simulator.engine);
    CHECK_INT(webhooks_waiting(harness), 0);
    CHECK_TEXT(notes_of(harness), "");
}

TEST(a_webhook_that_may_not_be_reached_has_failed_and_is_named)
{
    struct harness *harness = webhooks_start("");
    add_webhook(harness, "validating", WEBHOOK_URL);
    struct answer *answer = k8s_send(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    webhooks_fail(harness, OUTBOUND_NOT_SENT);
    CHECK_CONTAINS(answer_text(answer), "failed calling webhook");
    CHECK_CONTAINS(notes_of(harness), "validating webhook validating.example.com was not called");
}

TEST(a_webhook_that_cannot_run_is_skipped_and_named_once_it_would_apply)
{
    static const struct {
        const char *client_config, *reason;
        bool can_send;
    } rows[] = {
        {"{service: {namespace: default, name: hook}}", "behind a Service", true},
        {"{url: 'https://hooks.example.com/hook'}", "not on loopback", true},
        {"{url: 'https://127.0.0.1.example.com/hook'}", "not on loopback", true},
        {WEBHOOK_URL, "bound beyond loopback", false},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct harness *harness = rows[i].can_send ? webhooks_start("") : harness_start("");
        add_webhook(harness, "mutating", rows[i].client_config);
        k8s_must(harness, "POST " K8S_CORE "/secrets", "{metadata: {name: a}}");
        CHECK_TEXT(notes_of(harness), "");
        k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
        CHECK_CONTAINS(notes_of(harness), rows[i].reason);
    }
}

#define POD "{metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}"

TEST(what_is_only_stored_is_named_once_it_would_apply)
{
    static const struct {
        const char *line, *body, *note;
    } rows[] = {
        {"POST " K8S_CORE "/resourcequotas", "{metadata: {name: q}, spec: {hard: {limits.cpu: 1}}}",
         "the ResourceQuota default/q was not enforced; "},
        {"POST " K8S_CORE "/resourcequotas", "{metadata: {name: q}, spec: {hard: {count/pods: 1}}}",
         "the ResourceQuota default/q was not enforced; "},
        {"POST " K8S_CORE "/resourcequotas", "{metadata: {name: q}, spec: {hard: {secrets: 1}}}",
         ""},
        {"POST " K8S_CORE "/limitranges",
         "{metadata: {name: l}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}",
         "the LimitRange default/l was not enforced; "},
        {"PATCH " K8S_CORE, "{metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}",
         "the Pod Security level baseline of the namespace default was not enforced; "},
        {"POST " GROUP "/validatingadmissionpolicybindings",
         "{metadata: {name: b}, spec: {policyName: p, validationActions: [Deny]}}",
         "the ValidatingAdmissionPolicy p was not enforced; "},
        {"POST " GROUP "/validatingadmissionpolicybindings",
         "{metadata: {name: b}, spec: {policyName: p, validationActions: [Deny],"
         " matchResources: {namespaceSelector: {matchLabels: {a: b}}}}}",
         ""},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].body);
        struct harness *harness = harness_start("");
        k8s_must(harness, "POST " GROUP "/validatingadmissionpolicies",
                 "{metadata: {name: p}, spec: {validations: [{expression: 'false'}],"
                 " matchConstraints: {resourceRules: " RULES("pods") "}}}");
        k8s_must(harness, rows[i].line, rows[i].body);
        k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
        CHECK_TEXT(notes_of(harness), "");
        k8s_must(harness, "POST " K8S_CORE "/pods", POD);
        CHECK_TEXT(notes_of(harness), rows[i].note);
    }
}

TEST(a_webhook_is_named_when_the_garbage_collector_passes_it_by)
{
    struct harness *harness = webhooks_start("");
    json_t *owner = k8s_must(harness, "POST " K8S_CORE "/secrets", "{metadata: {name: owner}}");
    k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: free}}");
    k8s_must(harness, "POST " K8S_MAPS,
             test_text("{metadata: {name: owned, ownerReferences: [{apiVersion: v1, kind: Secret,"
                       " name: owner, uid: %s}]}}",
                       value_text_at(owner, "metadata.uid")));
    add_webhook(harness, "validating", WEBHOOK_URL);
    k8s_send(harness, "DELETE " K8S_MAPS "/free", NULL);
    allow(harness, NULL);
    CHECK_TEXT(notes_of(harness), "");
    k8s_must(harness, "DELETE " K8S_CORE "/secrets/owner", NULL);
    CHECK_CONTAINS(notes_of(harness), "built-in controllers call no webhooks");
}
