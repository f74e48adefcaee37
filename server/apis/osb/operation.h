/* Creating, updating and deleting, at once or as background work. */
#pragma once

#include "apis/osb/resource.h"

/* Makes the body of a successful answer about the resource, less `operation`. */
typedef json_t *osb_body_fn(const struct call *call, const json_t *resource);

/* Starts the call's operation on a copy of `resource`, and answers: with 202, with 200 or 201 if
 * it is over already, or with AsyncRequired. `changes` are an update's. Both are borrowed. */
void osb_operate(struct call *call, enum osb_mode mode, json_t *resource, json_t *changes,
                 osb_body_fn *body);

/* Whether the call is the update that its client has been waiting for by sending it again. It must
 * not start that work once more. */
bool osb_awaits_finished_update(const struct call *call, const json_t *resource);

/* Answers a request that repeats the one whose operation is in progress. */
void osb_reply_running(struct call *call, const json_t *resource, osb_body_fn *body);

/* Answers a create for an id that is in use. False if the earlier attempt was the same and has
 * failed, so that this one may start over. */
bool osb_reply_existing(struct call *call, const json_t *resource, bool same, osb_body_fn *body);

/* False, with ConcurrencyError as the response, if an operation on the resource is in progress. */
bool osb_check_idle(struct call *call, const json_t *resource);

/* The 404 for a fetch of what is absent (NULL), or has not been created yet. */
void osb_refuse_unready(struct call *call, const json_t *resource);

/* How operations on the call's object run, under the plan of its instance, which exists. */
enum osb_mode osb_mode_of(const struct call *call);
