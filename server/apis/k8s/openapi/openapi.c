#include "apis/k8s/openapi/openapi.h"

#include "base/text.h"

bool openapi_reply(const struct http_request *request, UNUSED const struct openapi_kind *kinds,
                   UNUSED size_t count, struct http_response *response)
{
    if (!text_is(request->path, "/openapi/v2"))
        return false;
    response->status = 200;
    http_add_header(response, "Content-Type",
                    "application/com.github.proto-openapi.spec.v2.v1.0+protobuf");
    return true;
}
