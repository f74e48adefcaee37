/* Which REST operation a request is. */
#pragma once

#include "apis/aws/models/models.h"

struct route_request {
    const struct http_request *request;
    const char *path; /* still percent-encoded; with the bucket first, if the host names one */
    json_t *query;
};

/* The line of the route that fits best, or NULL: that with the longest literal path, and then with
 * the most required query keys and headers. Sets `*model` to its service. */
const char *route_find(struct model_range models, const struct route_request *request,
                       const struct aws_model **model);

/* A new object of the path's labels, decoded and in order. */
json_t *route_labels(const char *line, const char *path);
