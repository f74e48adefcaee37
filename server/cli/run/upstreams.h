/* The servers that --upstream names, and the APIs that forward to them. */
#pragma once

#include "cli/supervisor/service.h"
#include "core/upstream.h"

enum { UPSTREAMS_MAX_APIS = 8 };

/* A zeroed one can be closed. It cannot be moved. */
struct upstreams {
    /* The product's, with a proxy in the place of each that has an upstream. Ends in NULL. */
    const struct api *apis[UPSTREAMS_MAX_APIS + 1];
    struct named_upstream {
        struct upstream upstream;
        char *origin, *path;
        struct side_service service; /* if Raceway starts it */
    } all[UPSTREAMS_MAX_APIS];
    size_t count;
};

/* Reads the values of --upstream, and starts nothing. Both complain and return false on failure. */
bool upstreams_read(struct upstreams *upstreams, json_t *values);
bool upstreams_start(struct upstreams *upstreams, struct event_base *base);

/* For an API that has none yet. A complaint starts with `asker`, the option or the command. */
bool upstreams_add_url(struct upstreams *upstreams, const struct api *api, const char *url,
                       const char *asker);

/* Whether an upstream listens on this port. */
bool upstreams_have_port(const struct upstreams *upstreams, int port);

/* Ends what was started. */
void upstreams_close(struct upstreams *upstreams);
