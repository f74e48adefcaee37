#include "apis/k8s/status.h"

#include "base/text.h"
#include "base/value.h"

static const struct reason {
    const char *name;
    int code;
    const char *message; /* NULL where it names the object */
} reasons[] = {
    {"BadRequest", 400, "the server rejected our request for an unknown reason"},
    {"Unauthorized", 401, "Unauthorized"},
    {"Forbidden", 403},
    {"NotFound", 404, "the server could not find the requested resource"},
    {"MethodNotAllowed", 405, "the server does not allow this method on the requested resource"},
    {"NotAcceptable", 406, "406: Not Acceptable\n\nAvailable representations: application/json"},
    {"AlreadyExists", 409},
    {"Conflict", 409},
    {"Expired", 410, "The resourceVersion for the provided list is too old."},
    {"Gone", 410, "the requested resource is no longer available"},
    {"RequestEntityTooLarge", 413, "Request entity too large: limit is 3145728"},
    {"UnsupportedMediaType", 415, "the body of the request was in an unknown format"},
    {"Invalid", 422, "the server rejected our request due to an error in our request"},
    {"TooManyRequests", 429, "Too many requests, please try again later."},
    {"InternalError", 500, "Internal error occurred: etcdserver: request timed out"},
    {"ServerTimeout", 500, "The operation could not be completed at this time, please try again."},
    {"ServiceUnavailable", 503, "the server is currently unable to handle the request"},
    {"Timeout", 504, "Timeout: request did not complete within the allotted timeout"},
};

/* The reason of this name, or else the first with this code, or else the first of all. */
static const struct reason *find_reason(const char *name, int code)
{
    const struct reason *fallback = reasons;
    for (size_t i = COUNT(reasons); i-- > 0;) {
        if (text_is(name, reasons[i].name))
            return &reasons[i];
        if (reasons[i].code == code)
            fallback = &reasons[i];
    }
    return fallback;
}

json_t *status_new(int code, const char *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    json_t *status = json_pack("{ss ss s{} ss so ss* si}", "kind", "Status", "apiVersion", "v1",
                               "metadata", "status", "Failure", "message",
                               value_from_bytes(message), "reason", reason, "code", code);
    free(message);
    return status;
}

json_t *status_details(json_t *status)
{
    json_t *details = json_object_get(status, "details");
    if (details != NULL)
        return details;
    /* The code stays last. */
    json_t *code = json_incref(json_object_get(status, "code"));
    json_object_del(status, "code");
    details = value_ensure(status, "details", json_object);
    json_object_set_new(status, "code", code);
    return details;
}

static bool is_set(const char *text)
{
    return text != NULL && *text != '\0';
}

json_t *status_about(json_t *status, struct subject subject)
{
    const char *keys[] = {"name", "group", "kind"};
    const char *texts[] = {subject.name, subject.group, subject.kind};
    json_t *details = status_details(status);
    for (size_t i = 0; i < COUNT(keys); i++)
        if (is_set(texts[i]))
            json_object_set_new(details, keys[i], value_from_bytes(texts[i]));
    return status;
}

json_t *status_causes(json_t *status)
{
    return value_ensure(status_details(status), "causes", json_array);
}

/* The message is: `lead`, KIND.GROUP "NAME", `link` and `text`. */
static json_t *status_naming(const char *reason, const char *lead, struct subject subject,
                             const char *link, const char *text)
{
    struct buffer named = {0};
    buffer_add(&named, is_set(subject.kind) ? subject.kind : "");
    if (is_set(subject.group))
        buffer_printf(&named, ".%s", subject.group);
    if (is_set(subject.name) || !text_is(reason, "Forbidden")) {
        buffer_add(&named, " ");
        quote_text(&named, subject.name != NULL ? subject.name : "");
    }
    json_t *status = status_new(find_reason(reason, 0)->code, reason, "%s%s%s%s", lead,
                                buffer_text(&named), link, text);
    buffer_free(&named);
    return status_about(status, subject);
}

json_t *status_not_found(struct subject subject)
{
    return status_naming("NotFound", "", subject, " not found", "");
}

json_t *status_already_exists(struct subject subject)
{
    return status_naming("AlreadyExists", "", subject, " already exists", "");
}

json_t *status_being_deleted(struct subject subject)
{
    return status_naming("AlreadyExists", "object is being deleted: ", subject, " already exists",
                         "");
}

json_t *status_forbidden(struct subject subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    const char *link = is_set(subject.kind) ? " is forbidden: " : "forbidden: ";
    json_t *status = status_naming("Forbidden", "", subject, link, text);
    free(text);
    return status;
}

json_t *status_conflict(struct subject subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    json_t *status =
        status_naming("Conflict", "Operation cannot be fulfilled on ", subject, ": ", text);
    free(text);
    return status;
}

json_t *status_modified(struct subject subject)
{
    return status_conflict(subject, "the object has been modified; please apply your changes to "
                                    "the latest version and try again");
}

json_t *status_invalid(struct subject subject, json_t *causes)
{
    if (json_array_size(causes) == 0) {
        json_decref(causes);
        return NULL;
    }
    json_t *seen = json_object(), *cause;
    struct buffer text = {0};
    size_t index;
    json_array_foreach (causes, index, cause) {
        char *line = xasprintf("%s: %s", value_text(cause, "field"), value_text(cause, "message"));
        if (value_count(seen, line, 1) == 1)
            buffer_printf(&text, "%s%s", index > 0 ? ", " : "", line);
        free(line);
    }
    bool several = json_object_size(seen) > 1;
    buffer_add(&text, several ? "]" : "");
    json_t *status = status_naming("Invalid", "", subject,
                                   several ? " is invalid: [" : " is invalid: ", text.data);
    json_object_set_new(status_details(status), "causes", causes);
    json_decref(seen);
    buffer_free(&text);
    return status;
}

json_t *status_general(int code)
{
    const struct reason *reason = find_reason(NULL, code);
    return status_about(status_new(code, reason->name, "%s", reason->message), (struct subject){0});
}

const char *status_reason(const json_t *status)
{
    return find_reason(value_text(status, "reason"), (int)value_integer(status, "code"))->name;
}

bool status_send(struct call *call, json_t *status)
{
    if (status == NULL)
        return false;
    struct http_response *response = &call->response;
    response->status = (int)value_integer(status, "code");
    call->error = status_reason(status);
    http_add_header(response, "Content-Type", "application/json");
    if (value_at(status, "details.retryAfterSeconds") != NULL)
        http_add_header(response, "Retry-After", "1");
    buffer_truncate(&response->body, 0);
    buffer_add_json(&response->body, status);
    buffer_add(&response->body, "\n");
    json_decref(status);
    return true;
}

json_t *status_retry_soon(json_t *status)
{
    json_object_set_new(status_details(status), "retryAfterSeconds", json_integer(1));
    return status;
}

void status_list_reasons(json_t *names)
{
    for (size_t i = 0; i < COUNT(reasons); i++)
        json_array_append_new(names, json_string(reasons[i].name));
}

json_t *status_for_reason(const char *name, struct subject subject, const char *message)
{
    const struct reason *reason = find_reason(name, 0);
    json_t *status;
    if (text_is(name, "AlreadyExists"))
        status = status_already_exists(subject);
    else if (text_is(name, "Conflict"))
        status = status_modified(subject);
    else if (text_is(name, "Forbidden"))
        status = status_forbidden(subject, "the request is not allowed");
    else if (text_is(name, "NotFound") && is_set(subject.name))
        status = status_not_found(subject);
    else
        status = status_new(reason->code, reason->name, "%s", reason->message);
    if (message != NULL)
        json_object_set_new(status, "message", value_from_bytes(message));
    return reason->code == 429 ? status_retry_soon(status) : status;
}

json_t *status_too_large(void)
{
    return status_for_reason("RequestEntityTooLarge", (struct subject){0}, NULL);
}
