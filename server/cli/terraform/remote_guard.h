/* Keeps --allow-host from opening the way to a real Terraform Enterprise workspace. Its state would
 * meet Raceway, or its runs the real cloud. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Complains and returns false if the folder's `cloud` or `remote` backend is on one of the hosts.
 * `noted_host` is the one that `terraform init` was last given there, or NULL. */
bool remote_guard_allows(const char *folder, const char *noted_host, json_t *allowed_hosts);
