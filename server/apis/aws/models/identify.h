/* Tells the service, the operation and the parameters of a request in any of AWS's protocols. */
#pragma once

#include "apis/aws/models/models.h"

struct aws_request {
    const struct aws_model *model; /* NULL for a service that the table lacks */
    enum aws_protocol protocol;
    char service[MODEL_NAME_SIZE], action[MODEL_NAME_SIZE]; /* each may be "unknown" */
    /* Members of the form or the body and, for REST, of the path, the query and the headers. A body
     * that is plain data, or cannot be read, is a checksum under "Body". Owned. */
    json_t *params;
    json_t *labels; /* those of a REST path; owned, and NULL for any other protocol */
    bool body_is_params;
};

void aws_request_identify(struct aws_request *identified, const struct http_request *request,
                          const struct scope *scope);
void aws_request_free(struct aws_request *identified);

/* The text if it is safe to name an operation by, and to quote; else "unknown". */
const char *aws_word_or_unknown(const char *text);
