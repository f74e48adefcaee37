/* Successful answers, in the form that the client accepts. */
#pragma once

#include "apis/k8s/request.h"

/* Answers with any JSON value, which is borrowed, or with a built-in kind in protobuf if that was
 * asked for. Warnings added so far are kept. */
void reply_value(struct call *call, int status, const json_t *value);

/* Adds a Warning header. */
void reply_warn(struct call *call, const char *text);

/* Answers with an object of the request's resource, as a Table or metadata if that was asked for.
 */
void reply_object(struct call *call, int status, json_t *object);
void reply_record(struct call *call, int status, const struct record *record);

/* Starts a JSON answer, whose body the caller then writes. */
struct buffer *reply_begin(struct call *call, int status);

/* Starts the answer to a watch. */
void reply_begin_events(struct call *call);

/* Appends an event to it. `record` is the object's record, or NULL if it has none. */
void reply_add_event(struct call *call, const char *type, json_t *object,
                     const struct record *record);

/* Answers with a list of stored objects. `metadata` is borrowed. */
void reply_list(struct call *call, json_t *metadata, const struct record *const *records,
                size_t count);

/* The refusal of a read that cannot be answered in the form that it asks for, or NULL. */
json_t *reply_check_presentation(struct call *call);
