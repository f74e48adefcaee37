#include "apis/aws/decode.h"

#include "apis/aws/form.h"
#include "apis/aws/models/identify.h"
#include "apis/aws/reply.h"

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
    struct aws_request request;
    aws_request_identify(&request, &call->request, scope);
    call_name(call, request.service, request.action, NULL);
    aws_detail(call)->protocol = request.protocol;
    aws_detail(call)->unserved = true;
    aws_refuse(call, "InvalidAction", "Raceway does not implement %s, nor any other action of %s",
               call->operation, request.service);
    aws_request_free(&request);
}

static bool find_operation(struct call *call, const struct scope *scope,
                           const struct form_head *head)
{
    struct aws_call *detail = aws_detail(call);
    const char *action = head->action, *version = head->version;
    if (*action == '\0')
        return aws_refuse_plainly(call, "MissingAction");
    if (*version == '\0')
        return aws_refuse_absent(call, "Version");
    const struct aws_service *service = detail->service = find_service(scope->service, version);
    call_name(call, service != NULL ? service->prefix : aws_word_or_unknown(scope->service),
              aws_word_or_unknown(action), NULL);
    if (service != NULL) {
        detail->protocol = service->protocol;
        detail->operation = aws_find_operation(service, action);
    }
    detail->unserved = detail->operation == NULL;
    if (service == NULL || detail->operation == NULL)
        return aws_refuse(call, "InvalidAction", "Raceway does not implement %s for version %s",
                          call->operation, aws_word_or_unknown(version));
    call->effect = detail->operation->effect;
    call->cached = service->cached;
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
            return aws_refuse_absent(call, field->name);
    }
    return true;
}

static void decode_form(struct call *call, const struct scope *scope)
{
    const struct aws_call *detail = aws_detail(call);
    char *message;
    struct form_head head;
    call->params = form_read(&call->request, &head, &message);
    if (message != NULL) {
        aws_refuse(call, "MalformedInput", "%s", message);
    } else if (find_operation(call, scope, &head) && find_region(call, scope) &&
               check_presence(call)) {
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
