/* Listener rules. Each listener has a default rule, which mirrors its default actions. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* Creates the listener's default rule, or brings it up to date. */
void listener_rules_sync_default(struct call *call, const struct elbv2_resource *listener);

/* Refuses the call unless the listener's rules suit this description of it. */
bool listener_rules_check(struct call *call, const char *listener, json_t *description);

void listener_rules_delete_all(const struct call *call, const char *listener);
