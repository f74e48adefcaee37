/* URLs as Go's net/url reads those of requests: an absolute URL, or an absolute path. */
#pragma once

#include "base/buffer.h"

struct url_part {
    const char *start;
    size_t length;
};

/* The parts lie in the text, as they are written there. The host includes the port. */
struct go_url {
    struct url_part scheme, host, hostname, port, path, query;
};

/* False for anything else, with the reason added to `error` unless that is NULL. */
bool go_url_parse(const char *text, struct go_url *url, struct buffer *error);
