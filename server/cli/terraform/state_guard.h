/* Terraform forgets whatever an API calls missing. Run against Raceway, it would drop real
 * resources from its state, so a command must not start where it could meet such state. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Complains and returns false if there is real state where docs/reference/safety.md says it is
 * looked for. */
bool state_guard_allows(char **command, json_t *allowed_hosts, bool in_scratch);
