/* The process of --controller, as the engine sees it. Its owner in cli/ does the I/O. */
#pragma once

#include "core/api.h"

struct controller_io {
    bool fast_forwarded;
    /* Kills the controller if it runs, and starts it again. It may be called inside a handler. */
    void (*restart)(struct controller_io *io);
};

enum caller_role {
    ROLE_UNKNOWN, /* the run has no controller, or the API cannot tell its calls apart */
    ROLE_USER,
    ROLE_CONTROLLER,
};

static inline enum caller_role caller_role_of(const struct call *call)
{
    if (call->world->endpoint.controller == NULL || call->api->describe_controller == NULL)
        return ROLE_UNKNOWN;
    return call->caller != NULL && strcmp(call->caller, CALLER_CONTROLLER) == 0 ? ROLE_CONTROLLER
                                                                                : ROLE_USER;
}
