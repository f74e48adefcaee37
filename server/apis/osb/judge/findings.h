/* The duties of a broker, and the findings against them. */
#pragma once

#include "core/api.h"

enum broker_duty {
    BROKER_REPEAT_FINISHED,
    BROKER_REPEAT_RUNNING,
    BROKER_INSTANCE_CONFLICT,
    BROKER_BINDING_CONFLICT,
    BROKER_GONE,
    BROKER_BUSY,
    BROKER_HALT_CREATION,
    BROKER_CREDENTIALS,
    BROKER_DELETE,
    BROKER_ANSWER,
};

/* Every text is static but for `object`, and quotes nothing from a body. */
struct broker_finding {
    enum broker_duty duty;
    int version;
    const char *object, *section;
    uint64_t first_call, second_call; /* their numbers; the first is 0 if one call shows it */
    bool is_unproven;                 /* then it is a warning, even where the duty is a MUST */
};

/* A zeroed set is empty. */
struct broker_findings {
    json_t *by_key;
    json_t *context; /* optional members for each new finding; owned */
};

/* Keeps the first for a duty and an object, unless that version lacks the duty. */
void broker_findings_add(struct broker_findings *findings, const struct broker_finding *finding,
                         const char *format, ...) PRINTF_LIKE(3, 4);

void broker_findings_publish(const struct broker_findings *findings, json_t *published);
void broker_findings_free(struct broker_findings *findings);

void broker_list_findings(json_t *ids);

/* Appends an expectation for each duty, as in a scenario. */
void broker_list_expectations(json_t *expectations);
