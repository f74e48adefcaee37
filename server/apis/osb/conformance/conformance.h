/* The report on the client. It keeps what the client has been told about each resource, judges each
 * request by that as it arrives, and never changes an answer. */
#pragma once

#include "core/call.h"

struct osb_conformance *osb_conformance_new(void);
void osb_conformance_free(struct osb_conformance *conformance);

/* As in core/api.h. */
void osb_arrive(const struct call *call);
void osb_observe(const struct call *call);
void osb_audit(void *state, json_t *findings);
void osb_list_findings(json_t *ids);

/* For a call of the scenario's that has been handled. What is there before the client starts counts
 * as the client's own; of later calls it knows nothing. */
void osb_observe_scenario_call(const struct call *call);
