#include "apis/aws/errors.h"

static const struct aws_error common_errors[] = {
    {"AccessDenied", 403, "User is not authorized to perform this action"},
    {"AccessDeniedException", 400, "User is not authorized to perform this action"},
    {"ExpiredToken", 403, "The security token included in the request is expired"},
    {"IncompleteSignature", 400, "The request signature is incomplete"},
    {"InternalFailure", 500, "An internal error has occurred"},
    {"InvalidAction", 400, "The action is not valid for this web service"},
    {"InvalidClientTokenId", 403, "The security token included in the request is invalid."},
    {"InvalidParameterCombination", 400, "These parameters cannot be used together"},
    {"InvalidParameterValue", 400, "A parameter's value is not valid"},
    {"InvalidQueryParameter", 400, "A query parameter is not valid"},
    {"MalformedInput", 400, "The input is not well-formed"},
    {"MalformedQueryString", 404, "The query string is not well-formed"},
    {"MissingAction", 400, "The request must contain the parameter Action"},
    {"MissingAuthenticationToken", 403, "Request is missing Authentication Token"},
    {"MissingParameter", 400, "A required parameter is missing"},
    {"NotAuthorized", 400, "User is not authorized to perform this action"},
    {"OptInRequired", 403, "The AWS Access Key Id needs a subscription for the service"},
    {"RequestEntityTooLarge", 413, "The request body is too large"},
    {"RequestExpired", 400, "Request has expired."},
    {"RequestLimitExceeded", 503, "Request limit exceeded."},
    {"RequestTimeout", 408, "The request timed out"},
    {"ServiceUnavailable", 503, "Service is unavailable. Try again later."},
    {"SignatureDoesNotMatch", 403, "The request signature does not match"},
    {"Throttling", 400, "Rate exceeded"},
    {"ThrottlingException", 400, "Rate exceeded"},
    {"ValidationError", 400, "The input fails to satisfy the constraints of the service"},
    {0},
};

static const struct aws_error *find_in(const struct aws_error *errors, const char *code)
{
    for (; errors != NULL && errors->code != NULL; errors++)
        if (strcmp(errors->code, code) == 0)
            return errors;
    return NULL;
}

const struct aws_error *aws_find_error(const struct aws_service *preferred, const char *code)
{
    const struct aws_error *error = preferred != NULL ? find_in(preferred->errors, code) : NULL;
    if (error == NULL)
        error = find_in(common_errors, code);
    for (const struct aws_service *const *service = aws_services; !error && *service; service++)
        error = find_in((*service)->errors, code);
    return error;
}

const struct aws_error *aws_error_named(const struct aws_service *preferred, const char *code)
{
    const struct aws_error *error = aws_find_error(preferred, code);
    if (error == NULL)
        abort();
    return error;
}

const char *aws_duplicate_code(const struct aws_operation *operation)
{
    if (operation != NULL && operation->duplicate != NULL)
        return operation->duplicate;
    if (operation != NULL && operation->effect == EFFECT_CREATE && operation->kind != NULL &&
        operation->kind->duplicate != NULL)
        return operation->kind->duplicate;
    return "ResourceInUse";
}

static void list_codes(const struct aws_error *errors, json_t *codes)
{
    for (; errors != NULL && errors->code != NULL; errors++)
        json_array_append_new(codes, json_string(errors->code));
}

void aws_list_errors(json_t *codes)
{
    list_codes(common_errors, codes);
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
        list_codes((*service)->errors, codes);
}
