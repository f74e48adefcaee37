/* The error codes of every service, and those common to all. */
#pragma once

#include "apis/aws/service.h"

/* Where services differ on a code, `preferred` decides, unless it is NULL. */
const struct aws_error *aws_find_error(const struct aws_service *preferred, const char *code);

/* The same for a code that is known to exist. */
NEVER_NULL const struct aws_error *aws_error_named(const struct aws_service *preferred,
                                                   const char *code);

/* The code for a repeat of this operation, which may be NULL. */
const char *aws_duplicate_code(const struct aws_operation *operation);

void aws_list_errors(json_t *codes);
