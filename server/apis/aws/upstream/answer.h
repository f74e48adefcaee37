/* What an upstream's answer says, in any of AWS's protocols. */
#pragma once

#include "apis/aws/scope.h"

/* The error code of a refusal, for the caller to free; NULL if it has none. */
char *answer_error_code(const struct http_response *answer);

/* False for what AWS never sends: a web page, a body in another format, or a crash with no code. */
bool answer_is_well_formed(const struct http_response *answer, enum aws_protocol protocol);

/* Equal for answers that differ only in their request ids and dates. */
uint64_t answer_checksum(const struct http_response *answer);
