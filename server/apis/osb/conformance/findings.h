/* Findings, each kept once for an object. */
#pragma once

#include "core/api.h"

enum osb_finding {
    DUTY_VERSION_HEADER,
    DUTY_CREDENTIALS,
    DUTY_WELL_FORMED,
    DUTY_CATALOG_IDS,
    DUTY_UNIQUE_ID,
    DUTY_RESOURCE_IDS,
    DUTY_OPERATION,
    DUTY_POLL_OLD_PLAN,
    DUTY_STOP_POLLING,
    DUTY_FORGET_GONE,
    DUTY_UNBIND_FIRST,
    DUTY_BINDABLE,
    DUTY_PLAN_UPDATEABLE,
    DUTY_ROTATION,
    DUTY_WAIT,
    DUTY_NO_MITIGATION,
    DUTY_MISSING_INPUT,
    DUTY_IDENTITY,
    DUTY_PREVIOUS_VALUES,
    DUTY_REMEMBER,
    ADVICE_POLL_AGAIN,
    ADVICE_RETRY_AFTER,
    ADVICE_POLLING_DURATION,
    ADVICE_POLL_IDS,
    ADVICE_MITIGATE,
    ADVICE_ID_REUSE,
    ADVICE_RETRIEVABLE,
    ADVICE_UNUSABLE,
    ADVICE_UNREPEATABLE,
    ADVICE_REFETCH_CATALOG,
    ORPHAN_NEGLECTED,
    ORPHAN_UNAVOIDABLE,
    NOTE_DUPLICATE,
    NOTE_OMITTED,
    OSB_FINDING_KINDS,
};

/* The bound is for each kind, so that a flood of one cannot hide another. */
enum { OSB_MAX_FINDINGS = 100 };

/* A zeroed set is empty. */
struct osb_findings {
    json_t *by_object[OSB_FINDING_KINDS];
    bool omitted[OSB_FINDING_KINDS];
};

/* Keeps the first message for a kind and object, unless the call's version lacks that duty. It must
 * quote nothing from a body or a header. `call` is NULL for what only the end of a run shows. */
void osb_findings_add(struct osb_findings *findings, enum osb_finding kind, const struct call *call,
                      const char *object, const char *format, ...) PRINTF_LIKE(5, 6);

struct osb_findings osb_findings_copy(const struct osb_findings *findings);
void osb_findings_publish(const struct osb_findings *findings, json_t *published);
void osb_findings_free(struct osb_findings *findings);
