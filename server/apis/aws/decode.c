#include "apis/aws/decode.h"

#include <ctype.h>

#include "apis/aws/form.h"
#include "apis/aws/reply.h"

enum {
    MAX_WORD_LENGTH = 64,
    MAX_QUOTED_PATH_LENGTH = 200,
};

/* The text if it is safe to name an operation by, and to quote; else "unknown". */
static const char *word_or_unknown(const char *text)
{
    size_t length = 0;
    while (text != NULL && (isalnum((unsigned char)text[length]) || text[length] == '-'))
        length++;
    return length > 0 && length <= MAX_WORD_LENGTH && text[length] == '\0' ? text : "unknown";
}

/* An empty signing name and a NULL version each fit any service. */
static const struct aws_service *find_service(const char *signing_name, const char *version)
{
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
        if ((*signing_name == '\0' || text_is((*service)->signing_name, signing_name)) &&
            (version == NULL || text_is((*service)->version, version)))
            return *service;
    return NULL;
}

static void refuse_other_service(struct call *call, const struct scope *scope)
{
    const struct http_request *request = &call->request;
    enum aws_protocol protocol = aws_detail(call)->protocol = scope_guess_protocol(request, scope);
    const char *target = http_header(request, "X-Amz-Target"), *action = request->method;
    if (protocol == PROTOCOL_QUERY || protocol == PROTOCOL_EC2) {
        char *message;
        call->params = form_read(request, &message);
        free(message);
        action = value_text(call->params, "Action");
    } else if (protocol == PROTOCOL_CBOR) {
        action = text_after(strrchr(request->path, '/'), "/");
    } else if (target != NULL) {
        action = text_after(strrchr(target, '.'), ".");
    }
    const char *service = word_or_unknown(scope->service);
    call_name(call, service, word_or_unknown(action), NULL);
    /* A REST call has no name on the wire, so its path must tell which one it was. */
    struct buffer path = {0};
    for (const char *at = request->path;
         action == request->method && *at != '\0' && path.length < MAX_QUOTED_PATH_LENGTH; at++)
        buffer_printf(&path, "%s%c", at == request->path ? " " : "",
                      isgraph((unsigned char)*at) ? *at : '?');
    aws_detail(call)->unserved = true;
    aws_refuse(call, "InvalidAction", "Raceway does not implement %s%s, nor any other action of %s",
               call->operation, buffer_text(&path), service);
    buffer_free(&path);
}

static bool refuse_missing(struct call *call, const char *name)
{
    return aws_refuse(call, "MissingParameter", "The request must contain the parameter %s", name);
}

static bool find_operation(struct call *call, const struct scope *scope)
{
    struct aws_call *detail = aws_detail(call);
    const char *action = value_text(call->params, "Action");
    const char *version = value_text(call->params, "Version");
    if (action == NULL)
        return aws_refuse_plainly(call, "MissingAction");
    if (version == NULL)
        return refuse_missing(call, "Version");
    const struct aws_service *service = detail->service = find_service(scope->service, version);
    call_name(call, service != NULL ? service->prefix : word_or_unknown(scope->service),
              word_or_unknown(action), NULL);
    if (service != NULL) {
        detail->protocol = service->protocol;
        detail->operation = aws_find_operation(service, action);
    }
    detail->unserved = detail->operation == NULL;
    if (service == NULL || detail->operation == NULL)
        return aws_refuse(call, "InvalidAction", "Raceway does not implement %s for version %s",
                          call->operation, word_or_unknown(version));
    call->effect = detail->operation->effect;
    call->cached = service->cached;
    json_object_del(call->params, "Action");
    json_object_del(call->params, "Version");
    return true;
}

static bool find_region(struct call *call, const struct scope *scope)
{
    struct aws *aws = call->state;
    /* Some SDKs sign for "aws-global" where a service has one endpoint for all regions. */
    if (*scope->region == '\0' || text_is(scope->region, "aws-global") ||
        text_is(scope->region, aws->home->name))
        aws_detail(call)->region = aws->home;
    else if (region_is_well_formed(scope->region))
        aws_detail(call)->region = region_get(&aws->regions, aws->world, scope->region);
    else
        return aws_refuse(call, "SignatureDoesNotMatch",
                          "Credential should be scoped to a valid region, not '%s'.",
                          scope->region);
    return true;
}

/* EC2 takes an empty parameter for one that is not there, and has a code of its own for a missing
 * one, which other services count among their validation errors. */
static bool check_presence(struct call *call)
{
    const struct aws_call *detail = aws_detail(call);
    for (const struct field *field = detail->operation->input;
         detail->protocol == PROTOCOL_EC2 && field->name != NULL; field++) {
        if (field->list == 0 && text_is(value_text(call->params, field->name), ""))
            json_object_del(call->params, field->name);
        if (field->required && json_object_get(call->params, field->name) == NULL)
            return refuse_missing(call, field->name);
    }
    return true;
}

static void decode_form(struct call *call, const struct scope *scope)
{
    const struct aws_call *detail = aws_detail(call);
    char *message;
    call->params = form_read(&call->request, &message);
    if (message != NULL) {
        aws_refuse(call, "MalformedInput", "%s", message);
    } else if (find_operation(call, scope) && find_region(call, scope) && check_presence(call)) {
        message = aws_shape_check(detail->operation->input, call->params);
        if (message != NULL)
            aws_invalid(call, "%s", message);
        else if (detail->service->concern != NULL)
            detail->service->concern(call);
    }
    free(message);
}

void aws_decode(struct call *call)
{
    struct scope scope;
    bool scoped = scope_read(&call->request, &scope);
    call->caller = xstrdup(scoped && *scope.access_key != '\0' ? scope.access_key : "anonymous");
    const struct aws_service *signed_for = find_service(scope.service, NULL);
    if (signed_for != NULL)
        aws_detail(call)->protocol = signed_for->protocol;
    if (!scoped)
        aws_refuse(call, "IncompleteSignature",
                   "The credential must have the form KEY/DATE/REGION/SERVICE/aws4_request");
    else if (signed_for == NULL)
        refuse_other_service(call, &scope);
    else if (call->request.oversized)
        aws_refuse(call, "RequestEntityTooLarge", "The request body is larger than %d bytes",
                   HTTP_MAX_BODY);
    else
        decode_form(call, &scope);
}
