/* Asking webhooks on behalf of a call.
 *
 * A verb's handler cannot stop halfway. When it needs an answer that it does not have yet, it
 * prepares the question and gives up, as it does for any refusal. webhooks_run then sends the
 * question, keeps the answer under a key, and runs the handler again from the start. An object that
 * has changed meanwhile gives another key, so the webhook is asked again, as by a real server. */
#pragma once

#include "apis/k8s/admission/review.h"
#include "core/call.h"

/* What one call has asked so far. */
struct webhook_calls;

/* Everything is borrowed. */
struct webhook {
    enum review_type type;
    const char *name;
    json_t *client_config, *review_versions;
    int64_t timeout_seconds;
};

/* Runs `handle`, as often as it takes. Nothing may follow this in the call's handler. */
void webhooks_run(struct call *call, void (*handle)(struct call *call));

/* False, with a note in the verdict, if Raceway does not call this webhook. `call` is NULL for a
 * write of the server's own. */
bool webhook_is_callable(struct world *world, const struct call *call,
                         const struct webhook *webhook);

/* The result (see review_read_answer) that is kept under the key, or NULL if there is none yet. If
 * the webhook could not be asked or gave a bad answer, it has only a "failure". */
json_t *webhook_result(const struct call *call, const char *key);

/* Prepares a question, with a key for each result. Takes over `request` and `keys`. Returns the
 * refusal with which the handler must give up. */
json_t *webhook_prepare(struct call *call, const struct webhook *webhook, json_t *request,
                        json_t *keys);

/* For a call that is streaming: sends the prepared question, and calls `done` in a later step. The
 * results are kept only until `done` returns. False if no question is prepared. */
bool webhook_ask_for_stream(struct call *call, void (*done)(struct call *call));

/* Accepts NULL. */
void webhook_calls_free(struct webhook_calls *calls);
