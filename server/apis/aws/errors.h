/* The error codes of every service, and those common to all. */
#pragma once

#include "apis/aws/service.h"

/* There must be one. Where services differ on a code, `preferred` decides, unless it is NULL. */
NEVER_NULL const struct aws_error *aws_error_named(const struct aws_service *preferred,
                                                   const char *code);

void aws_list_errors(json_t *codes);
