/* The sealed environment: it leads clients to Raceway, and holds nothing that leads elsewhere. */
#pragma once

#include "base/buffer.h"
#include "core/api.h"

/* Adds the proxy variables, which send every host but the `allowed` ones to Raceway. */
void environment_add_proxy(json_t *variables, const struct endpoint *endpoint, json_t *allowed);

/* Makes this process's environment the sealed one; meant for a child about to run a command. */
void environment_apply(json_t *variables, const struct api *const *apis);

/* Appends a script that does the same to a POSIX shell. */
void environment_write_script(json_t *variables, const struct api *const *apis, struct buffer *out);

/* How that script starts. */
#define ENVIRONMENT_SCRIPT_MARK "# Written by raceway."
