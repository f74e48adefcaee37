/* One function for each route. By the time it runs, the caller is admitted and the call's workspace
 * exists. */
#pragma once

#include "apis/tfe/site.h"

/* workspaces.c */
void tfe_serve_discovery(struct call *call);
void tfe_serve_ping(struct call *call);
void tfe_get_entitlements(struct call *call);
void tfe_get_workspace(struct call *call);
void tfe_get_state_version(struct call *call);
void tfe_create_configuration(struct call *call);
void tfe_upload_configuration(struct call *call);
void tfe_get_configuration(struct call *call);

/* Stores `value`, which it takes over, as the next object of its collection in the call's
 * workspace. Returns the value, which now has "key" and "workspace". */
json_t *tfe_add_to_workspace(struct call *call, struct collection *collection, json_t *value);

/* runs.c */
void tfe_create_run(struct call *call);
void tfe_get_run(struct call *call);
void tfe_list_run_events(struct call *call);
void tfe_cancel_run(struct call *call);
void tfe_get_plan(struct call *call);
void tfe_get_plan_log(struct call *call);
void tfe_get_cost_estimate(struct call *call);
void tfe_get_policy_check(struct call *call);
void tfe_get_policy_output(struct call *call);
