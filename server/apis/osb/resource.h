/* What instances and bindings have in common. Each is stored as the attributes it was created
 * with, what the broker has added, and:
 *
 *     ready           its creation has succeeded
 *     staged          the scenario made it, not a client
 *     operations      how many it has had
 *     last_operation  {type, state}, and while or after running in the background `operation`,
 *                     `changes` (what an update will set), `aborted` (the creation that a delete
 *                     stopped) and `description`; `with_instance` if a deprovision removed it;
 *                     `resent`, the checksum of an update that its client waited for by repeating
 * it
 */
#pragma once

#include "apis/osb/errors.h"
#include "apis/osb/request.h"
#include "base/text.h"
#include "base/value.h"

#define OSB_IN_PROGRESS "in progress"
#define OSB_SUCCEEDED "succeeded"
#define OSB_FAILED "failed"

/* The `type` of an operation, by the action of its write. */
extern const char *const osb_operation_types[];

/* A new object from an answer's body, or NULL. */
json_t *osb_parse_body(const struct buffer *text);

/* The truth about the call's object, or NULL. */
json_t *osb_stored(const struct call *call);

/* The truth about an object, but NULL if the call's view has none. */
json_t *osb_find(struct call *call, enum osb_target target, const char *name);

const struct osb_plan *osb_plan_of(const struct call *call, const json_t *resource);

/* Whether its last operation is in progress and, unless `type` is NULL, of that type. */
bool osb_is_running(const json_t *resource, const char *type);

/* An absent field equals an empty object. */
bool osb_same_fields(const json_t *value, const json_t *other, const char *const *keys);

/* Each returns false, with the response set, if the request fails it. `schema` is a path under the
 * plan's `schemas`. */
bool osb_check_ids(struct call *call);
bool osb_check_parameters(struct call *call, const struct osb_plan *plan, const char *schema);

/* Takes over `body`. */
void osb_reply(struct call *call, int status, json_t *body);

/* Answers 200 with JSON that is already text. */
void osb_reply_text(struct call *call, const struct buffer *text);

/* Answers 200 with what `render` makes of the record, from memory if it has made that before. */
void osb_reply_fetched(struct call *call, const struct record *record,
                       json_t *(*render)(const struct call *call, const json_t *resource));
