/* Results and errors, in their envelopes. */
#pragma once

#include "apis/aws/service.h"

/* Takes over `result`, an object, which may be NULL for an empty one. */
void aws_reply(struct call *call, json_t *result);

/* The same, after a list under `key` whose items are XML already (xml_add_item). Not for EC2. */
void aws_reply_items(struct call *call, const char *key, const struct buffer *items,
                     json_t *result);

/* A result of one member. Takes over `value`. */
void aws_reply_with(struct call *call, const char *key, json_t *value);

/* In the format of the call's protocol. The error's code must outlive the call. */
void aws_reply_error(struct call *call, const struct aws_error *error, const char *message);

/* A new string: the present, on the scenario's clock. */
json_t *aws_timestamp(const struct call *call);

/* `code` is one of errors.h. Always returns false. */
bool aws_refuse(struct call *call, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same in the code's stock words. */
bool aws_refuse_plainly(struct call *call, const char *code);

/* The same for a parameter that the request must have. */
#define aws_refuse_absent(call, name)                                                              \
    aws_refuse(call, "MissingParameter", "The request must contain the parameter %s", name)

/* The same with the protocol's code for a parameter that is not valid. */
#define aws_invalid(call, ...) aws_refuse(call, aws_invalid_code(call), __VA_ARGS__)

static inline const char *aws_invalid_code(const struct call *call)
{
    return aws_detail(call)->protocol == PROTOCOL_EC2 ? "InvalidParameterValue" : "ValidationError";
}
