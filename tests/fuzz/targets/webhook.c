/* The answers of admission and conversion webhooks. The input is a mapping: `call` picks one of the
 * requests below, and `answers` lists what the webhooks say in turn. An answer has a `body`, and
 * may have a `status`, and a `patch` that is encoded into that body. Any other input is the body of
 * each answer. Whatever they say, the client gets JSON, and nothing is stored. */
#include "base/text.h"
#include "base/value.h"
#include "fuzz.h"
#include "setup.h"

#define CLIENT_CONFIG "clientConfig: {url: 'https://127.0.0.1/'}"
#define WEBHOOKS(type, more)                                                                       \
    "- {call: k8s." type "webhookconfigurations.create, with: {metadata: {name: a}, webhooks: [{"  \
    "name: a.example.com, sideEffects: None, " CLIENT_CONFIG ", " more ", rules: [{apiGroups: "    \
    "['*'], apiVersions: [v1], operations: ['*'], resources: ['*']}]}]}}\n"
#define VERSION(name, storage)                                                                     \
    "{name: " name ", served: true, storage: " storage ", schema: {openAPIV3Schema: {type: "       \
    "object, properties: {size: {type: integer, default: 1}}}}}"

static const char scenario[] =
    "given:\n"
    "- {call: k8s.customresourcedefinitions.create, with: {metadata: {name: ws.a.b}, spec: {group: "
    "a.b, scope: Cluster, names: {kind: W, plural: ws}, versions: [" VERSION(
        "v1", "true") ", " VERSION("v2",
                                   "false") "], conversion: {strategy: Webhook, webhook: {"
                                            "conversionReviewVersions: [v1], " CLIENT_CONFIG
                                            "}}}}}\n"
                                            "- {call: k8s.ws.create, with: {metadata: {name: "
                                            "w}}}\n" WEBHOOKS("mutating",
                                                              "admissionReviewVersions: [v1], "
                                                              "reinvocationPolicy: IfNeeded")
                                                WEBHOOKS("validating",
                                                         "admissionReviewVersions: [v1beta1]");

static const struct {
    const char *method, *target, *body;
} calls[] = {
    {"POST", "/api/v1/namespaces/default/pods?dryRun=All",
     "{\"metadata\":{\"name\":\"p\"},\"spec\":{\"containers\":[{\"name\":\"c\",\"image\":\"i\"}]}"
     "}"},
    {"DELETE", "/apis/a.b/v1/ws/w?dryRun=All", ""},
    {"GET", "/apis/a.b/v2/ws", ""},
    {"POST", "/apis/a.b/v2/ws?dryRun=All",
     "{\"apiVersion\":\"a.b/v2\",\"kind\":\"W\",\"metadata\":{\"name\":\"x\"}}"},
};

/* The question that is waiting, and what the client has got. */
static struct {
    json_t *request;
    outbound_fn *done;
    void *context;
    int replies;
} seen;

static void *keep_question(UNUSED struct outbound *outbound, const struct outbound_request *request,
                           outbound_fn *done, void *context)
{
    json_t *review = json_loads(buffer_text(&request->request->body), JSON_ALLOW_NUL, NULL);
    REQUIRE(seen.request == NULL && review != NULL);
    seen.request = json_incref(value_member(review, "request"));
    seen.done = done;
    seen.context = context;
    json_decref(review);
    return &seen;
}

static void check_reply(UNUSED struct peer *peer, const struct http_response *response,
                        UNUSED enum delivery delivery, UNUSED bool streaming)
{
    json_t *body = json_loads(buffer_text(&response->body), JSON_ALLOW_NUL, NULL);
    REQUIRE(json_is_object(body) && response->status >= 200 && response->status < 600);
    REQUIRE(response->status < 400 || value_integer(body, "code") == response->status);
    json_decref(body);
    seen.replies++;
}

/* Fills in the uids, which no fuzzer could guess, unless the answer has its own. */
static void write_body(json_t *answer, struct buffer *out)
{
    json_t *body = json_deep_copy(value_member(answer, "body"));
    json_t *response = value_member(body, "response"), *patch = value_member(answer, "patch");
    json_object_update_missing_new(response,
                                   json_pack("{sO}", "uid", value_member(seen.request, "uid")));
    ITEM_EACH (object, value_member(response, "convertedObjects")) {
        json_t *sent = json_array_get(value_member(seen.request, "objects"), object_index);
        json_object_update_missing(value_member(object, "metadata"),
                                   value_member(sent, "metadata"));
    }
    if (patch != NULL) {
        struct buffer text = {0}, encoded = {0};
        buffer_add_json(&text, patch);
        base64_encode(&encoded, text.data, text.length);
        json_object_set_new(response, "patch", json_string(buffer_text(&encoded)));
        buffer_free(&encoded);
        buffer_free(&text);
    }
    if (body != NULL)
        buffer_add_json(out, body);
    json_decref(body);
}

/* One server serves all inputs, since none of them changes it. */
static struct simulator *shared_simulator(void)
{
    static struct outbound outbound = {keep_question};
    static struct simulator simulator;
    if (simulator.engine == NULL) {
        simulator = fuzz_simulator();
        simulator.setup.endpoint.outbound = &outbound;
        REQUIRE(simulator_load(&simulator, scenario, strlen(scenario), &(struct problem){0}));
    }
    return &simulator;
}

static void run(const struct buffer *input)
{
    struct simulator *simulator = shared_simulator();
    uint64_t revision = simulator->engine->scenario.world.store.revision;
    json_t *document = fuzz_document(input->data, input->length);
    json_t *answers = value_member(document, "answers");
    size_t chosen =
        (answers != NULL ? (size_t)value_integer(document, "call") : input->length) % COUNT(calls);
    struct http_request request = {.method = calls[chosen].method};
    http_set_target(&request, calls[chosen].target);
    buffer_add(&request.body, calls[chosen].body);
    struct peer peer = {check_reply};
    seen.replies = 0;
    simulator_submit(simulator, &request, &peer);
    for (size_t turn = 0; seen.request != NULL; turn++) {
        json_t *given = json_array_get(answers, turn), *status = value_member(given, "status");
        struct outbound_answer answer = {
            .response.status = status != NULL ? (int)(json_integer_value(status) % 1000) : 200};
        if (answers != NULL)
            write_body(given, &answer.response.body);
        else
            buffer_append(&answer.response.body, input->data, input->length);
        json_decref(seen.request);
        seen.request = NULL;
        seen.done(seen.context, &answer);
        http_response_free(&answer.response);
    }
    REQUIRE(seen.replies == 1 && simulator->engine->scenario.world.store.revision == revision);
    json_decref(document);
}

const struct target fuzz_webhook = {"webhook", run, true};
