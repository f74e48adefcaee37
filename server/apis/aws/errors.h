/* The error codes of every service, and those common to all. */
#pragma once

#include "apis/aws/service.h"

/* There must be one. */
NEVER_NULL const struct aws_error *aws_error_named(const char *code);

void aws_list_errors(json_t *codes);
