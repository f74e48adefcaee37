/* The checks, as data. Each has an instance of its own, and whatever it leaves is deleted. */
#pragma once

enum platform_request {
    REQUEST_NONE,
    REQUEST_PROVISION,
    REQUEST_OTHER_PROVISION, /* the same id with another plan, or else other parameters */
    REQUEST_UPDATE,
    REQUEST_DEPROVISION,
    REQUEST_FETCH_INSTANCE,
    REQUEST_BIND,
    REQUEST_OTHER_BIND,
    REQUEST_UNBIND,
    REQUEST_FETCH_BINDING,
    PLATFORM_REQUESTS,
};

enum step_kind {
    STEP_END,
    STEP_SEND,
    STEP_WAIT,     /* until every operation has ended */
    STEP_COMPLETE, /* sends, retries while the broker is busy, and waits; it must succeed */
    STEP_TOGETHER, /* sends two requests at once */
    STEP_DURING,   /* sends the second while the first is at work */
    STEP_HANG_UP,  /* sends, and closes the connection before the answer */
};

struct platform_step {
    enum step_kind kind;
    enum platform_request first, second;
};

enum { CHECK_MAX_STEPS = 12 };

struct platform_check {
    const char *name;
    struct platform_step steps[CHECK_MAX_STEPS];
};

/* Ends in a zeroed check. The first always runs, since the others use what it learns. */
extern const struct platform_check platform_checks[];
