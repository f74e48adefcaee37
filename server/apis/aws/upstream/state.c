#include "apis/aws/upstream/state.h"

enum { MAX_ERROR_CODES = 5000 };

const char *proxy_keep_error_code(struct proxy *proxy, const char *code)
{
    json_t *codes = proxy->error_codes;
    if (code != NULL && value_text(codes, code) == NULL &&
        json_object_size(codes) < MAX_ERROR_CODES)
        json_object_set_new(codes, code, json_string(code));
    return value_text(codes, code);
}

const struct aws_service *proxy_built_in_service(const struct proxy_call *detail)
{
    const struct aws_service *const *service = aws_services;
    while (*service != NULL && !text_is((*service)->prefix, detail->request.service))
        service++;
    return *service;
}

const struct aws_operation *proxy_built_in(const struct proxy_call *detail)
{
    const struct aws_service *service = proxy_built_in_service(detail);
    return service != NULL ? aws_find_operation(service, detail->request.action) : NULL;
}
