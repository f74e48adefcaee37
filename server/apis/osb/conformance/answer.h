/* Keeping models up to date. Answers are read from their bytes, since a rule may have made them.
 */
#pragma once

#include "apis/osb/conformance/client_model.h"

struct osb_answer {
    const struct call *call;
    const struct osb_request *request;
    struct client_model *model;
    json_t *body; /* NULL unless it is a JSON object that has reached the client */
};

/* For a followed call: once it has arrived and been judged, and once it has been answered. */
void osb_learn_request(const struct call *call);
void osb_learn_answer(const struct call *call);

void osb_learn_write(const struct osb_answer *answer);
void osb_learn_poll(const struct osb_answer *answer);

/* Fetches are frequent, so this parses the body only if that is new. */
void osb_learn_fetch(struct osb_answer *answer);

/* A new object, or NULL. */
json_t *osb_parse_answer(const struct call *call);

void osb_take_as_present(struct client_model *model);
void osb_take_as_unclear(struct client_model *model);

/* The call's object is gone, and with an instance its bindings. */
void osb_learn_deletion(const struct osb_answer *answer);

void osb_learn_expiry(const struct osb_answer *answer);

/* Reads instance_usable and update_repeatable, about the write that has this hash. */
void osb_learn_failure_flags(const struct osb_answer *answer, enum osb_action action,
                             uint64_t write);
