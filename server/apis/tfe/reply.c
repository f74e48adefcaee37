#include "apis/tfe/reply.h"

#include "base/text.h"
#include "base/value.h"

/* The API's errors have a status and a title but no code, so these are named after the status. */
static const struct error {
    const char *code;
    int status;
    const char *title;
} errors[] = {
    {"Conflict", 409, "conflict"},
    {"BadRequest", 400, "bad request"},
    {"Unauthorized", 401, "unauthorized"},
    {"Forbidden", 403, "forbidden"},
    {"NotFound", 404, "not found"},
    {"MethodNotAllowed", 405, "method not allowed"},
    {"RequestTimeout", 408, "request timeout"},
    {"Gone", 410, "gone"},
    {"PayloadTooLarge", 413, "payload too large"},
    {"UnprocessableEntity", 422, "invalid attribute"},
    {"TooManyRequests", 429, "too many requests"},
    {"InternalServerError", 500, "internal server error"},
    {"BadGateway", 502, "bad gateway"},
    {"ServiceUnavailable", 503, "service unavailable"},
    {"GatewayTimeout", 504, "gateway timeout"},
};

static void send_document(struct call *call, int status, const char *member, json_t *value)
{
    call->response.status = status;
    http_add_header(&call->response, "Content-Type", "application/vnd.api+json");
    buffer_printf(&call->response.body, "{\"%s\":", member);
    buffer_add_json(&call->response.body, value);
    buffer_add(&call->response.body, "}");
    json_decref(value);
}

void tfe_reply(struct call *call, int status, json_t *data)
{
    send_document(call, status, "data", data);
}

json_t *tfe_identify(const char *type, const char *prefix, const char *key)
{
    return json_pack("{ss ss+}", "type", type, "id", prefix, key);
}

json_t *tfe_resource(const char *type, const char *prefix, const char *key, json_t *attributes)
{
    json_t *resource = tfe_identify(type, prefix, key);
    json_object_set_new(resource, "attributes", attributes);
    return resource;
}

void tfe_refuse(struct call *call, const char *code, const char *message)
{
    /* API_ERROR_DUPLICATE is the one code that has no row. */
    const struct error *error = &errors[0];
    for (size_t i = 0; i < COUNT(errors); i++)
        if (text_is(errors[i].code, code))
            error = &errors[i];
    call->error = error->code;
    send_document(call, error->status, "errors",
                  json_pack("[{so ss ss*}]", "status", json_sprintf("%d", error->status), "title",
                            error->title, "detail", message));
}

void tfe_list_errors(json_t *codes)
{
    for (size_t i = 0; i < COUNT(errors); i++)
        json_array_append_new(codes, json_string(errors[i].code));
}
