/* Nobody may hand out what they do not hold, unless they may `escalate` or `bind`. These are the
 * `admit` hooks of the role kinds and of the binding kinds. */
#pragma once

#include "apis/k8s/kind.h"

json_t *escalation_check_role(const struct write *write);
json_t *escalation_check_binding(const struct write *write);
