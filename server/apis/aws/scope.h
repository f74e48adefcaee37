/* What a request's head says of who sends it, and to which service and region. Signatures are read
 * for their scope and never verified. */
#pragma once

#include "apis/aws/region.h"
#include "core/http.h"

/* The built-in services speak the first two. */
enum aws_protocol {
    PROTOCOL_QUERY,
    PROTOCOL_EC2,
    PROTOCOL_REST_XML,
    PROTOCOL_S3,
    PROTOCOL_REST_JSON,
    PROTOCOL_JSON,
    PROTOCOL_CBOR,
};

/* What the request does not tell is empty. */
struct scope {
    char access_key[129];
    char region[REGION_NAME_SIZE];
    char service[64]; /* the signing name */
};

bool scope_is_aws_host(const char *host);
bool scope_is_aws_request(const struct http_request *request);

/* From the credential, else from the host name. False if the credential is not well-formed. */
bool scope_read(const struct http_request *request, struct scope *scope);
