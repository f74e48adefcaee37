/* A version is the minor number of 2.MINOR. Each feature is named for the version that added it. */
#pragma once

enum {
    OSB_OLDEST = 11,
    OSB_NEWEST = 17,

    SINCE_CONTEXT = 12,
    SINCE_OVERLAPS = 12, /* before it, a platform must prevent them */

    SINCE_SCHEMAS = 13,
    SINCE_BIND_CONTEXT = 13,
    SINCE_ORIGINATING_IDENTITY = 13,
    SINCE_OTHER_AUTHENTICATION = 13,

    SINCE_FETCH = 14,
    SINCE_ASYNC_BINDINGS = 14,
    SINCE_CONCURRENCY_ERROR = 14,
    SINCE_WORDED_CONFLICTS = 14, /* before it, the body of a 409 or a 410 is {} */
    SINCE_HARMLESS_408 = 14,
    SINCE_SAME_OPERATION = 14,
    SINCE_OPTIONAL_BODIES = 14,

    SINCE_RETRY_AFTER = 15,
    SINCE_POLLING_DURATION = 15,
    SINCE_MAINTENANCE_INFO = 15,
    SINCE_REQUEST_IDENTITY = 15,
    SINCE_ENDPOINTS = 15,
    SINCE_CONTEXT_UPDATES = 15,
    SINCE_UPDATEABLE_PLANS = 15,
    SINCE_EARLY_CONFLICTS = 15, /* a 409 is due during the creation too */

    SINCE_FAILURE_FLAGS = 16,
    SINCE_POLL_404 = 16,
    SINCE_ETAG = 16,
    SINCE_LABELS = 16,
    SINCE_EXPIRY = 16,

    SINCE_ROTATION = 17,
    SINCE_RENEWAL = 17,
    SINCE_ATTRIBUTES = 17,
    SINCE_SYNCHRONOUS_200 = 17, /* a repeated create gets 200 only if the first was synchronous */
};

/* The minor number of "2.MINOR", 0 for another MAJOR.MINOR, and -1 for other text or NULL. */
int osb_version_parse(const char *text);
