#include "apis/tls/tls.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/handshake.h"

/* A handshake has no status of its own; these are the ones that nginx logs. */
enum {
    STATUS_ESTABLISHED = 200,
    STATUS_BROKEN = 400,
    STATUS_REFUSED = 495,
    STATUS_ABANDONED = 499,
    STATUS_ABORTED = 500,
};

#define ERROR_BROKEN "broken"
#define ERROR_ABANDONED "abandoned"
#define ERROR_OTHER_ALERT "other_alert"
#define ERROR_ABORTED "internal_error"

/* RFC 8446, section 6: those that a client may end a handshake with. */
static const struct alert {
    int number;
    const char *name;
} alerts[] = {
    {10, "unexpected_message"},  {20, "bad_record_mac"},          {40, "handshake_failure"},
    {42, "bad_certificate"},     {43, "unsupported_certificate"}, {44, "certificate_revoked"},
    {45, "certificate_expired"}, {46, "certificate_unknown"},     {47, "illegal_parameter"},
    {48, "unknown_ca"},          {49, "access_denied"},           {50, "decode_error"},
    {51, "decrypt_error"},       {70, "protocol_version"},        {71, "insufficient_security"},
    {80, ERROR_ABORTED},
};

static const char *alert_name(int number)
{
    for (size_t i = 0; i < COUNT(alerts); i++)
        if (alerts[i].number == number)
            return alerts[i].name;
    return ERROR_OTHER_ALERT;
}

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    trust_start(world, settings, problem);
    return NULL;
}

static void stop(UNUSED void *state)
{
}

static bool claims(const struct http_request *request)
{
    return text_is(request->method, HANDSHAKE_METHOD);
}

static void end(struct call *call, int status, const char *error)
{
    call->response.status = status;
    call->error = error;
}

static void handle(struct call *call)
{
    struct handshake_report report;
    if (call->request.body.length != sizeof(report)) {
        end(call, STATUS_ABANDONED, ERROR_ABANDONED);
        return;
    }
    memcpy(&report, call->request.body.data, sizeof(report));
    call->noted = report.presented ? chain_describe(report.chain) : json_object();
    if (report.established) {
        end(call, STATUS_ESTABLISHED, NULL);
    } else if (report.alert != 0) {
        end(call, STATUS_REFUSED, alert_name(report.alert));
    } else {
        end(call, STATUS_BROKEN, ERROR_BROKEN);
        json_object_set_new(call->noted, "reason", json_string(report.failure));
    }
}

static void decode(struct call *call)
{
    struct world *world = call->world;
    call_name(call, "tls", "handshake", NULL);
    call_concerns(call, store_collection(&world->store, "tls.hosts"), call->request.path);
    call->params = chain_describe(world->trust.chain);
    /* One that is over already leaves rules nothing to act on. */
    if (call->request.body.length > 0)
        handle(call);
}

/* OpenSSL has one alert for a server that will not present a certificate. */
static void refuse(struct call *call, UNUSED const char *code, UNUSED const char *message)
{
    end(call, STATUS_ABORTED, ERROR_ABORTED);
}

static void list_operations(UNUSED void *state, json_t *names)
{
    json_array_append_new(names, json_string("tls.handshake"));
}

static void list_errors(json_t *codes)
{
    for (size_t i = 0; i < COUNT(alerts); i++)
        json_array_append_new(codes, json_string(alerts[i].name));
    json_t *others = value_from_texts(WORDS(ERROR_OTHER_ALERT, ERROR_BROKEN, ERROR_ABANDONED));
    json_array_extend(codes, others);
    json_decref(others);
}

static void list_kinds(UNUSED void *state, UNUSED json_t *kinds)
{
}

static char *compose(UNUSED void *state, UNUSED const char *operation, UNUSED json_t *with,
                     UNUSED const struct call *beside, UNUSED struct http_request *request)
{
    return xstrdup("only a client can shake hands; to change certificates, use tls or cert");
}

static void describe(UNUSED void *state, UNUSED json_t *variables, UNUSED json_t *files)
{
}

static bool is_refusal(int status, json_t *detail)
{
    return status == STATUS_REFUSED && value_text(detail, "issuer") != NULL;
}

static void explain_refusal(json_t *line, struct buffer *out)
{
    json_t *detail = json_object_get(line, "detail");
    const char *leaf = value_text_or(detail, "leaf", "?");
    const char *intermediate = value_text_or(detail, "intermediate", "?");
    buffer_printf(out,
                  "The client refused the server's certificate with %s (issuer %s, "
                  "leaf %s, intermediate %s)",
                  value_text_or(line, "error", "an alert"), value_text(detail, "issuer"), leaf,
                  intermediate);
    if (text_is(leaf, "valid") && !text_is(intermediate, "expired"))
        buffer_add(out, "; that chain is sound, so check the client's roots");
}

static const struct api_traits traits = {
    .is_setup_failure = is_refusal,
    .explain_setup_failure = explain_refusal,
};

const struct api tls_api = {
    .name = "tls",
    .traits = &traits,
    .underlying = true,
    .start = start,
    .stop = stop,
    .claims = claims,
    .decode = decode,
    .handle = handle,
    .refuse = refuse,
    .list_operations = list_operations,
    .list_errors = list_errors,
    .list_kinds = list_kinds,
    .compose = compose,
    .describe = describe,
    .sealed_variables = (const char *const[]){NULL},
};
