/* A setup script's job: give a new ServiceAccount a role, and then work as that account. */
#pragma once

#include "common/kube.h"

/* Creates the account, a Role that may list ConfigMaps, and the binding between them. Returns the
 * cluster as that account. */
struct kube job_set_up_account(void);

/* Lists the ConfigMaps, and returns the program's exit status. */
int job_run(const struct kube *account);
