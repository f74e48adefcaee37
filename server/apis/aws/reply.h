/* Results and errors, in their envelopes. */
#pragma once

#include "apis/aws/service.h"

/* Takes over `result`, an object, which may be NULL for an empty one. */
void aws_reply(struct call *call, json_t *result);

/* A result of one member. Takes over `value`. */
void aws_reply_with(struct call *call, const char *key, json_t *value);

/* `code` is one of errors.h. Always returns false. */
bool aws_refuse(struct call *call, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same in the code's stock words. */
bool aws_refuse_plainly(struct call *call, const char *code);

/* The same for the most common code, ValidationError. */
#define aws_invalid(call, ...) aws_refuse(call, "ValidationError", __VA_ARGS__)
