/* Keeping beliefs up to date. Answers are read from their bytes, since a rule may have made them.
 */
#pragma once

#include "apis/osb/conformance/belief.h"

struct lesson {
    const struct call *call;
    const struct osb_request *request;
    struct belief *belief;
    json_t *body; /* NULL unless it is a JSON object that has reached the client */
};

/* For a followed call: once it has arrived and been judged, and once it has been answered. */
void osb_learn_request(const struct call *call);
void osb_learn_answer(const struct call *call);

void osb_learn_write(const struct lesson *lesson);
void osb_learn_poll(const struct lesson *lesson);

/* Fetches are frequent, so this parses the body only if that is new. */
void osb_learn_fetch(struct lesson *lesson);

/* A new object, or NULL. */
json_t *osb_parse_answer(const struct call *call);

void osb_take_as_held(struct belief *belief);
void osb_take_as_unclear(struct belief *belief);

/* The call's object is gone, and with an instance its bindings. */
void osb_learn_deletion(const struct lesson *lesson);

void osb_learn_expiry(const struct lesson *lesson);

/* Reads instance_usable and update_repeatable, about the write that has this hash. */
void osb_learn_failure_flags(const struct lesson *lesson, enum osb_action action, uint64_t write);
