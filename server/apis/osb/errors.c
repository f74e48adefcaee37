#include "apis/osb/errors.h"

#include "apis/osb/request.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"

struct error_row {
    const char *code;
    int status;
    const char *description;
    bool about_object; /* the description follows "The service instance" or its like */
};

/* The Go client knows the first three only by these exact descriptions. */
static const struct error_row refusals[] = {
    [OSB_ASYNC_REQUIRED] = {"AsyncRequired", 422,
                            "This service plan requires client support for asynchronous service "
                            "operations."},
    [OSB_CONCURRENCY_ERROR] = {"ConcurrencyError", 422,
                               "The Service Broker does not support concurrent requests that "
                               "mutate the same resource."},
    [OSB_REQUIRES_APP] = {"RequiresApp", 422,
                          "This service supports generation of credentials through binding an "
                          "application only."},
    [OSB_MAINTENANCE_INFO_CONFLICT] = {"MaintenanceInfoConflict", 422,
                                       "maintenance_info.version differs from the catalog's."},
    [OSB_BAD_REQUEST] = {"BadRequest", 400, "The request is malformed."},
    [OSB_UNAUTHORIZED] = {"Unauthorized", 401, "The credentials are missing or wrong."},
    [OSB_FORBIDDEN] = {"Forbidden", 403, "The platform may not do this."},
    [OSB_NOT_FOUND] = {"NotFound", 404, "does not exist.", true},
    [OSB_METHOD_NOT_ALLOWED] = {"MethodNotAllowed", 405, "This path does not take this method."},
    [OSB_REQUEST_TIMEOUT] = {"RequestTimeout", 408, "The request did not arrive in time."},
    [OSB_CONFLICT] = {"Conflict", 409, "already exists with different attributes.", true},
    [OSB_GONE] = {"Gone", 410, "does not exist.", true},
    [OSB_PRECONDITION_FAILED] = {"PreconditionFailed", 412, "This API version is not supported."},
    [OSB_PAYLOAD_TOO_LARGE] = {"PayloadTooLarge", 413, "The body is larger than 8 MiB."},
    [OSB_UNPROCESSABLE_ENTITY] = {"UnprocessableEntity", 422, "The request cannot be fulfilled."},
    [OSB_TOO_MANY_REQUESTS] = {"TooManyRequests", 429, "There have been too many requests."},
    [OSB_INTERNAL_SERVER_ERROR] = {"InternalServerError", 500, "The broker has failed."},
    [OSB_BAD_GATEWAY] = {"BadGateway", 502, "The broker gave no valid answer."},
    [OSB_SERVICE_UNAVAILABLE] = {"ServiceUnavailable", 503, "The broker is unavailable."},
    [OSB_GATEWAY_TIMEOUT] = {"GatewayTimeout", 504, "The broker did not answer in time."},
};

const char *osb_error_code(enum osb_error error)
{
    return refusals[error].code;
}

const char *osb_error_code_of(int status, const char *error)
{
    for (enum osb_error each = 0; each < COUNT(refusals); each++)
        if (refusals[each].status == status &&
            (each > OSB_MAINTENANCE_INFO_CONFLICT || text_is(refusals[each].code, error)))
            return refusals[each].code;
    return NULL;
}

/* Takes over `body`. */
static bool send_refusal(struct call *call, enum osb_error error, json_t *body)
{
    http_reply_json(&call->response, refusals[error].status, body);
    if (error == OSB_UNAUTHORIZED)
        http_add_header(&call->response, "WWW-Authenticate", "Basic realm=\"broker\"");
    call->error = refusals[error].code;
    json_decref(body);
    return false;
}

static json_t *worded(enum osb_error error, json_t *description)
{
    return json_pack("{ss so}", "error", refusals[error].code, "description", description);
}

bool osb_refuse(struct call *call, enum osb_error error, const char *description)
{
    static const char *const subjects[] = {[TARGET_INSTANCE] = "service instance",
                                           [TARGET_BINDING] = "service binding",
                                           [TARGET_CATALOG] = "catalog"};
    const struct osb_request *request = osb_request_of(call);
    const struct error_row *refusal = &refusals[error];
    if (description != NULL)
        return send_refusal(call, error, worded(error, value_from_bytes(description)));
    if ((error == OSB_CONFLICT || error == OSB_GONE) && request->version < SINCE_WORDED_CONFLICTS)
        return send_refusal(call, error, json_object());
    json_t *usual =
        refusal->about_object
            ? json_sprintf("The %s %s", subjects[request->route->target], refusal->description)
            : json_string(refusal->description);
    return send_refusal(call, error, worded(error, usual));
}

bool osb_refusef(struct call *call, enum osb_error error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *description = xvasprintf(format, arguments);
    va_end(arguments);
    osb_refuse(call, error, description);
    free(description);
    return false;
}

bool osb_refuse_change(struct call *call, const char *description)
{
    json_t *body = worded(OSB_UNPROCESSABLE_ENTITY, json_string(description));
    if (osb_request_of(call)->version >= SINCE_FAILURE_FLAGS) {
        json_object_set_new(body, "instance_usable", json_true());
        json_object_set_new(body, "update_repeatable", json_false());
    }
    return send_refusal(call, OSB_UNPROCESSABLE_ENTITY, body);
}

/* A broker that refuses an identical duplicate has no reason to give, and the one known to have
 * done so sent {}. */
void osb_refuse_by_code(struct call *call, const char *code, const char *message)
{
    enum osb_error error = OSB_CONFLICT;
    for (size_t i = 0; i < COUNT(refusals); i++)
        if (text_is(refusals[i].code, code))
            error = i;
    if (text_is(code, API_ERROR_DUPLICATE) && message == NULL)
        send_refusal(call, error, json_object());
    else
        osb_refuse(call, error, message);
    osb_finish_response(call);
}

void osb_list_errors(json_t *codes)
{
    for (size_t i = 0; i < COUNT(refusals); i++)
        json_array_append_new(codes, json_string(refusals[i].code));
}
