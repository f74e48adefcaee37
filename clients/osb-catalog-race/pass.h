/* One pass over one ServiceInstance, and its calls to the cluster. A call that fails reports why,
 * and the pass should then end. */
#pragma once

#include <stdbool.h>

#include "recorder.h"

struct pass {
    const struct kube *kube;
    struct recorder *recorder;
    json_t *instance;     /* a copy from the cache, and then what the last write returned */
    json_t *parameters;   /* for the broker, once they have been read */
    bool cache_is_behind; /* there is a newer version, whose watch event will bring another pass */
};

/* A live read, for the caller to release; or NULL, after a pass_warn with this reason. Takes over
 * `path`. */
json_t *pass_read(struct pass *pass, const char *reason, char *path);

/* Writes the instance to "status" or "reference". It is refused if the pass began on a stale copy.
 */
bool pass_write(struct pass *pass, const char *subresource);

/* Reports a setback that a later pass may get past, in an Event and in the Ready condition. */
void pass_warn(struct pass *pass, const char *reason, const char *message);

void pass_free(struct pass *pass);
