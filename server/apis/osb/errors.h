/* The broker's refusals: the four codes of the specification, and names for the plain statuses. */
#pragma once

#include "core/call.h"

enum osb_error {
    OSB_ASYNC_REQUIRED,
    OSB_CONCURRENCY_ERROR,
    OSB_REQUIRES_APP,
    OSB_MAINTENANCE_INFO_CONFLICT,
    OSB_BAD_REQUEST,
    OSB_UNAUTHORIZED,
    OSB_FORBIDDEN,
    OSB_NOT_FOUND,
    OSB_METHOD_NOT_ALLOWED,
    OSB_REQUEST_TIMEOUT,
    OSB_CONFLICT,
    OSB_GONE,
    OSB_PRECONDITION_FAILED,
    OSB_PAYLOAD_TOO_LARGE,
    OSB_UNPROCESSABLE_ENTITY,
    OSB_TOO_MANY_REQUESTS,
    OSB_INTERNAL_SERVER_ERROR,
    OSB_BAD_GATEWAY,
    OSB_SERVICE_UNAVAILABLE,
    OSB_GATEWAY_TIMEOUT,
};

const char *osb_error_code(enum osb_error error);

/* The code for a real broker's answer with this status and `error`, which may be NULL; static. NULL
 * for a status that has none. */
const char *osb_error_code_of(int status, const char *error);

/* A NULL `description` gives the usual one. Both return false. */
bool osb_refuse(struct call *call, enum osb_error error, const char *description);
bool osb_refusef(struct call *call, enum osb_error error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The 422 for an update that can never be made. */
bool osb_refuse_change(struct call *call, const char *description);

/* As `refuse` and `list_errors` in core/api.h. */
void osb_refuse_by_code(struct call *call, const char *code, const char *message);
void osb_list_errors(json_t *codes);
